package scoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/run"
)

// firstTimeout limits a suite's first run, when its duration is not yet known.
const firstTimeout = 10 * time.Minute

// hangTimeout limits each test of a task that is about a hang. Nothing but the statement can tell a hang from a slow test.
const hangTimeout = 10 * time.Second

var aboutHang = lazy.Regexp(`(?i)\b(?:hangs?|hanging|deadlocks?|(?:infinite|endless) loop|(?:loops|runs|spins|blocks) for ?ever|never (?:ends|finishes|terminates))\b`)

// observation holds the results of a tree's tests before any work.
type observation struct {
	// checks has as its targets every failing test that work could fix.
	checks   model.Checks
	report   run.Report
	outcomes []outcome
	// fatal is why a suite did not run to its end, if one did not.
	fatal *run.Problem
}

// observe runs the suites, and reruns those with failures to find flaky tests. Suites that cannot run are listed in
// Unrun, and if none can run it returns an error.
func (g *Grader) observe(ctx context.Context, ws model.Workspace, task model.Task, f found) (observation, error) {
	req := request(ws, task, nil, firstTimeout)
	if aboutHang().MatchString(task.Statement) {
		req.TestTimeout = hangTimeout
	}
	seen := observation{checks: model.Checks{Unrun: slices.Clone(f.unrun)}}
	outcomes, keep := g.runBase(ctx, f.suites, req)
	var excused []string
	var failing []outcome
	for _, o := range outcomes {
		seen.checks.Elapsed = max(seen.checks.Elapsed, o.elapsed)
		seen.fatal = cmp.Or(seen.fatal, o.report.Fatal)
		hung := o.hung()
		if seen.checks.Hangs = seen.checks.Hangs || hung && req.TestTimeout > 0; hung && req.TestTimeout > 0 && o.report.Fatal != nil {
			o.report = named(run.Unstarted(*o.report.Fatal), o.suite) // no test was reported, so the whole suite is the target
		} else if why := unusable(ws, o); why != "" {
			seen.checks.Unrun = append(seen.checks.Unrun, model.SkippedSuite{Suite: o.suite, Why: why})
			continue
		}
		names, why := excuses(ws, o)
		if excused = append(excused, names...); why != "" {
			seen.checks.Unrun = append(seen.checks.Unrun, model.SkippedSuite{Suite: o.suite, Why: why})
		}
		if len(o.report.Failed()) > len(names) && !hung && keep != nil {
			failing = append(failing, o)
		}
		if len(o.report.Names()) > 0 {
			seen.outcomes, seen.checks.Suites = append(seen.outcomes, o), append(seen.checks.Suites, o.suite)
		}
	}
	if ran := (found{seen.checks.Suites, seen.checks.Unrun}); ctx.Err() != nil || !ran.hasTests() {
		return seen, cmp.Or(ctx.Err(), ran.none())
	}
	seen.report, seen.checks.Runner = merge(seen.outcomes), runnerNames(seen.checks.Suites)
	isExcused := set(excused)
	var doubtful []model.Suite
	for _, o := range failing {
		if task.Checks.Suites = seen.checks.Suites; o.elapsed <= worthSplitting || !g.failsAlone(ctx, o, task, req, isExcused) {
			doubtful = append(doubtful, o.suite)
		}
	}
	for _, o := range g.runEach(ctx, doubtful, req) {
		first := seen.outcomes[slices.IndexFunc(seen.outcomes, func(first outcome) bool { return sameSuite(first.suite, o.suite) })]
		if o.err != nil {
			return seen, o.err
		}
		seen.checks.Flaky = append(seen.checks.Flaky, disagreeing(first.report, o.report)...)
	}
	if keep != nil && len(seen.checks.Flaky) == 0 {
		keep()
	}
	seen.checks.All = narrow(expect(seen.report, nil, seen.checks.Flaky), func(test string) bool { return !isExcused[test] })
	seen.checks.Slow = slices.DeleteFunc(slices.Clone(seen.checks.All.Guards), func(test string) bool { return !seen.report.Result(test).Slow })
	if len(seen.checks.Slow) == 0 {
		seen.checks.Slow = nil
	}
	return seen, nil
}

// failsAlone reports whether a suite's failed tests all fail again in a run of their own, which spares a second run of the rest.
func (g *Grader) failsAlone(ctx context.Context, o outcome, task model.Task, req run.Request, isExcused map[string]bool) bool {
	if o.suite.Runner != discover.GoTest && o.suite.Runner != discover.Pytest {
		return false // it would run them all anyway
	}
	req.Only = slices.DeleteFunc(o.report.Failed(), func(test string) bool { return isExcused[test] })
	req.Scope = ScopeOf(req.Workspace, task, req.Only)
	again := g.runOne(ctx, o.suite, req)
	failed := set(again.report.Failed())
	return again.err == nil && !slices.ContainsFunc(req.Only, func(test string) bool { return !failed[test] })
}

// hung reports whether a runner that can limit each test ran out of time.
func (o outcome) hung() bool {
	limits := o.suite.Runner == discover.GoTest || o.suite.Language == model.Python && o.suite.Commands == nil
	return limits && slices.ContainsFunc(faults(o.report, nil), func(p run.Problem) bool { return p.Signature == run.Timeout })
}

func sameSuite(a, b model.Suite) bool {
	// pytest may have been replaced by unittest.
	return a.Dir == b.Dir && a.Prefix == b.Prefix && (a.Runner == b.Runner || a.Language == model.Python && b.Language == model.Python && a.Commands == nil && b.Commands == nil)
}

// warmAndRun runs suites for the first time. If a suite's tests need a program that the sandbox left out, it adds the
// program and reruns the suite.
func (g *Grader) warmAndRun(ctx context.Context, suites []model.Suite, req run.Request) []outcome {
	for _, suite := range suites {
		// An error is ignored, since the run reports it again.
		_ = g.warm(ctx, req.Workspace.Root, suite, req.Workspace, nil)
	}
	outcomes := g.runEach(ctx, suites, req)
	for i, o := range outcomes {
		if wanted := wantedPrograms(o.report); len(wanted) > 0 && req.Real() {
			o.suite.Programs = slices.Concat(o.suite.Programs, wanted)
			outcomes[i] = g.runOne(ctx, o.suite, req)
			outcomes[i].elapsed = o.elapsed
		}
	}
	return outcomes
}

// disagreeing lists the tests that pass in only one of two equal runs.
func disagreeing(first, second run.Report) []string {
	names := first.Names()
	second = second.Align(names, set(names))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(names, second.Names()...)))), func(name string) bool {
		return first.Passed(name) == second.Passed(name)
	})
}

// ownFault matches the failure signatures of build and import errors, which the work can fix.
var ownFault = lazy.Regexp(`^(?:build|SyntaxError|IndentationError|ImportError|NameError|ReferenceError|TSError)`)

// unstarted reports whether a suite ran no tests, and why. It is false for build and import errors, which work can fix.
func unstarted(o outcome) (run.Problem, bool) {
	problem, broken := o.report.Broken[o.suite.Name()]
	ranNone := !slices.ContainsFunc(o.report.Names(), func(name string) bool { return name != o.suite.Name() && !isCheck(name) })
	return problem, broken && (ranNone || problem.Signature == run.NoReport) && !ownFault().MatchString(problem.Signature)
}

// notInstalled matches a test command that lacks a program or a library.
var notInstalled = lazy.Regexp(`: (?:command )?not found|Error 127|exited with 127|Can't locate \S+ in @INC|cannot load such file`)

// unusable returns the reason why a suite's results cannot be used to judge the code, or "" if they can.
func unusable(ws model.Workspace, o outcome) string {
	if o.err != nil {
		return o.err.Error()
	}
	if o.report.Fatal != nil {
		return "its tests do not run to their end as things are: " + shorten(o.report.Fatal.Text)
	}
	if problem, failed := unstarted(o); failed {
		cause, _ := causeOf(ws, o.suite, problem.Text)
		return shorten(problem.Text) + "\n" + cmp.Or(cause, fmt.Sprintf("Check that `%s` works in %s; if it does, `school doctor --suite` shows what differs.", CommandOf(o.suite), o.suite.Folder()))
	}
	for _, name := range o.report.Failed() {
		if said := o.report.Result(name).Problem.Text; isCommand(name) && notInstalled().MatchString(said) {
			return shorten(said) + "\nInstall what it needs, or " + discover.SetCommand + "."
		}
	}
	ended := slices.ContainsFunc(o.report.Names(), func(name string) bool { return !isCheck(name) && o.report.Result(name).Status != model.Skipped })
	if file := testFileOf(ws, o.suite); !ended && o.suite.Runner != discover.Checks && file != "" && len(ws.Files) == 0 {
		return fmt.Sprintf("`%s` ran no test, though there is %s; %s", CommandOf(o.suite), file, discover.SetCommand)
	}
	return ""
}

// excuses lists failed checks and failures that the environment caused. why explains one that keeps tests from running here.
func excuses(ws model.Workspace, o outcome) (names []string, why string) {
	failed := o.report.Failed()
	isExcused := map[string]bool{}
	for _, name := range failed {
		problem := o.report.Result(name).Problem
		cause, ours := causeOf(ws, o.suite, problem.Text)
		_, broken := o.report.Broken[name]
		if isExcused[name] = isCheck(name) || cause != ""; cause != "" && why == "" && !isCheck(name) && (ours || broken || isCommand(name)) {
			why = name + " fails with:\n" + clip(shorten(problem.Text), failureLimit) + "\n" + cause
		}
	}
	for _, name := range failed {
		if isExcused[name] || !hasWords(o.report.Result(name).Problem) && slices.ContainsFunc(failed, func(part string) bool { return isExcused[part] && isPart(part, name) }) {
			names = append(names, name)
		}
	}
	return names, why
}
