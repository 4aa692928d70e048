// Package scoring validates tasks and grades work by running tests. Work passes only if every expected test is reported
// as passing in a run that ended properly. An exit code of 0 is not enough.
package scoring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentschool/model"
)

const defaultTimeout = 30 * time.Second

// Exec runs a job in isolation.
type Exec interface {
	Run(ctx context.Context, job model.Job) (model.JobResult, error)
}

// Grader validates tasks and grades work. It is safe for concurrent use.
type Grader struct {
	exec       Exec
	memory     Memory
	warmed     sync.Map // of *warming, by tree and suite
	references sync.Map // of *sharedRuns, by tree, suites and scope
	longest    sync.Map // of the longest run that Confirm has seen end, by checkout
	alone      sync.Map // of what standAlone found, by runKey
	passes     sync.Map // of the grades that Check has left for Final, by runKey
	candidates sync.Map // of the passes that GradeCandidate has left for Check or Final, by runKey
}

// New returns a Grader that runs everything through exec.
func New(exec Exec) *Grader { return &Grader{exec: exec} }

// Grade runs the work against a validated task's tests, in one job for each suite. ws is the task's starting tree. Pass
// task.Blind() to run only the visible tests; if there are none, Grade checks that the work builds or imports. timeout
// limits the tests but not compiling; 0 means 30 seconds, or three times what a slow suite is known to take. Faulty
// work gives a failed grade, never an error.
func (g *Grader) Grade(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	return g.gradeOnly(ctx, ws, task, work, timeout, nil)
}

// gradeOnly is Grade, with only as in run.Request.
func (g *Grader) gradeOnly(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration, only []string) (model.Grade, error) {
	if task.Checks.Runner == "" {
		return model.Grade{}, fmt.Errorf("task %s has no known test runner; validate it before grading", task.ID)
	}
	if len(task.Checks.Suites) == 0 {
		f, err := g.chosen(ctx, ws.With(task.Hidden), task)
		if err != nil {
			return model.Grade{}, err
		}
		task.Checks.Suites = f.suites
	}
	work = admit(ws, task, work)
	if task.Checks.Goal.KeepsBehaviour() {
		task.Checks.All.Guards = followRenames(ws, task, work)
		task.Checks.Visible = task.Checks.All // a live task has no hidden tests
	}
	req := request(ws.With(work), task, task.Hidden, timeout)
	if req.Only = only; len(task.Checks.All.Targets)+len(task.Checks.All.Guards) == 0 && len(task.Checks.All.Ignored) == 0 {
		req.Load = slices.DeleteFunc(append([]string{}, work.Paths()...), func(name string) bool { return work[name].Deleted })
	}
	outcomes := g.runEach(ctx, task.Checks.Suites, req)
	for _, o := range outcomes {
		if o.err != nil {
			return model.Grade{}, o.err
		}
	}
	report, checks := reconcile(merge(outcomes), task.Checks)
	grade := judge(report, checks)
	if len(outcomes) > 0 {
		grade.Sandbox = outcomes[0].sandbox
	}
	if grade.Passed {
		return grade, nil
	}
	if ws.Checkout != "" {
		if err := g.blameless(ctx, ws, task, outcomes, grade, timeout); err != nil {
			return model.Grade{}, err
		}
	}
	if hint := missingDependency(ws, report); hint != "" {
		grade.Feedback = clip(hint+"\n"+grade.Feedback, feedbackLimit)
	}
	if len(task.Hidden) > 0 {
		grade.Sealed = report.Fatal != nil || len(report.Broken) > 0 || replaces(ws, task.Hidden) ||
			slices.ContainsFunc(grade.Tests, func(t model.TestResult) bool { return t.Hidden && t.Status != model.Passed })
	}
	return grade, nil
}

// blameless returns an error if the environment caused a failed grade: every failure has a cause outside the code, or
// the runner also fails to start without the work.
func (g *Grader) blameless(ctx context.Context, ws model.Workspace, task model.Task, outcomes []outcome, grade model.Grade, timeout time.Duration) error {
	ignored := set(task.Checks.All.Ignored)
	var reasons []string
	for _, o := range outcomes {
		if _, failed := unstarted(o); failed && len(task.Checks.All.Guards) > 0 {
			control := g.runOne(ctx, o.suite, request(ws, task, nil, timeout))
			if _, failed := unstarted(control); failed || control.err != nil {
				return unrunError([]model.SkippedSuite{{Suite: o.suite, Why: unusable(ws, control)}})
			}
		}
		excused, _ := excuses(ws, o)
		isExcused := set(excused)
		for _, name := range o.report.Failed() {
			problem := o.report.Result(name).Problem
			switch cause, _ := causeOf(ws, o.suite, problem.Text); {
			case ignored[name]:
			case cause != "":
				reasons = append(reasons, name+" could not be run here:\n"+clip(shorten(problem.Text), failureLimit)+"\n"+cause)
			case !isExcused[name] || isCheck(name):
				return nil
			}
		}
		if o.report.Fatal != nil {
			return nil
		}
	}
	if len(reasons) == 0 || len(grade.Tests) == 0 {
		return nil
	}
	return errors.New(reasons[0])
}
