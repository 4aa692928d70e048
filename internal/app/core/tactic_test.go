package core

import (
	"testing"

	"agentschool/model"
)

func TestChooseTactic(t *testing.T) {
	for name, c := range map[string]struct {
		parameters int64
		talk       model.TacticRecord
		want       model.Tactic
	}{
		"small":            {2e9, model.TacticRecord{}, model.Candidates},
		"large":            {70e9, model.TacticRecord{}, model.Conversation},
		"unknown":          {0, model.TacticRecord{Attempted: 20, OutputTokens: 9000, Seconds: 100}, model.Conversation},
		"unknown and slow": {0, model.TacticRecord{Attempted: 20, OutputTokens: 900, Seconds: 100}, model.Candidates},
	} {
		if got := chooseTactic(c.parameters, c.talk); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
