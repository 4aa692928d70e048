// Package python runs pytest, unittest and Django's runner through a small harness that writes JUnit XML.
package python

import (
	_ "embed" // the harness
	"encoding/json"
	"fmt"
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
	// startTime is extra time for Python to start. The harness enforces the tests' timeout itself.
	startTime  = 10 * time.Second
	reportFile = run.Dir + "/report.xml"
	// firstReportFile holds the first run's report, when reportFile is that of a recheck.
	firstReportFile = run.Dir + "/first.xml"
)

var (
	//go:embed school_harness.py
	harness []byte
	//go:embed school_unittest.py
	unittestDriver []byte
	//go:embed school_pytest.py
	pytestDriver []byte
	//go:embed school_program.py
	programDriver []byte

	testFile = regexp.MustCompile(`^(?:test_.*|.*_tests?|tests?)\.py$`)
)

// Settings are the files that may set pytest up.
var Settings = []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini"}

// HoldsTests reports whether the file is named as Python's test files are.
func HoldsTests(file string) bool {
	return strings.HasSuffix(file, ".py") && testFile.MatchString(path.Base(file))
}

// UnittestJob runs unittest through the project's own launcher, such as Django's manage.py. Without a launcher, it runs
// the test files in scope using only the standard library.
func UnittestJob(req run.Request) model.Job {
	files := slices.DeleteFunc(req.Workspace.Paths(), func(name string) bool { return !HoldsTests(name) || !req.InScope(name) })
	if len(req.Suite.Args) > 0 && req.Load == nil {
		j := job(req, "program", programDriver, req.Suite.Args)
		j.Workspace.Files[run.Dir+"/school_unittest.py"] = model.File{Data: unittestDriver}
		if len(req.Scope) > 0 {
			j.Env = append(j.Env, "SCHOOL_SCOPE=:"+strings.Join(files, ":"))
		}
		return j
	}
	if req.Load != nil {
		files = slices.DeleteFunc(slices.Clone(req.Load), func(name string) bool { return !importable(name) })
	}
	j := job(req, "unittest", unittestDriver, files)
	// A warm (preloaded) interpreter trusts the files in the driver's folder, so use one only if the tree adds none there.
	j.Warm = !req.Real() && !slices.ContainsFunc(req.Workspace.Files.Paths(), func(name string) bool { return strings.HasPrefix(name, run.Dir+"/") })
	return j
}

// NeedsOnlyUnittest reports whether the workspace has tests, and all of them are written for the standard library.
func NeedsOnlyUnittest(ws model.Workspace) bool {
	tests := slices.DeleteFunc(ws.Paths(), func(name string) bool { return !HoldsTests(name) })
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(name string) bool {
		text := run.Text(ws, name)
		return !strings.Contains(text, "TestCase") || strings.Contains(text, "pytest") || strings.Contains(text, "\ndef test")
	})
}

// PytestJob runs the tests that pytest finds in scope.
func PytestJob(req run.Request) model.Job {
	if req.Load != nil {
		return UnittestJob(req)
	}
	args, paths := slices.Clone(req.Suite.Args), pytestPaths(req)
	if paths != nil {
		args = slices.DeleteFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }) // the scope replaces them
	}
	if !req.Real() {
		args = append(args, "--capture=no") // so that the sandbox's output limit stops endless printing
	}
	j := job(req, "pytest", pytestDriver, append(args, paths...))
	if req.Recheck {
		passed := []byte("null")
		if req.Passed != nil {
			passed, _ = json.Marshal(append([]string{}, req.Own(req.Passed)...)) // strings cannot fail
		}
		j.Workspace.Files[run.Dir+"/passed.json"] = model.File{Data: passed}
		j.Env, j.Collect, j.Timeout = append(j.Env, "SCHOOL_RECHECK=passed.json"), append(j.Collect, firstReportFile), j.Timeout+req.Timeout
	}
	return j
}

// pytestPaths returns the scope as arguments. It leaves out missing paths, such as hidden tests during a run of the
// visible tests, because pytest rejects them.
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
			paths = append(paths, "./"+scope) // "./" keeps it from being read as an option
		}
	}
	if paths == nil {
		return []string{"./" + run.Dir} // this folder has no tests, so none run
	}
	return paths
}

// importable rejects scripts that run when they are imported.
func importable(name string) bool {
	base := path.Base(name)
	return strings.HasSuffix(base, ".py") && base != "__main__.py" && base != "setup.py"
}

func job(req run.Request, mode string, driver []byte, files []string) model.Job {
	script := run.Dir + "/school_" + mode + ".py"
	seconds := strconv.FormatFloat(req.Timeout.Seconds(), 'f', -1, 64)
	if req.Only != nil {
		only, _ := json.Marshal(req.Own(req.Only)) // strings cannot fail
		req.Workspace = req.Workspace.With(model.Files{run.Dir + "/only.json": {Data: only}})
		req.Suite.Env = append(slices.Clip(req.Suite.Env), "SCHOOL_ONLY=only.json")
	}
	if req.TestTimeout > 0 {
		req.Suite.Env = append(slices.Clip(req.Suite.Env), fmt.Sprint("SCHOOL_TEST_SECONDS=", req.TestTimeout.Seconds()))
	}
	return model.Job{
		Workspace: req.Workspace.With(model.Files{script: {Data: driver}, run.Dir + "/school_harness.py": {Data: harness}}),
		Toolchain: model.Python,
		Argv:      append([]string{"python3", "-B", script, seconds}, files...),
		// A fixed hash seed makes the order of sets, and so the grade, repeatable.
		Env:     slices.Concat(req.Sentinels.Env(), []string{"PYTHONHASHSEED=0", "PYTHONPATH="}, req.Suite.Env),
		Timeout: req.Timeout + startTime,
		Collect: []string{reportFile},
	}
}
