package model

import "time"

// PlanState says where a plan stands.
type PlanState string

// The states of a plan.
const (
	PlanOpen    PlanState = "open" // it is running, or can be resumed
	PlanDone    PlanState = "done"
	PlanStopped PlanState = "stopped" // its work was rejected, or a phase failed
)

// PlanInfo sums up a live plan, as its newest branch has it.
type PlanInfo struct {
	ID        int64     `json:"plan"`
	Action    string    `json:"action"`
	Statement string    `json:"statement"`
	State     PlanState `json:"state"`
	// Next names the phase that an open plan has reached.
	Next string       `json:"next,omitempty"`
	Gate GateDecision `json:"gate,omitempty"`
	// Why is the reason for which it stopped.
	Why string `json:"why,omitempty"`
	// Attempt is the last that it made. Applying it applies the whole plan, if that is done.
	Attempt     int64     `json:"attempt,omitempty"`
	Corrections int       `json:"corrections"`
	At          time.Time `json:"at"`
}
