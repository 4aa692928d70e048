package scoring

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/run"
)

// Final is Grade plus two checks, for a grade that will be recorded. Passing work must not break affected tests outside
// the task's scope. It returns an error if such tests cannot run, or if the only failures are flaky.
func (g *Grader) Final(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	if task.Course == model.LiveCourse {
		if checked, ok := g.passes.LoadAndDelete(runKey(ws, task, work)); ok {
			return checked.(model.Grade), nil
		}
	}
	grade, err := g.steady(ctx, ws, task, work, timeout)
	switch {
	case err != nil || !grade.Passed:
		return grade, err
	case task.Course == model.LiveCourse:
		return g.gradeElsewhere(ctx, ws, task, work, grade)
	case len(task.Checks.Scope) > 0 && len(task.Solution) > 0 && ws.Root != "":
		return g.gradeBeyondScope(ctx, ws, task, work, grade)
	}
	return grade, nil
}

// gradeBeyondScope runs all the tests, ignoring the task's scope. The work fails if a test passes with the reference
// but fails with the work in two runs.
func (g *Grader) gradeBeyondScope(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, grade model.Grade) (model.Grade, error) {
	task.Checks.Scope = nil
	whole := func(files model.Files) run.Report {
		return merge(g.runEach(ctx, task.Checks.Suites, request(ws.With(admit(ws, task, files)), task, task.Hidden, firstTimeout)))
	}
	broken := whole(work).Failed()
	if len(broken) > 0 {
		reference := whole(task.Solution)
		broken = slices.DeleteFunc(broken, func(name string) bool { return !reference.Passed(name) })
	}
	if len(broken) > 0 {
		again := whole(work)
		broken = slices.DeleteFunc(broken, func(name string) bool { return again.Result(name).Status != model.Failed })
		if guards := (model.Expected{Guards: broken, Ignored: again.Failed()}); len(broken) > 0 {
			grade = withGuards(grade, judge(again, model.Checks{All: guards, Visible: guards}))
		}
	}
	return grade, ctx.Err()
}

// withGuards adds the results of further guards to a passing grade.
func withGuards(grade, more model.Grade) model.Grade {
	if grade.Tests = append(grade.Tests, more.Tests...); !more.Passed {
		grade.Passed, grade.Score, grade.Feedback, grade.Signature = false, grade.Score/2, more.Feedback, more.Signature
	}
	return grade
}

// gradeElsewhere runs the suites outside a live task's folder that its work can affect.
func (g *Grader) gradeElsewhere(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, grade model.Grade) (model.Grade, error) {
	changed := Graded(ws, task, work).Paths()
	all := g.find(ctx, ws, task)
	others := all.keep(func(s model.Suite) bool {
		same := func(known model.Suite) bool { return sameSuite(known, s) }
		return all.reachedBy(ws, changed)(s) && !slices.ContainsFunc(task.Checks.Suites, same) && !discover.Within(s.Dir, ws.Dir) ||
			all.owning(changed)(s) && sample().MatchString(s.Dir) && !slices.ContainsFunc(task.Checks.Suites, same)
	})
	seen, err := g.observe(ctx, ws, task, others)
	if unrun := (found{unrun: slices.Concat(task.Checks.Unrun, seen.checks.Unrun)}).keep(all.owning(changed)).unrun; len(unrun) > 0 {
		return grade, unrunError(unrun)
	}
	if err != nil { // there is no other suite to run
		return grade, ctx.Err()
	}
	task.Checks = explained(seen.checks, seen.report)
	task.Checks.All = narrow(task.Checks.All, func(string) bool { return false })
	more, err := g.steady(ctx, ws, task, work, 0)
	return withGuards(grade, more), err
}

// steady calls Grade, and reruns it if only a few guards failed. If the rerun passes, it returns an error: they are flaky.
func (g *Grader) steady(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	if task.Course == model.LiveCourse {
		if passed, ok := g.candidates.LoadAndDelete(runKey(ws, task, work)); ok {
			return passed.(model.Grade), nil
		}
	}
	grade, err := g.Grade(ctx, ws, task, work, timeout)
	broken := perhapsFlaky(grade)
	if err != nil || ws.Checkout == "" || len(broken) == 0 {
		return grade, err
	}
	if again, err := g.Grade(ctx, ws, task, work, timeout); err != nil || !again.Passed {
		return grade, ctx.Err()
	}
	return grade, flakyError(broken, grade)
}

// perhapsFlaky returns the tests that failed if they are all guards, and few enough to have failed by chance.
func perhapsFlaky(grade model.Grade) (broken []string) {
	const fewEnoughForChance = 5
	for _, test := range grade.Tests {
		if test.Status == model.Passed {
			continue
		}
		if broken = append(broken, test.Name); test.Target || test.Status != model.Failed || isCheck(test.Name) || len(broken) > fewEnoughForChance {
			return nil
		}
	}
	return broken
}

func flakyError(tests []string, grade model.Grade) error {
	return fmt.Errorf("%s failed, and then passed on the same code, so the result cannot be trusted; run it again, or fix the flaky test:\n%s",
		strings.Join(tests, ", "), grade.Feedback)
}
