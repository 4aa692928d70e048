// Package trial uses paired experiments to decide which rules become active, and which stay active.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentschool/model"
)

// Store keeps rules and their evidence.
type Store interface {
	Rules(context.Context, model.RuleFilter) ([]model.Rule, error)
	Trials(ctx context.Context, student string) ([]model.RuleTrial, error)
	// SaveTrial stores a trial's verdict and the changes to its rules, all or nothing. A new trial gets its id.
	SaveTrial(context.Context, *model.RuleTrial, ...model.RuleChange) error
	ChangeRules(context.Context, ...model.RuleChange) error
	AddPair(context.Context, model.RuleTrial, model.Pair) error
}

// Quiz supplies tasks. It must choose them without looking at any result on them.
type Quiz interface {
	// Tasks lists the quiz tasks that the rules apply to, starting with those most like the rules' source tasks.
	Tasks(context.Context, []model.Rule) ([]model.TaskInfo, error)
	// Plant tries to add count tasks by planting bugs. It avoids the sibling ids in spent, which the rules were tried on.
	Plant(ctx context.Context, rules []model.Rule, count int, spent map[string]bool) error
}

// Student attempts tasks.
type Student interface {
	// Attempt returns a pair for each task that was graded in both arms, in the tasks' order. Each arm makes
	// the given number of attempts at each task.
	Attempt(ctx context.Context, tasks []model.TaskInfo, samples int, with, without []model.Guardrail) ([]model.Pair, error)
}

// Judge runs one student's trials. Every pair is stored as it is counted, so a run may stop anywhere.
type Judge struct {
	Store Store
	Quiz  Quiz
	// Worker is nil if no model can be asked. Rules are then judged only by Replay.
	Worker  Student
	Replay  Replayer
	Student string
	// Setup is the student's current setup hash, excluding its rules. If empty, no re-test is due to a changed setup.
	Setup string
	// Jobs is how many attempts can run at once.
	Jobs int
	// Placebo tests winning rules against a placebo. Approval leaves winning rules for the user to approve.
	Placebo, Approval bool
	// Deterministic is set if the student gives one answer to one prompt, so that a second sample would add nothing.
	Deterministic bool
	Now           func() time.Time
	// Progress receives a trial's status at the start, and after every few pairs.
	Progress func(model.TrialResult)
}

func (j Judge) loadHistory(ctx context.Context) (d history, err error) {
	if d.rules, err = j.Store.Rules(ctx, model.RuleFilter{Student: j.Student}); err != nil {
		return d, err
	}
	d.trials, err = j.Store.Trials(ctx, j.Student)
	return d, err
}

// Run advances each due trial as far as possible. On an error, it still returns the results so far.
func (j Judge) Run(ctx context.Context) (results []model.TrialResult, err error) {
	if err := j.keepUntried(ctx); err != nil {
		return nil, err
	}
	heard := map[string]bool{}
	key := func(t model.RuleTrial) string { return fmt.Sprint(t.Kind, t.Rules) }
	for {
		// Reload each time, because a verdict changes which trials are due and which rules are in their arms.
		d, err := j.loadHistory(ctx)
		if err == nil {
			err = j.dissolve(ctx, d)
		}
		if err != nil {
			return results, err
		}
		due := slices.DeleteFunc(j.agenda(d), func(t model.RuleTrial) bool { return heard[key(t)] })
		if len(due) == 0 {
			return results, nil
		}
		heard[key(due[0])] = true
		h := trialRun{Judge: j, history: d, trial: due[0]}
		if err = h.run(ctx); errors.Is(err, model.ErrRuleMoved) {
			continue
		}
		if results = append(results, h.result()); err != nil {
			return results, err
		}
	}
}

// dissolve ends the trials in which the user has changed a rule's state, and old trials of several rules.
func (j Judge) dissolve(ctx context.Context, d history) error {
	for _, t := range d.trials {
		if t.Verdict == model.Undecided && !d.valid(t) {
			t.Verdict = model.Dissolved
			if err := j.Store.SaveTrial(ctx, &t); err != nil {
				return err
			}
		}
	}
	return nil
}

// Due is a trial that the next run would work on.
type Due struct {
	model.TrialResult
	// Most is the maximum number of attempts in one arm.
	Most int
}

// Due returns the status and needs of each due trial. It changes nothing and needs no Worker.
func (j Judge) Due(ctx context.Context) ([]Due, error) {
	d, err := j.loadHistory(ctx)
	if err != nil {
		return nil, err
	}
	return j.due(ctx, d)
}

func (j Judge) due(ctx context.Context, d history) ([]Due, error) {
	var due []Due
	for _, t := range j.agenda(d) {
		h := trialRun{Judge: j, history: d, trial: t}
		if err := h.open(ctx); err != nil {
			return nil, err
		}
		next := Due{TrialResult: h.result()}
		if h.decidable() && !needsNoTrial(d.rule(t)) {
			next.Most = min(len(h.tasks), h.limit-len(t.Pairs)) * h.samples()
		}
		due = append(due, next)
	}
	return due, nil
}
