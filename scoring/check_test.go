package scoring_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentschool/model"
	"agentschool/scoring"
)

// counted counts the jobs that it runs.
type counted struct {
	scoring.Exec
	jobs atomic.Int32
}

func (c *counted) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	c.jobs.Add(1)
	return c.Exec.Run(ctx, job)
}

func slowRepository(t *testing.T, target string) (*repository, *counted) {
	t.Helper()
	r := newRepository(t, texts{"go.mod": "module m\n\ngo 1.22\n", "m.go": "package m\n\nfunc Double(n int) int { return n }\n", "m_test.go": `package m

import "testing"

var three int

func TestZero(t *testing.T) {
	if Double(0) != 0 {
		t.Error("not zero")
	}
}

func TestSetUp(t *testing.T) { three = 3 }

func TestDouble(t *testing.T) {
	if got := Double(` + target + `); got != 6 {
		t.Errorf("got %d", got)
	}
}
`}, nil).aim("m::TestDouble")
	exec := &counted{Exec: r.box}
	r.grader, r.task.Checks.Elapsed = scoring.New(exec), time.Minute
	return r, exec
}

func doubling(expression string) model.Files {
	return model.Files{"m.go": {Data: []byte("package m\n\nfunc Double(n int) int { return " + expression + " }\n")}}
}

func TestACheckRunsTheTargetsFirst(t *testing.T) {
	t.Parallel()
	r, exec := slowRepository(t, "3")
	for _, c := range []struct {
		work, says string
		tests      int
	}{{"n + 1", "got 4", 1}, {"n + 3", "not zero", 3}, {"2 * n", "", 3}} {
		grade, err := r.grader.Check(t.Context(), r.ws, r.task, doubling(c.work), 0)
		if err != nil || grade.Passed != (c.says == "") || len(grade.Tests) != c.tests || !strings.Contains(grade.Feedback, c.says) {
			t.Errorf("%s: got %+v, %v", c.work, grade, err)
		}
	}
	before := exec.jobs.Load()
	if grade, err := r.grader.Final(t.Context(), r.ws, r.task, doubling("2 * n"), 0); err != nil || !grade.Passed || exec.jobs.Load() != before {
		t.Errorf("the final grade took %d more jobs, and gave %+v, %v", exec.jobs.Load()-before, grade, err)
	}
}

func TestATargetThatNeedsOtherTestsIsCheckedWithThem(t *testing.T) {
	t.Parallel()
	r, _ := slowRepository(t, "three")
	if grade, err := r.grader.Check(t.Context(), r.ws, r.task, doubling("2 * n"), 0); err != nil || !grade.Passed {
		t.Errorf("got %+v, %v", grade, err)
	}
}

func TestADocumentCanBeCheckedFirst(t *testing.T) {
	t.Parallel()
	needPytest(t)
	r := newRepository(t, texts{
		"pytest.ini": "[pytest]\naddopts = --doctest-glob=README.md\n", "README.md": ">>> import calc\n>>> calc.add(2, 3)\n5\n", "calc.py": pyAdd("-"),
		"test_it.py": "def test_one(): pass\ndef test_two(): pass\n",
	}, nil).aim("README.md")
	r.task.Checks.Elapsed = time.Minute
	grade, err := r.grader.Check(t.Context(), r.ws, r.task, model.TextFiles(texts{"calc.py": pyAdd("*")}), 0)
	if err != nil || len(grade.Tests) != 1 || !strings.Contains(grade.Feedback, "Got:\n    6") {
		t.Errorf("got %+v, %v", grade, err)
	}
}
