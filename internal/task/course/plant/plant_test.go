package plant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

func workspace(files map[string]string) model.Workspace {
	return model.Workspace{Files: model.TextFiles(files)}
}

func allBugs(ws model.Workspace, language string) []Bug {
	return slices.Concat(slices.Collect(Bugs(ws, language, func(string) bool { return true }))...)
}

func TestOnlyBugsThatATestCatchesAreKept(t *testing.T) {
	ws := workspace(map[string]string{
		"go.mod": "module calc\n\ngo 1.24\n",
		"calc.go": `package calc

import "runtime"
import "strings"

func Last(list []string) string {
	return list[len(list)-1]
}

func Greet(name string) string {
	return "hi " + name
}

func Shout(text string) string {
	return strings.ToUpper(text) + strings.ToUpper(text)
}

func Pause() {
	runtime.Gosched()
}

func Unused() bool {
	return true
}
`,
		"calc_test.go": "package calc\n\nimport \"testing\"\n\nfunc TestLast(t *testing.T) { Last([]string{\"a\"}) }\n\nfunc TestOthers(t *testing.T) { Greet(Shout(\"\")); Pause() }\n",
	})
	p := &Planter{Grader: scoring.New(sandboxtest.New(t)), Workspace: ws, Language: model.Go}
	bugs := allBugs(ws, model.Go)
	if last := bugs[len(bugs)-1]; last.function != "Unused" {
		t.Errorf("%s comes after the function that no test reaches", last.function)
	}
	plant := func(function, with string) (model.Task, error) {
		return p.Task(t.Context(), bugs[slices.IndexFunc(bugs, func(b Bug) bool { return b.function == function && b.edit.New == with })])
	}
	for _, c := range [][3]string{{"Greet", "-", "it does not build or load"}, {"Shout", "-", "it does not build or load"}, {"Pause", "", "it does not build or load"}, {"Unused", "false", "no test runs its line"}} {
		if _, err := plant(c[0], c[1]); !errors.Is(err, scoring.Flaw(c[2])) {
			t.Errorf("%s: got %v, want %s", c[0], err, c[2])
		}
	}
	task, err := plant("Last", "+")
	if err != nil {
		t.Fatal(err)
	}
	if s := task.Statement; !strings.Contains(s, "TestLast") || !strings.Contains(s, "index out of range") || strings.Contains(s, "calc.go") {
		t.Errorf("the statement should show the panic but not its line:\n%s", s)
	}
	if grade, err := p.Grader.Grade(t.Context(), ws.With(task.Tree.Files), task, task.Solution, 0); err != nil || !grade.Passed {
		t.Errorf("the reference got %+v, %v", grade, err)
	}
}

// onceBroken screens a bug as it is the first time. Later runs get no bug.
type onceBroken struct {
	scoring.Exec
	whole model.Workspace
	seen  bool
}

func (o *onceBroken) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	if plan, screens := job.Workspace.Files[".school-run/plan.json"]; screens && o.seen {
		plan.Data = []byte(strings.ReplaceAll(string(plan.Data), "n * 3", "n * 2"))
		job.Workspace = job.Workspace.With(model.Files{".school-run/plan.json": plan})
	} else if screens {
		o.seen = true
	}
	job.Workspace = job.Workspace.With(o.whole.Files)
	return o.Exec.Run(ctx, job)
}

func TestABugThatFailsOnlyOnceIsDropped(t *testing.T) {
	ws := workspace(map[string]string{
		"calc.py":      "def twice(n):\n    return n * 2\n",
		"test_calc.py": "import unittest, calc\n\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(calc.twice(3), 6)\n",
	})
	exec, bugs := &onceBroken{Exec: sandboxtest.New(t), whole: ws}, allBugs(ws, model.Python)
	p := &Planter{Grader: scoring.New(exec), Workspace: ws, Language: model.Python}
	_, err := p.Task(t.Context(), bugs[slices.IndexFunc(bugs, func(b Bug) bool { return b.edit.New == "3" })])
	if _, flawed := errors.AsType[scoring.Flaw](err); !flawed || !exec.seen {
		t.Errorf("got %v", err)
	}
}

func TestOnlyCoveringTestsAreTargets(t *testing.T) {
	// test_b passes only after test_a, and says nothing about half. Run alone, it would seem to catch any bug there.
	ws := workspace(map[string]string{
		"calc.py": "def twice(n):\n    return n * 2\n\ndef half(n):\n    return n / 2\n",
		"test_calc.py": "import unittest, calc\n\nseen = []\n\nclass T(unittest.TestCase):\n" +
			"    def test_a(self):\n        seen.append(1)\n        self.assertEqual(calc.twice(3), 6)\n" +
			"    def test_b(self):\n        calc.half(4)\n        self.assertTrue(seen)\n",
	})
	p := &Planter{Grader: scoring.New(sandboxtest.New(t)), Workspace: ws, Language: model.Python}
	bugs := allBugs(ws, model.Python)
	p.Expect(bugs)
	plant := func(function string) (model.Task, error) {
		return p.Task(t.Context(), bugs[slices.IndexFunc(bugs, func(b Bug) bool { return b.function == function && b.edit.New == "3" })])
	}
	task, err := plant("twice")
	if want := task.Checks.All; err != nil || fmt.Sprint(want.Targets, want.Guards) != "[test_calc::T.test_a] [test_calc::T.test_b]" {
		t.Errorf("got %+v, %v", want, err)
	}
	if _, err := plant("half"); !errors.Is(err, scoring.Missed) {
		t.Errorf("a bug that only an order-dependent test runs gave %v", err)
	}
	if caught, missed := p.Tally(); caught != 1 || missed != 1 {
		t.Errorf("caught %d, missed %d", caught, missed)
	}
}

func TestALargeTreeIsReadInParts(t *testing.T) {
	files := map[string]string{}
	for i := range 5 * filesPerRead {
		files[fmt.Sprintf("p%d/m%d.py", i/10, i)] = "def f(n):\n    return n * 2\n"
	}
	ws := workspace(files)
	for first := range Bugs(ws, model.Python, func(string) bool { return true }) {
		if len(first) != filesPerRead {
			t.Errorf("the first list has %d bugs", len(first))
		}
		break
	}
	functions := map[string]bool{}
	for _, b := range allBugs(ws, model.Python)[:len(files)] {
		functions[b.siblings()] = true
	}
	if len(functions) != len(files) {
		t.Errorf("%d of %d functions have a bug before any has two", len(functions), len(files))
	}
}

func TestBugsAreSpreadAndCombinedWithinASplit(t *testing.T) {
	var code, test strings.Builder
	for i := range 30 {
		fmt.Fprintf(&code, "def f%d(n):\n    return n * 2\n", i)
		fmt.Fprintf(&test, "calc.f%d(1)\n", i)
	}
	ws := workspace(map[string]string{"calc.py": code.String(), "test_calc.py": test.String()})
	p := &Planter{Workspace: ws, caught: allBugs(ws, model.Python)}
	first := map[string]bool{}
	for _, b := range p.caught[:30] {
		first[b.siblings()] = true
	}
	if len(first) != 30 {
		t.Errorf("the first 30 bugs are in %d functions", len(first))
	}
	sizes := map[int]bool{}
	for _, group := range p.Combinations() {
		sizes[len(group)] = true
		for i, b := range group {
			if b.split() != group[0].split() || slices.ContainsFunc(group[:i], func(o Bug) bool { return o.function == b.function }) {
				t.Errorf("%+v bridges splits or repeats a function", group)
			}
		}
	}
	if !sizes[2] || !sizes[3] || !sizes[4] {
		t.Errorf("sizes %v", sizes)
	}
}

func TestADroppedLineLeavesNoTrace(t *testing.T) {
	const text = "class A:\n    class B:\n        pass\n    def f(self):\n        one()\n        if x:\n            two()\n"
	var got []string
	for _, b := range allBugs(workspace(map[string]string{"a.py": text}), model.Python) {
		got = append(got, b.function+" "+b.edit.Apply(text))
	}
	want := []string{"A.f " + strings.Replace(text, "        one()\n", "", 1), "A.f " + strings.Replace(text, "two()", "pass", 1)}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
