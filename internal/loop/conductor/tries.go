package conductor

import (
	"slices"

	"agentschool/model"
)

// tryTask returns the student's next step, or nothing when the student has finished trying.
// A try is a brief, the work and a check by the visible tests. Work that passes the check
// is reviewed, and a finding that was confirmed by running it starts another try.
func (h history) tryTask() []model.Envelope {
	var previous, feedback []model.Step // the last usable work, and the steps that found fault with it
	var conversation []model.Turn
	for try := 1; try <= h.plan.Limits.Tries; try++ {
		workStep, due := h.briefAndWork(try, slices.Concat(previous, feedback), conversation)
		if len(due) > 0 {
			return due
		}
		work := h.output(workStep).Work
		conversation = work.Continue(conversation)
		if work.Declined {
			return nil
		}
		if work.Refusal != "" { // an unusable reply replaces any earlier one in the feedback
			feedback = slices.DeleteFunc(feedback, func(s model.Step) bool { return s.Phase == model.WorkPhase })
			feedback = append(feedback, workStep)
			continue
		}
		if _, canFallBack := h.lastPassingWork(); try == h.plan.Limits.Tries && !canFallBack {
			return nil // last try, and no earlier work passed, so a check could change nothing
		}
		checkStep := step(try, model.CheckPhase)
		check := h.output(checkStep)
		if check == nil {
			return []model.Envelope{h.envelope(checkStep, workStep)}
		}
		previous, feedback = []model.Step{workStep}, []model.Step{checkStep}
		if !check.Grade.Passed && work.Dispute != "" {
			return nil // the student disputes the test, and another try would only satisfy that test
		}
		if !check.Grade.Passed && work.Tactic.Samples() {
			previous, feedback = nil, nil // a weak model that is shown its failed code writes it again
		}
		if !check.Grade.Passed {
			continue // do not pay to review work that will be redone
		}
		if due := h.reviewAndGrade(workStep); len(due) > 0 {
			return due
		}
		if feedback = h.reviewsToAnswer(try); len(feedback) == 0 {
			return nil
		}
	}
	return nil
}

// briefAndWork returns the step that holds a try's work, and the step that is due if that work is not there yet.
func (h history) briefAndWork(try int, inputs []model.Step, conversation []model.Turn) (model.Step, []model.Envelope) {
	brief, work := step(try, model.BriefPhase), step(try, model.WorkPhase)
	if h.plan.Answer == nil {
		if h.output(brief) == nil {
			return work, []model.Envelope{h.withUserHelp(h.envelope(brief, append(h.located(), inputs...)...))}
		}
		inputs = append(inputs, brief)
	}
	if h.output(work) != nil {
		return work, nil
	}
	e := h.withUserHelp(h.envelope(work, inputs...))
	e.Worker, e.Answer, e.Writable = h.plan.Student, h.plan.Answer, writable(h.plan)
	e.Role, e.History = h.plan.Guidance.Student, conversation
	if b := h.output(brief); b != nil && b.Hint != "" && len(conversation) > 0 { // a conversation is not sent the statement again
		e.Feedback += model.HintMark + b.Hint
	}
	e.Learned, e.MayDecline = h.plan.Learned, len(h.plan.Ladder) > 0
	if fix := h.searchFix(); fix != nil {
		e.Inputs, e.Work = append(e.Inputs, searchStep), *fix
	}
	return work, []model.Envelope{e}
}

// withUserHelp adds the user's hint and draft to a student's input. Critics judge by the task alone.
func (h history) withUserHelp(e model.Envelope) model.Envelope {
	if hints := h.plan.Hints(h.records); hints != "" {
		e.Task.Statement += model.HintMark + hints
	}
	if len(e.Work.Files) == 0 && len(h.plan.Draft) > 0 {
		e.Work.Files = h.plan.Draft
	}
	return e
}

func writable(plan model.Plan) []string {
	if plan.Phase.Name != "" {
		return plan.Phase.Writes
	}
	if plan.Task.Kind.Written() {
		return []string{model.AnswerFile}
	}
	return []string{"**"}
}
