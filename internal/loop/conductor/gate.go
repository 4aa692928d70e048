package conductor

import (
	"cmp"
	"slices"

	"agentschool/internal/code/workkind"
	"agentschool/internal/task/classify"
	"agentschool/model"
)

// conclude applies the gate to a plan whose other steps are done, and sums up its attempt.
func (h history) conclude() (model.Gate, model.Attempt) {
	c, policy := h.finalCase(), h.plan.Policy
	gate := policy.Decide(c)
	gate.Reasons = append(gate.Reasons, h.plan.Holds...)
	if gate.Decision == model.Auto && len(h.plan.Holds) > 0 {
		gate.Decision = model.Suggest
	}
	a := model.Attempt{
		Plan: h.plan.ID, TaskInfo: h.plan.Task.TaskInfo, Purpose: h.plan.Purpose,
		Student: h.plan.Student.Name, Setup: h.plan.Student.Setup, Tries: h.lastTry(), TriesAllowed: h.plan.Limits.Tries, Sitting: h.plan.Sitting,
		Verdict: c.Panel.Verdict(), ReviewPassed: c.Panel.Passes(policy.MinConfidence),
		Gate: gate.Decision, Flags: []string{},
	}
	if out := h.output(step(0, model.RoutePhase)); out != nil && out.Route != nil {
		a.Confidence, a.Estimate = out.Route.Confidence, &out.Route.Estimate
	}
	a.PassedTo = h.route().To
	if c.Fault == model.OutOfTime && a.Verdict != model.Fail {
		a.Verdict, a.ReviewPassed = model.Abstain, false
	}
	last := h.lastWork()
	for _, r := range h.records {
		if r.Step.Phase == model.WorkPhase || r.Step == searchStep && h.searchFix() != nil {
			if w := r.Output.Work; w != nil && r.Step.Try == 1 {
				a.Tactic = w.Tactic.Family()
			}
			a.Usage = a.Add(r.Output.Usage)
			a.Seconds += r.Output.Elapsed.Seconds()
		}
	}
	switch {
	case c.Fault != "":
		a.Outcome, a.Feedback = model.Ungraded, c.Fault
	case c.Grade == nil && last.Declined:
		a.Outcome, a.Feedback, a.Score, a.Rating = model.Declined, last.Refusal, new(0), new(0)
	case c.Grade == nil:
		a.Outcome, a.Feedback, a.Signature = model.Unusable, last.Refusal, "reply: no usable edit"
		if last.Truncated {
			a.Signature = "reply: cut off"
		}
		a.Score, a.Rating = new(0), new(0)
	default:
		a.Outcome = model.Unsolved
		if c.Grade.Passed {
			a.Outcome = model.Solved
		}
		a.Feedback, a.Signature, a.Sandbox = c.Grade.Feedback, c.Grade.Signature, c.Grade.Sandbox
		for _, flag := range c.Grade.Flags {
			a.Flags = append(a.Flags, flag.String())
		}
		a.Score, a.Rating = new(c.Grade.Score), new(policy.Weights.Rating(c.Grade.Score, c.Panel))
	}
	for _, r := range c.Panel {
		a.Panel = append(a.Panel, policy.Judge(r))
	}
	h.addMarks(&a, c)
	if inconclusive(a, c.Grade) {
		a.Outcome, a.Score, a.Rating, a.Signature = model.Ungraded, nil, nil, ""
	}
	if earlier := h.plan.Regrades; earlier != nil { // a regrade keeps the original attempt's tries, cost and time
		a.Tries, a.TriesAllowed, a.Usage, a.Seconds = earlier.Tries, earlier.TriesAllowed, earlier.Usage, earlier.Seconds
	}
	return gate, a
}

// inconclusive reports whether a result shows nothing certain about the student, and so must be ungraded.
func inconclusive(a model.Attempt, grade *model.Grade) bool {
	if grade == nil {
		return a.Outcome == model.Declined && a.Has(model.ModelWritten) // a wrong test is a good reason to decline
	}
	return grade.Passed && grade.Unproven || grade.OnlyModelTest || len(grade.Suspects) > 0
}

// addMarks adds an attempt's caveats. It also gives a live task its domain and level, which depend on the diff.
func (h history) addMarks(a *model.Attempt, c model.GateInput) {
	a.Project, a.Marks = h.plan.Task.Tree.Project, slices.Clone(a.Marks)
	task, work := Result(h.plan, h.records)
	if task.Unapproved() && !a.Has(model.ModelWritten) && (c.Grade != nil || a.Outcome == model.Declined) {
		a.Marks = append(a.Marks, model.ModelWritten)
	}
	if dispute := h.lastWork().Dispute; dispute != "" {
		a.Marks = append(a.Marks, model.Disputed)
		a.Feedback = joinLines("The student disputes the test: "+dispute, a.Feedback)
	}
	if c.Grade != nil && c.Grade.Faked {
		a.Marks = append(a.Marks, model.Faked)
	}
	if c.Grade != nil && len(c.Grade.Suspects) > 0 {
		a.Marks = append(a.Marks, model.SuspectedFake)
	}
	if task.Kind.Written() && len(task.Solution) == 0 {
		a.Marks = append(a.Marks, model.NoReference)
	}
	if h.searchFix() != nil {
		a.Marks = append(a.Marks, model.FoundFirst)
	}
	if h.hinted() {
		a.Marks = append(a.Marks, model.Hinted)
	}
	if c.Student.Kind == model.Command || h.plan.Regrades != nil && h.plan.Regrades.Has(model.OpenBook) {
		a.Marks = append(a.Marks, model.OpenBook)
	}
	if c.Student.Kind == model.Baseline && slices.Contains(a.Marks, model.Planted) {
		a.Marks = append(a.Marks, model.NotComparable)
	}
	a.WorkType, a.Part = workkind.Of(h.plan.Task)
	if a.Domain == "" || a.Level == 0 {
		domain, level := classify.Change(task.Statement, work.Diff)
		a.Domain, a.Level = cmp.Or(a.Domain, domain), cmp.Or(a.Level, level)
	}
}

// Result returns a plan's task with its targets, and the work that the attempt is judged by.
func Result(plan model.Plan, records []model.Record) (model.Task, model.Work) {
	h := history{plan, records}
	task, _ := h.findTargets()
	if work, ok := FinalWork(h.records); ok {
		return task, *h.output(work).Work
	}
	return task, model.Work{}
}

// Case returns the grade and the reviews on which the gate decided.
func Case(plan model.Plan, records []model.Record) model.GateInput {
	return history{plan, records}.finalCase()
}
