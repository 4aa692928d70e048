package core

import (
	"context"

	"agentschool/internal/agent/llm"
	"agentschool/model"
)

const (
	// smallModel is the size below which a model does better with many short candidates than with a long conversation.
	smallModel = 10e9
	// slowWriter is the tokens a second below which a conversation takes too long, whatever the model's size.
	slowWriter = 15
	// enoughAttempts is the record from which a model's speed is known.
	enoughAttempts = 10
)

// chooseTactic picks, by its size or speed, how a chat model is asked to fix a failing test. A rule that has won a trial may
// then change that.
func chooseTactic(parameters int64, talk model.TacticRecord) model.Tactic {
	if parameters > 0 && parameters < smallModel || parameters == 0 && talk.Attempted >= enoughAttempts && float64(talk.OutputTokens) < slowWriter*talk.Seconds {
		return model.Candidates
	}
	return model.Conversation
}

// withTactic returns a student with its tactic chosen. A paid model of unknown size is never asked for many candidates,
// which would multiply its cost.
func (s *Settings) withTactic(ctx context.Context, w model.Worker) (model.Worker, error) {
	if w.Kind != model.Chat {
		return w, nil
	}
	seat, err := s.Roster.Handle(w.Name)
	sampler, ok := seat.Client.(llm.Sampler)
	if err != nil || !ok {
		return w, err
	}
	parameters := sampler.Traits(ctx).Parameters
	if w.Tactic = model.Conversation; w.Paid && parameters == 0 {
		return w, nil
	}
	record, err := s.Runner.Store.TacticRecord(ctx, w.Name)
	w.Tactic = chooseTactic(parameters, record[model.Conversation])
	return w, err
}
