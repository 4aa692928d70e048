package mine

import (
	"errors"
	"strings"
	"testing"

	"agentschool/internal/host/repo"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/scoring"
)

func TestUndone(t *testing.T) {
	const (
		head  = "import unittest, calc\n\nclass T(unittest.TestCase):\n"
		twice = "    def test_twice(self):\n        self.assertEqual(calc.twice(3), 6)\n"
		half  = "    def test_half(self):\n        self.assertEqual(calc.half(6), 3)\n"
		third = "    def test_third(self):\n        self.assertEqual(calc.third(6), 2)\n"
	)
	code := "def twice(n):\n    return n + 2\n\ndef third(n):\n    return n - 3\n"
	r := repotest.New(t)
	commit := func(message, old, replacement, tests string) {
		code = strings.Replace(code, old, replacement, 1)
		r.Commit(message, map[string]string{"calc.py": code, "test_calc.py": head + tests})
	}
	commit("Start", "", "", "    def test_zero(self):\n        self.assertEqual(calc.twice(2), 4)\n")
	commit("Double large numbers properly", "n + 2", "n * 2", twice)
	commit("Divide into three equal parts", "n - 3", "n // 3", twice+third)
	commit("Add halving of whole numbers", "def twice", "def half(n):\n    return n // 2\n\ndef twice", twice+third+half)
	// The last commit uses half, and rewrites the test of twice.
	commit("Add quarters", "def twice", "def quarter(n):\n    return half(half(n))\n\ndef twice", strings.Replace(twice, "(3), 6", "(4), 8", 1)+third+half)

	project, err := repo.Find(t.Context(), r.Root)
	if err != nil {
		t.Fatal(err)
	}
	history, err := project.History(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m := Miner{Project: project, Trees: repo.NewTrees(t.TempDir(), t.TempDir()), Grader: scoring.New(sandboxtest.New(t))}
	if m.Tree, err = m.Trees.Commit(t.Context(), project, "HEAD"); err != nil {
		t.Fatal(err)
	}
	if m.Today, err = m.Trees.Open(t.Context(), m.Tree); err != nil {
		t.Fatal(err)
	}
	if _, err := m.Undone(t.Context(), history[1]); !errors.Is(err, builtOn) {
		t.Errorf("removing a function that later code calls gave %v", err)
	}
	for i, want := range map[int]struct {
		bug, target string
		hidden      int
	}{2: {"n - 3", "test_third", 1}, 3: {"n + 2", "test_twice", 0}} {
		task, err := m.Undone(t.Context(), history[i])
		if err != nil {
			t.Fatal(err)
		}
		start := m.Today.With(task.Tree.Files)
		file, _ := start.Read("calc.py")
		if text := string(file.Data); !strings.Contains(text, want.bug) || !strings.Contains(text, "quarter") {
			t.Errorf("the task should start from the current code with %q:\n%s", want.bug, text)
		}
		if targets := task.Checks.All.Targets; len(targets) != 1 || !strings.HasSuffix(targets[0], want.target) || len(task.Hidden) != want.hidden {
			t.Errorf("targets %q, hidden %q", targets, task.Hidden.Paths())
		}
		if grade, err := m.Grader.Grade(t.Context(), start, task, task.Solution, 0); err != nil || !grade.Passed {
			t.Errorf("the reference got %+v, %v", grade, err)
		}
	}
}
