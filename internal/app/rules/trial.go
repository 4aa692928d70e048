package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/learn/trial"
	"agentschool/internal/loop/batch"
	"agentschool/model"
	"agentschool/store"
)

// trialOptions shape the trials of one sleep. Zero values are the defaults.
type trialOptions struct {
	// Placebo also tests each winning rule against filler of the same length.
	Placebo bool
	// Singly tries each new candidate alone. By default, the waiting candidates are tried as one set.
	Singly bool
	// NoModel runs no trials, and only reports what each trial still needs.
	NoModel     bool
	Budget      batch.Budget
	Jobs, Tries int
}

// newJudge returns a judge that can report on rules, but has no student to run trials with.
func (svc *RuleService) newJudge(student string) trial.Judge {
	return trial.Judge{Store: svc.Store, Quiz: &quiz{RuleService: svc}, Student: student, Approval: svc.Settings().Rules.Approval, Now: time.Now}
}

// tryRules runs the trials and re-tests that are due, and returns the state of each. With an error,
// such as batch.ErrBudget, it still returns the results so far, and a later call continues.
func (svc *RuleService) tryRules(ctx context.Context, student string, o trialOptions, sink model.Sink) ([]model.TrialResult, error) {
	j, s := svc.newJudge(student), svc.Settings()
	j.Placebo, j.Singly = o.Placebo, o.Singly
	alive, err := svc.Store.Rules(ctx, model.RuleFilter{Student: student, States: []model.RuleState{model.Candidate, model.OnTrial, model.Active}})
	if err != nil || len(alive) == 0 {
		return nil, err
	}
	if o.NoModel {
		return untried(ctx, j, "A trial needs the student's model.")
	}
	if worker, err := s.Roster.Student(student); err != nil || !worker.Prompted() {
		return untried(ctx, j, "A trial needs a student that is a model or an agent in the config.")
	}
	lease, err := svc.Store.Acquire("trials-" + model.Hash(student))
	if errors.Is(err, store.ErrBusy) {
		return nil, fmt.Errorf("cannot try the rules of %s: %w", student, err)
	}
	if err != nil {
		return nil, err
	}
	defer lease.Release()
	options := core.RunOptions{Student: student, NoReview: true, Tries: o.Tries, Jobs: o.Jobs, Budget: o.Budget}
	arms, err := svc.newArms(ctx, options, sink)
	if err != nil {
		results, _ := untried(ctx, j, "A trial needs the student's model.") // report the original error instead
		return results, err
	}
	j.Worker, j.Setup, j.Jobs = arms, arms.setup, arms.jobs
	j.Quiz = &quiz{RuleService: svc, arms: arms}
	j.Progress = func(r model.TrialResult) { sink(model.Event{Kind: model.Notice, Text: r.Summary, Trial: &r}) }
	return j.Run(ctx)
}

// untried returns the state of each trial that is due, with the reason why it cannot run.
func untried(ctx context.Context, j trial.Judge, why string) ([]model.TrialResult, error) {
	due, err := j.Due(ctx)
	results := make([]model.TrialResult, len(due))
	for i, d := range due {
		results[i] = d.TrialResult
		results[i].Summary += " " + why
	}
	return results, err
}

// trialEstimate estimates the most attempts that trials would take, for the rules that are due or that may be
// proposed from the given courses. It calls no server. It ignores placebos, planted tasks and changes of set-up.
func (svc *RuleService) trialEstimate(ctx context.Context, student string, courses []string) (int, error) {
	due, err := svc.newJudge(student).Due(ctx)
	if err != nil {
		return 0, err
	}
	known, fresh := 0, 0
	for _, d := range due {
		known += d.Most
	}
	counted := map[[2]string]bool{}
	for _, course := range courses {
		tasks, err := svc.Store.Tasks(ctx, course)
		if err != nil {
			return 0, err
		}
		for _, info := range slices.CompactFunc(tasks, func(a, b model.TaskInfo) bool { return a.Language == b.Language }) {
			task, err := svc.Store.Task(ctx, course, info.ID)
			if err != nil {
				return 0, err
			}
			if scope := [2]string{task.Tree.Project, task.Language}; !counted[scope] {
				quiz, err := svc.Store.QuizTasks(ctx, student, task.Tree.Project, task.Language)
				if err != nil {
					return 0, err
				}
				counted[scope], fresh = true, fresh+len(quiz)
			}
		}
	}
	return 2 * max(known, fresh), nil
}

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

func (r *arms) key(rules []model.Guardrail) string { return model.Hash([]any{r.conditions, rules}) }

// Attempt runs all of one arm before the other, so that consecutive prompts hit the server's prefix cache.
func (r *arms) Attempt(ctx context.Context, tasks []model.TaskInfo, with, without []model.Guardrail) ([]model.Pair, error) {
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
			if *result, err = r.Store.Arm(ctx, r.key(rules), task, since); errors.Is(err, store.ErrNotFound) {
				items, results = append(items, batch.Item{Course: task.Course, Task: task.ID, Plan: plan}), append(results, result)
			} else if err != nil {
				return nil, err
			}
		}
	}
	if err := r.run(ctx, items, results); err != nil {
		return nil, err
	}
	if n := len(r.faults); n >= maxFaults {
		return nil, fmt.Errorf("the trials stopped after %d ungraded attempts in a row; fix this and sleep again: %s", n, r.faults[n-1])
	}
	var graded []model.Pair
	for _, p := range pairs {
		if p.With.Attempt != 0 && p.Without.Attempt != 0 {
			graded = append(graded, p)
		}
	}
	return graded, nil
}

func (r *arms) run(ctx context.Context, items []batch.Item, results []*model.ArmResult) error {
	if len(items) == 0 {
		return nil
	}
	left, err := r.left()
	if err != nil {
		return err
	}
	var storeErr error
	err = r.runner.Run(ctx, batch.Request{
		Key: model.Hash([]any{r.conditions, items}), Jobs: r.jobs, Budget: left, Items: core.Items(items...),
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
			storeErr = cmp.Or(storeErr, r.Store.PutArm(context.WithoutCancel(ctx), r.key(items[e.Position].Plan.Guidance.Rules), *e.Attempt))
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
