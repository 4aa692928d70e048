package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"agentschool/internal/conductor"
	"agentschool/internal/repo"
	"agentschool/model"
	"agentschool/scoring"
)

// Applied is what Apply or Undo did.
type Applied struct {
	Attempt  int64    `json:"attempt"`
	Checkout string   `json:"checkout"`
	Files    []string `json:"files"`
	// Changed is false if the files were that way already.
	Changed bool `json:"changed"`
}

// result is the outcome of a live attempt at code.
type result struct {
	attempt model.Attempt
	plan    model.Plan
	// task has the teacher's test and the work of earlier steps, if any, as the files of its tree.
	task model.Task
	work model.Files
}

func (a *App) result(ctx context.Context, id int64) (result, error) {
	t, plan, err := a.transcript(ctx, id)
	if err != nil {
		return result{}, err
	}
	task, work := conductor.Result(plan, t.Records)
	switch {
	case plan.Purpose != model.Live:
		return result{}, Usagef("attempt %d is on a task of the course %s, not on your files; start live work with `school run \"TEXT\"`", id, task.Course)
	case plan.Action == model.ReviewAction:
		return result{}, Usagef("attempt %d reviews a change that you have already", id)
	case task.Kind.Written():
		return result{}, Usagef("attempt %d is an answer, not a patch; read it with `school show %[1]d`", id)
	case plan.Pruned:
		return result{}, fmt.Errorf("attempt %d was pruned, with the files that it started from; `school show %[1]d` still has its diff", id)
	case len(work.Files) == 0:
		return result{}, fmt.Errorf("attempt %d changed nothing; `school show %[1]d` says why", id)
	}
	return result{t.Attempt, plan, task, work.Files}, nil
}

// Apply writes a live attempt's work, and the teacher's test if there is one,
// into the working tree that it came from. The last step of a plan brings the earlier ones.
// Work that the gate rejected, that is superseded or that is only a part needs force.
func (a *App) Apply(ctx context.Context, id int64, force bool) (Applied, error) {
	r, err := a.result(ctx, id)
	if err != nil {
		return Applied{}, err
	}
	if r.attempt.Gate == model.Reject && !force {
		return Applied{}, fmt.Errorf("the gate rejected attempt %d; `school show %[1]d` says why, and `school apply %[1]d --force` applies it anyway", id)
	}
	if err := a.checkWhole(ctx, id, r.plan); err != nil && !force {
		return Applied{}, err
	}
	return a.change(ctx, r, false)
}

// Undo takes an applied attempt out of the working tree again.
func (a *App) Undo(ctx context.Context, id int64) (Applied, error) {
	r, err := a.result(ctx, id)
	if err != nil {
		return Applied{}, err
	}
	return a.change(ctx, r, true)
}

func (a *App) change(ctx context.Context, r result, undo bool) (Applied, error) {
	snapshot := r.task.Tree
	snapshot.Files = nil
	ws, err := a.trees.Open(ctx, snapshot)
	if err != nil {
		return Applied{}, err
	}
	if ws.Checkout == "" {
		return Applied{}, fmt.Errorf("the folder that attempt %d came from is gone; `school show %[1]d` has its diff", r.attempt.ID)
	}
	if here, err := repo.Find(ctx, "."); err == nil && here.Root != ws.Checkout {
		return Applied{}, Usagef("attempt %d was made in another project; if you mean that one, run this in %s", r.attempt.ID, ws.Checkout)
	}
	change, err := repo.NewChange(ws, r.task.Tree.Files.With(r.work))
	if err != nil {
		return Applied{}, err
	}
	next := "Run the task again on the files as they are"
	if undo {
		change, next = change.Reverse(), "Take the change out by hand"
	}
	applied := Applied{Attempt: r.attempt.ID, Checkout: ws.Checkout, Files: change.To.Paths()}
	err = change.Apply(ws.Checkout)
	if applied.Changed = err == nil; err != nil && !errors.Is(err, repo.ErrAlready) {
		return applied, fmt.Errorf("%w\n%s; `school show %d` has the diff", err, next, r.attempt.ID)
	}
	return applied, a.store.SettlePatch(context.WithoutCancel(ctx), r.attempt.ID, !undo)
}

// Keep makes a solved live attempt a practice task of a course: its snapshot is
// the starting tree, its work the reference, and the teacher's test is hidden.
func (a *App) Keep(ctx context.Context, id int64, course string) (model.TaskInfo, error) {
	course = cmp.Or(strings.TrimSpace(course), "kept")
	if err := checkCourseName(course); err != nil {
		return model.TaskInfo{}, err
	}
	r, err := a.result(ctx, id)
	if err != nil {
		return model.TaskInfo{}, err
	}
	if r.attempt.Outcome != model.Solved {
		return model.TaskInfo{}, fmt.Errorf("attempt %d is %s, and only a fix that a test proves can be kept", id, r.attempt.Outcome)
	}
	if r.plan.Parent != 0 {
		return model.TaskInfo{}, Usagef("attempt %d is a part of plan %d, and only a fix that stands alone can be kept", id, r.plan.Parent)
	}
	task := r.task
	task.Course, task.ID = course, fmt.Sprintf("%s-%d", task.ID, id)
	task.Domain, task.Level = r.attempt.Domain, r.attempt.Level
	task.Hidden, task.Tree.Files, task.Solution = task.Tree.Files, nil, maps.Clone(r.work)
	maps.DeleteFunc(task.Solution, func(path string, _ model.File) bool { return scoring.IsTest(path) })
	if task.Checks, err = a.settings().runner.Validate(ctx, task); err != nil {
		return model.TaskInfo{}, err
	}
	_, _, err = a.store.AddTasks(ctx, []model.Task{task})
	return task.TaskInfo, err
}
