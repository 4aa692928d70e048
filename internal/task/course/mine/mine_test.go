package mine

import (
	"errors"
	"strings"
	"testing"

	"agentschool/internal/host/repo"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

func TestTask(t *testing.T) {
	code := func(body string) string { return "package calc\n\nfunc Twice(n int) int { return " + body + " }\n" }
	test := func(name, body string) string {
		return "package calc\n\nimport (\n\t\"os\"\n\t\"testing\"\n)\n\nvar _ = os.Args\n\nfunc " + name + "(t *testing.T) { " + body + " }\n"
	}
	r := repotest.New(t)
	r.Commit("Start", map[string]string{"go.mod": "module calc\n", "calc.go": code("n + 2")})
	r.Commit("Fix #7\n\nSigned-off-by: t <t@example.com>", map[string]string{
		"calc.go": code("n * 2"), "a_test.go": test("TestTwice", `if got := Twice(3); got != 6 { t.Error("got", got) }`),
	})
	// This test fails the first time that it runs with the old code, and never again.
	r.Commit("Shift", map[string]string{
		"calc.go":   code("n << 1") + "\nvar old = false\n",
		"b_test.go": test("TestOnce", `if code, _ := os.ReadFile("calc.go"); len(code) < 60 && os.Mkdir("ran", 0o700) == nil { t.Fail() }`),
	})
	project, err := repo.Find(t.Context(), r.Root)
	if err != nil {
		t.Fatal(err)
	}
	history, err := project.History(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m := Miner{Project: project, Trees: repo.NewTrees(t.TempDir(), t.TempDir()), Grader: scoring.New(sandboxtest.New(t))}
	if _, err := m.Task(t.Context(), history[0]); !errors.Is(err, scoring.Flaw("only flaky tests fail")) {
		t.Errorf("a target that fails only once gave %v", err)
	}
	task, err := m.Task(t.Context(), history[1])
	if err != nil {
		t.Fatal(err)
	}
	if want := "Fix #7\n\nUntil this is done, the tests say:\n\nTestTwice failed:\ngot 5"; task.Statement != want || len(task.Marks) > 0 {
		t.Errorf("statement %q, marks %q", task.Statement, task.Marks)
	}
	if got := strings.Join(task.Hidden.Paths(), " ") + " | " + strings.Join(task.Solution.Paths(), " "); got != "a_test.go | calc.go" || task.Checks.Elapsed == 0 {
		t.Errorf("hidden and solution are %s; checks %+v", got, task.Checks)
	}
}

func TestPytestTargetsAreRunTwice(t *testing.T) {
	r := repotest.New(t)
	r.Commit("Start", map[string]string{"pytest.ini": "[pytest]\n", "calc.py": "N = 1\n"})
	r.Commit("Raise the limit to two", map[string]string{"calc.py": "N = 2\n", "test_a.py": "import calc\ndef test_n():\n    assert calc.N > 1\n"})
	// With the old code, this test fails the first time that it runs, and never again.
	r.Commit("Raise the limit to three", map[string]string{"calc.py": "N = 3\n", "test_b.py": "import calc, os\ndef test_once():\n" +
		"    if calc.N == 2 and not os.path.exists('ran') and os.path.exists('.school-run/passed.json'):\n        os.mkdir('ran')\n        assert False\n"})
	project, err := repo.Find(t.Context(), r.Root)
	if err != nil {
		t.Fatal(err)
	}
	history, err := project.History(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m := Miner{Project: project, Trees: repo.NewTrees(t.TempDir(), t.TempDir()), Grader: scoring.New(sandboxtest.New(t))}
	task, err := m.Task(t.Context(), history[1])
	if errors.Is(err, model.ErrNoToolchain) {
		t.Skip(err)
	}
	if got := task.Checks.All.Targets; err != nil || len(got) != 1 || got[0] != "test_a::test_n" {
		t.Errorf("targets %q, %v", got, err)
	}
	if _, err := m.Task(t.Context(), history[0]); !errors.Is(err, scoring.Flaw("only flaky tests fail")) {
		t.Errorf("a target that fails only once gave %v", err)
	}
}

func TestTrailersGoAndProseStays(t *testing.T) {
	got := withoutTrailers("Reviewed-by: parse it\r\n\r\nNote: tabs count.\nFixes #12\n\nCo-authored-by: t\nChange-Id: I1\n(cherry picked from commit 1)\n")
	if want := "Reviewed-by: parse it\n\nNote: tabs count."; got != want {
		t.Errorf("got %q", got)
	}
}

func TestMarks(t *testing.T) {
	const diff = "--- a/w.go\n+++ b/w.go\n@@ -1 +1 @@\n-\tif n < width {\n+\tif n <= width {\n"
	for message, want := range map[string][2]bool{ // gives away, vague
		"":                                     {false, true},
		"Fix edge cases (#12)":                 {false, true},
		"Keep a last word that fits exactly":   {false, false},
		"Wrap must test `if n<=width` here":    {true, false},
		"Compare the line width with <= not <": {true, false},
	} {
		if got := [2]bool{givesAway(message, diff), vague(message, false)}; got != want {
			t.Errorf("%q: got %v, want %v", message, got, want)
		}
	}
}

func TestSignatures(t *testing.T) {
	for _, c := range []struct{ file, before, after, test, want string }{
		{
			"a.go", "package a\nfunc Old() {}\nfunc Grown() {}\ntype Set struct{ A int }",
			"package a\nfunc Old() {}\nfunc Grown(\n\tn int) error { return nil }\ntype Set struct{ A, B int }\nfunc helper() {}\n" +
				"type inner int\nfunc (inner) String() string { return \"\" }\nconst Max = 41",
			"Old(); Grown(Max); Set{A: 1, B: 2}.String() // helper",
			"func Grown(n int) error|B int  (a field of Set)|const Max",
		},
		{
			"a.py", "def old(): pass\n",
			"def old(): pass\nLIMIT = 41\nclass Ring(Base):\n    class _Node:\n        pass\n    def __init__(\n        self, size: int = 3,\n    ) -> None:\n" +
				"        def push(): pass\n    def push(self, x, sep=':'): return x\n",
			"old(); Ring(LIMIT).push(1)",
			"LIMIT = ...|class Ring(Base)|def __init__(self, size: int = 3) -> None  (in Ring)|def push(self, x, sep=':')  (in Ring)",
		},
		{"a.js", "", "export function pad(s, n) {\n  return s\n}\nexport const cut = (s) => s[0]\n", "pad(cut())", "export function pad(s, n)|export const cut = (s)"},
	} {
		ws := model.Workspace{Files: model.TextFiles(map[string]string{c.file: c.before})}
		task := model.Task{Solution: model.TextFiles(map[string]string{c.file: c.after}), Hidden: model.TextFiles(map[string]string{"test_" + c.file: c.test})}
		want := c.file + ":\n    " + strings.ReplaceAll(c.want, "|", "\n    ")
		if got := signatures(ws, task); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
