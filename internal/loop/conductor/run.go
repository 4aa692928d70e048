package conductor

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

// Executor runs one step, and reports its progress as events. An error
// means that the step could not be done now and may be run again later.
type Executor interface {
	Execute(ctx context.Context, e model.Envelope, emit model.Sink) (model.Output, error)
}

// Store keeps a plan's records.
type Store interface {
	UUID() string
	Records(ctx context.Context, plan int64) ([]model.Record, error)
	Append(ctx context.Context, plan int64, r model.Record, ended *model.Attempt) error
	PlanAttempts(ctx context.Context, plan int64) ([]model.Attempt, error)
}

// Briefer gathers what a student is told about a task. It reads memory, so it always runs on this machine.
type Briefer interface {
	Brief(ctx context.Context, plan model.Plan, e model.Envelope) (model.Brief, error)
}

// Router decides who works next. That needs past results, a clock and randomness, so Next cannot do it.
type Router interface {
	// Route decides whether the student tries. asked holds its stated confidence, if it was asked for one.
	Route(ctx context.Context, plan model.Plan, asked model.Output) (model.Route, error)
	// Escalate chooses who gets the task after a student's work was rejected.
	Escalate(ctx context.Context, plan model.Plan, route model.Route) (model.Route, error)
}

// Conductor runs plans.
type Conductor struct {
	Store    Store
	Executor Executor
	Briefer  Briefer
	Router   Router
	Children ChildStore
	Now      func() time.Time
	// Keys are the API keys to mask in briefs. The executor masks them in all other outputs.
	Keys secret.Keys
	// BeforeNextChild, if set, may stop a parent between two children with an error. The parent can be resumed.
	BeforeNextChild func() error
}

// Run starts or resumes a stored plan, runs it to its end and returns its last attempt.
// The caller must hold the plan's lease. emit may be called from several goroutines.
func (c *Conductor) Run(ctx context.Context, plan model.Plan, emit model.Sink) (model.Attempt, error) {
	records, err := c.Store.Records(ctx, plan.ID)
	if err != nil {
		return model.Attempt{}, err
	}
	if len(plan.Stages) > 0 {
		return c.runParent(ctx, history{plan, records}, emit)
	}
	if len(records) > 0 {
		if last, err := c.replayEscalations(ctx, plan, emit); err != nil || len(Next(plan, records)) == 0 {
			return last, err
		}
	}
	for {
		h, due := currentRung(plan, records)
		tagged := func(e model.Event) {
			e.Student = h.plan.Student.Name
			emit(e)
		}
		if due[0].Step.Phase == model.GatePhase {
			gate, attempt := h.conclude()
			r, err := c.record(ctx, h, due[0], model.Output{Gate: &gate}, &attempt, tagged)
			if err != nil || !h.escalates() {
				return attempt, err
			}
			tagged(model.Event{Kind: model.PassedUp, Attempt: &attempt})
			records = append(records, r)
			continue
		}
		added, err := c.runSteps(ctx, h, due, tagged)
		if err != nil {
			return model.Attempt{}, err
		}
		if route := added[0].Output.Route; route != nil && route.Reason == model.Unlikely {
			tagged(model.Event{Kind: model.PassedUp})
		}
		records = append(records, added...)
	}
}

// replayEscalations repeats the events for attempts that were passed up before the plan
// was interrupted, and returns the last attempt so far.
func (c *Conductor) replayEscalations(ctx context.Context, plan model.Plan, emit model.Sink) (last model.Attempt, err error) {
	attempts, err := c.Store.PlanAttempts(ctx, plan.ID)
	for _, a := range attempts {
		if last = a; a.PassedTo != "" && a.PassedTo != model.Queue {
			emit(model.Event{Kind: model.PassedUp, Student: a.Student, Attempt: &a})
		}
	}
	return last, err
}

// runSteps runs steps in parallel. A single step runs on the calling goroutine, which avoids a context switch.
func (c *Conductor) runSteps(ctx context.Context, h history, due []model.Envelope, emit model.Sink) (added []model.Record, err error) {
	added = make([]model.Record, len(due))
	if len(due) == 1 {
		added[0], err = c.runStep(ctx, h, due[0], emit)
		return added, err
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, e := range due {
		group.Go(func() (err error) {
			added[i], err = c.runStep(ctx, h, e, emit)
			return err
		})
	}
	return added, group.Wait()
}

// runStep runs one step and stores its record. Steps that need the store or the user bypass the executor.
func (c *Conductor) runStep(ctx context.Context, h history, e model.Envelope, emit model.Sink) (model.Record, error) {
	plan := h.plan
	e.Key = fmt.Sprintf("%s/%d/%s", c.Store.UUID(), plan.ID, e.Step)
	tagged := func(event model.Event) {
		event.Step = e.Step
		emit(event)
	}
	tagged(model.Event{Kind: model.StepStarted, Text: e.Task.Statement})
	var out model.Output
	var err error
	switch e.Step.Phase {
	case model.BriefPhase:
		out.Brief = new(model.Brief)
		*out.Brief, err = c.Briefer.Brief(ctx, plan, e)
		out.Brief.Passages = append(out.Brief.Passages, plan.Upstream...)
		c.Keys.HideIn(out.Brief)
		if err == nil && plan.Student.Prompted() {
			out.Hint = c.Keys.Hide(model.TakeHints(ctx))
		}
		for _, warning := range out.Brief.Warnings {
			tagged(model.Event{Kind: model.Notice, Text: warning})
		}
	case model.RoutePhase:
		asked := cmp.Or(h.output(step(0, model.AskPhase)), new(model.Output))
		out.Route = new(model.Route)
		*out.Route, err = c.Router.Route(ctx, plan, *asked)
	case model.EscalatePhase:
		out.Route = new(h.route())
		out.Route.Reason = h.escalationReason()
		*out.Route, err = c.Router.Escalate(ctx, plan, *out.Route)
	case model.ApprovePhase:
		out.Approved = new(bool)
		*out.Approved, err = model.Ask(ctx, tagged, approvalQuestion(e))
	default:
		out, err = c.Executor.Execute(ctx, e, tagged)
	}
	if err != nil {
		return model.Record{}, err
	}
	return c.record(ctx, h, e, checkOutput(e, out), nil, emit)
}

// record stores a step's output, in one transaction with the attempt if the step ends one.
func (c *Conductor) record(ctx context.Context, h history, e model.Envelope, out model.Output, ended *model.Attempt, emit model.Sink) (model.Record, error) {
	r := model.Record{
		Step: e.Step, Inputs: e.Inputs, Author: e.Worker.Name, Role: e.Role.Version,
		Envelope: model.Hash(e), Output: out, At: c.Now().Truncate(time.Millisecond),
	}
	if ended != nil {
		ended.At = r.At
	}
	if r.Episode = h.episode(e, out); r.Episode != nil {
		r.Episode.At = r.At
	}
	// Finished work has already been paid for, so store it even if ctx is cancelled.
	if err := c.Store.Append(context.WithoutCancel(ctx), h.plan.ID, r, ended); err != nil {
		return r, fmt.Errorf("cannot store the %s phase: %w", e.Step.Phase, err)
	}
	emit(model.Event{Kind: model.StepFinished, Step: e.Step, Output: &out})
	return r, nil
}
