package sleep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/loop/batch"
	"agentschool/model"
)

// maxExampleBytes limits an example, including its statement, because the student rereads it on every task.
const maxExampleBytes = 1200

const untried = "a worked example was not tried"

// smallestExample returns the shortest passing one-file work on the group's practice tasks, or nil if all are long.
func (n *session) smallestExample(ctx context.Context, g Group) (best *model.Example, err error) {
	least := maxExampleBytes
	for _, s := range g.perTask() {
		if s.Attempt.Purpose != model.Practice {
			continue
		}
		work, err := passingWork(ctx, n.Store, s.Task)
		if err != nil {
			return nil, err
		}
		if len(work) != 1 {
			continue
		}
		path := work.Paths()[0]
		e := model.Example{Task: s.Task.TaskInfo, Statement: strings.TrimSpace(s.Task.Statement), Path: path, Code: string(work[path].Data)}
		// For a missing import, skip work that never mentions the package, because it does not show how to import it.
		beside := s.Mistake == "missing import" && !strings.Contains(e.Code, s.Thing)
		if size := len(e.Statement) + len(e.Code); size < least && e.Code != "" && !beside && !leaks(e.Code, s.Task) {
			best, least = &e, size
		}
	}
	return best, nil
}

// wordsOrExample re-runs a few of a group's practice tasks, with the rule's text alone and with the smallest example.
// It adds the example to the rule if that solves more tasks, and returns a description of the result.
func (n *session) wordsOrExample(ctx context.Context, g Group, rule *model.Guardrail, mayRerun bool) (why string, err error) {
	example, err := n.smallestExample(ctx, g)
	if err != nil || example == nil {
		return "no short worked example is at hand", err
	}
	var tasks []model.TaskInfo
	for _, s := range g.perTask() {
		if s.Attempt.Purpose == model.Practice && s.Task.Cluster() != example.Task.Cluster() && len(tasks) < n.Reruns {
			tasks = append(tasks, s.Task.TaskInfo)
		}
	}
	if len(tasks) == 0 || n.Rerun == nil || !mayRerun {
		return untried, nil
	}
	shown := *rule
	shown.Example = example
	var solved [2]int
	for i, arm := range []model.Guardrail{*rule, shown} {
		solved[i], err = once(ctx, n, []any{"rerun", n.Student.Name, n.Student.Setup, arm, tasks}, func() (int, error) { return n.rerun(ctx, tasks, arm) })
		if errors.Is(err, errNoAnswer) {
			return untried, nil
		}
		if err != nil {
			return "", err
		}
	}
	if solved[1] > solved[0] {
		rule.Example = example
	}
	return fmt.Sprintf("of %d practice tasks re-run, the words solved %d, and with the example %d", len(tasks), solved[0], solved[1]), nil
}

// rerun counts the tasks that the student solves with one rule.
func (n *session) rerun(ctx context.Context, tasks []model.TaskInfo, rule model.Guardrail) (int, error) {
	left, err := n.Meter.left()
	if err != nil {
		return 0, errNoAnswer
	}
	var outcomes []model.Outcome
	err = n.Rerun(ctx, tasks, rule, left, n.Meter.Watch(func(e model.Event) {
		if n.Sink(e); e.Kind == model.AttemptDone {
			outcomes = append(outcomes, e.Attempt.Outcome)
		}
	}))
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case err != nil && !errors.Is(err, batch.ErrBudget):
		n.notify("Practice tasks could not be re-run: %v.", err)
	}
	if err != nil || slices.Contains(outcomes, model.Ungraded) {
		return 0, errNoAnswer
	}
	return len(slices.DeleteFunc(outcomes, func(o model.Outcome) bool { return o != model.Solved })), nil
}
