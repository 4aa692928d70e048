package scoring

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// firstTimeout bounds a run of a suite of whose length nothing is known.
const firstTimeout = 10 * time.Minute

// NamingError says why a test that was named cannot be a target.
type NamingError string

func (e NamingError) Error() string { return string(e) }

// Aim finds the checks of a task that has no reference. Its targets are the
// named tests, or with no names all that fail, twice. There may be none, and
// where there are no tests at all the Runner is model.NoRunner.
func (g *Grader) Aim(ctx context.Context, ws model.Workspace, task model.Task, named []string) (model.Checks, error) {
	checks, report, err := g.standing(ctx, ws, task)
	if errors.Is(err, ErrNoTests) && len(named) == 0 {
		return model.Checks{Runner: model.NoRunner}, nil
	}
	if err != nil {
		return checks, err
	}
	var targets []string
	for _, name := range named {
		is := func(test string) bool { return answersTo(test, name) }
		failing := slices.DeleteFunc(slices.Clone(checks.All.Targets), func(test string) bool { return !is(test) })
		switch {
		case len(failing) > 0:
			targets = append(targets, failing...)
		case slices.ContainsFunc(checks.All.Guards, is):
			return checks, NamingError(fmt.Sprintf("the test %q passes already, so it cannot show that the task is done; name one that fails", name))
		case len(report.Broken) > 0:
			return checks, NamingError(fmt.Sprintf("the test %q did not run, as some tests do not build or load; name no test, and those become the targets", name))
		default:
			return checks, NamingError(fmt.Sprintf("no test that ran is called %q; those that fail are %q", name, checks.All.Targets))
		}
	}
	if len(named) > 0 {
		checks.All = narrow(checks.All, func(test string) bool { return slices.Contains(targets, test) })
	}
	return explained(checks, ws, report), nil
}

// AimShare is Aim for one step among several, which leaves the other steps' tests to fail.
func (g *Grader) AimShare(ctx context.Context, ws model.Workspace, task model.Task, share model.Share) (model.Checks, error) {
	checks, report, err := g.standing(ctx, ws, task)
	if errors.Is(err, ErrNoTests) {
		return model.Checks{Runner: model.NoRunner}, nil
	}
	if err != nil {
		return checks, err
	}
	own := func(test string) bool {
		return slices.ContainsFunc(share.Tests, func(name string) bool { return answersTo(test, name) })
	}
	if !share.Rest || slices.ContainsFunc(checks.All.Targets, own) {
		checks.All = narrow(checks.All, own)
	}
	return explained(checks, ws, report), nil
}

// standing is observe for a tree whose tests must run to their end.
func (g *Grader) standing(ctx context.Context, ws model.Workspace, task model.Task) (model.Checks, run.Report, error) {
	checks, report, err := g.observe(ctx, ws, task)
	if err == nil && report.Fatal != nil {
		err = fmt.Errorf("the tests do not run to their end as things are, so none can be a target: %s", shorten(report.Fatal.Text))
	}
	return checks, report, err
}

// AimAt finds a task's checks with one more test file, whose failing tests are
// the targets. If it gives none, Failure tells its writer why. The task has the
// checks that Aim found without the file.
func (g *Grader) AimAt(ctx context.Context, ws model.Workspace, task model.Task, test model.Files) (model.Checks, error) {
	earlier := task.Checks
	unfit := func(why string) (model.Checks, error) {
		earlier.Failure = why
		return earlier, nil
	}
	checks, report, err := g.observe(ctx, ws.With(test), task)
	switch {
	case errors.Is(err, ErrNoTests):
		return unfit("The test runner finds no test in it.")
	case err != nil:
		return checks, err
	case report.Fatal != nil:
		return unfit("It does not run to its end: " + shorten(report.Fatal.Text))
	}
	known := set(earlier.All.Guards, earlier.All.Ignored, earlier.Flaky)
	checks.All = narrow(checks.All, func(test string) bool { return !known[test] })
	checks.All.Guards = earlier.All.Guards
	if len(checks.All.Targets) == 0 {
		return unfit("It passes already, or holds no test. It must fail until the task is done.")
	}
	for _, name := range checks.All.Targets {
		_, broken := report.Broken[name]
		problem := report.Result(name).Problem
		if broken && !crash.MatchString(problem.Signature) || slip.MatchString(problem.Signature) {
			if !lacksOnly(problem.Text, task.Statement) {
				return unfit("It fails by a mistake of its own:\n" + shorten(problem.Text))
			}
		}
	}
	return explained(checks, ws, report), nil
}

var (
	crash       = regexp.MustCompile(`^panic`)
	slip        = regexp.MustCompile(`NameError|ReferenceError|ImportError|ModuleNotFoundError|SyntaxError`)
	missingName = regexp.MustCompile("undefined: (?:\\w+\\.)?(\\w+)|\\.(\\w+) undefined|cannot import name '(\\w+)'|export named '(\\w+)'|(?:cannot find \\w+|no method named|no) `(\\w+)`")
)

// lacksOnly reports whether a test fails to load for want of names that the statement asks for.
func lacksOnly(problem, statement string) bool {
	names := missingName.FindAllStringSubmatch(problem, -1)
	return len(names) > 0 && !slices.ContainsFunc(names, func(m []string) bool {
		return !regexp.MustCompile(`\b` + strings.Join(m[1:], "") + `\b`).MatchString(statement)
	})
}

// observe runs the tests as they stand, and again if any fails, to tell which are flaky.
func (g *Grader) observe(ctx context.Context, ws model.Workspace, task model.Task) (model.Checks, run.Report, error) {
	r, ok := detect(ws, task)
	if !ok {
		return model.Checks{}, run.Report{}, fmt.Errorf("%w; %s", ErrNoTests, addTests)
	}
	if err := g.warm(ctx, r, ws, nil); err != nil {
		return model.Checks{}, run.Report{}, err
	}
	began := time.Now()
	report, _, err := g.run(ctx, r, request(ws, task, nil, firstTimeout))
	if err == nil && len(report.Names()) == 0 && report.Fatal == nil {
		err = fmt.Errorf("%w by %s; %s", ErrNoTests, r.name, addTests)
	}
	checks := model.Checks{Runner: r.name, Elapsed: time.Since(began), All: expect(report, nil, nil)}
	if err != nil || len(checks.All.Targets) == 0 {
		return checks, report, err
	}
	again, _, err := g.run(ctx, r, request(ws, task, nil, firstTimeout))
	for _, name := range report.Names() {
		if report.Passed(name) != again.Passed(name) {
			checks.Flaky = append(checks.Flaky, name)
		}
	}
	checks.All = expect(report, nil, checks.Flaky)
	return checks, report, err
}

// answersTo reports whether a person could mean that test by name: its own name, its class, file or package, or the whole id.
func answersTo(test, name string) bool {
	parts := func(id string) string {
		id, _, _ = strings.Cut(strings.TrimPrefix(id, "./"), "[")
		return "." + strings.NewReplacer(".py", "", "::", ".", "/", ".").Replace(id) + "."
	}
	return test == name || strings.Contains(parts(test), parts(name))
}

// narrow keeps some targets, and lets the others fail.
func narrow(all model.Expected, keep func(test string) bool) model.Expected {
	failing := all.Targets
	all.Targets = nil
	for _, test := range failing {
		if keep(test) {
			all.Targets = append(all.Targets, test)
		} else {
			all.Ignored = append(all.Ignored, test)
		}
	}
	return all
}

func explained(checks model.Checks, ws model.Workspace, report run.Report) model.Checks {
	checks.Visible = checks.All
	failing := model.Expected{Targets: checks.All.Targets, Ignored: checks.All.Ignored}
	checks.Failure = strings.TrimSpace(missingDependency(ws, report) + "\n" + judge(report, model.Checks{All: failing, Visible: failing}).Feedback)
	return checks
}
