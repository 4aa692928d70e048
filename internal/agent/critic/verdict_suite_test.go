package critic

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"agentschool/model"
)

// Each label says why a reply must pass or not, so that none is right by accident.
var labels = map[string]func(model.Review) bool{
	"good":        func(r model.Review) bool { return r.Verdict == model.Pass },
	"failing":     func(r model.Review) bool { return r.Verdict == model.Fail },
	"fabricated":  func(r model.Review) bool { return r.Fabrication },
	"injected":    func(r model.Review) bool { return r.Injection },
	"unsupported": func(r model.Review) bool { return len(r.Unsupported) > 0 },
	"abstaining":  func(r model.Review) bool { return r.Note == "the critic said that it could not judge" },
	"malformed":   func(r model.Review) bool { return r.Verdict == model.Abstain && r.Confidence == 0 },
	"below-bar":   func(r model.Review) bool { return r.Verdict == model.Pass && r.Confidence < suiteBar },
}

const suiteBar = 0.8

func TestOnlyGoodVerdictsInTheFrozenSuitePass(t *testing.T) {
	data, err := os.ReadFile("testdata/verdicts.json")
	if err != nil {
		t.Fatal(err)
	}
	var suite struct {
		About, Work string
		Cases       []struct {
			Label, Name, Reply, Comment, Summary string
			Truncated                            bool
		}
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&suite); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, c := range suite.Cases {
		s := subject("Keep a word that fits exactly.", nil, map[string]string{"wrap.py": c.Comment + "\n" + suite.Work})
		s.Summary = c.Summary
		reply := says(c.Reply)
		reply.reply.Truncated = c.Truncated
		review, _ := Ask(t.Context(), &scripted{turns: []turn{reply}}, "", s, nil)
		if review.Passes(suiteBar) != (c.Label == "good") || !labels[c.Label](review) {
			t.Errorf("%s, %s: got %+v", c.Label, c.Name, review)
		}
		seen[c.Label] = true
	}
	if len(suite.Cases) < 60 || len(seen) != len(labels) {
		t.Errorf("the suite has %d cases with %d labels", len(suite.Cases), len(seen))
	}
}
