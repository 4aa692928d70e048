package conductor

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/model"
)

// reviewAndGrade returns the steps that a piece of work still lacks. Its reviews and its
// grade run in parallel. A review with runnable findings is followed by a step that runs them, and a model's
// review by a step that asks about the differences that the prober saw.
func (h history) reviewAndGrade(work model.Step) []model.Envelope {
	var due []model.Envelope
	grade := step(work.Try, model.GradePhase)
	for _, critic := range h.plan.Critics {
		review, prove := reviewSteps(work.Try, critic)
		switch given := h.output(review); {
		case given == nil:
			e := h.envelope(review, work)
			e.Worker = critic
			if critic.Kind != model.Prober {
				e.Role, e.Lens = h.plan.Guidance.RoleOf(critic), h.plan.Guidance.Lens
			}
			due = append(due, e)
		case h.output(prove) == nil && (slices.ContainsFunc(given.Review.Findings, model.Finding.Runnable) || critic.Kind == model.Prober && h.comparable(grade)):
			e := h.envelope(prove, work)
			e.Inputs, e.Review, e.Task = append(e.Inputs, review), given.Review, h.plan.Task
			if h.comparable(grade) {
				e.Consensus = h.plan.Consensus
			}
			due = append(due, e)
		case critic.Kind != model.Prober:
			due = append(due, h.explain(work, critic)...)
		}
	}
	if h.output(grade) == nil {
		e := h.envelope(grade, work)
		e.Task = h.plan.Task
		due = append(due, e)
	}
	return due
}

// comparable reports whether work is to be compared with the reference, which is worth doing only if it passes.
func (h history) comparable(grade model.Step) bool {
	out := h.output(grade)
	return h.plan.AgainstReference && out != nil && out.Grade != nil && out.Grade.Passed
}

// explain returns the step that asks a model critic about the prober's differences, if that step is due.
func (h history) explain(work model.Step, critic model.Worker) []model.Envelope {
	latest, _ := h.latestReview(work.Try, critic)
	review, probed := h.output(latest).Review, model.Step{Try: work.Try, Phase: model.ReviewPhase, Part: string(model.Prober)}
	seen := h.output(probed)
	// A critic that could not be asked for its review is not asked again.
	if latest.Phase == model.ExplainPhase || review.Reply == "" || seen == nil || seen.Review == nil || h.plan.Task.Statement == model.NoStatement {
		return nil
	}
	e := h.envelope(model.Step{Try: work.Try, Phase: model.ExplainPhase, Part: critic.Name}, work)
	e.Inputs, e.Worker, e.Review = append(e.Inputs, latest, probed), critic, review
	if e.Differences = slices.DeleteFunc(slices.Clone(seen.Review.Differences), model.CallDifference.Fails); len(e.Differences) == 0 {
		return nil
	}
	return []model.Envelope{e}
}

func reviewSteps(try int, critic model.Worker) (review, prove model.Step) {
	return model.Step{Try: try, Phase: model.ReviewPhase, Part: critic.Name}, model.Step{Try: try, Phase: model.ProvePhase, Part: critic.Name}
}

// reviews returns each critic's latest review step for a try.
func (h history) reviews(try int) []model.Step {
	var steps []model.Step
	for _, critic := range h.plan.Critics {
		if s, ok := h.latestReview(try, critic); ok {
			steps = append(steps, s)
		}
	}
	return steps
}

// latestReview returns the step with a critic's review as it stands, since each step adds to the review before.
func (h history) latestReview(try int, critic model.Worker) (model.Step, bool) {
	for _, phase := range []model.Phase{model.ExplainPhase, model.ProvePhase, model.ReviewPhase} {
		s := model.Step{Try: try, Phase: phase, Part: critic.Name}
		if out := h.output(s); out != nil && out.Review != nil {
			return s, true
		}
	}
	return model.Step{}, false
}

// mayLearn is false in exams and trials, where reviews do not reach the student and memory keeps nothing.
func (h history) mayLearn() bool {
	return h.plan.Purpose == model.Live || h.plan.Purpose == model.Practice
}

// reviewsToAnswer returns the reviews of a try that have a finding confirmed by running it.
func (h history) reviewsToAnswer(try int) []model.Step {
	if !h.mayLearn() {
		return nil
	}
	return slices.DeleteFunc(h.reviews(try), func(s model.Step) bool {
		return !slices.ContainsFunc(h.output(s).Review.Findings, model.Finding.Executed)
	})
}

// reviewFeedback tells the student of the findings that were confirmed by running them.
func reviewFeedback(r model.Review) string {
	const most = 3
	var lines []string
	for _, f := range r.Findings {
		if !f.Executed() || len(lines) == most {
			continue
		}
		line := "A reviewer found: " + f.Gap
		if f.Call != "" && f.Expect != "" && !strings.Contains(f.Gap, f.Call) {
			line += fmt.Sprintf(" (%s should give %s)", f.Call, f.Expect)
		} else if !strings.Contains(f.Gap, f.Call) {
			line += " (try " + f.Call + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// hinted reports whether the student had help: a hint, a draft, or a finding that the reference solution proved.
func (h history) hinted() bool {
	usesReference := func(s model.Step) bool {
		review := h.output(s).Review
		return review != nil && slices.ContainsFunc(review.Findings, byReference)
	}
	for _, r := range h.records {
		if r.Step.Phase == model.WorkPhase && slices.ContainsFunc(r.Inputs, usesReference) {
			return true
		}
	}
	return h.plan.Guidance.Hinted || h.plan.Hints(h.records) != "" || len(h.plan.Draft) > 0
}

func byReference(f model.Finding) bool { return f.ByReference }
