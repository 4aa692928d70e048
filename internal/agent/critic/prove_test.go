package critic

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

// claim is a finding, the evidence that it must end with, and words of its basis.
type claim struct {
	call, expect, proof string
	want                model.Evidence
	basis               string
}

type counted struct {
	scoring.Exec
	jobs int
}

func (c *counted) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	c.jobs++
	return c.Exec.Run(ctx, job)
}

func prove(t *testing.T, exec scoring.Exec, s Subject, reference map[string]string, claims ...claim) {
	t.Helper()
	s.Task.Solution = model.TextFiles(reference)
	given := model.Review{Critic: "a model", Verdict: model.Fail}
	for _, c := range claims {
		given.Findings = append(given.Findings, model.Finding{
			Severity: model.Major, Gap: "wrong", Call: c.call, Expect: c.expect, Proof: c.proof, Evidence: model.Quoted,
		})
	}
	got, err := Prove(t.Context(), exec, scoring.New(exec), s.Task, s.Workspace, s.Work, given)
	if err != nil || got.Verdict != model.Fail || given.Findings[0].Evidence != model.Quoted {
		t.Fatalf("got %+v, %v", got, err)
	}
	for i, c := range claims {
		f := got.Findings[i]
		hint := c.want == model.Proven && reference != nil
		if f.Evidence != c.want || !strings.Contains(f.Basis, c.basis) || f.ByReference != hint || strings.Contains(f.Basis, "4242") {
			t.Errorf("got %+v, want %s with %q", f, c.want, c.basis)
		}
	}
}

var (
	pythonStart = map[string]string{"m.py": `def half(n):
    return n // 2 if n else 0

def first(xs: list) -> int:
    """Returns the first item,
    or 0."""
`}
	pythonWork = map[string]string{"m.py": `def half(n):
    if n < 0:
        raise ValueError("negative")
    return n // 2 + 0 // n

def first(xs):
    return xs[0]
`}
	pythonReference = map[string]string{"m.py": `def half(n):
    return 4242 if n == 9 else (n + 1) // 2

def first(xs):
    return xs[0] if xs != [] else 0
`}
)

func pythonTest(body string) string {
	return "import unittest\nfrom m import *\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        " + body
}

func TestProveHoldsPythonCallsToTheReference(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	prove(t, sandboxtest.New(t), subject("", pythonStart, pythonWork), pythonReference,
		claim{call: "half( 3 )", expect: "2", want: model.Proven, basis: "gives 1 on the work"},
		claim{call: "half(n)", want: model.Discarded, basis: "not defined"},
		claim{call: "first([])", want: model.Proven, basis: "IndexError"},
		claim{call: "half(4)", expect: "2", want: model.Discarded, basis: "passes on the work"},
		claim{call: "half(9)", expect: "5", want: model.Discarded, basis: "does not pass either"},
		claim{call: "first(None)", want: model.Discarded, basis: "does not pass either"},
		claim{call: "half(-1)", want: model.Discarded, basis: "on purpose"},
		claim{call: "half(0)", expect: "an error", want: model.Discarded, basis: "not a literal"},
		claim{call: "half(1 // 0)", want: model.Discarded, basis: "was tried"},
		claim{call: "exit(1)", want: model.Discarded, basis: "calls no function"},
	)
}

func TestProveWithNoReferenceFindsPythonRegressionsInTwoJobs(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	exec := &counted{Exec: sandboxtest.New(t)}
	prove(t, exec, subject("", pythonStart, pythonWork), nil,
		claim{call: "half(0)", expect: "0", want: model.Proven, basis: "regression"},
		claim{call: "half(3)", expect: "2", want: model.Quoted, basis: "only the critic says"},
		claim{call: "half(-4)", expect: "7", want: model.Quoted, basis: "only the critic says"},
		claim{call: "first([])", want: model.Reproduced, basis: "no reference"},
	)
	if exec.jobs != 2 {
		t.Errorf("it took %d jobs", exec.jobs)
	}
}

func TestProveRunsPythonTestFiles(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	box, s := sandboxtest.New(t), subject("", pythonStart, pythonWork)
	prove(t, box, s, pythonReference,
		claim{proof: pythonTest("self.assertEqual(half(3), 2)"), want: model.Proven, basis: "the reference passes"},
		claim{proof: pythonTest("self.assertEqual(half(9), 5)"), want: model.Discarded, basis: "either"},
		claim{proof: pythonTest("self.assertEqual(half(4), 2)"), want: model.Discarded, basis: "passes on the work"},
	)
	prove(t, box, s, nil,
		claim{proof: pythonTest("half(0)"), want: model.Proven, basis: "regression"},
		claim{proof: pythonTest("first([])"), want: model.Reproduced},
		claim{proof: pythonTest("self.assertEqual(half(4), two)"), want: model.Discarded, basis: "does not build"},
	)
}

func TestProveRunsGo(t *testing.T) {
	code := func(body string) map[string]string {
		return map[string]string{"p/p.go": "package p\n\nfunc Half(n int) int {\n\treturn " + body + "\n}\n"}
	}
	start := code("0")
	start["go.mod"], start["p/p_test.go"] = goMod, "package p\n\nimport \"testing\"\n\nfunc TestHalf(t *testing.T) {}\n"
	const test = "package main\n\nimport \"testing\"\n\nfunc TestHalf(t *testing.T) {\n\tif Half(3) != 2 {\n\t\tt.Fatal()\n\t}\n}"
	prove(t, sandboxtest.New(t), subject("", start, code("n / 2")), code("(n + 1) / 2"),
		claim{call: "p.Half(3)", expect: "2", want: model.Proven},
		claim{proof: test, want: model.Proven},
		claim{proof: strings.Replace(test, "2", `"2"`, 1), want: model.Discarded, basis: "does not build"},
	)
}

// outage is a sandbox that cannot run anything.
type outage struct{}

func (outage) Run(context.Context, model.Job) (model.JobResult, error) {
	return model.JobResult{}, errors.New("disk full")
}

func TestATestCannotProveItself(t *testing.T) {
	for proof, why := range map[string]string{
		pythonTest("assert 1 == 2  # half(3)"):                           "calls nothing",
		"def half(n):\n    return 0\n" + pythonTest("assert half(4)"):    "calls nothing",
		pythonTest("assert half(4) and 'raise' not in open('m.py')"):     "looks at the code",
		pythonTest("assert half(4) and not half.__code__.co_names"):      "looks at the code",
		pythonTest("half(4)\n        self.fail()"):                       "whatever the work does",
		"from m import half\ndef test():\n    half(4)\n    assert False": "whatever the work does",
	} {
		prove(t, outage{}, subject("", pythonStart, pythonWork), nil, claim{proof: proof, want: model.Discarded, basis: why})
	}
}

func TestTroubleLeavesAFindingAsItWas(t *testing.T) {
	prove(t, outage{}, subject("", pythonStart, pythonWork), pythonReference,
		claim{call: "half(3)", expect: "2", want: model.Quoted, basis: "disk full"},
		claim{proof: pythonTest("assert half(3) == 2"), want: model.Quoted, basis: "disk full"},
	)
	prove(t, outage{}, subject("", nil, map[string]string{"m.rs": "fn half(n: i32) -> i32 { n }\n"}), nil,
		claim{call: "half(4)", expect: "2", want: model.Quoted, basis: "only Go, Python"})
}

func TestThePythonProberPassesWhenNoFindingStands(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	box, s := sandboxtest.New(t), subject("", pythonStart, pythonWork)
	s.Task.Solution = model.TextFiles(pythonReference)
	for call, want := range map[string]model.Verdict{"first(None)": model.Pass, "first([])": model.Fail} {
		given := model.Review{Critic: string(model.Prober), Verdict: model.Fail, Confidence: 1, Findings: []model.Finding{
			{Severity: model.Minor, Gap: "crashes", Quote: "return xs[0]", Call: call, Evidence: model.Reproduced},
			{Severity: model.Note, Gap: "no test runs this line"},
		}}
		got, err := Prove(t.Context(), box, scoring.New(box), s.Task, s.Workspace, s.Work, given)
		if f := got.Findings[0]; err != nil || got.Verdict != want || f.Path != "m.py" || f.Line != 7 || got.Findings[1] != given.Findings[1] {
			t.Errorf("%s: got %+v, %v", call, got, err)
		}
	}
}

func TestOneFaultStandsOnce(t *testing.T) {
	crash := func(call string, line int, evidence model.Evidence) model.Finding {
		return model.Finding{Severity: model.Minor, Call: call, Path: "m.py", Line: line, Evidence: evidence}
	}
	given := []model.Finding{
		crash("f(0)", 2, model.Discarded), crash("f(1)", 2, model.Reproduced), crash("f(2)", 2, model.Proven),
		crash("f(3)", 2, model.Proven), crash("f(4)", 5, model.Proven), crash("f(4)", 0, model.Proven),
	}
	if got, want := withoutRepeats(given), []model.Finding{given[0], given[2], given[4]}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestStubsAreToldFromBodies(t *testing.T) {
	for _, c := range []struct {
		file, code string
		stub       bool
	}{
		{"m.py", "def f(x):\n    pass\n", true},
		{"m.py", "def f(x): ...\n", true},
		{"m.py", "def f(x):\n    if x:\n        return 1\n    return 0\n", false},
		{"m.go", "package m\n\n// f is to do:\nfunc f(x int) ([]int, error) {\n\t// soon\n\treturn []int{}, nil\n}\n", true},
		{"m.go", "package m\n\nfunc f(x int) string { return \"\" }\n", true},
		{"m.go", "package m\n\nfunc f(x int) int { return x }\n", false},
	} {
		tree := model.Workspace{Files: model.TextFiles(map[string]string{c.file: c.code})}
		if got := isStub(tree, nil, &model.Finding{Path: c.file, Call: "f(1)"}); got != c.stub {
			t.Errorf("got %v for\n%s", got, c.code)
		}
	}
}

func TestAChangeThatWasAskedForIsNoRegression(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	start := map[string]string{"m.py": "def half(n):\n    return n // 2\n", "test_m.py": pythonTest("self.assertEqual(half(5), 3)\n")}
	work := map[string]string{"m.py": "def half(n):\n    return (n + 1) // 2\n"}
	prove(t, sandboxtest.New(t), subject("Round up, so that half(3) == 2.", start, work), nil,
		claim{call: "half(3)", expect: "1", want: model.Discarded, basis: "asks for another"},
		claim{call: "half(5)", expect: "2", want: model.Discarded, basis: "asks for another"},
	)
}

func TestAnEdgeCaseThatFailedBeforeIsOnlyANote(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	exec := sandboxtest.New(t)
	work := map[string]string{"m.py": "def mean(xs):\n    total = sum(xs)\n    return total / len(xs)\n"}
	for before, want := range map[string]model.Verdict{"return sum(xs) / len(xs)": model.Pass, "return sum(xs) / max(len(xs), 1)": model.Fail} {
		s := subject("", map[string]string{"m.py": "def mean(xs):\n    " + before + "\n"}, work)
		given := model.Review{Critic: string(model.Prober), Verdict: model.Fail, Findings: []model.Finding{
			{Severity: model.Minor, Gap: "crashes", Call: "mean([])", Evidence: model.Reproduced},
		}}
		got, err := Prove(t.Context(), exec, scoring.New(exec), s.Task, s.Workspace, s.Work, given)
		if err != nil || got.Verdict != want || (got.Findings[0].Severity == model.Note) != (want == model.Pass) {
			t.Errorf("after %q, got %+v, %v", before, got, err)
		}
	}
}

func TestWithNoReferenceOnlyNewFaultsAndStatedValuesCount(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	const mean = "def mean(xs):\n    return sum(xs) / len(xs)\n"
	start := map[string]string{"m.py": mean, "api.py": "import m\n\ndef average(xs):\n    return m.mean(xs)\n"}
	s := subject("Add top, so that top([1, 2]) == 2.", start, map[string]string{"m.py": mean + "\ndef top(xs):\n    return xs[0]\n"})
	prove(t, sandboxtest.New(t), s, nil,
		claim{call: "mean([])", want: model.Reproduced, basis: "not at fault"},
		claim{call: "top([1, 2])", expect: "2", want: model.Reproduced, basis: "no reference"},
		claim{call: "top([5])", expect: "7", want: model.Quoted, basis: "only the critic says"},
		claim{proof: pythonTest("self.assertEqual(top([5]), 7)"), want: model.Quoted, basis: "only the critic says"},
		claim{proof: pythonTest("top([])"), want: model.Reproduced, basis: "no reference"},
		claim{proof: pythonTest("import api; api.average([])"), want: model.Reproduced, basis: "not at fault"},
	)
}
