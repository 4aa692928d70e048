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
	//go:embed harness.py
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

// UnittestJob runs every test file with the standard library alone.
func UnittestJob(req run.Request) model.Job {
	files := slices.DeleteFunc(req.Workspace.Paths(), func(name string) bool { return !HoldsTests(name) })
	if req.Load != nil {
		files = slices.DeleteFunc(slices.Clone(req.Load), func(name string) bool { return !importable(name) })
	}
	return job(req, "unittest", unittestDriver, files)
}

// PytestJob runs the tests that pytest finds.
func PytestJob(req run.Request) model.Job {
	if req.Load != nil {
		return UnittestJob(req)
	}
	return job(req, "pytest", pytestDriver, nil)
}

// importable leaves out the files that do their work when they are loaded.
func importable(name string) bool {
	base := path.Base(name)
	return strings.HasSuffix(base, ".py") && base != "__main__.py" && base != "setup.py"
}

func job(req run.Request, mode string, driver []byte, files []string) model.Job {
	const script = run.Dir + "/harness.py"
	seconds := strconv.FormatFloat(req.Timeout.Seconds(), 'f', -1, 64)
	return model.Job{
		Workspace: req.Workspace.With(model.Files{script: {Data: harness}, run.Dir + "/school_" + mode + ".py": {Data: driver}}),
		Toolchain: model.Python,
		Argv:      append([]string{"python3", "-B", script, mode, seconds}, files...),
		// A fixed hash seed makes the order of sets, and so the grade, repeatable.
		Env:     append(req.Sentinels.Env(), "PYTHONHASHSEED=0", "PYTHONPATH="),
		Timeout: req.Timeout + startTime,
		Collect: []string{reportFile},
	}
}
