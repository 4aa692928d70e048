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
	// enoughAttempts is the record that a tactic needs before its results count.
	enoughAttempts = 10
)

// chooseTactic picks how a chat model is asked to fix a failing test. Its size or speed gives a first choice, and its
// record overrules that: the other tactic is tried if the first solves almost nothing, and then the better is kept.
func chooseTactic(parameters int64, record map[model.Tactic]model.TacticRecord) model.Tactic {
	first, other := model.Conversation, model.Candidates
	talk := record[model.Conversation]
	if parameters > 0 && parameters < smallModel || parameters == 0 && talk.Attempted >= enoughAttempts && float64(talk.OutputTokens) < slowWriter*talk.Seconds {
		first, other = other, first
	}
	a, b := record[first], record[other]
	switch {
	case a.Attempted < enoughAttempts:
	case b.Attempted < enoughAttempts && a.Solved*enoughAttempts < a.Attempted && first == model.Conversation:
		return other
	case b.Attempted >= enoughAttempts && b.Solved*a.Attempted > a.Solved*b.Attempted:
		return other
	}
	return first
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
	w.Tactic = chooseTactic(parameters, record)
	return w, err
}
