package scoring

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/run"
)

// ErrInvalidTask marks a task whose tests cannot tell a correct solution from the untouched starting tree.
var ErrInvalidTask = errors.New("invalid task")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalidTask, fmt.Sprintf(format, args...))
}

// Flaw is a short reason why a task is invalid, by which reports group tasks. An ErrInvalidTask may wrap one.
type Flaw string

func (f Flaw) Error() string { return string(f) }

// LacksDependency is the only Flaw that is caused by the machine rather than the task.
const LacksDependency Flaw = "a dependency is not installed"

// because wraps a flaw in an error without changing the error's text.
func because(flaw Flaw, err error) error { return fmt.Errorf("%w%.0w", err, flaw) }

// lenient drops go vet, the project's linters and the race detector, for tasks mined from history or made by planting
// bugs. Current linters reject old code and flag planted bugs before any test does, and the race detector is slow.
func lenient(suites []model.Suite) []model.Suite {
	var kept []model.Suite
	for _, suite := range suites {
		if suite.Runner == discover.GoTest {
			suite.Args = append([]string{"-vet=off"}, slices.DeleteFunc(slices.Clone(suite.Args), func(arg string) bool { return arg == "-race" })...)
		}
		suite.Commands = slices.DeleteFunc(slices.Clone(suite.Commands), func(c model.SuiteCommand) bool { return c.Role == model.CheckCommand })
		if suite.Runner != discover.Checks {
			kept = append(kept, suite)
		}
	}
	return kept
}

// Validate finds a task's runner, targets and guards, by running the tests twice on the starting tree, ws, and twice
// with the reference. Without a reference, the targets are the tests that fail now. timeout is as for Grade. Scope is
// the only field of task.Checks that it reads, and it is copied to the result. The error wraps ErrInvalidTask or
// model.ErrNoToolchain if either is the cause.
func (g *Grader) Validate(ctx context.Context, ws model.Workspace, task model.Task, timeout time.Duration) (model.Checks, error) {
	return g.validate(ctx, &validation{grader: g, ws: ws, task: task, timeout: timeout})
}

// Confirm is a quicker Validate, for screening many candidate tasks. It skips the runs without the hidden tests, and
// tasks whose reference is the same stored tree share its runs. It also returns the grade of the starting tree.
func (g *Grader) Confirm(ctx context.Context, ws model.Workspace, task model.Task, timeout time.Duration) (model.Checks, model.Grade, error) {
	v := &validation{grader: g, ws: ws, task: task, timeout: timeout, partial: true}
	// A test may hang in a whole stretch of history, and each of those commits would wait for the timeout.
	seen, known := g.longest.Load(ws.Checkout)
	longest, _ := seen.(time.Duration)
	if known {
		v.testTimeout = min(max(hangTimeout, 2*longest), timeout/3)
	}
	checks, err := g.validate(ctx, v)
	if v.elapsed > longest {
		g.longest.Store(ws.Checkout, v.elapsed)
	}
	return checks, judge(v.before, checks), err
}

func (g *Grader) validate(ctx context.Context, v *validation) (model.Checks, error) {
	ws, task := v.ws, v.task
	f, err := g.chosen(ctx, ws.With(task.Hidden), task)
	if err != nil {
		return model.Checks{}, because("no tests were found", invalid("%v", err))
	}
	if v.suites = f.suites; ws.Root != "" && len(task.Solution) > 0 {
		v.suites = lenient(v.suites)
	}
	for _, suite := range v.suites {
		shared := ws.Root
		if v.partial {
			// Each candidate is validated only once, so warm the cache once per set of dependencies, not once per tree.
			shared = ws.Checkout + run.Text(ws, path.Join(suite.Dir, "go.mod")) + run.Text(ws, path.Join(suite.Dir, "Cargo.toml"))
		}
		if err := g.warm(ctx, shared, toWarm(suite, ws, task.Checks.Scope), ws, task.Solution.With(task.Hidden)); err != nil {
			return model.Checks{}, err
		}
	}
	return v.checks(ctx)
}

type validation struct {
	grader  *Grader
	suites  []model.Suite
	ws      model.Workspace
	task    model.Task
	timeout time.Duration
	partial bool
	// only, passed, recheck and testTimeout are as in run.Request.
	testTimeout  time.Duration
	only, passed []string
	recheck      bool
	before       run.Report // the starting tree with the hidden tests
	flaky        []string
	elapsed      time.Duration // of the longest run that ended properly
}

func (v *validation) checks(ctx context.Context) (model.Checks, error) {
	before, after, err := v.runs(ctx)
	if err != nil {
		return model.Checks{}, err
	}
	v.before = before
	checks := model.Checks{Runner: runnerNames(v.suites), Suites: v.suites, Scope: v.task.Checks.Scope, All: expect(before, after, v.flaky), Flaky: v.flaky}
	if v.ws.Root != "" {
		checks.Elapsed = v.elapsed
	}
	err = v.sound(checks.All, before, after)
	// Tests that fail on a missing dependency cannot be targets, since no work can install it.
	if hint := missingDependency(v.ws, *cmp.Or(after, &before)); hint != "" && (err != nil || after == nil && len(checks.All.Guards) == 0) {
		err = because(LacksDependency, invalid("%s", hint))
	}
	if err != nil {
		return model.Checks{}, err
	}
	switch {
	case len(v.task.Hidden) == 0:
		checks.Visible = checks.All
	case v.partial:
		checks.Partial = true
		return checks, nil
	case slices.ContainsFunc(v.suites, func(s model.Suite) bool { return mayHaveTests(v.ws, s) }):
		hiddenBefore := before
		if before, checks.Visible, err = v.visible(ctx, after); err != nil {
			return model.Checks{}, err
		}
		if !replaces(v.ws, v.task.Hidden) {
			checks.All = restoreGuards(checks.All, checks.Visible, hiddenBefore)
		}
	default:
		return checks, nil
	}
	checks.Failure = judge(before, model.Checks{All: checks.Visible, Visible: checks.Visible}).Feedback
	return checks, nil
}

// sound returns an error if the task is invalid.
func (v *validation) sound(all model.Expected, before run.Report, after *run.Report) error {
	if after != nil {
		all.Ignored = slices.DeleteFunc(slices.Clone(all.Ignored), func(name string) bool { return isCheck(name) && !before.Passed(name) })
		must := model.Expected{Targets: all.Ignored}
		if v.ws.Root != "" && len(all.Targets) > 0 {
			// In a real repository some tests always fail in the sandbox, such as those that need the network. So the
			// reference need only pass the ignored tests that passed before it.
			regressions := slices.DeleteFunc(slices.Clone(all.Ignored), func(name string) bool { return !before.Passed(name) })
			must = model.Expected{Targets: regressions, Ignored: all.Ignored}
		}
		if grade := judge(*after, model.Checks{All: must}); !grade.Passed {
			return because("the tests fail after the change", invalid("the reference solution does not pass:\n%s", grade.Feedback))
		}
	}
	switch {
	case len(all.Targets) > 0:
		return nil
	case after == nil && before.Fatal != nil:
		return invalid("the tests cannot be listed without a reference solution:\n%s", shorten(before.Fatal.Text))
	case len(v.flaky) > 0:
		return because("only flaky tests fail", invalid("only flaky tests fail before the work: %q", v.flaky))
	}
	return because("no test fails before the change", invalid("no test fails before the work; add one that shows what is asked for"))
}

// visible runs the starting tree without the hidden files, and returns that report with the visible targets and guards. It reuses
// the reference's results (after), unless the starting tree's run broke or the hidden files rewrite existing ones.
func (v *validation) visible(ctx context.Context, after *run.Report) (run.Report, model.Expected, error) {
	before, err := v.once(ctx, nil, nil, false)
	if err != nil {
		return run.Report{}, model.Expected{}, err
	}
	if after != nil {
		report := run.NewReport()
		aligned := after.Align(before.Names(), nil)
		for name := range before.Tests {
			report.Tests[name] = aligned.Result(name)
		}
		if before.Fatal != nil || len(before.Broken) > 0 || rewrites(v.ws, v.task.Hidden) {
			if report, err = v.once(ctx, v.task.Solution, nil, false); err != nil {
				return run.Report{}, model.Expected{}, err
			}
		}
		after = &report
	}
	return before, expect(before, after, v.flaky), nil
}

// runs tests the starting tree and the reference, if there is one, with the hidden tests. Each is run a second time
// unless the task is already known to be invalid.
func (v *validation) runs(ctx context.Context) (before run.Report, after *run.Report, err error) {
	// A partial validation repeats only the tests that may be targets. The full one, on first use, finds flaky guards.
	v.recheck = v.partial
	before, beforeAgain, err := v.twice(ctx, nil)
	if err != nil {
		return before, nil, err
	}
	allPass := before.Fatal == nil && len(before.Tests) > 0 && len(expect(before, nil, nil).Guards) == len(before.Names())
	if allPass && before.Again != nil {
		return before, nil, nil // every test already passes, so there can be no target
	}
	if len(v.task.Solution) > 0 {
		v.passed = append([]string{}, expect(before, nil, nil).Guards...)
		report, again, err := v.reference(ctx)
		if err != nil {
			return before, nil, err
		}
		after = &report
		if want := expect(before, after, nil); len(want.Targets) == 0 || v.partial && v.sound(want, before, after) != nil {
			return before, after, nil //nolint:nilerr // the caller finds the same flaw, and words it
		}
		if err := v.compare(report, again); err != nil {
			return before, nil, err
		}
	}
	return before, after, v.compare(before, beforeAgain)
}

// twice runs the work with the hidden tests. The function that it returns gives the results of a second run.
func (v *validation) twice(ctx context.Context, work model.Files) (run.Report, func() (run.Report, error), error) {
	first, err := v.once(ctx, work, v.task.Hidden, true)
	return first, func() (run.Report, error) {
		if first.Again != nil {
			return *first.Again, nil
		}
		return v.once(ctx, work, v.task.Hidden, false)
	}, err
}

// compare gets a second run's results, and records as flaky the tests whose result differs from the first run.
func (v *validation) compare(first run.Report, again func() (run.Report, error)) error {
	if len(first.Tests) == 0 && first.Fatal == nil {
		return nil // nothing built or loaded, and a second run would not change that
	}
	second, err := again()
	if err != nil {
		return err
	}
	v.flaky = append(v.flaky, disagreeing(first, second)...)
	slices.Sort(v.flaky)
	v.flaky = slices.Compact(v.flaky)
	return nil
}

func (v *validation) once(ctx context.Context, work, hidden model.Files, twice bool) (run.Report, error) {
	task := v.task
	task.Hidden, task.Checks.Suites = hidden, v.suites
	req := request(v.ws.With(admit(v.ws, task, work)), task, hidden, v.timeout)
	req.Twice, req.Only, req.Recheck, req.Passed = twice, v.only, twice && v.recheck, v.passed
	req.TestTimeout = cmp.Or(v.testTimeout, req.TestTimeout)
	began := time.Now()
	report, err := v.grader.run(ctx, v.suites, req)
	if report.Fatal == nil && len(report.Broken) == 0 {
		v.elapsed = max(v.elapsed, time.Since(began))
	}
	return report, err
}

// topLevel finds the blank line before each of a file's outermost declarations.
var topLevel = regexp.MustCompile(`\n\n+(\S)`)

// rewrites reports whether the hidden files change existing files in ws, other than by adding to a Go test file.
func rewrites(ws model.Workspace, hidden model.Files) bool {
	for name, file := range hidden {
		old, err := ws.Read(name)
		if err != nil {
			continue
		}
		if !gotest.HoldsTests(name) {
			return true
		}
		for part := range strings.SplitSeq(topLevel.ReplaceAllString(string(old.Data), "\n\x00$1"), "\x00") {
			if !strings.HasPrefix(part, "import") && !bytes.Contains(file.Data, []byte(part)) {
				return true
			}
		}
	}
	return false
}
