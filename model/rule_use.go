package model

import (
	"fmt"
	"time"
)

// RuleEvent is a state that a rule entered.
type RuleEvent struct {
	State  RuleState `json:"state"`
	Reason string    `json:"reason"`
	At     time.Time `json:"at"`
}

// Recurrence counts graded attempts, and those that ended in a rule's mistake.
type Recurrence struct {
	Attempts int `json:"attempts"`
	Mistakes int `json:"mistakes"`
}

func (r Recurrence) String() string {
	if r.Attempts == 0 {
		return "no attempts"
	}
	return fmt.Sprintf("%d of %d attempts (%d%%)", r.Mistakes, r.Attempts, 100*r.Mistakes/r.Attempts)
}

// RuleUse is what came of a rule outside its trials.
type RuleUse struct {
	// Uses counts the attempts that were given it.
	Uses int `json:"uses"`
	// Before covers the student's work before the rule was first active, and After the work that was given it.
	Before Recurrence `json:"before"`
	After  Recurrence `json:"after"`
}
