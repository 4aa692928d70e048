package model

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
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

// RuleReport is a rule with all that is known of it.
type RuleReport struct {
	Rule
	Form RuleForm `json:"form"`
	// Standing says in a few words how it came to its state, or what it waits for.
	Standing string `json:"standing"`
	// Evidence holds its trials, oldest first, and the one that is due.
	Evidence []TrialResult `json:"evidence"`
	// Confidence is one less the anytime-valid p-value of its latest trial for promotion, and nil before any.
	// SetOf is how many rules were in that trial: the confidence is in them together.
	Confidence *float64 `json:"confidence"`
	SetOf      int      `json:"set_of"`
	// Needs is about how many more quiz tasks its trial or re-test would take.
	Needs int `json:"needs_tasks"`
	RuleUse
	History []RuleEvent `json:"history"`
}

// Facts words the report as labels and values.
func (r RuleReport) Facts() [][2]string {
	form, scope, confidence, validated := string(r.Form), "any project", "none yet", "never"
	if r.Mend != "" {
		form += " (" + r.Mend + ")"
	}
	if r.Project != "" {
		scope = "the project where it was learned"
	}
	if r.Confidence != nil {
		confidence = fmt.Sprintf("%d%%", min(99, int(100**r.Confidence)))
	}
	if r.SetOf > 1 {
		confidence += fmt.Sprintf(" in its set of %d, and not in this rule alone", r.SetOf)
	}
	if r.Confidence != nil {
		confidence += "; it takes 95% to win"
	}
	if !r.Validated.IsZero() {
		validated = r.Validated.Format(time.DateOnly)
	}
	return [][2]string{
		{"State", fmt.Sprintf("%s (%s)", r.State, r.Standing)},
		{"Form", form},
		{"Applies to", cmp.Or(r.Language, "all") + " tasks in " + scope},
		{"Mistake", fmt.Sprintf("%s (basis: %s)", r.Mistake, r.Basis)},
		{"Sources", "attempts " + strings.Trim(fmt.Sprint(r.Sources), "[]")},
		{"Confidence", confidence},
		{"Validated", validated},
		{"Uses", strconv.Itoa(r.Uses)},
		{"Recurrence", fmt.Sprintf("before: %s; after: %s; counting %s", r.Before, r.After, cmp.Or(strings.Join(r.Signatures, ", "), "no signature"))},
	}
}
