// Package conductor decides what a plan does next, and runs the loop around that decision.
package conductor

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"agentschool/model"
)

// Executor turns an envelope into an output, with events on the way. An error
// means that the phase could not be done now and may be run again later.
type Executor interface {
	Execute(ctx context.Context, e model.Envelope, emit model.Sink) (model.Output, error)
}

// Store keeps a plan's records.
type Store interface {
	UUID() string
	Records(ctx context.Context, plan int64) ([]model.Record, error)
	Append(ctx context.Context, plan int64, r model.Record, ended *model.Attempt) error
	PlanAttempt(ctx context.Context, plan int64) (model.Attempt, error)
}

// Briefer makes the brief, which is a local step because it may read memory.
type Briefer interface {
	Brief(ctx context.Context, plan model.Plan, e model.Envelope) (model.Brief, error)
}

// Conductor runs plans.
type Conductor struct {
	Store    Store
	Executor Executor
	Briefer  Briefer
	Now      func() time.Time
}

// Run takes a stored plan from wherever it stands to its end. The caller holds
// its lease. Steps that run at once call emit at once.
func (c *Conductor) Run(ctx context.Context, plan model.Plan, emit model.Sink) (model.Attempt, error) {
	records, err := c.Store.Records(ctx, plan.ID)
	if err != nil {
		return model.Attempt{}, err
	}
	for {
		due := Next(plan, records)
		switch {
		case len(due) == 0:
			return c.Store.PlanAttempt(ctx, plan.ID)
		case due[0].Step.Phase == model.GatePhase:
			gate, attempt := history{plan, records}.conclude()
			_, err := c.record(ctx, plan, due[0], model.Output{Gate: &gate}, &attempt, emit)
			return attempt, err
		}
		added, err := c.steps(ctx, plan, due, emit)
		if err != nil {
			return model.Attempt{}, err
		}
		records = append(records, added...)
	}
}

// steps runs envelopes at once. A lone one stays on this goroutine, and so on its CPU.
func (c *Conductor) steps(ctx context.Context, plan model.Plan, due []model.Envelope, emit model.Sink) (added []model.Record, err error) {
	added = make([]model.Record, len(due))
	if len(due) == 1 {
		added[0], err = c.step(ctx, plan, due[0], emit)
		return added, err
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, e := range due {
		group.Go(func() (err error) {
			added[i], err = c.step(ctx, plan, e, emit)
			return err
		})
	}
	return added, group.Wait()
}

func (c *Conductor) step(ctx context.Context, plan model.Plan, e model.Envelope, emit model.Sink) (model.Record, error) {
	e.Key = fmt.Sprintf("%s/%d/0/%s", c.Store.UUID(), plan.ID, e.Step)
	within := func(event model.Event) {
		event.Step = e.Step
		emit(event)
	}
	within(model.Event{Kind: model.StepStarted})
	var out model.Output
	var err error
	switch e.Step.Phase {
	case model.BriefPhase:
		out.Brief = new(model.Brief)
		*out.Brief, err = c.Briefer.Brief(ctx, plan, e)
	case model.ApprovePhase:
		out.Approved = new(bool)
		*out.Approved, err = model.Ask(ctx, within, approval(e))
	default:
		out, err = c.Executor.Execute(ctx, e, within)
	}
	if err != nil {
		return model.Record{}, err
	}
	return c.record(ctx, plan, e, fence(e, out), nil, emit)
}

func (c *Conductor) record(ctx context.Context, plan model.Plan, e model.Envelope, out model.Output, ended *model.Attempt, emit model.Sink) (model.Record, error) {
	r := model.Record{Step: e.Step, Inputs: e.Inputs, Author: e.Worker.Name, Envelope: model.Hash(e), Output: out, At: c.Now().Truncate(time.Millisecond)}
	if ended != nil {
		ended.At = r.At
	}
	// Finished work is paid for, so a cancel must not keep it from being stored.
	if err := c.Store.Append(context.WithoutCancel(ctx), plan.ID, r, ended); err != nil {
		return r, fmt.Errorf("cannot store the %s phase: %w", e.Step.Phase, err)
	}
	emit(model.Event{Kind: model.StepFinished, Step: e.Step, Output: &out})
	return r, nil
}
