package scoring

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring/internal/cargo"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/java"
	"agentschool/scoring/internal/node"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
	"agentschool/scoring/internal/shell"
)

// Names of files and folders that control how tests run. Edits to them are not graded.
var (
	trustedAnywhere = []string{
		"tests", "testdata", "go.mod", "go.work",
		"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini",
		"sitecustomize.py", "usercustomize.py", "*.pth", "*.pyc", "*.dist-info", "*.egg-info",
		"package.json", "package-lock.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock", ".npmrc", "node_modules", "node.config.json",
		"__tests__", "__mocks__", "__snapshots__", "__fixtures__", "*.snapshot", "jest.*", "jest-preset.*", "vitest.*", "vite.config.*",
		"setupTests.*", "test-setup.*", "babel.config.*", ".babelrc*", ".swcrc", "tsconfig.*", "jsconfig.json",
		"Cargo.toml", "Cargo.lock", ".cargo", "rust-toolchain*", "build.rs", "tests.rs",
		".mocharc*", "mocha.opts", "ava.config.*", ".taprc", ".nycrc*", ".c8rc*",
		"pom.xml", ".mvn", "mvnw", "*.gradle", "*.gradle.kts", "gradle.properties", "gradlew", "libs.versions.toml", "buildSrc",
		"eslint.config.*", ".eslintrc*", ".eslintignore", ".prettierrc*", ".prettierignore", "biome.json*", ".golangci.*", "ruff.toml", ".ruff.toml", "mypy.ini", ".flake8",
	}
	trustedOnTop = []string{"test", "vendor", "pytest.py", "pytest", "_pytest", "unittest.py", "unittest", run.Dir}
)

// IsTest reports whether a slash-separated path is a test, test data or runner config. Grading ignores the work's edits
// to such files.
func IsTest(file string) bool {
	parts := strings.Split(file, "/")
	return gotest.HoldsTests(file) || holdsTests(file) || strings.Contains("/"+file, "/src/test/") ||
		matches(parts[0], trustedOnTop) ||
		slices.ContainsFunc(parts, func(part string) bool { return matches(part, trustedAnywhere) })
}

// IsTestIn is IsTest for a file of a tree. It also knows the helpers in an inner folder named test, if most of that folder's code is tests.
func IsTestIn(ws model.Workspace, file string) bool {
	top, _, inner := strings.Cut(file, "/test/")
	if is := IsTest(file); is || !inner {
		return is
	}
	lead := 0
	for _, other := range ws.Paths() {
		switch {
		case !strings.HasPrefix(other, top+"/test/") || discover.LanguageOf(other) == "" || path.Base(other) == "__init__.py":
		case holdsTests(other):
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

// Runs reports whether a file is a script or a makefile that a shell command runs.
func Runs(command, file string) bool { return shell.Runs(command, file) }

// holdsTests reports whether the file is one that a runner can be asked to run by itself.
func holdsTests(file string) bool {
	return python.HoldsTests(file) || node.HoldsTests(file) || java.HoldsTests(file)
}

// testFileOf returns a file in the suite's folder whose name marks it as a test in the suite's language, or "".
func testFileOf(ws model.Workspace, suite model.Suite) string {
	for _, file := range ws.Paths() {
		if discover.Within(file, suite.Dir) && discover.LanguageOf(file) == suite.Language && (holdsTests(file) || gotest.HoldsTests(file) && !onlyBenchmarks(ws, file)) {
			return file
		}
	}
	return ""
}

func onlyBenchmarks(ws model.Workspace, file string) bool {
	text := run.Text(ws, file)
	return !strings.Contains(text, "func Test") && !strings.Contains(text, "func Example")
}

// mayHaveTests reports whether the suite is worth running on a tree. Some runners find tests in any file.
func mayHaveTests(ws model.Workspace, suite model.Suite) bool {
	return testFileOf(ws, suite) != "" || suite.Language == model.Rust || suite.Runner == "command" || suite.Runner == discover.Make ||
		suite.Runner == discover.Pytest && ws.Root != ""
}

// hasInlineTests reports whether some of the files hold tests beside their code.
func hasInlineTests(ws model.Workspace, files model.Files) bool {
	return slices.ContainsFunc(files.Paths(), func(name string) bool {
		text := run.Text(ws, name)
		return path.Ext(name) == ".rs" && (strings.Contains(text, "test]") || strings.Contains(text, "```")) || path.Ext(name) == ".py" && strings.Contains(text, ">>>")
	})
}

// matches is called for each part of every path in a tree, so it compares one byte before the rest.
func matches(name string, patterns []string) bool {
	for _, pattern := range patterns {
		switch last := len(pattern) - 1; {
		case pattern[0] == '*':
			if strings.HasSuffix(name, pattern[1:]) {
				return true
			}
		case name == "" || name[0] != pattern[0]:
		case name == pattern || pattern[last] == '*' && strings.HasPrefix(name, pattern[:last]):
			return true
		}
	}
	return false
}

// Language returns whichever of model.Languages has most of the files, or "" if none has any.
func Language(paths []string) string { return discover.Language(paths) }

// decidesTests reports whether a file is a test or runner config of one of the task's suites, or a script that one runs.
func decidesTests(ws model.Workspace, task model.Task, file string) bool {
	if onlyNamedAsTest(ws, file) {
		return false
	}
	return IsTestIn(ws, file) || discover.LooksLikeTest(file) || slices.ContainsFunc(task.Checks.Suites, func(suite model.Suite) bool {
		local := strings.TrimPrefix(file, suite.Dir+"/")
		return discover.Within(file, suite.Dir) && (IsTest(local) || slices.ContainsFunc(suite.Commands, func(c model.SuiteCommand) bool { return shell.Runs(c.Line, local) }))
	})
}

var definesTests = lazy.Regexp(`(?m)^\s*(?:async )?def test|^class \w*Test|\bassert`)

// onlyNamedAsTest reports whether a Python file is an ordinary module despite a name such as test_utils.py: neither it
// nor any other file in its folder defines tests.
func onlyNamedAsTest(ws model.Workspace, file string) bool {
	dir := path.Dir(file)
	if !python.HoldsTests(file) || dir == "." || IsTest(dir+"/x.py") || run.Text(ws, file) == "" {
		return false
	}
	return !slices.ContainsFunc(ws.Paths(), func(other string) bool {
		return path.Dir(other) == dir && python.HoldsTests(other) && definesTests().MatchString(run.Text(ws, other))
	})
}

// admit returns the part of the work that is graded. It drops edits to tests and runner config, so that the task's own
// are used, unless the task's goal allows them. It also drops paths that cannot be written, so that work cannot cause a grading error.
func admit(ws model.Workspace, task model.Task, work model.Files) model.Files {
	admitted := model.Files{}
	for name, file := range work {
		if fs.ValidPath(name) && name != "." && !strings.ContainsRune(name, 0) && (task.Checks.OwnTests || mayEdit(ws, task, name, file)) {
			admitted[name] = file
		}
	}
	if !task.Checks.OwnTests {
		admitted = withRenames(task, admitted, python.RestoreDoctests(ws, cargo.RestoreTests(ws, admitted)))
	}
	paths := ws.With(admitted).With(task.Hidden).Paths()
	for name := range admitted {
		next, _ := slices.BinarySearch(paths, name+"/")
		clash := next < len(paths) && strings.HasPrefix(paths[next], name+"/") && !admitted[name].Deleted
		for dir := path.Dir(name); dir != "." && !clash; dir = path.Dir(dir) {
			_, clash = slices.BinarySearch(paths, dir)
		}
		if clash {
			delete(admitted, name)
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
