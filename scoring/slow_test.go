package scoring_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentschool/model"
	"agentschool/scoring"
)

func TestASlowTestRunsOnceBeforeTheWorkAndOnceAfter(t *testing.T) {
	t.Parallel()
	r := newRepository(t, texts{"go.mod": "module m\n\ngo 1.22\n", "m.go": "package m\n\nfunc Double(n int) int { return n }\n", "m_test.go": `package m

import (
	"testing"
	"time"
)

func TestSlow(t *testing.T) { Double(0); time.Sleep(1100 * time.Millisecond) }

func TestDouble(t *testing.T) {
	if Double(3) != 6 {
		t.Error("not six")
	}
}
`}, nil)
	box := &watching{Exec: r.box, text: `"Test":"TestSlow"`}
	r.grader = scoring.New(box)
	if slow := r.aim("m::TestDouble").task.Checks.Slow; !slices.Contains(slow, "m::TestSlow") {
		t.Errorf("the slow tests are %q", slow)
	}
	near := r.task
	near.Checks.Scope = scoring.ScopeOf(r.ws, r.task, r.task.Checks.All.Targets)
	coverage, err := r.grader.Cover(t.Context(), r.ws, near)
	if err != nil || !covered(t, coverage, "m::TestDouble").Failed || box.seen.Load() != 1 {
		t.Errorf("before the work it ran %d times: %v", box.seen.Load(), err)
	}
	for _, grade := range []func(context.Context, model.Workspace, model.Task, model.Files, time.Duration) (model.Grade, error){
		r.grader.GradeCandidate, r.grader.Check, r.grader.Final,
	} {
		if got, err := grade(t.Context(), r.ws, r.task, doubling("2 * n"), 0); err != nil || !got.Passed || len(got.Tests) != 2 || box.seen.Load() != 2 {
			t.Errorf("it has run %d times: %+v, %v", box.seen.Load(), got, err)
		}
	}
}

// watching counts the jobs that print some text.
type watching struct {
	scoring.Exec
	text string
	seen atomic.Int32
}

func (w *watching) Run(ctx context.Context, job model.Job) (model.JobResult, error) {
	res, err := w.Exec.Run(ctx, job)
	if strings.Contains(string(res.Stdout), w.text) {
		w.seen.Add(1)
	}
	return res, err
}

func TestACrashInADoctestIsExplainedAndTracedByItself(t *testing.T) {
	t.Parallel()
	s := sample{need: needPytest, tree: texts{
		"pytest.ini": "[pytest]\naddopts = --doctest-modules\n", "test_other.py": "def test_other():\n    pass\n",
		"p.py": "def f():\n    \"\"\"\n    >>> f()\n    1\n    \"\"\"\n    return one\n",
	}}
	grader, ws, task := s.aimed(t, "", nil)
	if !strings.Contains(task.Checks.Failure, "NameError") || !strings.Contains(task.Checks.Failure, "p.py:6") {
		t.Errorf("the failure is %q", task.Checks.Failure)
	}
	task.Checks.Scope = scoring.ScopeOf(ws, task, task.Checks.All.Targets)
	coverage, err := grader.Cover(t.Context(), ws, task)
	if err != nil || !slices.Equal(task.Checks.Scope, []string{"p.py"}) || !slices.Contains(covered(t, coverage, "p::p.f").Lines["p.py"], 6) {
		t.Errorf("in %q: %+v, %v", task.Checks.Scope, coverage, err)
	}
}
