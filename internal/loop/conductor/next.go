package conductor

import "agentschool/model"

// Next returns the steps to run now, or none when the plan is done. It is a pure
// function. Review and grade are added here, so no plan can leave them out.
func Next(plan model.Plan, records []model.Record) []model.Envelope {
	if len(plan.Stages) > 0 {
		return history{plan, records}.parentSteps()
	}
	_, due := currentRung(plan, records)
	return due
}

// currentRung climbs the ladder to the student who has the task now. It returns
// that student's history and the steps that are due.
func currentRung(plan model.Plan, records []model.Record) (history, []model.Envelope) {
	for rung := 0; ; rung++ {
		h := atRung(plan, records, rung)
		due := h.attemptSteps()
		for i, e := range due {
			due[i].Step, due[i].Inputs = renumber(e.Step, e.Inputs, rung)
		}
		if len(due) > 0 || !h.escalates() {
			return h, due
		}
	}
}

// attemptSteps returns the first steps that one student's attempt still lacks.
func (h history) attemptSteps() []model.Envelope {
	if h.output(h.gateStep()) != nil || h.route().Reason == model.Unlikely {
		return nil // the attempt has ended, or the task was passed up untried
	}
	gate := []model.Envelope{{Step: h.gateStep(), Inputs: h.steps()}}
	if h.fault() != "" {
		return gate
	}
	if due := h.reconcileInvariants(); len(due) > 0 {
		return due
	}
	task, due := h.findTargets()
	if len(due) > 0 {
		return due
	}
	h.plan.Task = task
	for _, next := range []func() []model.Envelope{h.searchFirst, h.routeTask, h.locateFault, h.tryTask} {
		if due := next(); len(due) > 0 {
			return due
		}
	}
	if work, ok := FinalWork(h.records); ok {
		if due := h.reviewAndGrade(work); len(due) > 0 {
			return due
		}
	}
	if due := h.escalate(); len(due) > 0 {
		return due
	}
	return gate
}

// envelope builds a step's input from the outputs of the given steps and from the
// task without its hidden tests and solution. The step can see nothing else.
func (h history) envelope(s model.Step, inputs ...model.Step) model.Envelope {
	e := model.Envelope{Step: s, Inputs: inputs, Task: h.plan.Task.Blind(), Limits: h.plan.Limits}
	for _, input := range inputs {
		switch out := h.output(input); {
		case out.Brief != nil:
			e.Brief = *out.Brief
		case out.Located != nil:
			e.Suspects = out.Located.Suspects
		case out.Grade != nil:
			e.Feedback = out.Grade.Feedback
		case out.Review != nil:
			e.Feedback = joinLines(e.Feedback, reviewFeedback(*out.Review))
		case out.Work.Refusal != "":
			e.Feedback = joinLines(e.Feedback, "Your reply could not be used: "+out.Work.Refusal)
		default:
			e.Work = model.Work{Files: out.Work.Files, Summary: out.Work.Summary, Disallowed: out.Work.Disallowed}
		}
	}
	return h.withInvariants(h.withLessons(e))
}

// withLessons adds what rules do outside the prompt. A check sends a student's work back between tries, and never decides its
// final grade. In a review there is no further try, so a check does decide.
func (h history) withLessons(e model.Envelope) model.Envelope {
	switch phase := e.Step.Phase; {
	case phase == model.BriefPhase && h.plan.Student.Context > 0:
		e.Limits.Context = h.plan.Student.Context
	case phase == model.CheckPhase && e.Step.Try < h.plan.Limits.Tries, phase == model.GradePhase && h.plan.Action == model.ReviewAction && h.plan.Answer != nil:
		for _, rule := range h.plan.Guidance.Rules {
			if rule.Check != nil {
				e.Brief.Rules = append(e.Brief.Rules, rule)
			}
		}
	}
	return e
}

func joinLines(a, b string) string {
	if a == "" {
		return b
	}
	return a + "\n" + b
}
