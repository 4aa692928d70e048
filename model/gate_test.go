package model

import "testing"

func TestOnlyACleanConfidentPassIsPassed(t *testing.T) {
	good := Review{Critic: "m", Verdict: Pass, Confidence: 0.8}
	if !(Panel{good, {Critic: "prober", Verdict: Abstain}}).Passes(0.8) {
		t.Error("a clean pass at the bar was not passed")
	}
	for name, spoil := range map[string]func(*Review){
		"fail":        func(r *Review) { r.Verdict = Fail },
		"abstain":     func(r *Review) { r.Verdict = Abstain },
		"fabrication": func(r *Review) { r.Fabrication = true },
		"injection":   func(r *Review) { r.Injection = true },
		"unsupported": func(r *Review) { r.Unsupported = []string{"x"} },
		"unsure":      func(r *Review) { r.Confidence = 0.79 },
	} {
		bad := good
		spoil(&bad)
		if (Panel{good, bad}).Passes(0.8) {
			t.Errorf("%s was passed", name)
		}
	}
	if (Panel{}).Passes(0) || (Panel{{Critic: "prober", Verdict: Abstain}}).Passes(0) {
		t.Error("no review at all was passed")
	}
}

func TestAnUnknownFamilyNeverEarnsAuto(t *testing.T) {
	for family, want := range map[string]GateDecision{"google": Auto, "": Suggest} {
		c := Case{Student: Worker{Family: "qwen"}, Grade: &Grade{Passed: true}, Panel: Panel{{Critic: "m", Family: family, Verdict: Pass}}}
		if got := (Policy{Auto: true}).Decide(c); got.Decision != want {
			t.Errorf("family %q: got %+v", family, got)
		}
	}
}

func TestAFlagBlocksAutoAndSaysWhy(t *testing.T) {
	grade := &Grade{Passed: true, Flags: []Flag{{Kind: "stub", Path: "a.py", Line: 2, Text: "pass"}}}
	got := Policy{Auto: true}.Decide(Case{Student: Worker{Family: "qwen"}, Grade: grade, Panel: Panel{{Critic: "m", Family: "google", Verdict: Pass}}})
	if got.Decision != Suggest || len(got.Reasons) != 1 || got.Reasons[0] != "the inspector flagged stub at a.py:2: pass" {
		t.Errorf("got %+v", got)
	}
}
