package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/exams"
	"agentschool/internal/app/runs"
	"agentschool/internal/host/repo"
	"agentschool/internal/learn/sleep"
	"agentschool/internal/loop/batch"
	"agentschool/model"
	"agentschool/scoring"
	"agentschool/store"
)

// SleepService runs sleep, which turns repeated mistakes into rules.
type SleepService struct {
	Store       *store.Store
	Trees       *repo.Trees
	Grader      *scoring.Grader
	Settings    func() *core.Settings
	LibrarySvc  *core.LibraryService
	StudentSvc  *core.StudentService
	RuleSvc     *RuleService
	PracticeSvc *runs.PracticeService
	ExamSvc     *exams.ExamService
}

// SleepRun asks for a sleep. Zero values are the defaults.
type SleepRun struct {
	// An empty Student means every student that has practised, or overnight the default student.
	Student string
	// IfDue makes it an automatic sleep, which skips students that are not due and spends only what the config allows.
	IfDue    bool
	NoTrials bool
	// Placebo also tests each winning rule against a placebo.
	Placebo bool
	// Overnight also practises first, and sits the exam afterwards, on Course. That is by default the course of the student's
	// last exam or practice.
	Overnight bool
	Course    string
	// Tries is the number of tries allowed for each attempt in a trial.
	Tries  int
	Jobs   int
	Budget batch.Budget
}

// DueSleep says why a student should sleep now.
type DueSleep struct {
	Student string `json:"student"`
	Reason  string `json:"reason"`
}

// Sleep runs sleep for one student, or for all if none is named. Students that have not practised are left
// out. On an error it still returns the sleeps that were stored, and a later call resumes from there.
func (svc *SleepService) Sleep(ctx context.Context, run SleepRun, sink model.Sink) (sleeps []model.Sleep, err error) {
	switch {
	case run.NoTrials && (run.Placebo || run.Overnight):
		return nil, core.Usagef("a placebo or an overnight sleep needs trials; leave one of the two options out")
	case run.Overnight && run.IfDue:
		return nil, core.Usagef("an overnight sleep makes its own work, so it is always due; leave one of the two options out")
	case run.Course != "" && !run.Overnight:
		return nil, core.Usagef("only an overnight sleep practises on a course; ask for one, or leave the course out")
	}
	one := svc.sleepOne
	if run.Overnight {
		student, err := svc.Settings().Roster.Student(run.Student)
		if err != nil {
			return nil, core.Usage(err)
		} else if !student.Prompted() {
			return nil, core.Usagef("%s cannot learn overnight; name a student that is a model or an agent", student.Name)
		}
		one, run.Student, run.Budget = svc.overnight, student.Name, cmp.Or(run.Budget, batch.Budget{Time: night})
	}
	names, err := svc.studentsToSleep(ctx, run.Student)
	if err != nil {
		return nil, err
	}
	lease, err := svc.Store.Acquire("sleep")
	switch {
	case errors.Is(err, store.ErrBusy) && run.IfDue:
		core.Notify(sink, "A sleep is running already.")
		return nil, nil
	case errors.Is(err, store.ErrBusy):
		return nil, fmt.Errorf("a sleep is running already (%w); wait for it to end, or stop it", err)
	case err != nil:
		return nil, err
	}
	defer lease.Release()
	if run.IfDue {
		if names, err = svc.onlyDue(ctx, names, sink); err != nil {
			return nil, err
		}
		if allowed := svc.Settings().Sleep.Spend; allowed > 0 {
			run.Budget.USD = min(cmp.Or(run.Budget.USD, allowed), allowed)
		}
	}
	defer func() { // however the sleep ends, it may have demoted a rule
		if err := svc.RuleSvc.withdrawExports(context.WithoutCancel(ctx)); err != nil {
			core.Notify(sink, "A demoted rule is still in an exported file: %v.", err)
		}
	}()
	meter := sleep.NewMeter(run.Budget)
	for _, name := range names {
		slept, err := one(ctx, name, run, meter, sink)
		if slept.ID != 0 {
			sleeps = append(sleeps, slept)
		}
		if err != nil {
			return sleeps, err
		}
	}
	return sleeps, nil
}

func (svc *SleepService) sleepOne(ctx context.Context, name string, run SleepRun, meter *sleep.Meter, sink model.Sink) (model.Sleep, error) {
	sleeper, err := svc.newSleeper(name)
	if err != nil {
		return model.Sleep{}, err
	}
	sleeper.Meter, sleeper.Sink = meter, sink
	sleeper.Here = sync.OnceValues(func() (sleep.Checkout, error) { return svc.checkout(ctx) })
	if practised, err := sleeper.Practised(ctx); err != nil || !practised {
		return model.Sleep{}, err
	}
	if err := svc.assignModels(ctx, sleeper, run); err != nil {
		return model.Sleep{}, err
	}
	if sleeper.Rerun == nil {
		sleeper.Reruns = 0
	}
	forecast, err := svc.forecastSleep(ctx, sleeper, run.NoTrials || sleeper.Rerun == nil)
	if err != nil {
		return model.Sleep{}, err
	}
	core.Notify(sink, "%s", forecast)
	return sleeper.Run(ctx)
}

func (svc *SleepService) studentsToSleep(ctx context.Context, student string) ([]string, error) {
	if student != "" {
		return []string{student}, svc.StudentSvc.CheckStudent(ctx, student)
	}
	names, err := svc.Store.StudentNames(ctx)
	if err != nil {
		return nil, err
	}
	corrections, err := svc.Store.History(ctx, model.HistoryFilter{Corrections: true})
	for _, e := range corrections {
		if !slices.Contains(names, e.Student()) {
			names = append(names, e.Student())
		}
	}
	return names, err
}

func (svc *SleepService) onlyDue(ctx context.Context, names []string, sink model.Sink) (kept []string, err error) {
	due, err := svc.SleepDue(ctx, time.Time{})
	for _, d := range due {
		if slices.Contains(names, d.Student) {
			core.Notify(sink, "%s is due to sleep: %s.", d.Student, d.Reason)
			kept = append(kept, d.Student)
		}
	}
	return kept, err
}

// SleepDue lists the students who are due to sleep. active is when the user last did something
// that left no attempt, such as pressing a key, or zero. It calls no model.
func (svc *SleepService) SleepDue(ctx context.Context, active time.Time) (due []DueSleep, err error) {
	s := svc.Settings()
	names, err := svc.Store.StudentNames(ctx)
	if err != nil || !s.Sleep.Automatic {
		return nil, err
	}
	for _, name := range names {
		reason, err := sleep.Due(ctx, svc.Store, name, s.ContextWindow(name), active, time.Now())
		if err != nil {
			return nil, err
		}
		if reason != "" {
			due = append(due, DueSleep{name, reason})
		}
	}
	return due, nil
}

// Sleeps lists the stored summaries, newest first.
func (svc *SleepService) Sleeps(ctx context.Context) ([]model.Sleep, error) {
	return svc.Store.Sleeps(ctx)
}

// SleepForecast estimates the most that a student's sleep would take. Most trials stop sooner.
type SleepForecast struct {
	Student string `json:"student"`
	sleep.Estimate
	Janitor       string `json:"janitor,omitempty"`
	TrialAttempts int    `json:"trial_attempts"`
	// Seconds and CostUSD come from the latest attempts of the student and the janitor, and are nil if unknown.
	Seconds *float64 `json:"seconds"`
	CostUSD *float64 `json:"cost_usd"`
	// Unpriced is set when CostUSD leaves out a paid model.
	Unpriced bool `json:"unpriced,omitempty"`
}

// SleepEstimate forecasts the sleep of one student, or of each who has practised if none is named. It calls no server.
func (svc *SleepService) SleepEstimate(ctx context.Context, student string) (forecasts []SleepForecast, err error) {
	names, err := svc.studentsToSleep(ctx, student)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		sleeper, err := svc.newSleeper(name)
		if err != nil {
			return nil, err
		}
		f, err := svc.forecastSleep(ctx, sleeper, false)
		if err != nil {
			return nil, err
		}
		if f.Attempts > 0 {
			forecasts = append(forecasts, f)
		}
	}
	return forecasts, nil
}

func (svc *SleepService) forecastSleep(ctx context.Context, sleeper *sleep.Sleeper, noTrials bool) (f SleepForecast, err error) {
	f.Student = sleeper.Student.Name
	if f.Estimate, err = sleeper.Estimate(ctx); err != nil || f.Attempts == 0 {
		return f, err
	}
	if !noTrials {
		if f.TrialAttempts, err = svc.RuleSvc.trialEstimate(ctx, f.Student, f.Courses); err != nil {
			return f, err
		}
	}
	if err := svc.addCost(ctx, &f, sleeper.Student, f.Reruns+f.TrialAttempts, svc.Settings().Jobs); err != nil || sleeper.Janitor == nil {
		return f, err
	}
	f.Janitor = sleeper.Janitor.Worker.Name
	return f, svc.addCost(ctx, &f, sleeper.Janitor.Worker, f.JanitorCalls, 1)
}

// addCost adds the time and cost of some calls to a forecast, going by the worker's latest attempts.
func (svc *SleepService) addCost(ctx context.Context, f *SleepForecast, w model.Worker, calls, jobs int) error {
	seconds, cost, err := svc.StudentSvc.EstimateExpense(ctx, w.Name, "", calls, jobs)
	add := func(total **float64, more *float64) {
		if *total == nil {
			*total = more
		} else if more != nil {
			**total += *more
		}
	}
	add(&f.Seconds, seconds)
	add(&f.CostUSD, cost)
	f.Unpriced = f.Unpriced || w.Paid && cost == nil && calls > 0
	return err
}

func (f SleepForecast) String() string {
	text := fmt.Sprintf("%s sleeps on %d attempts, of which %d failed.", f.Student, f.Attempts, f.Failures)
	if f.JanitorCalls+f.Reruns+f.TrialAttempts == 0 {
		return text + " It needs no model."
	}
	text += " At most:"
	if f.JanitorCalls > 0 {
		text += fmt.Sprintf(" %d calls to the janitor, %s,", f.JanitorCalls, f.Janitor)
	}
	text += fmt.Sprintf(" %d practice re-runs and %d trial attempts", f.Reruns, f.TrialAttempts)
	if f.Seconds != nil {
		text += fmt.Sprintf("; about %s, plus grading", max(time.Duration(*f.Seconds)*time.Second, time.Second))
	}
	switch {
	case f.Unpriced:
		text += "; the cost is unknown, as a paid model has reported none"
	case f.CostUSD != nil:
		text += fmt.Sprintf("; about $%.2f", *f.CostUSD)
	}
	return text + "."
}
