package app

import (
	"context"
	"errors"

	"agentschool/model"
)

// Resumption asks a plan to go on. It keeps the pace that it began with, unless OnePhase or ToEnd is set.
type Resumption struct {
	Plan            int64
	OnePhase, ToEnd bool
}

// Correction removes a decision of a plan, or replaces it.
type Correction struct {
	Plan     int64
	Decision string
	// With is what the decision's Replace asks for: a text, a name or a file's content. Empty removes the decision.
	With string
	// Name is what messages call With, if that is a file's content.
	Name string
}

// Actions lists the actions in force, and says which files were skipped.
func (a *App) Actions(context.Context) (actions []model.Action, skipped []error, err error) {
	return nil, nil, errors.ErrUnsupported
}

// Plans lists the live plans that have no parent, newest first: all, or at most limit.
func (a *App) Plans(_ context.Context, limit int) ([]model.PlanInfo, error) {
	return nil, errors.ErrUnsupported
}

// PlanTree returns a plan's decision tree.
func (a *App) PlanTree(_ context.Context, id int64) (model.PlanTree, error) {
	return model.PlanTree{}, errors.ErrUnsupported
}

// ResumePlan goes on with a plan, with the events of a live run.
func (a *App) ResumePlan(context.Context, Resumption, model.Sink) error { return errors.ErrUnsupported }

// Correct starts a branch without the decision and all that depended on it, and runs it, with the events of a live run.
func (a *App) Correct(context.Context, Correction, model.Sink) error { return errors.ErrUnsupported }

// amend is Correct for a change to a plan's own invariants, which edit makes on the plan's new branch.
func (a *App) amend(_ context.Context, id int64, why string, edit func(*model.Plan) error, sink model.Sink) error {
	return errors.ErrUnsupported
}
