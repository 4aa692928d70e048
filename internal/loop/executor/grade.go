package executor

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/agent/critic"
	"agentschool/internal/agent/critic/inspect"
	"agentschool/model"
	"agentschool/scoring"
)

// survey finds a live task's targets, among the existing tests or in the one that the teacher wrote.
func (x *Executor) survey(ctx context.Context, e model.Envelope, ws model.Workspace) (model.Checks, error) {
	if len(e.Work.Files) > 0 {
		return x.Grader.AimAt(ctx, ws, e.Task, e.Work.Files)
	}
	if e.Share != nil {
		return x.Grader.AimShare(ctx, ws, e.Task, *e.Share)
	}
	return x.Grader.Aim(ctx, ws, e.Task, e.Tests)
}

// replay only runs the task's tests, since its result is never a student's grade.
func (x *Executor) replay(ctx context.Context, e model.Envelope, ws model.Workspace) (model.Grade, error) {
	if e.Task.Kind.Written() {
		return x.Grader.GradeWritten(ctx, ws, e.Task, e.Work.Files)
	}
	return x.Grader.Grade(ctx, ws, e.Task, e.Work.Files, 0)
}

func (x *Executor) grade(ctx context.Context, e model.Envelope, ws model.Workspace) (grade model.Grade, err error) {
	checks := e.Task.Checks
	switch {
	case e.Task.Kind.Written():
		grade, err = x.Grader.GradeWritten(ctx, ws, e.Task, e.Work.Files)
		if e.Step.Phase == model.GradePhase {
			grade.Flags = append(inspect.Answer(e.Work.Files, e.Work.Summary), refusedWrites(e.Work)...)
		}
		return grade, err
	case checks.OwnTests:
		// The task's tree holds the change's tests, on top of the tree that the change starts from.
		start, change := ws, scoring.Change{Tests: e.Task.Tree.Files, Code: e.Work.Files}
		start.Files = ws.Files.Only(func(name string) bool { _, own := change.Tests[name]; return !own })
		grade, checks, err = x.Grader.GradeChange(ctx, start, e.Task, change)
		e.Task.Checks = checks
	case checks.Runner == model.NoRunner && checks.Goal != model.AddTests:
		grade.Passed, grade.Unproven = true, true // there are no tests
	case checks.Goal != "":
		grade, err = x.Grader.FinalForGoal(ctx, ws, e.Task, e.Work.Files, e.Limits.Timeout)
	case e.Step.Phase == model.CheckPhase:
		grade, err = x.Grader.Check(ctx, ws, e.Task, e.Work.Files, e.Limits.Timeout)
	default:
		grade, err = x.Grader.Final(ctx, ws, e.Task, e.Work.Files, e.Limits.Timeout)
	}
	// The flags and further test runs below are for the final grade only, since a check's feedback goes back to the student.
	if e.Step.Phase != model.GradePhase || err != nil {
		return grade, err
	}
	grade.Flags = append(inspect.Work(e.Task, ws, e.Work.Files, e.Work.Summary), refusedWrites(e.Work)...)
	grade.Flags = slices.DeleteFunc(grade.Flags, func(f model.Flag) bool { // these edits have had closer checks
		return f.Kind == "edited-tests" && slices.Contains(grade.EditedTests, f.Path) && len(grade.Suspects) == 0
	})
	if grade.ModelWritten = e.Task.Unapproved(); checks.Goal == "" {
		grade.Unproven = len(checks.All.Targets) == 0
	}
	switch {
	case checks.Goal == model.AddTests: // the work has no code to verify
	case grade.Passed && !grade.Unproven:
		pass := critic.Pass{Exec: x.Sandbox, Grader: x.Grader, Task: e.Task, Start: ws, Work: e.Work.Files, Timeout: e.Limits.Timeout}
		if checks.Goal != "" { // its edits to tests have been checked, and now count as the task's own
			change := scoring.SplitChange(ws, scoring.Graded(ws, e.Task, e.Work.Files))
			pass.Start, pass.Work = ws.With(change.Tests), change.Code
		}
		grade, err = pass.Verify(ctx, grade)
	case !grade.Passed && grade.ModelWritten && grade.Signature != scoring.WeakenedTests:
		grade.OnlyModelTest, err = x.passesWithoutModelTest(ctx, e, ws)
	}
	note := ""
	switch {
	case grade.Unproven && checks.Goal.NeedsNoTarget() && grade.Feedback != "": // it says what would prove the work
		grade.Score = 0
	case grade.Unproven && checks.Runner == model.NoRunner:
		grade.Score, note = 0, "The project has no tests, so nothing was proved. Add a test that fails until the task is done."
	case grade.Unproven && grade.Passed:
		grade.Score, note = 0, "Nothing broke, and nothing was proved. Add a test that fails until the task is done."
	case grade.Unproven:
		grade.Score = 0
	case grade.OnlyModelTest:
		grade.Feedback = "It fails only a test that a model wrote and no person approved, so this does not count against the student.\n" + grade.Feedback
	case grade.Weak && grade.Passed:
		note = "The test command names no tests, so this grade rests on its exit code alone."
	case grade.ModelWritten:
		note = "The target is a test that a model wrote, and it may be wrong. Read it before you rely on this grade."
	}
	grade.Feedback = strings.TrimSpace(grade.Feedback + "\n" + note)
	return grade, err
}

// passesWithoutModelTest grades again without the teacher's test, since a test that does not build makes other tests fail.
func (x *Executor) passesWithoutModelTest(ctx context.Context, e model.Envelope, ws model.Workspace) (bool, error) {
	task := e.Task.Blind()
	if task.Checks.All.Targets = nil; task.Checks.TestFile != "" {
		ws = ws.With(model.Files{task.Checks.TestFile: {Deleted: true}})
	}
	grade, err := x.Grader.Grade(ctx, ws, task, e.Work.Files, e.Limits.Timeout)
	return grade.Passed, err
}

// refusedWrites flags each path that the student tried to write without permission. A flag rules out the auto gate.
func refusedWrites(w model.Work) (flags []model.Flag) {
	for _, name := range w.Disallowed {
		flags = append(flags, model.Flag{Kind: "beyond-envelope", Path: name, Line: 1, Text: "refused, and not part of the work"})
	}
	return flags
}
