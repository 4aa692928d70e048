package conductor

import (
	"slices"

	"agentschool/internal/code/workkind"
	"agentschool/model"
)

var (
	locateStep = step(1, model.LocatePhase)
	searchStep = step(1, model.SearchPhase)
)

// locateFault returns the step that ranks code by coverage, if that is due. An agent or a person finds the fault alone, and a
// capable model is shown all of a small exercise anyway.
func (h history) locateFault() []model.Envelope {
	p := h.plan
	wanted := p.Student.Kind == model.Baseline || p.Student.Tactic == model.Candidates || p.Student.Kind == model.Chat && p.Task.Tree.Base != ""
	possible := p.Locate && p.Answer == nil && !p.Task.Kind.Written() && len(p.Task.Checks.Visible.Targets) > 0
	if !possible || !wanted && !h.searchesFirst() || h.output(locateStep) != nil {
		return nil
	}
	return []model.Envelope{h.envelope(locateStep)}
}

// located returns the locate step, as an input for a brief, if it has run.
func (h history) located() []model.Step {
	if h.output(locateStep) == nil {
		return nil
	}
	return []model.Step{locateStep}
}

// searchesFirst reports whether the baseline gets a few seconds before the student. A test that a model wrote is too weak a
// check on blind edits.
func (h history) searchesFirst() bool {
	p := h.plan
	return p.SearchFirst.Name != "" && p.Routing != nil && len(p.Task.Checks.Visible.Targets) > 0 && !p.Task.Unapproved() &&
		workkind.Type(p.Task.Statement) == model.FixWork
}

// searchFirst returns the steps of that search that are due. It shares the student's first brief.
func (h history) searchFirst() []model.Envelope {
	if !h.searchesFirst() || h.output(searchStep) != nil {
		return nil
	}
	if due := h.locateFault(); len(due) > 0 {
		return due
	}
	brief := step(1, model.BriefPhase)
	if h.output(brief) == nil {
		return []model.Envelope{h.envelope(brief, h.located()...)}
	}
	e := h.envelope(searchStep, brief)
	e.Worker, e.Writable = h.plan.SearchFirst, writable(h.plan)
	e.Worker.Tactic = h.plan.Student.Tactic // it sets how long the search may take
	return []model.Envelope{e}
}

// searchFix returns the fix that the first search found, or nil.
func (h history) searchFix() *model.Work {
	if out := h.output(searchStep); out != nil && out.Located != nil {
		return out.Located.Fix
	}
	return nil
}

// withSearch puts the baseline at the foot of the ladder if its search found a fix, so that the attempt is the baseline's
// alone. The student gets the task only if that work is rejected. A search that found nothing is no attempt.
func withSearch(plan model.Plan, records []model.Record) model.Plan {
	if plan.SearchFirst.Name == "" || (history{plan, records}).searchFix() == nil {
		return plan
	}
	plan.Ladder = slices.Insert(slices.Clone(plan.Ladder), 0, model.Rung{Student: plan.Student, Guidance: plan.Guidance})
	plan.Student, plan.SearchFirst = plan.SearchFirst, model.Worker{}
	return plan
}
