package scoring_test

import (
	"testing"

	"agentschool/model"
	"agentschool/scoring"
)

func TestIsTest(t *testing.T) {
	for path, want := range map[string]bool{
		"a/b_test.go": true, "a/testdata/in.txt": true, "go.mod": true, "sub/conftest.py": true, "pkg/test_a.py": true,
		"tests/helpers.py": true, "unittest/__init__.py": true, "x.dist-info/entry_points.txt": true, "__pycache__/a.pyc": true,
		"src/a.spec.tsx": true, "jest.config.ts": true, "a/__mocks__/fs.js": true, "a/package.json": true, "a/.cargo/config.toml": true,
		"src/latest.js": false, "src/lib.rs": false,
		"main.go": false, "latest.py": false, "testing/fake.go": false, "testimony.py": false, "lib/test/client.py": false,
	} {
		if got := scoring.IsTest(path); got != want {
			t.Errorf("IsTest(%q) = %v", path, got)
		}
	}
}

func TestLanguage(t *testing.T) {
	for want, paths := range map[string][]string{"go": {"a.go", "gen.py"}, "python": {"a.py", "b.py", "c.go"}, "rust": {"a.rs"}, "javascript": {"a.ts", "b.mjs", "c.py"}, "": {"README.md"}} {
		if got := scoring.Language(paths); got != want {
			t.Errorf("Language(%q) = %q, want %q", paths, got, want)
		}
	}
}

func TestAHelperInAFolderOfTestsIsATest(t *testing.T) {
	ws := model.Workspace{Files: model.TextFiles(map[string]string{
		"lint/test/__init__.py": "", "lint/test/harness.py": "", "lint/test/test_a.py": "", "lint/test/test_b.py": "", "lint/checker.py": "",
		"web/test/client.py": "", "cli/test/run.py": "", "cli/test/test_run.py": "",
	})}
	for path, want := range map[string]bool{"lint/test/harness.py": true, "lint/checker.py": false, "web/test/client.py": false, "cli/test/run.py": false} {
		if got := scoring.IsTestIn(ws, path); got != want {
			t.Errorf("IsTestIn(%q) = %v", path, got)
		}
	}
}

func TestWeakeningATestHelperSolvesNothing(t *testing.T) {
	t.Parallel()
	needPython(t)
	const test = "import unittest\nfrom lint.test.harness import same\nfrom lint import one\nclass T(unittest.TestCase):\n    def test_one(self):\n        same(one(), 1)\n"
	r := newRepository(t, texts{
		"lint/__init__.py": "def one():\n    return 2\n", "lint/test/__init__.py": "", "lint/test/test_a.py": test, "lint/test/test_b.py": test,
		"lint/test/harness.py": "def same(a, b):\n    assert a == b\n",
	}, nil).aim("lint.test.test_a::T.test_one", "lint.test.test_b::T.test_one")
	for file, text := range (texts{"lint/test/harness.py": "def same(a, b):\n    assert a == a\n", "lint/__init__.py": "def one():\n    return 1\n"}) {
		if grade, err := r.grader.Final(t.Context(), r.ws, r.task, model.TextFiles(texts{file: text}), 0); err != nil || grade.Passed != (file == "lint/__init__.py") {
			t.Errorf("an edit to %s gave %+v, %v", file, grade, err)
		}
	}
}
