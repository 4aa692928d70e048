// Package scoring validates tasks and grades work by running tests. A pass is
// every expected test seen passing in a run that ended properly, never an exit code.
package scoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/cargo"
	"agentschool/scoring/internal/run"
)

const defaultTimeout = 30 * time.Second

// Exec runs a job in isolation.
type Exec interface {
	Run(ctx context.Context, job model.Job) (model.JobResult, error)
}

// Grader validates tasks and grades work. It is safe for concurrent use.
type Grader struct {
	exec   Exec
	warmed sync.Map // of *warming, by tree
}

// New returns a Grader that runs everything through exec.
func New(exec Exec) *Grader { return &Grader{exec: exec} }

// Grade runs the work against a validated task's tests, in one job. ws is the
// task's tree, opened. Grading task.Blind() runs the visible tests alone, and
// where there are none it checks that the work builds or imports.
//
// timeout bounds the tests but not compiling; 0 means 30 seconds, or three
// times what a slow suite is known to take. An error is
// never the work's fault.
func (g *Grader) Grade(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	i := slices.IndexFunc(runners, func(r runner) bool { return r.name == task.Checks.Runner })
	if i < 0 {
		return model.Grade{}, fmt.Errorf("task %s has no known test runner (%q); validate it before grading", task.ID, task.Checks.Runner)
	}
	work = admit(ws, work, task.Hidden, task.Command)
	req := request(ws.With(work), task, task.Hidden, timeout)
	if len(task.Checks.All.Targets)+len(task.Checks.All.Guards) == 0 {
		req.Load = []string{}
		for _, name := range work.Paths() {
			if !work[name].Deleted {
				req.Load = append(req.Load, name)
			}
		}
	}
	report, sandbox, err := g.run(ctx, runners[i], req)
	if err != nil {
		return model.Grade{}, err
	}
	grade := judge(report, task.Checks)
	grade.Sandbox = sandbox
	if hint := missingDependency(ws, report); hint != "" && !grade.Passed {
		grade.Feedback = clip(hint+"\n"+grade.Feedback, feedbackLimit)
	}
	if len(task.Hidden) > 0 && !grade.Passed {
		grade.Sealed = report.Fatal != nil || len(report.Broken) > 0 || replaces(ws, task.Hidden) ||
			slices.ContainsFunc(grade.Tests, func(t model.TestResult) bool { return t.Hidden && t.Status != model.Passed })
	}
	return grade, nil
}

// request asks for a run of the task's tests, with hidden laid over ws.
func request(ws model.Workspace, task model.Task, hidden model.Files, timeout time.Duration) run.Request {
	if timeout <= 0 {
		timeout = max(defaultTimeout, 3*task.Checks.Elapsed)
	}
	return run.Request{Workspace: ws.With(cargo.TestsOnly(ws, hidden)), Timeout: timeout, Scope: task.Checks.Scope, Command: task.Command}
}

// run runs the tests once, and also returns the sandbox's level.
func (g *Grader) run(ctx context.Context, r runner, req run.Request) (run.Report, string, error) {
	req.Sentinels = run.NewSentinels()
	home := r.home(req.Workspace)
	req.Workspace, req.Load, req.Scope = home.inside(), home.paths(req.Load), home.paths(req.Scope)
	res, err := home.run(ctx, g.exec, r.job(req))
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return run.Report{}, "", fmt.Errorf("running %s: %w", r.name, err)
	}
	if res.Limit != "" {
		return run.Aborted(run.Stopped(res.Limit, req.Timeout)), res.Sandbox, nil
	}
	report, err := r.read(req, res)
	return report, res.Sandbox, err
}
