package app

import (
	"cmp"
	"context"
	"iter"

	"agentschool/internal/batch"
	"agentschool/internal/conductor"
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
	crew.Student = cmp.Or(crew.Student, string(model.Human))
	taken, err := a.takeOver(ctx, e.Attempt, crew, sink)
	if err != nil || taken.Outcome != model.Solved || taken.Gate == model.Reject {
		return err
	}
	return a.store.CloseEscalation(ctx, id, model.Solved)
}

// takeOver runs a new plan on an attempt's task, with its targets and what it showed.
func (a *App) takeOver(ctx context.Context, attempt int64, crew Crew, sink model.Sink) (taken model.Attempt, err error) {
	t, earlier, err := a.transcript(ctx, attempt)
	if err != nil {
		return taken, err
	}
	if earlier.Parent != 0 { // the correction takes it out of the queue
		return taken, a.takeStep(ctx, earlier, t.Attempt, crew.Student, sink)
	}
	s := a.settings()
	plan, err := s.newPlan(ctx, crew, sink)
	if err != nil {
		return taken, err
	}
	plan.Action, plan.Purpose, plan.Learned = earlier.Action, earlier.Purpose, conductor.Learned(earlier, t.Records)
	plan.Task, _ = conductor.Result(earlier, t.Records)
	plan.Phase, plan.Task.ByUser, plan.Bounds = earlier.Phase, false, earlier.Bounds
	item := batch.Item{Course: plan.Task.Course, Task: plan.Task.ID, Plan: plan}
	err = s.runner.Run(ctx, batch.Request{
		Key: model.Hash([]any{attempt, plan}), Jobs: 1,
		Items: func([]string) (int, iter.Seq2[batch.Item, error]) {
			return 1, func(yield func(batch.Item, error) bool) { yield(item, nil) }
		},
	}, func(e model.Event) {
		if sink(e); e.Kind == model.AttemptDone {
			taken = *e.Attempt
		}
	})
	return taken, err
}
