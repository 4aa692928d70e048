package app

import (
	"context"
	"errors"

	"agentschool/model"
)

// trialOptions shape the trials of one sleep. Zero values are the defaults.
type trialOptions struct {
	// Placebo has each winner meet filler of the same length.
	Placebo bool
	// Singly tries each new candidate alone, where by default those that wait together are one set.
	Singly bool
	// NoModel calls no model, and only says what each trial needs.
	NoModel     bool
	Budget      Budget
	Jobs, Tries int
}

// tryRules runs the trials and re-tests that are due, and says how each stands. With an
// error, such as ErrBudget, it still returns what it has; asking again goes on from there.
func (a *App) tryRules(context.Context, string, trialOptions, model.Sink) ([]model.TrialResult, error) {
	return nil, errors.ErrUnsupported
}

// trialEstimate is the most that tryRules would take now. It calls no server.
func (a *App) trialEstimate(context.Context, string) (model.TrialEstimate, error) {
	return model.TrialEstimate{}, nil
}
