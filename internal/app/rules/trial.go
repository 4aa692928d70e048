package rules

import (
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
	// NoModel judges only by replay, and reports what each trial still needs.
	NoModel     bool
	Replay      trial.Replayer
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
	j.Placebo, j.Replay = o.Placebo, o.Replay
	alive, err := svc.Store.Rules(ctx, model.RuleFilter{Student: student, States: []model.RuleState{model.Candidate, model.OnTrial, model.Active}})
	if err != nil || len(alive) == 0 {
		return nil, err
	}
	if o.NoModel {
		return withoutModel(ctx, j, "A trial needs the student's model.")
	}
	if worker, err := s.Roster.Student(student); err != nil || !worker.Prompted() {
		return withoutModel(ctx, j, "A trial needs a student that is a model or an agent in the config.")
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
		results, _ := withoutModel(ctx, j, "A trial needs the student's model.") // report the original error instead
		return results, err
	}
	j.Worker, j.Setup, j.Jobs = arms, arms.setup, arms.jobs
	seat, _ := s.Lookup(student) // the plan was made from this entry
	j.Deterministic = seat.Seed != nil || seat.Temperature != nil && *seat.Temperature == 0
	j.Quiz = &quiz{RuleService: svc, arms: arms}
	j.Progress = func(r model.TrialResult) { sink(model.Event{Kind: model.Notice, Text: r.Summary, Trial: &r}) }
	return j.Run(ctx)
}

// withoutModel judges what replay can, and says why each other trial cannot go on.
func withoutModel(ctx context.Context, j trial.Judge, why string) ([]model.TrialResult, error) {
	results, err := j.Run(ctx)
	for i, r := range results {
		if r.Needs > 0 || r.Verdict == model.Undecided && r.Replayed == 0 {
			results[i].Summary += " " + why
		}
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
				counted[scope], fresh = true, fresh+len(quiz)*trial.Samples(len(quiz))
			}
		}
	}
	return 2 * max(known, fresh), nil
}
