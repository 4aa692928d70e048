package core

import (
	"testing"

	"agentschool/model"
)

func TestChooseTactic(t *testing.T) {
	type record = map[model.Tactic]model.TacticRecord
	quick := func(solved int) model.TacticRecord {
		return model.TacticRecord{Attempted: 20, Solved: solved, OutputTokens: 9000, Seconds: 100}
	}
	for name, c := range map[string]struct {
		parameters int64
		record     record
		want       model.Tactic
	}{
		"small":                    {2e9, nil, model.Candidates},
		"large":                    {70e9, nil, model.Conversation},
		"unknown":                  {0, record{model.Conversation: quick(10)}, model.Conversation},
		"unknown and slow":         {0, record{model.Conversation: {Attempted: 20, Solved: 10, OutputTokens: 900, Seconds: 100}}, model.Candidates},
		"large and solves little":  {70e9, record{model.Conversation: quick(1)}, model.Candidates},
		"large and no better else": {70e9, record{model.Conversation: quick(1), model.Candidates: quick(1)}, model.Conversation},
		"small but talks well":     {2e9, record{model.Conversation: quick(9), model.Candidates: quick(4)}, model.Conversation},
	} {
		if got := chooseTactic(c.parameters, c.record); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
