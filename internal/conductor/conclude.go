package conductor

import "agentschool/model"

// conclude applies the gate to a plan whose other steps are done, and sums up its attempt.
func (h history) conclude() (model.Gate, model.Attempt) {
	c, policy := h.finalCase(), h.plan.Policy
	gate := policy.Decide(c)
	a := model.Attempt{
		Plan: h.plan.ID, TaskInfo: h.plan.Task.TaskInfo, Purpose: h.plan.Purpose,
		Student: h.plan.Student.Name, Setup: h.plan.Student.Setup, Tries: h.lastTry(),
		Verdict: c.Panel.Verdict(), ReviewPassed: c.Panel.Passes(policy.MinConfidence),
		Gate: gate.Decision, Flags: []string{},
	}
	var last model.Work
	for _, r := range h.records {
		if r.Step.Phase == model.WorkPhase {
			a.Usage = a.Add(r.Output.Usage)
			a.Seconds += r.Output.Elapsed.Seconds()
		}
		if r.Output.Work != nil {
			last = *r.Output.Work
		}
	}
	switch {
	case c.Fault != "":
		a.Outcome, a.Feedback = model.Ungraded, c.Fault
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
		a.Score, a.Rating = new(c.Grade.Score), new(c.Panel.Rating(c.Grade.Score))
	}
	return gate, a
}
