// Package sleep turns a student's recurring mistakes into candidate rules, and starts their trials.
package sleep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"agentschool/internal/learn/trial"
	"agentschool/internal/loop/batch"
	"agentschool/internal/loop/executor"
	"agentschool/model"
	"agentschool/scoring"
	"agentschool/store"
)

// Sleeper holds everything that one student's sleep needs. The caller must hold the lease.
type Sleeper struct {
	Student model.Worker
	Store   *store.Store
	Trees   executor.Trees
	Grade   func(ctx context.Context, task model.Task, work model.Files) (model.Grade, error)
	Sandbox scoring.Exec
	// Here reads the current project. It is called only when a rule needs it.
	Here func() (Checkout, error)
	// BriefSize is the configured size of a brief, in characters.
	BriefSize int
	// Janitor is nil if no model is available. Analyses limits the failures that the janitor analyses.
	Janitor  *Janitor
	Analyses int
	// Rerun has the student attempt practice tasks with one rule; the results never count toward its ability.
	// It is nil if the student cannot be reached. Reruns limits the number of tasks.
	Rerun  func(context.Context, []model.TaskInfo, model.Guardrail, batch.Budget, model.Sink) error
	Reruns int
	// Trials runs the trials and re-tests that are due. If nil, they are left for later.
	Trials func(context.Context, trial.Replayer, batch.Budget, model.Sink) ([]model.TrialResult, error)
	Meter  *Meter
	Sink   model.Sink
	Now    func() time.Time
}

type session struct {
	*Sleeper
	rules       []model.Rule
	shaped      int
	janitorDown bool
}

// Practised reports whether the student has done anything that sleep may read.
func (s *Sleeper) Practised(ctx context.Context) (bool, error) {
	attempts, err := readable(ctx, s.Store, model.AttemptFilter{Student: s.Student.Name})
	if err != nil || len(attempts) > 0 {
		return err == nil, err
	}
	if corrections, err := s.corrections(ctx); err != nil || len(corrections) > 0 {
		return err == nil, err
	}
	size, err := s.Store.UnconsolidatedSize(ctx, s.Student.Name)
	return size > 0, err
}

// Run runs one sleep. Every step is stored as it ends, so an interruption loses only the current step.
func (s *Sleeper) Run(ctx context.Context) (slept model.Sleep, err error) {
	n, before := &session{Sleeper: s}, s.Meter.Spent()
	slept = model.Sleep{Student: s.Student.Name, At: s.Now()}
	// Read episodes before attempts, so that an episode saved in between is not marked consolidated with its attempt unread.
	episodes, err := s.Store.Episodes(ctx, model.EpisodeFilter{Student: slept.Student, Unconsolidated: true})
	if err != nil {
		return slept, err
	}
	d, err := readRecentWork(ctx, s.Store, slept.Student)
	if err != nil {
		return slept, err
	}
	slept.Attempts, slept.Failures, slept.Latest, slept.Episodes = d.attempts, d.failures, d.latest, len(episodes)
	if err := n.learn(ctx, d, &slept); err != nil {
		return slept, err
	}
	if err := n.save(ctx, &slept, before, model.SleepSummarised); err != nil {
		return slept, err
	}
	if len(episodes) > 0 {
		if err := s.Store.Consolidate(ctx, slept.Student, episodes[0].ID); err != nil {
			return slept, err
		}
	}
	left, err := s.Meter.left()
	if err == nil && s.Trials != nil {
		n.progress(model.Trying, 0, 0, "")
		slept.Trials, err = s.Trials(ctx, replayer{n}, left, s.Meter.Watch(s.Sink))
	}
	err = cmp.Or(err, ctx.Err())
	slept.Finished = err == nil
	return slept, errors.Join(err, n.save(context.WithoutCancel(ctx), &slept, before, model.SleepEnded))
}

// learn runs the analyse, cluster and phrase stages.
func (n *session) learn(ctx context.Context, d recentWork, slept *model.Sleep) error {
	occurrences, err := n.analyse(ctx, d.traces)
	if err != nil {
		return err
	}
	explained := map[int64]bool{}
	for _, s := range occurrences {
		if s.Attempt.Outcome != model.Solved && s.Mistake != missesExample.name {
			explained[s.Attempt.ID] = true
		}
	}
	slept.LeftOut = d.failures - len(explained)
	n.progress(model.Clustering, 0, 0, "")
	groups, err := Cluster(occurrences, n.judge(ctx))
	if err != nil {
		return err
	}
	if slept.Clusters, err = n.propose(ctx, groups); err != nil {
		return err
	}
	return errors.Join(n.learnCorrections(ctx), n.learnFromAbove(ctx, d.traces), n.learnTactics(ctx, explained), n.dropStale(ctx))
}

func (n *session) save(ctx context.Context, slept *model.Sleep, before model.Spending, kind model.EventKind) error {
	rules, err := n.Store.Rules(ctx, model.RuleFilter{Student: slept.Student})
	if err != nil {
		return err
	}
	slept.Trials = append([]model.TrialResult{}, slept.Trials...) // a list in JSON, even if empty
	slept.Spent = n.Meter.Since(before)
	if err := summarise(slept, rules); err != nil {
		return err
	}
	if err := n.Store.PutSleep(ctx, slept); err != nil {
		return err
	}
	n.Sink(model.Event{Kind: kind, Student: slept.Student, Sleep: new(*slept)})
	return nil
}

func (n *session) progress(stage model.SleepStage, done, total int, text string) {
	n.Sink(model.Event{Kind: model.SleepProgress, Student: n.Student.Name, Stage: stage, Position: done, Total: total, Text: text})
}

func (n *session) notify(format string, args ...any) {
	n.Sink(model.Event{Kind: model.Notice, Text: fmt.Sprintf(format, args...)})
}
