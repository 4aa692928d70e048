package scoring

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// Patterns of names that decide what is tested and how. Each covers a file, or a
// folder with all that is in it.
var (
	trustedAnywhere = []string{
		"tests", "testdata", "go.mod", "go.work",
		"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini",
		"sitecustomize.py", "usercustomize.py", "*.pth", "*.pyc", "*.dist-info", "*.egg-info",
	}
	trustedOnTop = []string{"test", "vendor", "pytest.py", "pytest", "_pytest", "unittest.py", "unittest", run.Dir}
)

// IsTest reports whether a slash-separated path is a test, test data or runner
// config. What work does to such a file has no part in its grade.
func IsTest(file string) bool {
	parts := strings.Split(file, "/")
	return slices.ContainsFunc(runners, func(r runner) bool { return r.holdsTests(file) }) ||
		matches(parts[0], trustedOnTop) ||
		slices.ContainsFunc(parts, func(part string) bool { return matches(part, trustedAnywhere) })
}

func matches(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		suffix, wild := strings.CutPrefix(pattern, "*")
		return name == pattern || wild && strings.HasSuffix(name, suffix)
	})
}

// Language returns "go" or "python", whichever has more of the files, or "" if
// neither has any.
func Language(paths []string) string {
	count := map[string]int{}
	for _, file := range paths {
		count[path.Ext(file)]++
	}
	switch {
	case count[".py"] > count[".go"]:
		return model.Python
	case count[".go"] > 0:
		return model.Go
	}
	return ""
}

// admit returns the part of the work that is graded. It leaves out tests and
// runner config, so that the trusted ones show through, and files that could not
// be written, so that work cannot make its own grading fail.
func admit(ws model.Workspace, work, hidden model.Files) model.Files {
	admitted := model.Files{}
	for name, file := range work {
		if fs.ValidPath(name) && name != "." && !strings.ContainsRune(name, 0) && !IsTest(name) {
			admitted[name] = file
		}
	}
	paths := ws.With(admitted).With(hidden).Paths()
	for _, name := range paths {
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if _, isFile := slices.BinarySearch(paths, dir); isFile {
				delete(admitted, dir)
				delete(admitted, name)
			}
		}
	}
	return admitted
}

// replaces reports whether the layer changes a file that the workspace has.
func replaces(ws model.Workspace, layer model.Files) bool {
	return slices.ContainsFunc(ws.Paths(), func(name string) bool {
		_, ok := layer[name]
		return ok
	})
}
