package vary

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
)

const maxStatements = 12

// restate varies a script's statements: it calls a changed function in place of another, uses one of the script's
// objects again, or drops or repeats a step.
func (m *Mutator) restate(k Known) (call string, unusual bool) {
	statements := script.Texts(k.Statements)
	last := len(statements) - 1
	if call, ok := k.Call(); ok && call.Name != nil && len(m.Targets) > 0 && m.chance(4) && !slices.Contains(m.Targets, call.Name.Text) {
		return k.Replace(call.Name, pick(m, m.Targets)), m.Dialect != script.Go
	}
	if objects := slices.Sorted(maps.Keys(k.Objects)); len(objects) > 0 && last < maxStatements && !m.chance(4) {
		object := pick(m, objects)
		members := m.members.of(k.Objects[object])
		if guesses := m.guesses.of(k.Objects[object]); len(guesses) > 0 && (len(members) == 0 || m.chance(4)) {
			members, unusual = guesses, true
		}
		if len(members) > 0 {
			member := pick(m, members)
			if targets := m.targeted(members); len(targets) > 0 && m.chance(2) {
				member = pick(m, targets)
			}
			if script.IsVariable(object) && last > 0 && m.chance(3) {
				return script.Join(slices.Insert(statements, last, object+member)...), unusual
			}
			return m.follow(k, object, member), unusual
		}
	}
	at := m.random.IntN(last + 1)
	if name, _ := k.Statements[at].Entry(); name == "" && at < last && m.chance(2) {
		return script.Join(slices.Delete(statements, at, at+1)...), false
	} else if name == "" && last < maxStatements {
		return script.Join(slices.Insert(statements, at, statements[at])...), false
	}
	return k.Text, false
}

func (m *Mutator) targeted(members []string) []string {
	return slices.DeleteFunc(slices.Clone(members), func(member string) bool {
		name, _, _ := strings.Cut(strings.TrimPrefix(member, "."), "(")
		return !slices.Contains(m.Targets, name)
	})
}

// follow adds a statement that uses a member of one of the script's objects.
func (m *Mutator) follow(k Known, object, member string) string {
	rest, inResult := strings.CutPrefix(object, "result")
	if !inResult {
		return script.Join(k.Text, object+member)
	}
	highest := 0
	for _, v := range k.Variables(k.Text) {
		n, _ := strconv.Atoi(v.Text[1:])
		highest = max(highest, n)
	}
	name, last := "v"+strconv.Itoa(highest+1), k.Statements[len(k.Statements)-1]
	return script.Join(k.Replace(last, m.Declare(name, last.Text, k.Results)), name+rest+member)
}

// FollowUps returns the script followed by each known use of its objects, or with targeted only by the changed methods.
// The guessed ones have made-up arguments.
func (m *Mutator) FollowUps(k Known, targeted bool) (calls, guessed []string) {
	most := either(targeted, 4, 250)
	for _, object := range slices.Sorted(maps.Keys(k.Objects)) {
		follow := func(members []string) (calls []string) {
			if targeted {
				members = m.targeted(members)
			}
			for _, member := range members[:min(len(members), most)] {
				calls = append(calls, m.follow(k, object, member))
			}
			return calls
		}
		calls, guessed = append(calls, follow(m.members.of(k.Objects[object]))...), append(guessed, follow(m.guesses.of(k.Objects[object]))...)
	}
	return calls, guessed
}
