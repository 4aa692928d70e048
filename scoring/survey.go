package scoring

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
)

// Survey is what one run of a suite showed.
type Survey struct {
	Runner string
	// Tests lists every test in order. A suite that did not build or load appears as one failed test.
	Tests []model.TestResult
	// Failure is feedback on what failed, or empty if nothing did.
	Failure string
	Elapsed time.Duration
}

// Survey runs the tests in ws once, with no work applied, and leaves the build cache warm. It uses task.Language,
// task.Command and task.Checks.Scope. timeout is as for Grade.
func (g *Grader) Survey(ctx context.Context, ws model.Workspace, task model.Task, timeout time.Duration) (Survey, error) {
	f, err := g.ready(ctx, ws, task, false)
	if err != nil {
		return Survey{}, err
	}
	began := time.Now()
	report, err := g.run(ctx, f.suites, request(ws, task, nil, timeout))
	if err != nil {
		return Survey{}, err
	}
	if len(report.Names()) == 0 && report.Fatal == nil {
		return Survey{}, errAddTests
	}
	survey := Survey{Runner: runnerNames(f.suites), Elapsed: time.Since(began)}
	all, failed := model.Expected{Guards: report.Names()}, model.Expected{}
	survey.Tests = judge(report, model.Checks{All: all, Visible: all}).Tests
	for _, test := range survey.Tests {
		if test.Status == model.Failed {
			failed.Guards = append(failed.Guards, test.Name)
		}
	}
	survey.Failure = strings.TrimSpace(missingDependency(ws, report) + "\n" + judge(report, model.Checks{All: failed, Visible: failed}).Feedback)
	return survey, nil
}

// ready returns the task's suites, with their build caches warm. Set made for a mined or planted task, to apply lenient.
func (g *Grader) ready(ctx context.Context, ws model.Workspace, task model.Task, made bool) (found, error) {
	f, err := g.chosen(ctx, ws, task)
	if made {
		f.suites = lenient(f.suites)
	}
	for _, suite := range f.suites {
		err = cmp.Or(err, g.warm(ctx, ws.Root, toWarm(suite, ws, task.Checks.Scope), ws, nil))
	}
	return f, err
}

// Affected returns the test Scope for changes to some files of ws: the packages of changed Go files, changed test files, and test
// files that mention a changed module. If it cannot tell, it returns an empty Scope, which means all tests.
func Affected(ws model.Workspace, changed []string) []string {
	paths := ws.Paths()
	var scope []string
	for _, file := range changed {
		var tests []string
		switch language := discover.LanguageOf(file); {
		case language == model.Go, strings.Contains("/"+file, "/testdata/"):
			above, _, _ := strings.Cut("/"+file, "/testdata/")
			dir := path.Clean("./" + above)
			if above == "/"+file {
				dir = path.Dir(file)
			}
			if slices.ContainsFunc(paths, func(p string) bool { return gotest.HoldsTests(p) && path.Dir(p) == dir }) {
				tests = []string{dir}
			}
		case language == "" && !IsTest(file):
			continue
		case holdsTests(file):
			tests = []string{file}
		case language != model.Rust && !IsTest(file):
			tests = testsNaming(ws, paths, file)
		}
		if len(tests) == 0 {
			return nil
		}
		scope = append(scope, tests...)
	}
	return slices.Compact(slices.Sorted(slices.Values(scope)))
}

// testsNaming lists the Python, JavaScript and Java test files that hold a module's name.
func testsNaming(ws model.Workspace, paths []string, module string) []string {
	name := strings.TrimSuffix(path.Base(module), path.Ext(module))
	if name == "__init__" || name == "index" {
		name = path.Base(path.Dir(module))
	}
	name = strings.TrimLeft(name, "_")
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
		if !holdsTests(p) || discover.LanguageOf(p) != discover.LanguageOf(module) {
			return true
		}
		file, err := ws.Read(p)
		return err != nil || !strings.Contains(p+string(file.Data), name)
	})
}

// Green runs a tree's tests twice, and returns the passing ones as guards. It reads the same fields of the task as
// Survey. timeout limits each run; 0 allows for a slow suite.
func (g *Grader) Green(ctx context.Context, ws model.Workspace, task model.Task, timeout time.Duration) (model.Checks, error) {
	f, err := g.ready(ctx, ws, task, true)
	if err != nil {
		return model.Checks{}, err
	}
	v := validation{grader: g, suites: f.suites, ws: ws, task: task, timeout: cmp.Or(timeout, firstTimeout)}
	began := time.Now()
	report, again, err := v.twice(ctx, nil)
	elapsed := time.Since(began)
	if err == nil && report.Fatal == nil {
		err = v.compare(report, again)
	}
	if err != nil {
		return model.Checks{}, err
	}
	all := expect(report, &report, v.flaky)
	if hint := missingDependency(ws, report); hint != "" && len(all.Guards) == 0 {
		return model.Checks{}, because(LacksDependency, invalid("%s", hint))
	}
	if len(all.Guards) == 0 || report.Fatal != nil {
		why := judge(report, model.Checks{All: model.Expected{Guards: all.Ignored}}).Feedback
		return model.Checks{}, because(Red, invalid("no test passes as things are. %s", why))
	}
	return model.Checks{Runner: runnerNames(v.suites), Suites: v.suites, Scope: task.Checks.Scope, All: all, Visible: all, Flaky: v.flaky, Elapsed: elapsed}, nil
}
