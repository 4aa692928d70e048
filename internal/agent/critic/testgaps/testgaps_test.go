package testgaps

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	pyBefore = "def old():\n    return 1\n"
	pyWork   = pyBefore + "def fee(n):\n    if n < 0:\n        n = -n\n        return n\n    return n + n\n"
	pyTest   = "import unittest, m\nclass T(unittest.TestCase):\n    def test_fee(self): self.assertEqual(m.fee(2), 4)\n"
)

// request has the checks that the tree's tests pass with the work.
func request(t *testing.T, dir string, before, work map[string]string) Request {
	t.Helper()
	req := Request{
		Workspace: model.Workspace{Files: model.TextFiles(before), Dir: dir}, Work: model.TextFiles(work),
		Paths: slices.DeleteFunc(slices.Sorted(maps.Keys(work)), scoring.IsTest), Deadline: time.Now().Add(time.Hour),
	}
	checks, err := scoring.New(sandboxtest.New(t)).Aim(t.Context(), req.Workspace.With(req.Work), req.Task, nil)
	if err != nil {
		t.Fatal(err)
	}
	req.Task.Checks = checks
	return req
}

func find(t *testing.T, exec scoring.Exec, req Request, said string, gaps ...string) Report {
	t.Helper()
	report, err := Find(t.Context(), exec, req)
	var got []string
	for _, note := range report.Notes {
		got = append(got, note.Gap)
		if note.Severity != model.Note || note.Path == "" || note.Line == 0 || note.Quote == "" {
			t.Errorf("got %+v", note)
		}
	}
	if err != nil || !slices.Equal(got, gaps) || !strings.Contains(strings.Join(report.Said, "; "), said) {
		t.Errorf("got %q, %q, %v; want %q, %q", got, report.Said, err, gaps, said)
	}
	return report
}

var pyGaps = []string{
	"No visible test runs lines 5-6 of m.py",
	"The visible tests still pass when line 4 of m.py becomes `if n <= 0:`",
	"The visible tests still pass when line 4 of m.py becomes `if n < 1:`",
	"The visible tests still pass when line 4 of m.py becomes `if n < -1:`",
}

func pythonRequest(t *testing.T) Request {
	testenv.Need(t, "python3", "--version")
	return request(t, "", map[string]string{"m.py": pyBefore, "test_m.py": pyTest}, map[string]string{"m.py": pyWork})
}

func TestPythonGaps(t *testing.T) {
	if report := find(t, sandboxtest.New(t), pythonRequest(t), "run: 2 of 4; mutants that the visible tests let through: 3 of 5", pyGaps...); !report.Exercised {
		t.Error("the tests ran changed lines")
	}
}

func TestTheWorksOwnTestsCount(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	req := request(t, "", map[string]string{"m.py": pyBefore}, map[string]string{"m.py": pyWork, "test_m.py": pyTest})
	req.Task.Checks = model.Checks{Runner: model.NoRunner}
	find(t, sandboxtest.New(t), req, "2 of 4", pyGaps...)
}

func TestNothingIsNotedWithoutPassingTests(t *testing.T) {
	req := pythonRequest(t)
	req.Work = model.TextFiles(map[string]string{"m.py": pyWork + "fee = abs\n"})
	if find(t, sandboxtest.New(t), req, "do not pass").Exercised {
		t.Error("failing tests show nothing")
	}
	req.Task.Checks = model.Checks{}
	find(t, nil, req, "no visible target")
}

// stalling lets some jobs run, and ends the time at the next.
type stalling struct {
	scoring.Exec
	jobs   int
	expire context.CancelFunc
}

func (s *stalling) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	if s.jobs--; s.jobs < 0 {
		s.expire()
		return model.JobResult{}, ctx.Err()
	}
	return s.Exec.Run(ctx, job)
}

func TestCutMutantsAreCounted(t *testing.T) {
	req := pythonRequest(t)
	ctx, expire := context.WithCancel(t.Context())
	defer expire()
	var report Report
	err := report.fill(ctx, &stalling{sandboxtest.New(t), 2, expire}, req, changedLines(req))
	if err != nil || len(report.Notes) != 1 || !slices.Contains(report.Said, "mutants cut for lack of time: 5") {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestGoGapsInANestedModule(t *testing.T) {
	req := request(t, "svc", map[string]string{
		"svc/go.mod":    "module example.com/svc\n\ngo 1.22\n",
		"svc/a_test.go": "package svc\nimport (\"testing\"; \"example.com/svc/p\")\nfunc TestOn(t *testing.T) { p.On(\"a\") }\n",
	}, map[string]string{"svc/q/q.go": "package q\n\nfunc Off() bool { return false }\n", "svc/p/p.go": `package p

func On(s string) bool {
	switch s {
	case "":
		panic(s)
	}
	return true
}
`})
	find(t, sandboxtest.New(t), req, "let through: 1 of 1",
		"No visible test runs line 6 of svc/p/p.go", "No visible test runs line 3 of svc/q/q.go",
		"The visible tests still pass when line 8 of svc/p/p.go becomes `return false`")
}
