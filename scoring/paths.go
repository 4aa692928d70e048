package scoring

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring/internal/cargo"
	"agentschool/scoring/internal/command"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/node"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
)

// Patterns of names that decide what is tested and how. Each covers a file, or a
// folder with all that is in it.
var (
	trustedAnywhere = []string{
		"tests", "testdata", "go.mod", "go.work",
		"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini",
		"sitecustomize.py", "usercustomize.py", "*.pth", "*.pyc", "*.dist-info", "*.egg-info",
		"package.json", "package-lock.json", "pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock", ".npmrc", "node_modules", "node.config.json",
		"__tests__", "__mocks__", "__snapshots__", "__fixtures__", "*.snapshot", "jest.*", "jest-preset.*", "vitest.*", "vite.config.*",
		"setupTests.*", "test-setup.*", "babel.config.*", ".babelrc*", ".swcrc", "tsconfig.*", "jsconfig.json",
		"Cargo.toml", "Cargo.lock", ".cargo", "rust-toolchain*", "build.rs", "tests.rs",
	}
	trustedOnTop = []string{"test", "vendor", "pytest.py", "pytest", "_pytest", "unittest.py", "unittest", run.Dir}
)

// IsTest reports whether a slash-separated path is a test, test data or runner
// config. What work does to such a file has no part in its grade.
func IsTest(file string) bool {
	parts := strings.Split(file, "/")
	return gotest.HoldsTests(file) || python.HoldsTests(file) || node.HoldsTests(file) ||
		matches(parts[0], trustedOnTop) ||
		slices.ContainsFunc(parts, func(part string) bool { return matches(part, trustedAnywhere) })
}

// Runs reports whether a file is a script or a makefile that a shell command runs.
func Runs(shell, file string) bool { return command.Runs(shell, file) }

func matches(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		suffix, wild := strings.CutPrefix(pattern, "*")
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || wild && strings.HasSuffix(name, suffix) || open && strings.HasPrefix(name, prefix)
	})
}

var languages = map[string]string{
	".go": model.Go, ".py": model.Python, ".rs": model.Rust,
	".js": model.JavaScript, ".mjs": model.JavaScript, ".cjs": model.JavaScript, ".jsx": model.JavaScript,
	".ts": model.JavaScript, ".mts": model.JavaScript, ".cts": model.JavaScript, ".tsx": model.JavaScript,
}

// Language returns "go", "python", "rust" or "javascript" (TypeScript too),
// whichever has most of the files, or "" if none has any.
func Language(paths []string) string {
	count := map[string]int{}
	for _, file := range paths {
		count[languages[path.Ext(file)]]++
	}
	best, most := "", 0
	for _, language := range []string{model.Go, model.Python, model.Rust, model.JavaScript} {
		if count[language] > most {
			best, most = language, count[language]
		}
	}
	return best
}

// admit returns the part of the work that is graded. It leaves out tests and
// runner config, so that the trusted ones show through, and files that could not
// be written, so that work cannot make its own grading fail.
func admit(ws model.Workspace, work, hidden model.Files, testCommand string) model.Files {
	admitted := model.Files{}
	for name, file := range work {
		local := strings.TrimPrefix(name, path.Clean(ws.Dir)+"/")
		trusted := IsTest(name) || IsTest(local) || command.Runs(testCommand, local)
		if fs.ValidPath(name) && name != "." && !strings.ContainsRune(name, 0) && !trusted {
			admitted[name] = file
		}
	}
	admitted = cargo.RestoreTests(ws, admitted)
	paths := ws.With(admitted).With(hidden).Paths()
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
