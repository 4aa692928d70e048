package rules

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agentschool/internal/agent/tools"
	"agentschool/internal/app/core"
	"agentschool/internal/learn/sleep"
	"agentschool/internal/learn/trial"
	"agentschool/internal/loop/batch"
	"agentschool/internal/task/library"
	"agentschool/model"
)

// newSleeper builds a student's sleeper, without calling any server.
func (svc *SleepService) newSleeper(name string) (*sleep.Sleeper, error) {
	s := svc.Settings()
	student, err := s.Roster.Student(name)
	if err != nil { // the student is no longer in the config, but its attempts can still be read
		student = model.Worker{Name: name, Kind: model.Imported}
	}
	sleeper := &sleep.Sleeper{
		Student: student, Store: svc.Store, Trees: svc.Trees, Grade: svc.gradeWork, Analyses: s.Sleep.Analyses, Reruns: s.Sleep.Reruns, Now: time.Now,
		Sandbox: s.Sandbox, BriefSize: s.PlanDefaults().Limits.Context,
	}
	// Rules reach only students that read a prompt, so the others need no janitor.
	if !student.Prompted() {
		return sleeper, nil
	}
	janitor, err := s.Roster.Janitor(student)
	if janitor.Name != "" {
		sleeper.Janitor = &sleep.Janitor{Worker: janitor}
	}
	return sleeper, err
}

// gradeWork goes through the executor, so that a cluster's workers do it.
func (svc *SleepService) gradeWork(ctx context.Context, task model.Task, work model.Files) (model.Grade, error) {
	e := model.Envelope{Step: model.Step{Phase: model.ReplayPhase}, Task: task, Work: model.Work{Files: work}}
	e.Key = model.Hash(e) + "/" + string(model.ReplayPhase)
	out, err := svc.Settings().Runner.Conductor.Executor.Execute(ctx, e, func(model.Event) {})
	if err != nil || out.Fault != "" {
		return model.Grade{}, cmp.Or(err, errors.New(out.Fault))
	}
	return *out.Grade, nil
}

// assignModels gives a sleep its janitor and student models, if they respond and the run may pay for
// them. If either is unavailable, it sends a notice and the sleep continues without that model.
func (svc *SleepService) assignModels(ctx context.Context, sleeper *sleep.Sleeper, run SleepRun) error {
	s, sink := svc.Settings(), sleeper.Sink
	if !run.IfDue && run.Budget.USD > 0 {
		workers := []model.Worker{sleeper.Student}
		if sleeper.Janitor != nil {
			workers = append(workers, sleeper.Janitor.Worker)
		}
		if err := s.Roster.CheckPrices(workers); err != nil {
			return core.Usage(err)
		}
	}
	if j := sleeper.Janitor; j != nil {
		var absent error
		if j.Worker, absent = reachForSleep(ctx, s, j.Worker, run, s.Roster.ReachHere); absent != nil {
			core.Notify(sink, "Sleeping without the janitor, %s, so only causes that tools state are found: %v.", j.Worker.Name, absent)
			sleeper.Janitor = nil
		} else if err := svc.prepareJanitor(ctx, j); err != nil {
			return err
		}
	}
	student, absent := reachForSleep(ctx, s, sleeper.Student, run, s.Roster.Reach)
	teachable := student.Prompted()
	if absent != nil {
		core.Notify(sink, "No task can be given to %s, so its rules stay untried: %v.", student.Name, absent)
	} else if teachable {
		sleeper.Student, sleeper.Rerun = student, rerunner(s, student, run)
	}
	if !run.NoTrials {
		options := trialOptions{Placebo: run.Placebo, NoModel: absent != nil || !teachable, Jobs: run.Jobs, Tries: run.Tries}
		sleeper.Trials = func(ctx context.Context, replay trial.Replayer, left batch.Budget, sink model.Sink) ([]model.TrialResult, error) {
			options.Replay, options.Budget = replay, left
			return svc.RuleSvc.tryRules(ctx, student.Name, options, sink)
		}
	}
	return ctx.Err()
}

func reachForSleep(
	ctx context.Context, s *core.Settings, w model.Worker, run SleepRun, reach func(context.Context, model.Worker) (model.Worker, error),
) (model.Worker, error) {
	switch {
	case w.Kind == model.Human:
		return w, nil
	case w.Paid && run.IfDue && s.Sleep.Spend == 0:
		return w, errors.New("it costs money, which an automatic sleep spends only if `sleep: {spend: DOLLARS}` in config.yaml allows")
	case w.Paid && run.Budget.USD > 0 && !s.Roster.Priced(w):
		return w, s.Roster.CheckPrices([]model.Worker{w})
	}
	return reach(ctx, w)
}

// prepareJanitor gives the janitor its client and role. A sleep spans projects, so no project can override the role.
func (svc *SleepService) prepareJanitor(ctx context.Context, j *sleep.Janitor) error {
	s := svc.Settings()
	seat, err := s.Roster.Handle(j.Worker.Name)
	if err != nil {
		return err
	}
	lib, err := svc.LibrarySvc.LibraryOf(model.Workspace{})
	if err != nil {
		return err
	}
	guide := library.Guide{Library: lib}
	if j.Role, err = guide.Role(library.Janitor); err != nil {
		return err
	}
	j.Model, j.Steps, j.Tools = seat.Client, s.Steps, tools.Kit{Sandbox: s.Sandbox, Grader: svc.Grader, Keys: s.Roster.Keys()}
	return svc.LibrarySvc.RecordRoles(ctx, guide.Roles)
}

// rerunner returns a function that reruns practice tasks with a rule. The reruns have the Trial
// purpose, so they write nothing to memory and do not count toward ability.
func rerunner(s *core.Settings, student model.Worker, run SleepRun) func(context.Context, []model.TaskInfo, model.Guardrail, batch.Budget, model.Sink) error {
	return func(ctx context.Context, tasks []model.TaskInfo, rule model.Guardrail, left batch.Budget, sink model.Sink) error {
		plan := s.PlanDefaults()
		plan.Purpose, plan.Student, plan.Guidance.Rules = model.Trial, student, []model.Guardrail{rule}
		items := make([]batch.Item, len(tasks))
		for i, t := range tasks {
			items[i] = batch.Item{Course: t.Course, Task: t.ID, Plan: plan}
		}
		return s.Runner.Run(ctx, batch.Request{
			Key: model.Hash([]any{"form", tasks, plan}), Jobs: s.JobsFor(core.RunOptions{Jobs: run.Jobs}, plan), Budget: left,
			Items: core.Items(items...),
		}, sink)
	}
}
