package sleep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"agentschool/internal/mend"
	"agentschool/model"
)

// regrades bounds the failures on which a mend is judged.
const regrades = 8

// mending is how a tool did on a group's stored work.
type mending struct {
	tool                 string
	tried, cured, passed int
}

func (m mending) String() string {
	return fmt.Sprintf("%s removed the mistake from %d of %d stored failures, and %d then passed", m.tool, m.cured, m.tried, m.passed)
}

// bestMend re-grades a group's failed work with each tool applied, and calls no model.
// A tool qualifies by removing the mistake from half of it. If none does, the result names no tool.
func (n *night) bestMend(ctx context.Context, g Group) (best mending, err error) {
	slips := g.perTask()
	slips = slips[:min(len(slips), regrades)]
	for _, tool := range mend.Tools() {
		if tool.Language != g.Language {
			continue
		}
		m := mending{tool: tool.Name, tried: len(slips)}
		for _, s := range slips {
			if err := n.regrade(ctx, s, &m); err != nil && !errors.Is(err, errUnrunnable) {
				return best, err
			}
		}
		if 2*m.cured >= m.tried && (m.passed > best.passed || m.passed == best.passed && m.cured > best.cured) {
			best = m
		}
	}
	return best, nil
}

func (n *night) regrade(ctx context.Context, s Slip, m *mending) error {
	start, err := n.open(ctx, s.Task)
	if err != nil {
		return err
	}
	mended, changed := mend.Apply(m.tool, start, s.Tries[s.Try].Work.Files)
	if !changed || s.unrun() {
		return nil
	}
	grade, err := n.grade(ctx, start, s.Task, mended)
	if err != nil {
		return err
	}
	// Only a stated cause can be seen to be gone from work that still fails.
	k, stated := kindOf(s.Cause, s.Task.Language)
	remains := !stated || k.name == missesExample.name ||
		slices.ContainsFunc(statedIn(s.Task, Try{Work: model.Work{Files: mended}, Grade: grade}), s.same)
	if grade.Passed {
		m.passed++
	}
	if grade.Passed || !remains {
		m.cured++
	}
	return nil
}
