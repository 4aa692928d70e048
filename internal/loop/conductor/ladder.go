package conductor

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/model"
)

// maxHandoverBytes limits each text that is handed to the next student.
const maxHandoverBytes = 1200

// sharedByRungs reports whether all students on the ladder share a step's result, as with invariants and targets.
func sharedByRungs(s model.Step) bool {
	return s.Try == 0 && !slices.Contains([]model.Phase{model.AskPhase, model.RoutePhase, model.EscalatePhase}, s.Phase)
}

// atRung returns the plan and records of one student on the ladder, renumbered as rung 0.
func atRung(plan model.Plan, records []model.Record, rung int) history {
	if plan = withSearch(plan, records); rung > 0 {
		r := plan.Ladder[rung-1]
		plan.Learned = atRung(plan, records, rung-1).learned()
		plan.Student, plan.Guidance, plan.Ladder = r.Student, r.Guidance, plan.Ladder[rung:]
		plan.SearchFirst = model.Worker{}
	}
	h := history{plan: plan}
	for _, r := range records {
		if r.Step.Rung == rung || sharedByRungs(r.Step) {
			r.Step, r.Inputs = renumber(r.Step, r.Inputs, 0)
			h.records = append(h.records, r)
		}
	}
	if h.searchFix() != nil {
		h.plan.Limits.Tries = 1
	}
	return h
}

// renumber moves a step and its inputs to a rung.
func renumber(s model.Step, inputs []model.Step, rung int) (model.Step, []model.Step) {
	steps := append([]model.Step{s}, inputs...)
	for i := range steps {
		if !sharedByRungs(steps[i]) {
			steps[i].Rung = rung
		}
	}
	return steps[0], steps[1:]
}

// ForStudent returns the plan and records of the named student on the ladder.
func ForStudent(plan model.Plan, records []model.Record, student string) (model.Plan, []model.Record) {
	plan = withSearch(plan, records)
	h := atRung(plan, records, 1+slices.IndexFunc(plan.Ladder, func(r model.Rung) bool { return r.Student.Name == student }))
	return h.plan, h.records
}

// HandoverNote returns the handover note for the next student. Its arguments come from ForStudent.
func HandoverNote(plan model.Plan, records []model.Record) string {
	return history{plan, records}.learned()
}

// escalates reports whether the task goes on to the next student.
func (h history) escalates() bool { return h.route().To != "" && h.route().To != model.Queue }

// route returns the latest decision on who works next.
func (h history) route() model.Route {
	for _, phase := range []model.Phase{model.EscalatePhase, model.RoutePhase} {
		if out := h.output(step(0, phase)); out != nil && out.Route != nil {
			return *out.Route
		}
	}
	return model.Route{}
}

// routeTask returns the steps that decide whether the student tries: ask for its confidence,
// then route. The last student on a ladder always tries, so it is not asked.
func (h history) routeTask() []model.Envelope {
	ask, route := step(0, model.AskPhase), step(0, model.RoutePhase)
	switch kind := h.plan.Student.Kind; {
	case h.plan.Routing == nil || h.output(route) != nil || h.searchFix() != nil:
		return nil
	case len(h.plan.Ladder) == 0 || h.plan.Guidance.SkipAsk || kind != model.Chat && kind != model.Command:
		return []model.Envelope{{Step: route}}
	case h.output(ask) == nil:
		e := h.envelope(ask)
		e.Worker, e.Role = h.plan.Student, h.plan.Guidance.Student
		return []model.Envelope{e}
	}
	return []model.Envelope{{Step: route, Inputs: []model.Step{ask}}}
}

// escalate returns the step that chooses the next student, if the gate is going to reject the work.
func (h history) escalate() []model.Envelope {
	s := step(0, model.EscalatePhase)
	if h.escalationReason() == "" || h.output(s) != nil {
		return nil
	}
	return []model.Envelope{{Step: s, Inputs: h.steps()}}
}

// escalationReason says why the task goes to the next student, or is empty if it does not.
// A fault is not the student's doing, so it never escalates.
func (h history) escalationReason() model.Reason {
	c := h.finalCase()
	switch {
	case h.plan.Routing == nil || h.plan.Policy.Decide(c).Decision != model.Reject || c.Fault != "":
		return ""
	case h.lastWork().Declined:
		return model.GaveUp
	}
	return model.OutOfTries
}

// learned describes the student's work and its faults for the next student. It reveals nothing about hidden tests.
func (h history) learned() string {
	work, ok := FinalWork(h.records)
	if last := h.lastWork(); !ok && last.Declined {
		return joinLines(h.plan.Learned, "An earlier student gave it up: "+clip(last.Refusal))
	}
	if !ok {
		return h.plan.Learned
	}
	var faults []string
	for _, phase := range []model.Phase{model.CheckPhase, model.GradePhase} {
		out := h.output(step(work.Try, phase))
		if out == nil || out.Grade == nil || out.Grade.Sealed {
			continue
		}
		if !out.Grade.Passed || len(out.Grade.Breaches()) > 0 {
			faults = []string{clip(out.Grade.Feedback)}
		}
	}
	for _, review := range h.finalCase().Panel {
		review.Findings = slices.DeleteFunc(slices.Clone(review.Findings), byReference)
		faults = append(faults, reviewFeedback(review))
	}
	return strings.TrimSpace(fmt.Sprintf("An earlier student's change was not accepted, and is not in the files:\n%s\n%s",
		clip(h.output(work).Work.Diff), strings.Join(faults, "\n")))
}

func clip(text string) string { return clipTo(text, maxHandoverBytes) }

func clipTo(text string, longest int) string {
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + " [cut]"
	}
	return strings.TrimSpace(text)
}
