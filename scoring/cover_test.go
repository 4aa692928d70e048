package scoring_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

// sample is a project whose test of sign fails, whose test of at crashes, and whose test of count hangs if it is added.
type sample struct {
	need          func(*testing.T)
	tree, hanging texts
	file          string
	// The tests' names.
	double, sign, at, count string
}

const goSample = `package p

var limit = 3

func double(n int) int {
	return n * 2
}

func sign(n int) (s int) {
	if n > 0 {
		return 1
	}
	switch {
	case n <= 0:
		s = -1
	}
	return s
}

func at(list []int, i int) int {
	return list[i+1]
}

func count(n int) int {
	for n != 0 {
		n += 0
	}
	return n
}
`

const pythonSample = `import functools
limit = 3

# The lines match those of the Go sample.
def double(n):
    return n * 2

@functools.lru_cache(maxsize=0)
def sign(n):
    if n > 0:
        return 1
    s = 0

    if n <= 0:
        s = -1

    return s

class Box:
    def at(self, items, i):
        return items[i+1]


def count(n):
    while n != 0:
        n += 0
    return n
`

func samples() map[string]sample {
	return map[string]sample{
		"go": {
			need: func(*testing.T) {}, file: "p.go", double: "p::TestDouble/one", sign: "p::TestSign", at: "p::TestAt", count: "p::TestCount",
			tree: texts{"go.mod": "module p\n\ngo 1.16\n", "p.go": goSample, "p_test.go": `package p
import "testing"
func TestDouble(t *testing.T) {
	t.Run("one", func(t *testing.T) {
		t.Parallel()
		if double(1) != 2 { t.Error("wrong") }
	})
}
func TestSign(t *testing.T) {
	for _, c := range [][2]int{{5, 1}, {0, 0}, {7, 1}} {
		if got := sign(c[0]); got != c[1] { t.Errorf("got %d", got) }
	}
}
func TestAt(t *testing.T) { at([]int{1}, 0) }
`},
			hanging: texts{"a_test.go": "package p\nimport \"testing\"\nfunc TestCount(t *testing.T) { count(1) }\n"},
		},
		"pytest": {
			need: needPytest, file: "p.py", double: "test_p::test_double[1]", sign: "test_p::test_sign", at: "test_p::test_at", count: "test_a::test_count",
			tree: texts{"pytest.ini": "", "p.py": pythonSample, "test_p.py": `import pytest
from p import *
@pytest.mark.parametrize("n", [1])
def test_double(n):
    assert double(n) == 2
def test_sign():
    assert sign(5) == 1
    assert sign(0) == 0
def test_at():
    Box().at([1], 0)
`},
			hanging: texts{"test_a.py": "from p import *\ndef test_count():\n    count(1)\n"},
		},
		"unittest": {
			need: needPython, file: "p.py", double: "test_p::T.test_double", sign: "test_p::T.test_sign", at: "test_p::T.test_at",
			tree: texts{"p.py": pythonSample, "test_p.py": `import unittest
from p import *
class T(unittest.TestCase):
    def test_double(self):
        self.assertEqual(double(1), 2)
    def test_sign(self):
        self.assertEqual(sign(5), 1)
        self.assertEqual(sign(0), 0)
    def test_at(self):
        Box().at([1], 0)
`},
		},
	}
}

func (s sample) aimed(t *testing.T, statement string, more texts) (*scoring.Grader, model.Workspace, model.Task) {
	t.Helper()
	s.need(t)
	grader, task := scoring.New(sandboxtest.New(t)), newTask(s.tree, nil, nil)
	task.Statement = statement
	ws := open(task).With(model.TextFiles(more))
	var err error
	if task.Checks, err = grader.Aim(t.Context(), ws, task, nil); err != nil {
		t.Fatal(err)
	}
	return grader, ws, task
}

func covered(t *testing.T, coverage model.Coverage, name string) model.TestCover {
	t.Helper()
	i := slices.IndexFunc(coverage, func(c model.TestCover) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("no coverage of %s in %+v", name, coverage)
	}
	return coverage[i]
}

func TestCoverTellsTestsAndCasesApart(t *testing.T) {
	t.Parallel()
	for name, s := range samples() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			grader, ws, task := s.aimed(t, "", nil)
			coverage, err := grader.Cover(t.Context(), ws, task)
			if err != nil {
				t.Fatal(err)
			}
			if c := covered(t, coverage, s.double); c.Failed || !slices.Equal(c.Lines[s.file], []int{5, 6}) {
				t.Errorf("the passing test: %+v", c)
			}
			if c := covered(t, coverage, s.at); !c.Failed || !slices.Equal(c.Lines[s.file], []int{20, 21}) {
				t.Errorf("the crashing test: %+v", c)
			}
			c := covered(t, coverage, s.sign)
			if !c.Failed || len(c.Cases) != 2 || !slices.Contains(c.Cases[0][s.file], 11) || slices.Contains(c.Cases[1][s.file], 11) || !slices.Contains(c.Cases[1][s.file], 15) {
				t.Errorf("the test whose second case fails: %+v", c)
			}
		})
	}
}

func TestAHangIsATargetWithCoverage(t *testing.T) {
	t.Parallel()
	s := samples()["pytest"]
	grader, ws, task := s.aimed(t, "count hangs", s.hanging)
	if !task.Checks.Hangs || len(task.Checks.All.Targets) != 1 || !strings.Contains(task.Checks.Failure, "at p.py:2") {
		t.Fatalf("got %+v", task.Checks)
	}
	fixed := strings.NewReplacer("+= 0", "-= 1", "<= 0", "< 0", "i+1", "i").Replace(pythonSample)
	gradeIn(t, grader, ws, task, []answer{{name: "fixed", work: texts{"p.py": fixed}, score: 100}})
}

func TestCoverBlamesTheTestThatHangs(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"go", "pytest"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := samples()[name]
			grader, ws, task := s.aimed(t, "", nil)
			task.Checks.Hangs = true
			coverage, err := grader.Cover(t.Context(), ws.With(model.TextFiles(s.hanging)), task)
			if c := covered(t, coverage, s.count); err != nil || !c.Failed || !slices.Contains(c.Lines[s.file], 26) {
				t.Errorf("got %+v, %v", c, err)
			}
		})
	}
}

func TestScreen(t *testing.T) {
	t.Parallel()
	for name, s := range samples() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			grader, ws, task := s.aimed(t, "", nil)
			edit := func(old, with string, stages ...[]string) scoring.Variant {
				at := strings.Index(s.tree[s.file], old)
				return scoring.Variant{Path: s.file, Start: at, End: at + len(old), New: with, Stages: stages}
			}
			sign, at, double := []string{s.sign}, []string{s.at}, []string{s.double}
			cases := []struct {
				variant scoring.Variant
				want    scoring.Screened
			}{
				{edit("n <= 0", "n < 0", sign, double), scoring.Screened{Passed: 2}},
				{edit("n <= 0", "n < 0", sign, double, at), scoring.Screened{Passed: 2, Failed: s.at}},
				{edit("s = -1", "s = -2", sign), scoring.Screened{Failed: s.sign}},
				{edit("s = -1", "s = (", sign), scoring.Screened{Broken: true}},
				{edit("return 1", "return 1 +* 1", sign), scoring.Screened{Broken: true}},
				{edit("i+1", "i", at), scoring.Screened{Passed: 1}},
				{edit("n * 2", "count(n)", double), scoring.Screened{TimedOut: true}},
				{edit("limit = 3", "limit = 4", double, sign), scoring.Screened{Passed: 1, Failed: s.sign}},
				{edit("limit = 3", "limit = = 4", double), scoring.Screened{Broken: true}},
			}
			var variants []scoring.Variant
			for _, c := range cases {
				variants = append(variants, c.variant)
			}
			results, err := grader.Screen(t.Context(), ws, task, variants)
			if err != nil {
				t.Fatal(err)
			}
			for i, got := range results {
				output := got.Output
				if got.Output = ""; !reflect.DeepEqual(got, cases[i].want) {
					t.Errorf("%q: got %+v, want %+v\n%s", variants[i].New, got, cases[i].want, output)
				}
			}
		})
	}
}

func TestCoverLeavesOutWhatOnlyDescribesTheFailure(t *testing.T) {
	t.Parallel()
	s := sample{need: needPytest, tree: texts{
		"pytest.ini": "", "test_p.py": "from p import *\ndef test_size():\n    assert Box().size() == 1\n",
		"p.py": "class Box:\n    def size(self):\n        return 2\n    def __repr__(self):\n        return self.name()\n    def name(self):\n        return 'box'\n",
	}}
	grader, ws, task := s.aimed(t, "", nil)
	coverage, err := grader.Cover(t.Context(), ws, task)
	if c := covered(t, coverage, "test_p::test_size"); err != nil || !slices.Equal(c.Lines["p.py"], []int{2, 3}) {
		t.Errorf("got %+v, %v", c, err)
	}
}
