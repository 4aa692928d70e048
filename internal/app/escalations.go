package app

import (
	"cmp"
	"context"

	"agentschool/model"
	"agentschool/store"
)

// EscalationFilter selects escalations.
type EscalationFilter = store.EscalationFilter

// Escalations is the log, with what it adds up to.
type Escalations struct {
	Log     []model.Escalation     `json:"-"`
	Waiting int                    `json:"waiting"`
	Weeks   []model.EscalationRate `json:"weeks"`
	Ladders []model.LadderCost     `json:"ladders"`
}

// Escalations reads the log, the rate by week and what each ladder has cost.
func (a *App) Escalations(ctx context.Context, f EscalationFilter) (e Escalations, err error) {
	if f.Student != "" {
		if err := a.checkStudent(ctx, f.Student); err != nil {
			return e, err
		}
	}
	if e.Log, err = a.store.Escalations(ctx, f); err != nil {
		return e, err
	}
	waiting, err := a.store.Escalations(ctx, EscalationFilter{Student: f.Student, Waiting: true})
	if err != nil {
		return e, err
	}
	e.Waiting = len(waiting)
	if e.Weeks, err = a.store.EscalationRates(ctx, f.Student); err != nil {
		return e, err
	}
	e.Ladders, err = a.store.LadderCosts(ctx, f.Student)
	return e, err
}

func (a *App) waiting(ctx context.Context, id int64) (model.Escalation, error) {
	found, err := a.store.Escalations(ctx, EscalationFilter{ID: id, Waiting: true})
	if err == nil && (len(found) == 0 || id == 0) {
		err = Usagef("escalation %d is not in your queue; `school escalations --queue` lists what is", id)
	}
	if err != nil {
		return model.Escalation{}, err
	}
	return found[0], nil
}

// Dismiss takes a task out of the user's queue.
func (a *App) Dismiss(ctx context.Context, id int64) (model.Escalation, error) {
	e, err := a.waiting(ctx, id)
	if err != nil {
		return e, err
	}
	e.Result = model.Dismissed
	return e, a.store.CloseEscalation(ctx, id, e.Result)
}

// Take gives a task in the user's queue, with what was learned, to the person or to
// another student. It leaves the queue once it is solved and not rejected.
func (a *App) Take(ctx context.Context, id int64, crew Crew, sink model.Sink) error {
	e, err := a.waiting(ctx, id)
	if err != nil {
		return err
	}
	t, earlier, err := a.transcript(ctx, e.Attempt)
	if err != nil {
		return err
	}
	crew.Student = cmp.Or(crew.Student, string(model.Human))
	if earlier.Parent != 0 { // the correction takes it out of the queue
		return a.takeStep(ctx, earlier, t.Attempt, crew.Student, sink)
	}
	plan, err := a.successor(ctx, t, earlier, crew, sink)
	if err != nil {
		return err
	}
	return a.runSuccessor(ctx, e.Attempt, plan, sink)
}
