package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/loop/batch"
	"agentschool/model"
	"agentschool/store"
)

// armReuseWindow is how long trials may reuse an attempt. A hosted model can change without changing its name.
const armReuseWindow = 7 * 24 * time.Hour

// maxFaults is how many ungraded attempts in a row end a sleep's trials.
const maxFaults = 6

// arms runs the two arms of a trial as ordinary plans, and reuses earlier attempts where it can.
type arms struct {
	*RuleService
	runner batch.Runner
	plan   model.Plan
	sink   model.Sink
	jobs   int
	// setup is the student's set-up hash without rules. conditions hashes setup, the limits and the latest attempt.
	setup, conditions string
	budget            batch.Budget
	began             time.Time
	spent             model.Spending
	faults            []string // one for each ungraded attempt since the last graded one
}

func (svc *RuleService) newArms(ctx context.Context, options core.RunOptions, sink model.Sink) (*arms, error) {
	s := svc.Settings()
	plan, err := s.NewPlan(ctx, options, sink)
	if err != nil {
		return nil, err
	}
	plan.Purpose = model.Trial
	bare := plan
	if err := svc.BriefingSvc.CompletePlan(ctx, &bare); err != nil {
		return nil, err
	}
	// Practice and live attempts change the memory that briefs use, so each new one invalidates the cached trial attempts.
	latest, err := svc.Store.Attempts(ctx, model.AttemptFilter{Student: plan.Student.Name, Purposes: []model.Purpose{model.Practice, model.Live}, Limit: 1})
	return &arms{RuleService: svc, runner: s.Runner, plan: plan, sink: sink, jobs: s.JobsFor(options, plan), budget: options.Budget, began: time.Now(),
		setup: bare.Student.Setup, conditions: model.Hash([]any{plan.Student.Name, bare.Student.Setup, plan.Limits, latest})}, err
}

func (r *arms) key(rules []model.Guardrail, sample int) string {
	return model.Hash([]any{r.conditions, rules, sample})
}

// Attempt returns no pair for a task with any ungraded sample.
func (r *arms) Attempt(ctx context.Context, tasks []model.TaskInfo, samples int, with, without []model.Guardrail) ([]model.Pair, error) {
	pairs, err := r.sample(ctx, tasks, 0, with, without)
	for n := 1; n < samples && err == nil; n++ {
		var again []model.Pair
		again, err = r.sample(ctx, tasks, n, with, without)
		for i, p := range again {
			if p.With.Solved {
				pairs[i].With.Again++
			}
			if p.Without.Solved {
				pairs[i].Without.Again++
			}
			if graded(p) {
				pairs[i].Repeats++
			}
		}
	}
	return slices.DeleteFunc(pairs, func(p model.Pair) bool { return !graded(p) || p.Repeats < samples-1 }), err
}

func graded(p model.Pair) bool { return p.With.Attempt != 0 && p.Without.Attempt != 0 }

// sample attempts each task once in each arm. It runs all of one arm before the other, so that consecutive prompts hit the
// server's prefix cache.
func (r *arms) sample(ctx context.Context, tasks []model.TaskInfo, n int, with, without []model.Guardrail) ([]model.Pair, error) {
	pairs, since := make([]model.Pair, len(tasks)), r.began.Add(-armReuseWindow)
	var items []batch.Item
	var results []*model.ArmResult // parallel to items
	for arm, rules := range [][]model.Guardrail{with, without} {
		plan := r.plan
		plan.Guidance.Rules = rules
		for i, task := range tasks {
			p := &pairs[i]
			p.Course, p.Task, p.Cluster = task.Course, task.ID, task.Cluster()
			result := []*model.ArmResult{&p.With, &p.Without}[arm]
			var err error
			if *result, err = r.Store.Arm(ctx, r.key(rules, n), task, since); errors.Is(err, store.ErrNotFound) {
				items, results = append(items, batch.Item{Course: task.Course, Task: task.ID, Plan: plan}), append(results, result)
			} else if err != nil {
				return nil, err
			}
		}
	}
	if err := r.run(ctx, n, items, results); err != nil {
		return nil, err
	}
	if n := len(r.faults); n >= maxFaults {
		return nil, fmt.Errorf("the trials stopped after %d ungraded attempts in a row; fix this and sleep again: %s", n, r.faults[n-1])
	}
	return pairs, nil
}

func (r *arms) run(ctx context.Context, sample int, items []batch.Item, results []*model.ArmResult) error {
	if len(items) == 0 {
		return nil
	}
	left, err := r.left()
	if err != nil {
		return err
	}
	var storeErr error
	err = r.runner.Run(ctx, batch.Request{
		Key: model.Hash([]any{r.conditions, sample, items}), Jobs: r.jobs, Budget: left, Items: core.Items(items...),
	}, func(e model.Event) {
		if e.Kind == model.StepFinished {
			more := e.Output.Spending()
			r.spent.Tokens, r.spent.USD = r.spent.Tokens+more.Tokens, r.spent.USD+more.USD
		}
		if e.Kind == model.AttemptDone && e.Attempt.Outcome == model.Ungraded {
			r.faults = append(r.faults, e.Attempt.Feedback)
		}
		if e.Kind == model.AttemptDone && e.Attempt.Counts() {
			r.faults = nil
			*results[e.Position] = model.ArmResult{Attempt: e.Attempt.ID, Solved: e.Attempt.Outcome == model.Solved}
			storeErr = cmp.Or(storeErr, r.Store.PutArm(context.WithoutCancel(ctx), r.key(items[e.Position].Plan.Guidance.Rules, sample), *e.Attempt))
		}
		r.sink(e)
	})
	if errors.Is(err, batch.ErrBudget) {
		_, whole := r.left() // report the overall budget, not this batch's share of it
		err = cmp.Or(whole, err)
	}
	return cmp.Or(err, storeErr)
}

// left returns the remaining budget, for the next batch.
func (r *arms) left() (batch.Budget, error) {
	b, took := r.budget, time.Since(r.began)
	if b.Time > 0 && took >= b.Time || b.Tokens > 0 && int(r.spent.Tokens) >= b.Tokens || b.USD > 0 && r.spent.USD >= b.USD {
		r.spent.Seconds = took.Seconds()
		return b, fmt.Errorf("%w (trials took %s); ask again to go on from here", batch.ErrBudget, r.spent)
	}
	return batch.Budget{Time: max(0, b.Time-took), Tokens: max(0, b.Tokens-int(r.spent.Tokens)), USD: max(0, b.USD-r.spent.USD)}, nil
}
