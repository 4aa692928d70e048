// Package typical makes new calls out of the calls in a task's tests and examples, and says which of them keep to
// everything that those calls have in common. Such a call is taken to be within the task's statement.
package typical

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
)

// Call is a call of a function with literal arguments.
type Call struct {
	Text string
	// Within is set if its arguments have every property that the known ones share: their signs, sizes, characters
	// and order, and how they compare with each other.
	Within bool
	// Zero is set if it is not Within only because a whole number is 0 and not 1.
	Zero bool
}

// Known holds the calls of one function that have literal arguments.
type Known struct {
	dialect   script.Dialect
	function  string
	arguments domain
}

// Read finds a function's calls in code. nonEmpty says that the statement rules out empty input.
func Read(d script.Dialect, function, code string, nonEmpty bool) Known {
	k := Known{dialect: d, function: function}
	for _, args := range k.callsIn(code) {
		if !slices.ContainsFunc(k.arguments.known, func(other value) bool { return reflect.DeepEqual(args, other) }) {
			k.arguments.add(args)
		}
	}
	// Of several strings, one is often a pattern or a separator, for which empty has no agreed meaning.
	if len(k.arguments.fields) == 1 {
		k.arguments.fields[0].mayBeEmpty = !nonEmpty
	}
	return k
}

// Within reports whether a call of the function is as Call.Within describes.
func (k Known) Within(call string) bool {
	calls := k.callsIn(call)
	return len(calls) == 1 && k.arguments.contains(calls[0])
}

// Calls returns up to limit new calls, always the same ones. Those that are Within come first, and then the shortest.
func (k Known) Calls(limit int) []Call {
	var within, others []Call
	m, seen := mutator{rand.New(rand.NewPCG(1, 2))}, map[string]bool{}
	pool := slices.Clone(k.arguments.known)
	for try := 0; try < 20*limit && len(within)+len(others) < limit && len(pool) > 0; try++ {
		args := m.vary(&k.arguments, pick(m, pool[:pick(m, []int{len(k.arguments.known), len(pool)})]))
		call := k.call(args)
		if seen[call] || len(call) > maxSource {
			continue
		}
		if seen[call] = true; k.arguments.contains(args) {
			within, pool = append(within, Call{Text: call, Within: true}), append(pool, args)
		} else if zero := k.arguments.contains(withOnes(args)); len(others) < limit/4 || zero && len(others) < limit/3 {
			others = append(others, Call{Text: call, Zero: zero})
		}
	}
	shorter := func(a, b Call) int { return len(a.Text) - len(b.Text) }
	slices.SortStableFunc(within, shorter)
	slices.SortStableFunc(others, shorter)
	return append(within, others...)
}

const maxSource = 200

// withOnes returns the arguments with 1 in place of each whole 0.
func withOnes(args value) value {
	args.items = slices.Clone(args.items)
	for i, arg := range args.items {
		if arg.kind == integer && arg.number == 0 {
			args.items[i].number = 1
		}
	}
	return args
}

// Given returns the known calls.
func (k Known) Given() (calls []string) {
	for _, args := range k.arguments.known {
		calls = append(calls, k.call(args))
	}
	return calls
}

func (k Known) call(args value) string {
	texts := make([]string, len(args.items))
	for i, arg := range args.items {
		texts[i] = arg.source(k.dialect)
	}
	return k.function + "(" + strings.Join(texts, ", ") + ")"
}

// callsIn returns the arguments of each call in code, as a tuple. It skips calls that name their arguments.
func (k Known) callsIn(code string) (found []value) {
	const longest, most = 2000, 200
	d := k.dialect
	for _, at := range regexp.MustCompile(`\b`+regexp.QuoteMeta(k.function)+`\(`).FindAllStringIndex(code, most) {
		rest := code[at[1]-1:]
		s := d.Parse(rest[:min(len(rest), longest)])
		group := s.Statements[0].Kids[0]
		args := value{kind: tuple, text: "("}
		for _, kid := range group.Kids {
			name, _ := kid.Entry()
			if arg, ok := read(d, kid); ok && name == "" {
				args.items = append(args.items, arg)
			}
		}
		if len(args.items) > 0 && len(args.items) == len(group.Kids) && group.To < longest && strings.HasSuffix(group.Text, ")") {
			found = append(found, args)
		}
	}
	return found
}
