package model

import (
	"errors"
	"fmt"
	"time"
)

// RuleState is a rule's position in its life cycle.
type RuleState string

// The states of a rule. Outside trials, students get only active rules.
const (
	Candidate RuleState = "candidate"
	OnTrial   RuleState = "trial"
	Active    RuleState = "active"
	Demoted   RuleState = "demoted"
	Rejected  RuleState = "rejected" // by the user
)

// RuleForm says whether a rule is text alone, or what comes with its text.
type RuleForm string

// The forms of a rule.
const (
	WordsForm   RuleForm = "words"
	ExampleForm RuleForm = "example"
	AutofixForm RuleForm = "mend"
	CheckForm   RuleForm = "check"
	TacticForm  RuleForm = "tactic"
)

// Basis is the evidence for the cause of the mistake that a rule addresses.
type Basis string

// The kinds of basis, strongest first.
const (
	Stated      Basis = "stated"     // a tool reported the cause
	Shown       Basis = "shown"      // a minimal fix made the tests pass
	Cited       Basis = "cited"      // the analysing models agreed, but nothing could be run
	FromSuccess Basis = "success"    // drawn from work that passed
	FromAbove   Basis = "above"      // another student or the user solved the task
	Corrected   Basis = "correction" // the user said so to a coding agent
	FromRecord  Basis = "record"     // the student's results suggest it
)

// Guardrail is the part of a rule that a student is given. At most one of Example, Autofix, Check and Approach is set.
type Guardrail struct {
	// Rule is zero for a placebo.
	Rule    int64    `json:"rule"`
	Text    string   `json:"text"`
	Example *Example `json:"example,omitempty"`
	// Autofix names a tool that is run on the work before grading.
	Autofix  string    `json:"mend,omitempty"`
	Check    *Check    `json:"check,omitempty"`
	Approach *Approach `json:"tactic,omitempty"`
	// Language, if set, restricts the rule to tasks in that language.
	Language string `json:"language,omitempty"`
}

// Form says what comes with the guardrail's text.
func (g Guardrail) Form() RuleForm {
	switch {
	case g.Autofix != "":
		return AutofixForm
	case g.Check != nil:
		return CheckForm
	case g.Approach != nil:
		return TacticForm
	case g.Example != nil:
		return ExampleForm
	}
	return WordsForm
}

// PromptText returns the text to put in a model's prompt. It is empty for a rule that code enforces, since
// extra prompt text often makes a small model's answers worse.
func (g Guardrail) PromptText() string {
	if g.Autofix != "" || g.Check != nil || g.Approach != nil {
		return ""
	}
	return g.Text
}

// Example is passing work on a practice task. It is never shown on that task or its siblings.
type Example struct {
	Task      TaskInfo `json:"task"`
	Statement string   `json:"statement"`
	Path      string   `json:"path"`
	Code      string   `json:"code"`
}

// Rule is a guardrail that a sleep learned, with its origin and status.
type Rule struct {
	Guardrail
	Student string `json:"student"`
	// Project is empty if the rule was learned on courses that belong to no project.
	Project string `json:"project,omitempty"`
	// Mistake names what went wrong. A student has one rule per mistake, project and language, so a reworded
	// rule keeps its trial evidence.
	Mistake string `json:"mistake"`
	// Signatures are the error signatures that identify a recurrence of the mistake.
	Signatures []string  `json:"signatures"`
	State      RuleState `json:"state"`
	Basis      Basis     `json:"basis"`
	// Cites is the code that the rule names. The rule is demoted once that code is gone.
	Cites *Citation `json:"cites,omitempty"`
	// Sources are the ids of the attempts that the rule was learned from.
	Sources []int64   `json:"sources"`
	Created time.Time `json:"created"`
	RuleStatus
}

// RuleStatus holds the details of a rule's current state.
type RuleStatus struct {
	// Reason says why the rule is in its current state.
	Reason string `json:"reason,omitempty"`
	// Unproven marks a rule that the user activated although it has not won a trial.
	Unproven bool `json:"unproven"`
	// Awaiting marks a rule that won its trial, but stays in the trial state until the user approves it.
	Awaiting bool `json:"awaiting_approval"`
	// Validated is when the rule last won a trial or passed a re-test. Setup is the student's setup hash at
	// that time, excluding its rules.
	Validated time.Time `json:"last_validated,omitzero"`
	Setup     string    `json:"-"`
}

// RuleChange takes a rule from one state to the next, or changes its status within one.
type RuleChange struct {
	Rule     int64
	From, To RuleState
	RuleStatus
	At time.Time
}

// Change returns a state change that keeps the rule's Validated and Setup.
func (r Rule) Change(to RuleState, reason string, at time.Time) RuleChange {
	return RuleChange{Rule: r.Rule, From: r.State, To: to, At: at, RuleStatus: RuleStatus{Reason: reason, Validated: r.Validated, Setup: r.Setup}}
}

// RuleFilter selects rules, oldest first. Zero fields select all.
type RuleFilter struct {
	Rule    int64
	Student string
	States  []RuleState
}

// ErrRuleMoved reports a change to a rule whose state someone else changed first.
var ErrRuleMoved = errors.New("the rule's state changed meanwhile; look at `school rules list` and try again")

// RuleEvent records that a rule entered a state.
type RuleEvent struct {
	State  RuleState `json:"state"`
	Reason string    `json:"reason"`
	At     time.Time `json:"at"`
}

// Recurrence counts graded attempts, and how many of them made the mistake that a rule addresses.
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

// RuleUse is a rule's results outside trials.
type RuleUse struct {
	// Uses counts the attempts that were given the rule.
	Uses int `json:"uses"`
	// Before covers the student's attempts before the rule first became active. After covers attempts given the rule.
	Before Recurrence `json:"before"`
	After  Recurrence `json:"after"`
}
