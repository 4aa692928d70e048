package scoring_test

import (
	"testing"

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
