// Package scoring validates tasks and grades work by running tests. A pass is
// every expected test seen passing in a run that ended properly, never an exit code.
package scoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

const defaultTimeout = 30 * time.Second

// Exec runs a job in isolation.
type Exec interface {
	Run(ctx context.Context, job model.Job) (model.JobResult, error)
}

// Grader validates tasks and grades work. It is safe for concurrent use.
type Grader struct{ exec Exec }

// New returns a Grader that runs everything through exec.
func New(exec Exec) *Grader { return &Grader{exec: exec} }

// Grade runs the work against a validated task's tests, in one job. ws is the
// task's tree, opened. Grading task.Blind() runs the visible tests alone, and
// where there are none it checks that the work builds or imports.
//
// timeout bounds the tests but not compiling; 0 means 30 seconds. An error is
// never the work's fault.
func (g *Grader) Grade(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	i := slices.IndexFunc(runners, func(r runner) bool { return r.name == task.Checks.Runner })
	if i < 0 {
		return model.Grade{}, fmt.Errorf("task %s has no known test runner (%q); validate it before grading", task.ID, task.Checks.Runner)
	}
	work = admit(ws, work, task.Hidden)
	req := run.Request{Workspace: ws.With(work).With(task.Hidden), Timeout: timeout}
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
	if len(task.Hidden) > 0 && !grade.Passed {
		grade.Sealed = report.Fatal != nil || len(report.Broken) > 0 || replaces(ws, task.Hidden) ||
			slices.ContainsFunc(grade.Tests, func(t model.TestResult) bool { return t.Hidden && t.Status != model.Passed })
	}
	return grade, nil
}

// run runs the tests once, and also returns the sandbox's level.
func (g *Grader) run(ctx context.Context, r runner, req run.Request) (run.Report, string, error) {
	req.Timeout = cmp.Or(max(req.Timeout, 0), defaultTimeout)
	req.Sentinels = run.NewSentinels()
	res, err := g.exec.Run(ctx, r.job(req))
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return run.Report{}, "", fmt.Errorf("running %s: %w", r.name, err)
	}
	switch res.Limit {
	case "":
		report, err := r.read(req, res)
		return report, res.Sandbox, err
	case model.TimeLimit:
		return run.Aborted(run.TimedOut(req.Timeout, "")), res.Sandbox, nil
	case model.OutputLimit:
		return run.Aborted(run.Flooded()), res.Sandbox, nil
	}
	cause := fmt.Sprintf("%s limit", res.Limit)
	return run.Aborted(run.Problem{Text: "The run was stopped at its " + cause + ".", Signature: cause}), res.Sandbox, nil
}
