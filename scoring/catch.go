package scoring

import (
	"context"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
)

// The Flaws of a planted bug.
const (
	Red     Flaw = "its tests fail even without the bug"
	Endless Flaw = "the tests do not run to their end"
	Unbuilt Flaw = "it does not build or load"
	Missed  Flaw = "no test catches it"
)

// Catch runs the tests with a bug laid over ws, and returns checks whose targets are the tests that catch it.
// task.Checks must hold what Green found for ws. If only lists the tests that cover the bug, the others need not run,
// and stay guards. If no test catches the bug, the error wraps a Flaw.
func (g *Grader) Catch(ctx context.Context, ws model.Workspace, task model.Task, bug model.Files, only []string) (model.Checks, error) {
	checks := task.Checks
	// Many planted bugs cause infinite loops, so the timeout is far shorter than for grading.
	const least = 3 * time.Second
	v := validation{grader: g, suites: checks.Suites, ws: ws, task: task, timeout: max(least, 3*checks.Elapsed), only: only}
	report, err := v.once(ctx, bug, nil, false)
	if err != nil {
		return checks, err
	}
	return catching(checks, report.Align(checks.All.Guards, set(checks.All.Guards)), only)
}

// catching turns the guards that a report shows to be harmed into targets. If only is not nil, a guard that did not run is
// unharmed unless only lists it.
func catching(checks model.Checks, report run.Report, only []string) (model.Checks, error) {
	for _, fault := range faults(report, checks.All.Ignored) {
		if report.Fatal != nil || fault.Signature == run.Timeout {
			return checks, Endless
		}
		if !crash.MatchString(fault.Signature) {
			return checks, Unbuilt
		}
	}
	passing, asked := checks.All.Guards, set(only)
	unharmed := func(name string) bool {
		result, ran := report.Tests[name]
		if only != nil && !ran && !asked[name] {
			return true
		}
		return result.Status == model.Passed || !ran && report.Passed(name)
	}
	checks.All.Guards = slices.DeleteFunc(slices.Clone(passing), func(name string) bool { return !unharmed(name) })
	checks.All.Targets = slices.DeleteFunc(slices.Clone(passing), unharmed)
	if !slices.ContainsFunc(checks.All.Targets, func(name string) bool { return report.Result(name).Status == model.Failed }) {
		return checks, Missed
	}
	checks.Visible = checks.All
	// A panic keeps later tests from running, so only those that really failed are quoted.
	failed := narrow(checks.All, func(name string) bool { return report.Result(name).Status == model.Failed })
	checks.Failure = judge(report, model.Checks{All: failed, Visible: failed}).Feedback
	if _, name, _ := strings.Cut(failed.Targets[0], run.Separator); !strings.Contains(checks.Failure, name) {
		checks.Failure = name + " failed.\n" + checks.Failure
	}
	return checks, nil
}

// Caught is the outcome of one bug in CatchEach.
type Caught struct {
	Checks model.Checks
	// Flaw is why the bug is unsuitable, if it is.
	Flaw Flaw
	// Unsure is set if screening cannot tell, as when a test depends on those before it. Catch can.
	Unsure bool
}

// CatchEach is a quick Catch for many bugs, which share a few jobs. Each bug's only stage lists the tests that cover it, and
// ScreensQuickly must hold for them. One test that catches a bug is run twice more by itself: it must fail with the bug, and
// pass without it.
func (g *Grader) CatchEach(ctx context.Context, ws model.Workspace, task model.Task, bugs []Variant) ([]Caught, error) {
	bugs = slices.Clone(bugs)
	for i := range bugs {
		bugs[i].Every = true
	}
	results, err := g.Screen(ctx, ws, task, bugs)
	if err != nil {
		return nil, err
	}
	caught := make([]Caught, len(bugs))
	var repeated []int
	var repeats []Variant
	for i, r := range results {
		switch {
		case r.Broken:
			caught[i].Flaw = Unbuilt
		case r.TimedOut:
			caught[i].Flaw = Endless
		case r.Passed > 0:
			caught[i].Flaw = Missed
		case len(r.Failures) == 0:
			caught[i].Unsure = true
		default:
			checks, err := catching(task.Checks, screenedReport(ws, task, r), []string{})
			if caught[i] = (Caught{Checks: checks, Unsure: err != nil}); err == nil {
				with := Variant{Path: bugs[i].Path, Start: bugs[i].Start, End: bugs[i].End, New: bugs[i].New, Stages: [][]string{checks.All.Targets[:1]}}
				without := with
				without.New = run.Text(ws, with.Path)[with.Start:with.End]
				repeated, repeats = append(repeated, i), append(repeats, with, without)
			}
		}
	}
	results, err = g.Screen(ctx, ws, task, repeats)
	for n, i := range repeated {
		caught[i].Unsure = err != nil || results[2*n].Failed == "" || results[2*n+1].Passed == 0
	}
	return caught, err
}

func screenedReport(ws model.Workspace, task model.Task, screened Screened) run.Report {
	suite := suiteOf(task.Checks.Suites, screened.Failed)
	req, _ := inSuite(suite, request(ws, task, nil, 0))
	if suite.Runner == discover.GoTest {
		return named(gotest.ScreenedReport(req, screened), suite)
	}
	return named(python.ScreenedReport(req, screened), suite)
}
