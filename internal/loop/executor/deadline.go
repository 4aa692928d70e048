package executor

import (
	"context"
	"slices"
	"time"

	"agentschool/model"
)

type deadlineKey struct{}

// WithDeadline ends the steps that review and grade at a time. Unlike a context's own deadline, it lets the plan go on
// to its gate: each step that is cut short says what it did not check. It is no part of the plan, so a review that is
// resumed gets its time anew.
func WithDeadline(ctx context.Context, deadline time.Time) context.Context {
	return context.WithValue(ctx, deadlineKey{}, deadline)
}

// runInTime is run, within the time that WithDeadline allows.
func (x *Executor) runInTime(ctx context.Context, e model.Envelope, emit model.Sink) (model.Output, error) {
	deadline, limited := ctx.Value(deadlineKey{}).(time.Time)
	phase := e.Step.Phase
	if !limited || !slices.Contains([]model.Phase{model.GradePhase, model.ReviewPhase, model.ProvePhase, model.ExplainPhase}, phase) {
		return x.run(ctx, e, emit)
	}
	timed, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	out, err := x.run(timed, e, emit)
	if timed.Err() == nil {
		return out, err
	}
	switch phase {
	case model.GradePhase:
		return model.Output{Fault: model.OutOfTime}, nil
	case model.ProvePhase, model.ExplainPhase:
		review, what := *e.Review, "the findings of "
		if phase == model.ExplainPhase {
			what = "the differences, by "
		}
		review.Unchecked = append(slices.Clone(review.Unchecked), what+review.Critic)
		return model.Output{Review: &review}, nil
	}
	review := signed(model.Review{Verdict: model.Abstain, Unchecked: []string{"the review by " + e.Worker.Name}}, e)
	if e.Worker.Kind == model.Prober {
		review.Unchecked = []string{"the comparison of old and new behaviour"}
	}
	return model.Output{Review: &review, Usage: out.Usage}, nil
}
