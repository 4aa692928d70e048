package audit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"agentschool/model"
)

func TestStatisticsMatchKnownValues(t *testing.T) {
	var r Rate
	for i := range 263 {
		r.add(i < 81)
	}
	if math.Abs(r.Low-0.2553) > 1e-4 || math.Abs(r.High-0.3662) > 1e-4 {
		t.Errorf("the interval of 81/263 is %v to %v", r.Low, r.High)
	}
	if p := fisher(Rate{Count: 3, Of: 4}, Rate{Count: 1, Of: 4}); math.Abs(p-17.0/70) > 1e-9 {
		t.Errorf("three of four cups of tea give p = %v, want 17/70", p)
	}
}

func tasks(n int) (all []model.TaskInfo) {
	for i := range n {
		all = append(all, model.TaskInfo{ID: fmt.Sprint(i), Kind: model.Code})
	}
	return all
}

func TestSampleIsBalancedSeededAndWidens(t *testing.T) {
	cases := CourseCases(tasks(30))
	small := Sample(cases, 1, 10)
	for i := 0; i < len(small); i += 2 {
		if a, b := small[i], small[i+1]; a.Correct == b.Correct || a.Task.ID != b.Task.ID {
			t.Errorf("not a pair: %v and %v", a, b)
		}
	}
	if !reflect.DeepEqual(small, Sample(cases, 1, 20)[:10]) {
		t.Error("a wider sample does not begin with the narrower one")
	}
	if reflect.DeepEqual(small, Sample(cases, 2, 10)) {
		t.Error("the seed changes nothing")
	}
}

func TestStandings(t *testing.T) {
	right := func(_ int, c Case) bool { return c.Correct }
	siblings := tasks(20)
	for i := range siblings {
		siblings[i].Siblings = "one function"
	}
	for _, test := range []struct {
		tasks  []model.TaskInfo
		passes func(int, Case) bool
		want   model.AuditResult
		words  string
	}{
		{tasks(10), right, model.AuditPassed, "Passed"},
		{tasks(9), right, "", "Too few"},
		{siblings, right, "", "Too few"},
		{tasks(20), func(int, Case) bool { return true }, model.AuditFailed, "passes everything"},
		{tasks(20), func(int, Case) bool { return false }, model.AuditFailed, "fails everything"},
		{tasks(20), func(i int, _ Case) bool { return i%3 == 0 }, model.AuditFailed, "on these cases"},
		{tasks(20), func(_ int, c Case) bool { return !c.Correct }, model.AuditFailed, "p = 1"},
	} {
		var results []Result
		for i, c := range CourseCases(test.tasks) {
			panel := model.Panel{{Verdict: map[bool]model.Verdict{true: model.Pass, false: model.Fail}[test.passes(i, c)]}}
			results = append(results, Result{Case: c, Checked: panel, Live: panel, Plain: []*bool{nil}})
		}
		critics := []model.Worker{{Kind: model.Chat}}
		got := Tally(Progress{Results: results}, critics, model.Policy{})[0]
		if got.Result != test.want || !strings.Contains(got.Lines()[1], test.words) {
			t.Errorf("got %q and %q, want %q and %q", got.Result, got.Lines()[1], test.want, test.words)
		}
		if early := Tally(Progress{Results: results, Pending: 1}, critics, model.Policy{})[0]; early.Result != "" {
			t.Errorf("an unfinished audit gave the standing %q", early.Result)
		}
	}
}

func TestAPassHoldsOnlyForWhatWasShown(t *testing.T) {
	sharp, lax := model.Guidance{Lens: model.Lens{Look: "sharp"}}, model.Guidance{Lens: model.Lens{Look: "lax"}}
	critics := []model.Worker{{Kind: model.Chat}}
	var s Progress
	cases := CourseCases(tasks(24))
	for _, c := range cases {
		id, _ := strconv.Atoi(c.Task.ID)
		guidance, panel := sharp, model.Panel{{Verdict: model.Fail}}
		if id == 0 {
			guidance = lax
		}
		if c.Correct || id == 0 {
			panel[0].Verdict = model.Pass
		}
		if id < 12 {
			s.Results = append(s.Results, Result{Case: c, Guidance: guidance, Checked: panel, Live: panel, Plain: []*bool{nil}})
		} else {
			s.Unanswered = append(s.Unanswered, c)
		}
	}
	if got := Tally(s, critics, model.Policy{})[0]; got.Result != "" || len(got.Earned) > 0 || !strings.Contains(got.Lines()[1], "24 cases with no reply") {
		t.Errorf("with half of the cases unanswered, got %+v", got)
	}
	s.Unanswered = s.Unanswered[:1]
	unseen := model.Lens{Look: "unseen"}
	s.Covers = []model.Lens{lax.Lens, unseen}
	want := map[string]model.AuditResult{}
	for _, g := range []model.Guidance{sharp, {Lens: sharp.Lens, OtherLens: true}, {Lens: unseen}} {
		want[g.Reviewer(critics[0])] = model.AuditPassed
	}
	if got := Tally(s, critics, model.Policy{})[0].Earned; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// mute is a model that never answers, and a store that holds nothing.
type mute struct{ stored int }

func (*mute) Execute(context.Context, model.Envelope, model.Sink) (model.Output, error) {
	return model.Output{Review: &model.Review{Verdict: model.Abstain, Note: "connection refused"}}, nil
}

func (*mute) AuditStep(context.Context, string) (*model.Output, error) { return nil, nil }

func (m *mute) PutAuditStep(context.Context, string, model.Output) error {
	m.stored++
	return nil
}

func TestAnOutageStopsTheAuditAndCountsForNothing(t *testing.T) {
	m := &mute{}
	a := Auditor{Executor: m, Store: m, Critics: []model.Worker{{Kind: model.Chat}}}
	task := model.Task{Solution: model.TextFiles(map[string]string{"a.py": "x = 1"})}
	got, err := Run(t.Context(), make([]Case, 10), 1, func(ctx context.Context, _ Case) (Result, error) {
		return a.Judge(ctx, Case{Correct: true}, model.Plan{Task: task})
	}, func(Progress) error { return nil })
	if !errors.Is(err, errSilent) || len(got.Results) > 0 || got.Pending == 0 || m.stored > 0 {
		t.Errorf("got %+v and %v, with %d stored", got, err, m.stored)
	}
}

func TestMutantsKeepToTheLinesThatTheReferenceWrote(t *testing.T) {
	start := model.Workspace{Files: model.TextFiles(map[string]string{"a.py": "x = a + b\ny = a < b\n"})}
	got := mutants(start, model.TextFiles(map[string]string{"a.py": "x = a + b\ny = a <= b\n"}))
	if len(got) != 1 || string(got[0]["a.py"].Data) != "x = a + b\ny = a >= b\n" {
		t.Errorf("got %v", got)
	}
}
