package discover_test

import (
	"path/filepath"
	"strings"
	"testing"

	"agentschool/model"
	"agentschool/scoring/internal/discover"
)

// FuzzFind checks that every suite has a runner, a name of its own and a folder in the tree, and words that a program can be given.
func FuzzFind(f *testing.F) {
	f.Add("Makefile", "test: lint\n\tgo test -race -tags x ./...\n\tcd sub && python -m pytest -k 'a b' --cov src\n\tgolangci-lint run\n")
	f.Add("Makefile", "check:\nmake[1]: Entering directory 'sub'\n\tcargo test -p a\nmake[1]: Leaving directory 'sub'\n\t./run.sh\n")
	f.Add("Makefile", "test:\n\t'go test'\n\t\"cargo test\"\n")
	f.Add("package.json", `{"name": "a", "scripts": {"pretest": "tsc", "test": "A=1 run-s test:*", "test:a": "npm run b -- -x | tap-spec", "b": "jest"}}`)
	f.Add("package.json", `{"scripts": {"test": "run-s t:*", "t:a": "run-s t:* t:* t:*", "t:b": "run-s t:* t:* t:*", "t:c": "jest"}}`)
	f.Add("tox.ini", "[testenv]\nsetenv =\n  PYTHONPATH = {toxinidir}\ncommands =\n  coverage run -m unittest {posargs:discover}\n")
	f.Add("tox.ini", "[pytest]\n[testenv]\ncommands = pytest --doctest-modules {toxinidir}/sub\n")
	f.Fuzz(func(t *testing.T, name, text string) {
		files := map[string]string{"go.mod": "module m\n", "a_test.go": "", "a.test.js": "", "test_a.py": "", "sub/test_b.py": "", "sub/Cargo.toml": ""}
		if name != "package.json" && name != "tox.ini" {
			name = "Makefile"
		}
		files[name] = text
		recipe := func(_, _, _ string) string { _, rest, _ := strings.Cut(text, "\n"); return rest }
		suites, _ := discover.Find(discover.Request{Workspace: model.Workspace{Files: model.TextFiles(files)}, DryRun: recipe})
		seen := map[[3]string]bool{}
		for _, s := range suites {
			key, words := [3]string{s.Runner, s.Dir, s.Prefix}, s.Dir+strings.Join(s.Args, "")+strings.Join(s.Env, "")
			for _, c := range s.Commands {
				words += c.Line
			}
			if s.Runner == "" || seen[key] || !filepath.IsLocal(s.Folder()) || strings.Contains(words, "\x00") && !strings.Contains(text, "\x00") && !strings.Contains(text, `\u0000`) {
				t.Errorf("got %#v", s)
			}
			seen[key] = true
		}
	})
}
