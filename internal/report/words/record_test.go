package words

import (
	"fmt"
	"slices"
	"testing"

	"agentschool/model"
)

func texts(all []Line) (texts []string) {
	for _, l := range all {
		texts = append(texts, l.Text)
	}
	return texts
}

func TestWorkSaysWhatBecameOfTheReply(t *testing.T) {
	for name, c := range map[string]struct {
		work   model.Work
		detail Detail
		want   []string
	}{
		"a change":   {model.Work{Diff: "+a", Prompt: "p", Reply: "r"}, Detail{}, []string{"+a"}},
		"in full":    {model.Work{Diff: "+a", Prompt: "p", Reply: "r"}, Detail{Replies: true}, []string{"+a", "Prompt", "p", "Reply", "r"}},
		"no change":  {model.Work{}, Detail{}, []string{"Nothing was changed."}},
		"declined":   {model.Work{Declined: true, Refusal: "too hard", Reply: "r"}, Detail{}, []string{"Declined: too hard"}},
		"tool calls": {model.Work{Turns: []model.Turn{{Calls: []model.ToolCall{{Name: "read", Subject: "a.go", Result: "no such file", Failed: true}}}}}, Detail{}, []string{"read a.go: no such file", "Nothing was changed."}},
		"cut off, no use": {
			model.Work{Refusal: "no edit", Truncated: true, Reply: "r"}, Detail{},
			[]string{"The reply could not be used: no edit", "The reply was cut off.", "Reply", "r"},
		},
	} {
		s := Record(model.Record{Step: model.Step{Try: 2, Phase: model.WorkPhase}, Output: model.Output{Work: &c.work}}, c.detail)
		if got := texts(s.Lines); s.Title != "Try 2" || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q with %q", name, s.Title, got)
		}
	}
}

func TestAGradeListsFailuresFirstAndQuotesTheirOutputOnce(t *testing.T) {
	g := model.Grade{Score: 50, Feedback: "TestC: got 1", Tests: []model.TestResult{
		{Name: "TestA", Status: model.Passed},
		{Name: "TestB", Status: model.Passed, Target: true},
		{Name: "TestC", Status: model.Failed, Target: true, Hidden: true, Output: "got 1"},
	}}
	for detail, want := range map[Detail][]string{
		{}:               {"TestC (target, hidden)", "TestB (target)", "1 of the guards", "TestC: got 1"},
		{EachTest: true}: {"TestC (target, hidden)", "got 1", "TestB (target)", "TestA (guard)"},
	} {
		s := Grade(g, detail)
		if got := texts(s.Lines); !slices.Equal(got, want) || s.Lines[0].Tone != Bad {
			t.Errorf("%+v: got %q with %q", detail, s.Title, got)
		}
	}
}

func TestAnUnprovenPassHasNoScore(t *testing.T) {
	if s := Grade(model.Grade{Score: 100, Passed: true, Unproven: true}, Detail{}); s.Title != "Grade: none" {
		t.Errorf("got %+v", s)
	}
}

func TestALongListOfTestsIsCut(t *testing.T) {
	var g model.Grade
	for i := range 130 {
		g.Tests = append(g.Tests, model.TestResult{Name: fmt.Sprint("Test", i), Status: model.Passed})
	}
	if got := texts(Grade(g, Detail{EachTest: true}).Lines); len(got) != 101 || got[100] != "and 30 more" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAConfirmedFindingIsBad(t *testing.T) {
	for evidence, want := range map[model.Evidence]Tone{model.Proven: Bad, model.Reproduced: Bad, model.Discarded: Warn} {
		l := Finding(model.Finding{Severity: model.Major, Evidence: evidence, Gap: "it panics", Call: "F(0)"})
		if got := texts(l); l[0].Tone != want || !slices.Equal(got, []string{"major, " + string(evidence) + ": it panics", "input: F(0)"}) {
			t.Errorf("%s: got %+v", evidence, l)
		}
	}
}
