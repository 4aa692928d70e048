package scoring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/cargo"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
	"agentschool/scoring/internal/script"
)

// request asks for a run of the task's tests, with hidden laid over ws.
func request(ws model.Workspace, task model.Task, hidden model.Files, timeout time.Duration) run.Request {
	req := run.Request{Workspace: ws.With(cargo.TestsOnly(ws, hidden)), Timeout: timeout, Scope: task.Checks.Scope}
	switch {
	case timeout > 0:
	case task.Checks.Hangs: // the time of a whole run is not known
		req.Timeout, req.TestTimeout = firstTimeout, hangTimeout
	default:
		req.Timeout = max(defaultTimeout, 3*task.Checks.Elapsed)
	}
	return req
}

// quickTimeout is for trying small edits, many of which loop for ever.
func quickTimeout(checks model.Checks) time.Duration {
	const least = 3 * time.Second
	if checks.Hangs {
		return least
	}
	return max(least, 3*checks.Elapsed)
}

// outcome is how one suite's run went. Its report has the tests' full names.
type outcome struct {
	suite   model.Suite
	report  run.Report
	err     error
	sandbox string
	elapsed time.Duration
}

// run runs the suites once, and merges their reports.
func (g *Grader) run(ctx context.Context, suites []model.Suite, req run.Request) (run.Report, error) {
	outcomes := g.runEach(ctx, suites, req)
	for _, o := range outcomes {
		if o.err != nil {
			return run.Report{}, o.err
		}
	}
	return merge(outcomes), nil
}

// runEach runs the suites, skipping any that has nothing in scope or whose tests an enclosing suite has just run.
func (g *Grader) runEach(ctx context.Context, suites []model.Suite, req run.Request) []outcome {
	var outcomes []outcome
	for _, suite := range suites {
		outside := len(req.Scope) > 0 && suite.Runner != script.Command && (suite.Runner == discover.Checks || len(folderOf(req.Workspace, suite).paths(req.Scope)) == 0)
		if outside || slices.ContainsFunc(outcomes, func(outer outcome) bool { return outer.covers(suite) }) {
			continue
		}
		began := time.Now()
		o := g.runOne(ctx, suite, req)
		o.elapsed = time.Since(began)
		for _, outer := range outcomes {
			if outer.encloses(suite) { // drop its load errors for tests that only run from this suite's folder
				maps.DeleteFunc(outer.report.Broken, func(name string, _ run.Problem) bool { return strings.HasPrefix(name, suite.Prefix) })
			}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

func (o outcome) encloses(inner model.Suite) bool {
	return o.suite.Language == inner.Language && o.suite.Dir != inner.Dir && discover.Within(inner.Dir, o.suite.Dir) &&
		inner.Prefix != "" && inner.Runner != discover.Checks
}

func (o outcome) covers(inner model.Suite) bool {
	if !o.encloses(inner) {
		return false
	}
	for name := range o.report.Tests {
		if strings.HasPrefix(name, inner.Prefix) {
			return true
		}
	}
	return false
}

// inSuite returns a request as a suite's runner sees it, and the suite's folder.
func inSuite(suite model.Suite, req run.Request) (run.Request, folder) {
	home := folderOf(req.Workspace, suite)
	req.Suite, req.Sentinels = suite, run.NewSentinels()
	req.Workspace, req.Load, req.Scope = home.inside(), home.paths(req.Load), home.paths(req.Scope)
	return req, home
}

// runJob runs a job that a runner has made from req.
func (g *Grader) runJob(ctx context.Context, home folder, req run.Request, job model.Job) (model.JobResult, error) {
	job.Verbose, job.Programs = req.Real(), append(job.Programs, req.Suite.Programs...)
	return home.run(ctx, g.exec, job)
}

func (g *Grader) runOne(ctx context.Context, suite model.Suite, asked run.Request) outcome {
	r := runnerOf(suite)
	req, home := inSuite(suite, asked)
	res, err := g.runJob(ctx, home, req, r.job(req))
	o := outcome{suite: suite, sandbox: res.Sandbox}
	switch err = cmp.Or(err, ctx.Err()); {
	case err != nil:
		o.err = fmt.Errorf("running %s: %w", suite.Name(), err)
	case res.Limit != "":
		o.report = run.Aborted(run.Stopped(res.Limit, req.Timeout))
	default:
		o.report, o.err = r.read(req, res)
	}
	// If pytest is missing or finds nothing, fall back to unittest when the tests need only that.
	foundNothing := o.err == nil && o.report.Fatal == nil && len(o.report.Names()) == 0 && len(req.Scope) == 0
	if suite.Runner == discover.Pytest && (foundNothing || errors.Is(o.err, model.ErrNoToolchain)) && python.NeedsOnlyUnittest(req.Workspace) {
		suite.Runner, suite.Args = discover.Unittest, nil
		return g.runOne(ctx, suite, asked)
	}
	if _, absent := errors.AsType[script.NotInstalled](o.err); absent {
		o.err = fmt.Errorf("%w; %s", o.err, installAdvice(home.ws, suite.Language))
	}
	o.report = named(o.report, suite)
	return o
}

// named gives a suite's tests the names that they have in the whole repository.
func named(report run.Report, suite model.Suite) run.Report {
	full := run.NewReport()
	full.Fatal = report.Fatal
	whole := run.Result{Status: model.Missing}
	for _, name := range report.Names() {
		result := report.Result(name)
		if !isCheck(name) && result.Status != model.Skipped && whole.Status != model.Failed {
			whole = result
		}
		_, broken := report.Broken[name]
		switch {
		case name == run.Whole:
			full.Broken[suite.Name()] = result.Problem
		case broken:
			full.Broken[suite.Prefix+name] = result.Problem
		case isCheck(name) || isCommand(name):
			full.Tests[name] = result
		default:
			full.Tests[suite.Prefix+name] = result
		}
	}
	full.Wholes[suite.Name()] = whole
	if report.Again != nil {
		full.Again = new(named(*report.Again, suite))
	}
	return full
}

func isCheck(name string) bool   { return strings.HasPrefix(name, run.Check) }
func isCommand(name string) bool { return strings.HasPrefix(name, run.Command) }

// merge combines the suites' reports. The result has a second run (Again) only if every report has one.
func merge(outcomes []outcome) run.Report {
	if len(outcomes) == 1 {
		return outcomes[0].report
	}
	merged := run.NewReport()
	var again []outcome
	for _, o := range outcomes {
		maps.Copy(merged.Tests, o.report.Tests)
		maps.Copy(merged.Broken, o.report.Broken)
		maps.Copy(merged.Wholes, o.report.Wholes)
		merged.Fatal = cmp.Or(merged.Fatal, o.report.Fatal)
		if o.report.Again != nil {
			again = append(again, outcome{report: *o.report.Again})
		}
	}
	if len(again) > 0 && len(again) == len(outcomes) {
		merged.Again = new(merge(again))
	}
	return merged
}
