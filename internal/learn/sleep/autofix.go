package sleep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"agentschool/internal/agent/student"
	"agentschool/internal/code/autofix"
	"agentschool/model"
)

type autofixResult struct {
	tool                 string
	tried, fixed, passed int
}

func (m autofixResult) String() string {
	return fmt.Sprintf("%s removed the mistake from %d of %d stored failures, and %d then passed", m.tool, m.fixed, m.tried, m.passed)
}

// bestAutofix re-grades a group's failed work with each autofix tool applied, without calling a model. A tool
// qualifies if it removes the mistake from half of the failures. If none does, the result names no tool.
func (n *session) bestAutofix(ctx context.Context, g Group) (best autofixResult, err error) {
	occurrences := g.drawn()
	for _, tool := range autofix.Tools() {
		if tool.Language != "" && tool.Language != g.Language {
			continue
		}
		m := autofixResult{tool: tool.Name, tried: len(occurrences)}
		for _, s := range occurrences {
			if err := n.regrade(ctx, s, &m); err != nil && !errors.Is(err, errUnrunnable) {
				return best, err
			}
		}
		if 2*m.fixed >= m.tried && (m.passed > best.passed || m.passed == best.passed && m.fixed > best.fixed) {
			best = m
		}
	}
	return best, nil
}

func (n *session) withAutofix(ctx context.Context, t Try, tool string, start model.Workspace) (work model.Files, changed bool) {
	if tool != autofix.ClosedBlocks || !t.Work.Truncated || t.Work.Refusal == "" {
		return autofix.Run(ctx, n.Sandbox, tool, start, t.Work.Files)
	}
	work, err := student.ClosedEdit(t.Work.Reply, start, t.Brief)
	return work, err == nil
}

func (n *session) regrade(ctx context.Context, s Occurrence, m *autofixResult) error {
	start, err := n.open(ctx, s.Task)
	if err != nil {
		return err
	}
	fixed, changed := n.withAutofix(ctx, s.Tries[s.Try], m.tool, start)
	if !changed || s.unrun() {
		return nil
	}
	grade, err := n.grade(ctx, s.Task, fixed)
	if err != nil {
		return err
	}
	// If tests still fail, we can confirm that the mistake is gone only if a tool had reported it and no longer does.
	k, stated := kindOf(s.Cause, s.Task.Language)
	remains := !stated || k.name == missesExample.name ||
		slices.ContainsFunc(statedIn(s.Task, Try{Work: model.Work{Files: fixed}, Grade: grade}), s.same)
	if grade.Passed {
		m.passed++
	}
	if grade.Passed || !remains {
		m.fixed++
	}
	return nil
}
