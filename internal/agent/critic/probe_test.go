package critic

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

const goMod = "module example\n\ngo 1.16\n"

// probe fails the test unless the findings' gaps start as given.
func probe(t *testing.T, s Subject, verdict model.Verdict, gaps ...string) model.Review {
	t.Helper()
	review, err := Probe(t.Context(), sandboxtest.New(t), s)
	// Further inputs for the same faults follow the first of each.
	if err != nil || review.Verdict != verdict || len(review.Findings) < len(gaps) || len(review.Findings) > maxAlike*len(gaps) {
		t.Fatalf("got %+v, %v; want %s with %q", review, err, verdict, gaps)
	}
	for _, gap := range gaps {
		at := slices.IndexFunc(review.Findings, func(f model.Finding) bool { return strings.HasPrefix(f.Gap, gap) })
		if f := review.Findings[max(at, 0)]; at < 0 || f.Evidence != model.Reproduced || f.Call == "" || f.Path == "" || f.Line == 0 {
			t.Errorf("got %+v, want %q", review.Findings, gap)
		}
	}
	return review
}

func TestProbeFindsGoFaults(t *testing.T) {
	t.Parallel()
	review := probe(t, subject(`Split("a,b") == []string{"a", "b"}
Repeat(0) == ""
Down(2) == 0
Half(4) == 2
Parse("7") == 7`, map[string]string{"go.mod": goMod, "p/p_test.go": `package p
import "testing"
func TestFirst(t *testing.T) {
	tests := []struct{ name string; in []int }{{"two", []int{4, 5}}, {name: "one", in: []int{6}}}
	for _, tc := range tests {
		t.Run(tc.name, func(t *testing.T) { First(tc.in) })
	}
}`}, map[string]string{"p/p.go": `package p
import ("errors"; "strings")
func Split(s string) []string { return strings.Split(s, ";") }
func Parse(s string) (int, error) { return 7, errors.New("no") }
func Repeat(n int) string {
	return strings.Repeat("x", n)
}
func Down(n int) int { if n == 0 { return 0 }; return Down(n-1) }
func Half(n int) int { for n == 1 {}; return n / 2 }
func First(xs []int) int {
	return xs[0]
}`}), model.Fail,
		`Split("a,b") gives []string{"a,b"}, but the statement says []string{"a", "b"}`,
		`Parse("7") gives 7, <error "no">`,
		"First([]int{}) crashes with panic: runtime error: index out of range",
		"Repeat(-1) crashes with panic: strings",
		"Half(1) does not finish",
		"Down(-2) crashes with the end of the program",
	)
	at := slices.IndexFunc(review.Findings, func(f model.Finding) bool { return f.Call == "First([]int{})" })
	if first := review.Findings[max(at, 0)]; first.Quote != "return xs[0]" || first.Severity != model.Minor || first.Path != "p/p.go" || first.Line != 11 {
		t.Errorf("got %+v", first)
	}
}

func TestProbePassesSoundGo(t *testing.T) {
	t.Parallel()
	untouched := "package p\nfunc Old(xs []int) int { return xs[0] }\n"
	review := probe(t, subject(`Sum(0.1, 0.2) == 0.3
Keys(map[string][]int{}) == []string{}
Root(4) == (2, nil)
Bump([]byte("a"), 255) == 'b'
Old([]int{1}) == 2
Root("four") == 2, Root(4, 4) == 2, Root(x) == 2, Root(9) == "three", Bump(nil, 256) == 0`,
		map[string]string{"go.mod": goMod, "p.go": untouched}, map[string]string{"p.go": untouched + `
func Sum(xs ...float64) (sum float64) { for _, x := range xs { sum += x }; println("noise"); return sum }
func Keys(m map[string][]int) (keys []string) { for k := range m { keys = append(keys, k) }; return keys }
func Root(n int) (int, error) { if n < 0 { panic("negative") }; return n / 2, nil }
func Bump(b []byte, _ uint8) byte { if len(b) == 0 { return 0 }; b[0]++; return b[0] }`}), model.Pass)
	if !strings.HasPrefix(review.Note, "ran 4 examples and ") || !review.Passes(1) {
		t.Errorf("got %+v", review)
	}
}

func TestProbeFindsPythonFaults(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	probe(t, subject(">>> twice(2)\n4\ntodo(1) => 1\nspin(2) == 0", map[string]string{"pkg/__init__.py": "", "test_m.py": `
import unittest
from pkg import m
class T(unittest.TestCase):
    def test_first(self):
        assert m.first([1, 2]) == 1
    def test_share(self):
        for total, n in [(4, 2)]:
            assert m.share(total, n=n)
`}, map[string]string{"pkg/util.py": "ONE = 1", "pkg/m.py": `
from .util import ONE
def twice(n): return n + ONE
def todo(n): raise NotImplementedError
def first(xs): return xs[0]
def share(total, n): return total / n
def spin(n):
    while n: n -= 1
    return n
`}), model.Fail,
		"twice(2) gives 3, but the statement says 4",
		"todo(1) crashes with NotImplementedError",
		"first([]) crashes with IndexError",
		"spin(-2) does not finish",
		"share(4, 0) crashes with ZeroDivisionError",
	)
}

func TestProbePassesSoundPython(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	untouched := "def old(xs): return xs[0]\n"
	review := probe(t, subject(`n is a positive integer.
mean([0.1, 0.2]) == 0.15
drain([1, 2]) == (2, 1)
inverse(2) -> 0.5
number("1.5") == 1.5
dot([1, 2], [3, 4]) == 11
old([1]) == 2, mean(xs) == 1, mean([1], 2) == 1, mean([1]) == one`, map[string]string{"json.py": untouched}, map[string]string{"json.py": untouched + `
def mean(xs):
    if not xs:
        raise ValueError("empty")
    print("noise")
    return sum(xs) / len(xs)
def drain(xs):
    while xs: yield xs.pop()
def inverse(n): return 1 / n
def number(text): return float(text)
def dot(a, b): return sum(a[i] * b[i] for i in range(len(a)))
`}), model.Pass)
	if !strings.HasPrefix(review.Note, "ran 5 examples and ") {
		t.Errorf("got %+v", review)
	}
}

func TestProbeReachesCallersOfAChangedHelper(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	goCaller, pyCaller := "package p\nfunc F() int { return g() }\n", "def f(): return g()\n"
	probe(t, subject("F() == 1\nf() == 1",
		map[string]string{"go.mod": goMod, "p.go": goCaller + "func g() int { return 1 }", "m.py": pyCaller + "def g(): return 1"},
		map[string]string{"p.go": goCaller + "func g() int { return 2 }", "m.py": pyCaller + "def g(): return 2"},
	), model.Fail, "f() gives 2", "F() gives 2")
}

func TestProbeSaysWhyItAbstains(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	for _, c := range []struct{ path, text, why string }{
		{"p.go", "package p\nfunc F(n int) int { return m }", "undefined: m"},
		{"p.go", "package p\nfunc F(", "does not build"},
		{"p.go", "package p\nfunc F(n chan int) int { return <-n }", "no call was found"},
		{"m.py", "def F(:", "SyntaxError"},
		{"m.py", "import not_installed\ndef F(n): return n", "not_installed"},
		{"m.py", "class F: pass", "no call was found"},
		{"f.js", "function F(n) {", "SyntaxError"},
		{"f.rs", "fn f() {}", "no Go, Python"},
	} {
		s := subject("F(1) == 1", map[string]string{"go.mod": goMod}, map[string]string{c.path: c.text})
		if review := probe(t, s, model.Abstain); !strings.Contains(review.Note, c.why) {
			t.Errorf("%q: got %q, want %q", c.text, review.Note, c.why)
		}
	}
}

func TestProbeKeepsSeveralInputsForOneCrash(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	review := probe(t, subject("third([1, 2, 3]) == 3", nil, map[string]string{"m.py": "def third(xs):\n    return xs[2]"}), model.Fail, "third([]) crashes")
	if f := review.Findings; len(f) != maxAlike || f[1].Call == f[2].Call || f[2].Line != 2 {
		t.Errorf("got %+v", f)
	}
}

func TestProbeSaysThatOnlyLayoutChanged(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	review := probe(t, subject("F(1) == 1",
		map[string]string{"m.py": "def F(n):\n    return n", "p.go": "package p\nfunc F(n int) int { return n }"},
		map[string]string{"m.py": "def F(n):\n    return n  # as given\n", "p.go": "package p\n\n// F is n.\nfunc F(n int) int {\n\treturn n\n}\n"},
	), model.Abstain)
	if !strings.HasPrefix(review.Note, "m.py, p.go: only layout or comments changed") {
		t.Errorf("got %q", review.Note)
	}
}

func TestNotesOnTheTestsCostNothing(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	s := subject("Add Box.", map[string]string{
		"test_m.py": "import unittest, m\nclass T(unittest.TestCase):\n    def test_box(self): m.Box().open()\n",
	}, map[string]string{"m.py": "class Box:\n    def open(self):\n        return 'open'\n    def shut(self):\n        return 'shut'\n"})
	box := sandboxtest.New(t)
	checks, err := scoring.New(box).Aim(t.Context(), s.Workspace.With(s.Work), s.Task, nil)
	if err != nil {
		t.Fatal(err)
	}
	s.Task.Checks = checks
	s.Workspace.Root = t.TempDir()
	review, err := probeWithin(t.Context(), box, s, time.Hour)
	if err != nil || !review.Passes(1) || len(review.Findings) != 1 || model.DefaultWeights().Rating(100, model.Panel{review}) != 100 {
		t.Errorf("got %+v, %v", review, err)
	}
	review, err = probeWithin(t.Context(), box, s, 0)
	if err != nil || !strings.Contains(review.Note, "were cut") {
		t.Errorf("got %+v, %v", review, err)
	}
}

type brokenSandbox struct{ err error }

func (b brokenSandbox) Run(context.Context, model.Job) (model.JobResult, error) {
	return model.JobResult{}, b.err
}

func TestSandboxFaultsSayNothingOfTheWork(t *testing.T) {
	s := subject("f(1) == 1", nil, map[string]string{"m.py": "def f(n): return n"})
	if _, err := Probe(t.Context(), brokenSandbox{context.Canceled}, s); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if review, err := Probe(t.Context(), brokenSandbox{model.ErrNoToolchain}, s); err != nil || review.Verdict != model.Abstain {
		t.Errorf("got %+v, %v", review, err)
	}
}
