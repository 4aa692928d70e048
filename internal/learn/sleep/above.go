package sleep

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/code/edit"
	"agentschool/internal/code/source"
	"agentschool/internal/task/check"
	"agentschool/model"
	"agentschool/scoring"
)

// maxFromAbove limits the rules that one sleep draws from others' solutions, since each needs a trial.
const maxFromAbove = 2

var called = regexp.MustCompile(`(\w{3,})\(`)

// learnFromAbove looks at the tasks that the student failed and someone else solved. Where the solution calls a helper of
// the repository that the student did not, it proposes a rule that cites the helper, with the solution as its example.
func (n *session) learnFromAbove(ctx context.Context, traces []Trace) error {
	added := 0
	for _, t := range slices.Backward(traces) {
		if t.Attempt.Outcome != model.Unsolved || t.Attempt.Project == "" || added == maxFromAbove {
			continue
		}
		better, err := solution(ctx, n.Store, t.Task, n.Student.Name)
		if err != nil {
			return err
		}
		if len(better) == 0 {
			continue
		}
		rule, err := once(ctx, n, []any{"above", t.Attempt.ID, better}, func() (*model.Rule, error) { // it may read the whole tree
			start, err := n.open(ctx, t.Task)
			if err != nil {
				return nil, err
			}
			return helperRule(t, start, better), nil
		})
		if err != nil && !errors.Is(err, errUnrunnable) {
			return err
		} else if rule == nil {
			continue
		}
		rule.Student, rule.Created = n.Student.Name, n.Now()
		isNew, err := n.Store.ProposeRule(ctx, rule)
		if err != nil {
			return err
		}
		if isNew {
			added++
		}
	}
	return nil
}

func helperRule(t Trace, start model.Workspace, better model.Files) *model.Rule {
	cites := missedHelper(t.Attempt.Language, start, t.Tries[0].Work.Files, better)
	if cites == nil {
		return nil
	}
	rule := &model.Rule{Project: t.Attempt.Project, Mistake: "missed the helper " + cites.Name, Basis: model.FromAbove, Cites: cites, Sources: []int64{t.Attempt.ID}}
	rule.Language = t.Attempt.Language
	rule.Text = fmt.Sprintf("Call `%s` from `%s` where it fits, instead of writing the same logic again.", cites.Name, cites.Path)
	example := model.Example{Task: t.Task.TaskInfo, Statement: strings.TrimSpace(t.Task.Statement), Path: "change.diff", Code: edit.Diff(start, better)}
	if len(example.Statement)+len(example.Code) <= maxExampleBytes && !leaks(example.Code, t.Task) {
		rule.Example = &example
	}
	return rule
}

// missedHelper finds a name that the better work newly calls, that the failed work does not, and that has one definition.
func missedHelper(language string, start model.Workspace, failed, better model.Files) *model.Citation {
	calls := func(work model.Files) (names []string) {
		for _, line := range check.Added(language, start, work) {
			for _, m := range called.FindAllStringSubmatch(line.Text, -1) {
				if !source.OpensDeclaration(line.Text) {
					names = append(names, m[1])
				}
			}
		}
		return names
	}
	known := calls(failed)
	for _, name := range calls(better) {
		if slices.Contains(known, name) {
			continue
		}
		known = append(known, name)
		paths := slices.DeleteFunc(slices.Clone(start.Paths()), func(path string) bool { return !defines(start, model.Citation{Path: path, Name: name}) })
		if len(paths) == 1 {
			return &model.Citation{Path: paths[0], Name: name}
		}
	}
	return nil
}

func defines(ws model.Workspace, c model.Citation) bool {
	if !source.Is(c.Path) || scoring.IsTest(c.Path) {
		return false
	}
	file, _ := ws.Read(c.Path) // a file that is gone defines nothing
	text := string(file.Data)
	return strings.Contains(text, c.Name) &&
		slices.ContainsFunc(source.Definitions(c.Path, text), func(d source.Definition) bool { return d.Name == c.Name && !d.Local })
}

// dropStale demotes this project's rules that cite code which is gone.
func (n *session) dropStale(ctx context.Context) error {
	rules, err := n.Store.Rules(ctx, model.RuleFilter{Student: n.Student.Name, States: []model.RuleState{model.Candidate, model.OnTrial, model.Active}})
	for _, r := range rules {
		if r.Cites == nil || err != nil {
			continue
		}
		var here Checkout
		if here, err = n.Here(); err == nil && here.ID == r.Project && !defines(here.Code, *r.Cites) {
			err = n.Store.ChangeRules(ctx, r.Change(model.Demoted, fmt.Sprintf("%s no longer defines %s", r.Cites.Path, r.Cites.Name), n.Now()))
		}
	}
	return err
}
