package sleep

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/loop/conductor"
	"agentschool/model"
	"agentschool/store"
)

// recent is how many of a student's latest attempts a sleep looks at.
const recent = 500

// Trace is an attempt with its failed tries.
type Trace struct {
	Attempt model.Attempt
	Task    model.Task
	// Tries is ordered from last to first.
	Tries []Try
}

// Try is one failed try.
type Try struct {
	Brief model.Brief
	Work  model.Work
	// Grade is the first grade that the work failed. It is zero if the work was refused or could not be run.
	Grade model.Grade
	// Findings are what critics said of work that nothing could grade.
	Findings []string
}

// unrun reports whether the work was ungraded, so that only a critic or the gate found fault with it.
func (t Trace) unrun() bool { return t.Attempt.Outcome == model.Ungraded }

// visible returns the part of the try's failure that a model may be told.
func (t Try) visible() string {
	if t.Grade.Sealed {
		return "It failed its tests."
	}
	return strings.TrimSpace(t.Work.Refusal + t.Grade.Feedback + "\n" + strings.Join(t.Findings, "\n"))
}

// failsShownTest reports whether the work ran, and gave a wrong result on a test that the student could see.
func (t Try) failsShownTest() bool {
	return t.Grade.Signature == wrongResult &&
		slices.ContainsFunc(t.Grade.Tests, func(r model.TestResult) bool { return !r.Hidden && r.Status == model.Failed })
}

// code is the text of the files that the work changed.
func code(work model.Files) string {
	var all strings.Builder
	for _, path := range work.Paths() {
		all.Write(work[path].Data)
		all.WriteByte('\n')
	}
	return all.String()
}

// readable lists a student's recent practice and live attempts in the practice split, newest first.
func readable(ctx context.Context, st *store.Store, f model.AttemptFilter) ([]model.Attempt, error) {
	f.Purposes, f.Limit = []model.Purpose{model.Practice, model.Live}, recent
	attempts, err := st.Attempts(ctx, f)
	return slices.DeleteFunc(attempts, func(a model.Attempt) bool {
		return a.Split != model.PracticeSplit || a.Plan == 0
	}), err
}

// recentWork is what a student did before a sleep.
type recentWork struct {
	attempts, failures int
	latest             int64
	traces             []Trace // oldest first
}

func readRecentWork(ctx context.Context, st *store.Store, student string) (d recentWork, err error) {
	attempts, err := readable(ctx, st, model.AttemptFilter{Student: student})
	if err != nil {
		return d, err
	}
	for _, a := range slices.Backward(attempts) {
		d.latest = a.ID
		faulted := !a.Graded() && a.Verdict != model.Fail
		if faulted && a.Has(model.Everyday) { // its tests passed, but it may have removed one that would not
			t, err := ReadTrace(ctx, st, a)
			if err != nil {
				return d, err
			}
			faulted = len(t.Tries) == 0
		}
		if faulted || !a.Graded() && (a.Has(model.SuspectedFake) || a.Has(model.ModelWritten) || a.Has(model.Regraded)) {
			continue
		}
		if d.attempts++; a.Outcome != model.Solved {
			d.failures++
		} else if a.Tries == 1 {
			continue
		}
		t, err := ReadTrace(ctx, st, a)
		if err != nil {
			return d, err
		}
		if len(t.Tries) > 0 {
			d.traces = append(d.traces, t)
		}
	}
	return d, nil
}

// ReadTrace reads an attempt's records. A pruned attempt has no tries, because its tree may be gone.
func ReadTrace(ctx context.Context, st *store.Store, a model.Attempt) (Trace, error) {
	plan, records, err := history(ctx, st, a)
	if err != nil || plan.Pruned {
		return Trace{}, err
	}
	task, _ := conductor.Result(plan, records)
	return Trace{a, task, wrongTries(records)}, nil
}

func history(ctx context.Context, st *store.Store, a model.Attempt) (model.Plan, []model.Record, error) {
	plan, err := st.Plan(ctx, a.Plan)
	if err != nil {
		return plan, nil, err
	}
	records, err := st.Records(ctx, a.Plan)
	plan, records = conductor.ForStudent(plan, records, a.Student)
	return plan, records, err
}

// wrongTries returns the failed tries. Each has its visible check if that failed, and otherwise its grade.
// The last try may have had no check.
func wrongTries(records []model.Record) []Try {
	var tries []Try
	for _, r := range records {
		for len(tries) < r.Step.Try {
			tries = append(tries, Try{})
		}
		if r.Step.Try == 0 {
			continue
		}
		switch t, out := &tries[r.Step.Try-1], r.Output; {
		case out.Brief != nil:
			t.Brief = *out.Brief
		case r.Step.Phase == model.WorkPhase && out.Work != nil:
			t.Work = *out.Work
		case out.Grade != nil && !out.Grade.Passed && t.Grade.Feedback == "":
			t.Grade = *out.Grade
		case out.Grade != nil && out.Grade.Passed && out.Grade.Change != nil:
			for _, f := range out.Grade.Change.Failures {
				t.Findings = append(t.Findings, f.What)
			}
		case r.Step.Phase == model.ReviewPhase && out.Review != nil && out.Review.Verdict == model.Fail:
			t.Findings = append(t.Findings, out.Review.Critic+" failed the work.")
			for _, f := range out.Review.Findings {
				t.Findings = append(t.Findings, f.Gap)
			}
		}
	}
	slices.Reverse(tries)
	return slices.DeleteFunc(tries, func(t Try) bool {
		return t.Work.Declined || t.Work.Refusal == "" && t.Grade.Feedback == "" && t.Findings == nil
	})
}

// passingWork returns work that is known to solve a task: the latest solution by any student or the user, or
// else the reference solution. It is empty if there is none.
func passingWork(ctx context.Context, st *store.Store, task model.Task) (model.Files, error) {
	work, err := solution(ctx, st, task, "")
	if len(work) == 0 {
		work = task.Solution
	}
	return work, err
}

// solution returns the latest trusted solution of a task by anyone but one student, if there is one.
func solution(ctx context.Context, st *store.Store, task model.Task, except string) (model.Files, error) {
	solved, err := readable(ctx, st, model.AttemptFilter{Course: task.Course, Task: task.ID, Outcome: model.Solved})
	if err != nil {
		return nil, err
	}
	for _, a := range solved {
		if trusted(a) && a.Project == task.Tree.Project && a.Student != except {
			plan, records, err := history(ctx, st, a)
			_, work := conductor.Result(plan, records)
			return work.Files, err
		}
	}
	return nil, nil
}
