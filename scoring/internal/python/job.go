// Package python runs pytest and unittest through a small harness that writes JUnit XML.
package python

import (
	_ "embed" // the harness
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

const (
	// startTime is allowed on top of the timeout, which the harness keeps itself.
	startTime  = 10 * time.Second
	reportFile = run.Dir + "/report.xml"
)

var (
	//go:embed school_harness.py
	harness []byte
	//go:embed school_unittest.py
	unittestDriver []byte
	//go:embed school_pytest.py
	pytestDriver []byte

	testFile      = regexp.MustCompile(`^(?:test_.*|.*_test|tests?)\.py$`)
	pytestSection = regexp.MustCompile(`(?m)^\[(?:tool[.:])?pytest[\].]`)
	pytestStyle   = regexp.MustCompile(`(?m)^(?:(?:import|from) pytest\b|(?:async )?def test_|class Test\w*(?:\(\))?:)`)
)

// HoldsTests reports whether the file is named as Python's test files are.
func HoldsTests(file string) bool { return testFile.MatchString(path.Base(file)) }

// Detect reports whether the workspace holds Python tests.
func Detect(ws model.Workspace) bool { return slices.ContainsFunc(ws.Paths(), HoldsTests) }

// DetectPytest reports whether the workspace is set up for pytest, or has tests
// that unittest would not find.
func DetectPytest(ws model.Workspace) bool {
	holds := func(name string, pattern *regexp.Regexp) bool {
		file, err := ws.Read(name)
		return err == nil && pattern.Match(file.Data)
	}
	return Detect(ws) && slices.ContainsFunc(ws.Paths(), func(name string) bool {
		switch path.Base(name) {
		case "conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml":
			return true
		case "pyproject.toml", "setup.cfg", "tox.ini":
			return holds(name, pytestSection)
		}
		return HoldsTests(name) && holds(name, pytestStyle)
	})
}

// UnittestJob runs the test files in scope with the standard library alone.
func UnittestJob(req run.Request) model.Job {
	files := slices.DeleteFunc(req.Workspace.Paths(), func(name string) bool { return !HoldsTests(name) || !req.InScope(name) })
	if req.Load != nil {
		files = slices.DeleteFunc(slices.Clone(req.Load), func(name string) bool { return !importable(name) })
	}
	j := job(req, "unittest", unittestDriver, files)
	// A warm interpreter loads all that lies beside the driver, so all of it must be ours.
	j.Warm = !slices.ContainsFunc(req.Workspace.Files.Paths(), func(name string) bool { return strings.HasPrefix(name, run.Dir+"/") })
	return j
}

// PytestJob runs the tests that pytest finds in scope.
func PytestJob(req run.Request) model.Job {
	if req.Load != nil {
		return UnittestJob(req)
	}
	return job(req, "pytest", pytestDriver, pytestPaths(req))
}

// pytestPaths gives the scope as arguments. pytest refuses a path that is not
// there, as a hidden test is not when the visible ones run.
func pytestPaths(req run.Request) []string {
	if len(req.Scope) == 0 || slices.Contains(req.Scope, ".") {
		return nil
	}
	files := req.Workspace.Paths()
	var paths []string
	for _, scope := range req.Scope {
		_, isFile := slices.BinarySearch(files, scope)
		next, _ := slices.BinarySearch(files, scope+"/")
		if isFile && strings.HasSuffix(scope, ".py") || next < len(files) && strings.HasPrefix(files[next], scope+"/") {
			paths = append(paths, "./"+scope) // never an option
		}
	}
	if paths == nil {
		return []string{"./" + run.Dir} // which holds no tests
	}
	return paths
}

// importable leaves out the files that do their work when they are loaded.
func importable(name string) bool {
	base := path.Base(name)
	return strings.HasSuffix(base, ".py") && base != "__main__.py" && base != "setup.py"
}

func job(req run.Request, mode string, driver []byte, files []string) model.Job {
	script := run.Dir + "/school_" + mode + ".py"
	seconds := strconv.FormatFloat(req.Timeout.Seconds(), 'f', -1, 64)
	return model.Job{
		Workspace: req.Workspace.With(model.Files{script: {Data: driver}, run.Dir + "/school_harness.py": {Data: harness}}),
		Toolchain: model.Python,
		Argv:      append([]string{"python3", "-B", script, seconds}, files...),
		// A fixed hash seed makes the order of sets, and so the grade, repeatable.
		Env:     append(req.Sentinels.Env(), "PYTHONHASHSEED=0", "PYTHONPATH="),
		Timeout: req.Timeout + startTime,
		Collect: []string{reportFile},
	}
}
