package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/records"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/sandbox"
	"agentschool/internal/loop/conductor"
	"agentschool/model"
	"agentschool/scoring"
	"agentschool/store"
)

// PatchService applies, undoes, discards and keeps the patches of live attempts.
type PatchService struct {
	Store      *store.Store
	Trees      *repo.Trees
	Sandbox    *sandbox.Sandbox
	Grader     *scoring.Grader
	Settings   func() *core.Settings
	ProjectSvc *core.ProjectService
	RecordSvc  *records.RecordService
}

// liveWork is a live attempt at code, with the work that it produced.
type liveWork struct {
	attempt model.Attempt
	plan    model.Plan
	records []model.Record
	// task.Tree.Files holds the teacher's test and the work of earlier steps, if any.
	task model.Task
	work model.Work
}

func (svc *PatchService) loadWork(ctx context.Context, id int64) (liveWork, error) {
	t, plan, err := svc.RecordSvc.TranscriptAndPlan(ctx, id)
	if err != nil {
		return liveWork{}, err
	}
	task, work := conductor.Result(plan, t.Records)
	switch {
	case plan.Purpose != model.Live:
		err := core.Usagef("attempt %d is on a task of the course %s, not on your files", id, task.Course)
		return liveWork{}, core.WithAdvice(err, model.RunLiveTask, nil)
	case plan.Action == model.ReviewAction:
		return liveWork{}, core.Usagef("attempt %d reviews a change that you have already", id)
	case task.Kind.Written():
		return liveWork{}, core.WithAdvice(core.Usagef("attempt %d is an answer, not a patch", id), model.ReadAttempt, id)
	case len(work.Files) == 0:
		return liveWork{}, core.WithAdvice(fmt.Errorf("attempt %d changed nothing", id), model.ReadAttempt, id)
	}
	return liveWork{t.Attempt, plan, t.Records, task, work}, nil
}

// usableWork is loadWork, but fails for a pruned attempt, whose starting files are gone.
func (svc *PatchService) usableWork(ctx context.Context, id int64) (liveWork, error) {
	r, err := svc.loadWork(ctx, id)
	if err == nil && r.plan.Pruned {
		err = fmt.Errorf("attempt %d was pruned, with the files that it started from, but its diff is kept", id)
		err = core.WithAdvice(err, model.ReadAttempt, id)
	}
	return r, err
}

func (svc *PatchService) checkoutOf(ctx context.Context, r liveWork) (string, error) {
	checkout := svc.Trees.Checkout(r.task.Tree.Project)
	if checkout == "" {
		err := fmt.Errorf("the folder that attempt %d came from is gone, but its diff is kept", r.attempt.ID)
		return "", core.WithAdvice(err, model.ReadAttempt, r.attempt.ID)
	}
	if here, err := svc.ProjectSvc.FindProject(ctx); err == nil && here.Root != checkout {
		return "", core.Usagef("attempt %d was made in another project; if you mean that one, run this in %s", r.attempt.ID, checkout)
	}
	return checkout, nil
}

// Discard marks a live attempt's work as unwanted, so that it is no longer listed as waiting for the
// user. The attempt stays stored, and can still be applied.
func (svc *PatchService) Discard(ctx context.Context, id int64) (model.Attempt, error) {
	t, _, err := svc.RecordSvc.TranscriptAndPlan(ctx, id)
	if err != nil {
		return t.Attempt, err
	}
	if t.Attempt.Purpose != model.Live {
		return t.Attempt, core.Usagef("attempt %d is on a task of the course %s, and only live work waits for you", id, t.Attempt.Course)
	}
	applied, err := svc.Store.AppliedPatch(ctx, id, new(repo.Change))
	if err != nil {
		return t.Attempt, err
	}
	if applied {
		return t.Attempt, core.Usagef("attempt %d is in your files; undo takes it out", id)
	}
	if err := svc.Store.SettlePatch(ctx, id, nil); err != nil {
		return t.Attempt, err
	}
	return t.Attempt, svc.RecordSvc.CloseEscalationOf(ctx, id, model.Dismissed)
}

// WaitingPatches lists, newest first, the latest work on the current project
// that can be applied, and that the user has neither applied nor discarded.
func (svc *PatchService) WaitingPatches(ctx context.Context) ([]model.Attempt, error) {
	const most = 20
	p, err := svc.ProjectSvc.FindProject(ctx)
	if errors.Is(err, repo.ErrNoProject) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	open, err := svc.Store.OpenPatches(ctx, p.ID(), most)
	return slices.DeleteFunc(open, func(attempt model.Attempt) bool {
		r, err := svc.usableWork(ctx, attempt.ID)
		return err != nil || svc.RecordSvc.CheckWhole(ctx, attempt.ID, r.plan) != nil
	}), err
}

// Keep makes a solved live attempt a practice task. Its snapshot becomes the starting tree, its work the reference,
// and the teacher's test a hidden test. If no person approved that test, the task is marked and does not count.
func (svc *PatchService) Keep(ctx context.Context, id int64, course string) (model.TaskInfo, error) {
	course = cmp.Or(strings.TrimSpace(course), "kept")
	if err := courses.CheckCourseName(course); err != nil {
		return model.TaskInfo{}, err
	}
	r, err := svc.usableWork(ctx, id)
	if err != nil {
		return model.TaskInfo{}, err
	}
	if r.attempt.Outcome != model.Solved {
		return model.TaskInfo{}, fmt.Errorf("attempt %d is %s, and only a fix that a test proves can be kept", id, r.attempt.Outcome)
	}
	if r.plan.Parent != 0 {
		return model.TaskInfo{}, core.Usagef("attempt %d is a part of plan %d, and only a fix of a single phase can be kept", id, r.plan.Parent)
	}
	ws, err := svc.Trees.Open(ctx, r.task.Tree)
	if err != nil {
		return model.TaskInfo{}, err
	}
	task := r.task
	task.Course, task.ID = course, fmt.Sprintf("%s-%d", task.ID, id)
	task.Domain, task.Level = r.attempt.Domain, r.attempt.Level
	if task.Checks.ModelWritten {
		task.Marks = []model.Mark{model.ModelWritten}
	}
	if len(r.task.Checks.All.Targets) == 0 {
		return model.TaskInfo{}, fmt.Errorf("attempt %d made no failing test pass, and a course's task needs one", id)
	}
	change := scoring.SplitChange(ws, scoring.Graded(ws, r.task, r.work.Files))
	task.Hidden, task.Tree.Files, task.Solution = task.Tree.Files.With(change.Tests), nil, change.Code
	if task.Checks, err = svc.Settings().Runner.Validate(ctx, task); err != nil {
		return model.TaskInfo{}, err
	}
	_, _, err = svc.Store.AddTasks(ctx, []model.Task{task})
	return task.TaskInfo, err
}
