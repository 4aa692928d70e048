package app

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"agentschool/internal/batch"
	"agentschool/internal/course"
	"agentschool/model"
	"agentschool/scoring"
)

// LiveRun asks for work on the project around the current folder. Zero values are the defaults.
type LiveRun struct {
	Crew
	// Text is a statement, or the JSON that `gh issue list` writes.
	Text   string
	Action string
	// Tests name the targets. ApproveTest puts a test that the teacher writes to the user, as an Asked event.
	Tests       []string
	ApproveTest bool
	Domain      string
	Level       int
	// NoEscalate keeps each task with its student.
	NoEscalate bool
	// Given stands in for the output of phases, one piece of each kind at most. The plan starts at the first
	// phase that has some. With no Action, an analysis or a plan means feature, and anything else fix.
	Given []model.Material `json:",omitempty"`
	// OnePhase stops the plan after each phase, until it is resumed.
	OnePhase bool `json:",omitempty"`
}

var actionKinds = map[string]model.Kind{model.Fix: model.Code, model.Explain: model.Analysis, model.MakePlan: model.Planning}

// RunLive attempts live tasks on a snapshot of the working tree, which it leaves as it is
// unless work earns auto.
func (a *App) RunLive(ctx context.Context, run LiveRun, sink model.Sink) error {
	s := a.settings()
	requests, err := course.Requests(run.Text)
	if err != nil {
		return usageError{err}
	}
	run.Action = cmp.Or(run.Action, model.Fix)
	kind, known := actionKinds[run.Action]
	if !known {
		return Usagef("there is no action %q; choose from fix, explain, plan", run.Action)
	}
	if err := checkLevel(run.Level); err != nil {
		return err
	}
	p, err := a.snapshot(ctx)
	if err != nil {
		return err
	}
	plan, err := s.newPlan(ctx, run.Crew, sink)
	if err != nil {
		return err
	}
	if !run.NoEscalate {
		if err := s.addLadder(ctx, &plan, sink); err != nil {
			return err
		}
	}
	plan.Action, plan.Purpose, plan.Aim = run.Action, model.Live, model.Aim{Tests: run.Tests, Approve: run.ApproveTest}
	if plan.Aim.Teacher, err = s.roster.Teacher(plan.Student); err != nil {
		return err
	}
	info := model.TaskInfo{
		Course: model.LiveCourse, Kind: kind, Split: model.PracticeSplit, Domain: strings.ToLower(run.Domain), Level: run.Level, Language: p.language(),
	}
	if _, err := a.runnable(ctx, []model.TaskInfo{info}, plan.Student, sink); err != nil {
		return err
	}
	items := func(yield func(batch.Item, error) bool) {
		for _, r := range requests {
			info.ID = r.Name
			plan.Task = model.Task{TaskInfo: info, Statement: r.Statement, Tree: p.tree, Command: p.settings.Test}
			if !yield(batch.Item{Task: r.Name, Plan: plan}, nil) {
				return
			}
		}
	}
	return s.runner.Run(ctx, batch.Request{
		Key: model.Hash([]any{run, plan, p.tree}), Jobs: s.jobs(run.Crew, plan), Budget: run.Budget,
		Again: queue(request{Live: &run}, plan.Student), Resumes: run.resumes,
		Items: func([]string) (int, iter.Seq2[batch.Item, error]) { return len(requests), items },
	}, func(e model.Event) {
		sink(e)
		if e.Kind == model.AttemptDone && e.Attempt.Gate == model.Auto && kind == model.Code {
			a.applyUnasked(ctx, e.Attempt.ID, sink)
		}
	})
}

func (a *App) applyUnasked(ctx context.Context, attempt int64, sink model.Sink) {
	applied, err := a.Apply(ctx, attempt, false)
	if err != nil {
		notify(sink, "Attempt %d earned auto but was not applied: %v", attempt, err)
		return
	}
	notify(sink, "Attempt %d earned auto and was applied to %s. `school undo %[1]d` takes it out again.", attempt, strings.Join(applied.Files, ", "))
}

func checkLevel(level int) error {
	if level < 0 || level > 5 {
		return Usagef("a level is from 1 to 5, not %d", level)
	}
	return nil
}

// language is that of the folder in which the project's tests run.
func (p project) language() string {
	var paths []string
	for _, path := range p.workspace.Listing {
		if p.Dir == "" || strings.HasPrefix(path, p.Dir+"/") {
			paths = append(paths, path)
		}
	}
	return scoring.Language(paths)
}
