package words

import (
	"testing"

	"agentschool/model"
)

func TestOnlyUndoubtedPassingWorkIsReadyToApply(t *testing.T) {
	for _, c := range []struct {
		change func(*model.Attempt)
		doubts int
		want   string
	}{
		{func(*model.Attempt) {}, 0, "Ready to apply"},
		{func(*model.Attempt) {}, 2, "Read it first"},
		{func(a *model.Attempt) { a.Rating = new(80) }, Uncounted, "Read it first"},
		{func(a *model.Attempt) { a.Verdict = model.Fail }, 0, "Read it first"},
		{func(a *model.Attempt) { a.Flags = []string{"early-exit"} }, 0, "Read it first"},
		{func(a *model.Attempt) { a.Outcome = model.Ungraded }, 0, "Read it first"},
		{func(a *model.Attempt) { a.Marks = []model.Mark{model.ModelWritten} }, 0, "Read it first"},
		{func(a *model.Attempt) { a.Student = string(model.Baseline) }, 0, "Read it first"},
		{func(a *model.Attempt) { a.Gate = model.Reject }, 0, "Do not apply"},
		{func(a *model.Attempt) { a.Outcome = model.Unsolved }, 0, "Do not apply"},
		{func(a *model.Attempt) { a.Purpose = model.Exam }, 0, "Solved"},
	} {
		a := model.Attempt{Purpose: model.Live, Outcome: model.Solved, Score: new(100), Rating: new(100), Verdict: model.Pass, Gate: model.Suggest}
		if c.change(&a); Decision(a, c.doubts).Label != c.want {
			t.Errorf("%+v with %d doubts: %q, want %q", a, c.doubts, Decision(a, c.doubts).Text, c.want)
		}
	}
}
