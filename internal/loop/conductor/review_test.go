package conductor

import (
	"slices"
	"strings"
	"testing"

	"agentschool/model"
)

// objecting makes the critic object to the first try, with a finding that its proof settles so.
func objecting(s *script, settled model.Finding) {
	s.override = func(e model.Envelope) (*model.Output, error) {
		review := model.Review{Critic: "prober", Verdict: model.Fail, Findings: []model.Finding{{Severity: model.Major, Call: "F(0)"}}}
		switch {
		case e.Step.Phase == model.ProvePhase:
			settled.Severity, settled.Call, settled.Gap = model.Major, "F(0)", "it panics"
			review.Findings[0] = settled
		case e.Step.Phase != model.ReviewPhase || e.Step.Try > 1:
			return nil, nil
		}
		return &model.Output{Review: &review}, nil
	}
}

func TestFindingsThatWereSeenToFailGoBackToTheStudent(t *testing.T) {
	proven := model.Finding{Evidence: model.Proven, ByReference: true}
	for _, c := range []struct {
		name, tries string
		purpose     model.Purpose
		finding     model.Finding
		told        bool
		hinted      bool
		rating      int
		gate        model.GateDecision
	}{
		{"proven by the reference", "good good", model.Practice, proven, true, true, 100, model.Suggest},
		{"reproduced", "good good", model.Live, model.Finding{Evidence: model.Reproduced}, true, false, 100, model.Suggest},
		{"discarded", "good good", model.Practice, model.Finding{Evidence: model.Discarded}, false, false, 100, model.Suggest},
		{"in an exam", "good good", model.Exam, proven, false, false, 60, model.Reject},
		{"with no try left", "good", model.Practice, proven, false, false, 60, model.Reject},
		{"the answer breaks the tests", "good bad", model.Live, model.Finding{Evidence: model.Reproduced}, true, false, 80, model.Suggest},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := &script{tries: strings.Fields(c.tries), purpose: c.purpose}
			objecting(s, c.finding)
			a, err := start(t, s)()
			if err != nil {
				t.Fatal(err)
			}
			told := slices.ContainsFunc(s.seen, func(e model.Envelope) bool {
				return e.Step.Phase == model.WorkPhase && e.Feedback == "A reviewer found: it panics (try F(0))"
			})
			if told != c.told || slices.Contains(a.Marks, model.Hinted) != c.hinted || *a.Rating != c.rating || a.Gate != c.gate || a.Outcome != model.Solved {
				t.Errorf("told: %v, rating %d, %+v", told, *a.Rating, a)
			}
		})
	}
}

func TestAModelCriticIsAskedAboutTheProbersDifferences(t *testing.T) {
	h := history{plan: model.Plan{Critics: []model.Worker{{Name: "prober", Kind: model.Prober}, {Name: "m", Kind: model.Chat}}}}
	work := step(1, model.WorkPhase)
	add := func(s model.Step, out model.Output) {
		h.records = append(h.records, model.Record{Step: s, Output: out})
	}
	add(work, model.Output{Work: &model.Work{}})
	add(step(1, model.GradePhase), model.Output{Grade: &model.Grade{Passed: true}})
	differences := []model.CallDifference{{Call: "f(0)", Kind: model.NewCrash}, {Call: "f(1)", Kind: model.ChangedResult}}
	add(model.Step{Try: 1, Phase: model.ReviewPhase, Part: "prober"}, model.Output{Review: &model.Review{Differences: differences}})
	add(model.Step{Try: 1, Phase: model.ReviewPhase, Part: "m"}, model.Output{Review: &model.Review{Reply: "{}"}})
	due := h.reviewAndGrade(work)
	if len(due) != 1 || due[0].Step.Phase != model.ExplainPhase || due[0].Worker.Name != "m" || !slices.Equal(due[0].Differences, differences[1:]) {
		t.Fatalf("got %+v", due)
	}
	add(due[0].Step, model.Output{Review: &model.Review{Critic: "m", Unexplained: []string{"f(1)"}}})
	if due, critics := h.reviewAndGrade(work), h.finalCase().Panel.Unexplained("f(1)"); len(due) > 0 || !slices.Equal(critics, []string{"m"}) {
		t.Errorf("got %+v and %q", due, critics)
	}
}
