package scoring

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/node"
	"agentschool/scoring/internal/python"
)

// ErrNoTests marks a tree in which no runner finds a test.
var ErrNoTests = errors.New("no tests were found")

// Survey is what one run of a suite showed.
type Survey struct {
	Runner string
	// Tests lists every test in order, and as failed each suite that did not build or load.
	Tests []model.TestResult
	// Failure is feedback on what failed, or empty if nothing did.
	Failure string
	Elapsed time.Duration
}

// Survey runs the tests in ws once, as they stand, and leaves the build cache
// warm. Of the task it reads the Language, the Command and Checks.Scope. timeout
// is as for Grade.
func (g *Grader) Survey(ctx context.Context, ws model.Workspace, task model.Task, timeout time.Duration) (Survey, error) {
	r, ok := detect(ws, task)
	if !ok {
		return Survey{}, fmt.Errorf("%w; %s", ErrNoTests, addTests)
	}
	if err := g.warm(ctx, r, ws, nil); err != nil {
		return Survey{}, err
	}
	began := time.Now()
	report, _, err := g.run(ctx, r, request(ws, task, nil, timeout))
	if err != nil {
		return Survey{}, err
	}
	if len(report.Names()) == 0 && report.Fatal == nil {
		return Survey{}, fmt.Errorf("%w by %s; %s", ErrNoTests, r.name, addTests)
	}
	survey := Survey{Runner: r.name, Elapsed: time.Since(began)}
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

// Affected returns a Scope for changes to some files of ws: their Go packages,
// or the test files that are among them or name one of them. It is empty, which
// is all, where it cannot tell.
func Affected(ws model.Workspace, changed []string) []string {
	paths := ws.Paths()
	var scope []string
	for _, file := range changed {
		var tests []string
		switch language := languages[path.Ext(file)]; {
		case language == model.Go, strings.Contains("/"+file, "/testdata/"):
			above, _, _ := strings.Cut("/"+file, "/testdata/")
			dir := path.Clean("./" + above)
			if above == "/"+file {
				dir = path.Dir(file)
			}
			if slices.ContainsFunc(paths, func(p string) bool { return path.Dir(p) == dir && gotest.HoldsTests(p) }) {
				tests = []string{dir}
			}
		case language == "" && !IsTest(file):
			continue
		case python.HoldsTests(file), node.HoldsTests(file):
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

// testsNaming lists the Python and JavaScript test files that hold a module's name.
func testsNaming(ws model.Workspace, paths []string, module string) []string {
	name := strings.TrimSuffix(path.Base(module), path.Ext(module))
	if name == "__init__" || name == "index" {
		name = path.Base(path.Dir(module))
	}
	name = strings.TrimLeft(name, "_")
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
		if !python.HoldsTests(p) && !node.HoldsTests(p) {
			return true
		}
		file, err := ws.Read(p)
		return err != nil || !strings.Contains(p+string(file.Data), name)
	})
}
