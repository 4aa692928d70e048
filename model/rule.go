package model

import (
	"errors"
	"time"
)

// RuleState says how far a rule has come.
type RuleState string

// The states of a rule. Only an active one reaches a student outside a trial.
const (
	Candidate RuleState = "candidate"
	OnTrial   RuleState = "trial"
	Active    RuleState = "active"
	Demoted   RuleState = "demoted"
	Rejected  RuleState = "rejected" // by the user
)

// RuleForm says what goes with a rule's words.
type RuleForm string

// The forms of a rule.
const (
	WordsForm   RuleForm = "words"
	ExampleForm RuleForm = "example"
	MendForm    RuleForm = "mend"
)

// Basis says how the cause behind a lesson is known.
type Basis string

// The bases, strongest first.
const (
	Stated      Basis = "stated"  // by the tools, outright
	Shown       Basis = "shown"   // by a minimal fix that passed
	Cited       Basis = "cited"   // analysts agreed on it, and nothing could be run
	FromSuccess Basis = "success" // drawn from work that passed
)

// Guardrail is a rule as a student is given it. At most one of Example and Mend is set.
type Guardrail struct {
	// Rule is zero for a placebo.
	Rule    int64    `json:"rule"`
	Text    string   `json:"text"`
	Example *Example `json:"example,omitempty"`
	// Mend names the tool that code applies to the work before it is graded.
	Mend string `json:"mend,omitempty"`
	// Language, if set, keeps the rule to tasks in that language.
	Language string `json:"language,omitempty"`
}

// Form is the guardrail's form.
func (g Guardrail) Form() RuleForm {
	switch {
	case g.Mend != "":
		return MendForm
	case g.Example != nil:
		return ExampleForm
	}
	return WordsForm
}

// Told is what a model is told of the guardrail. A mend's words are for people: code does
// its work, and any words in a prompt change a small model's answers, often for the worse.
func (g Guardrail) Told() string {
	if g.Mend != "" {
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

// Rule is a guardrail that sleep learned, with where it came from.
type Rule struct {
	Guardrail
	Student string `json:"student"`
	// Project is empty for a rule that was learned on courses that work anywhere.
	Project string `json:"project,omitempty"`
	// Mistake names what went wrong. A student has one rule for each mistake, project
	// and language, so new words for it keep the evidence.
	Mistake string `json:"mistake"`
	// Signatures are the error signatures by which the mistake is seen to recur.
	Signatures []string  `json:"signatures"`
	State      RuleState `json:"state"`
	Basis      Basis     `json:"basis"`
	// Sources are the attempts that it was learned from.
	Sources []int64   `json:"sources"`
	Created time.Time `json:"created"`
	RuleStatus
}

// RuleStatus is what goes with a rule's state.
type RuleStatus struct {
	// Reason says how the rule came to its state.
	Reason string `json:"reason,omitempty"`
	// Unproven marks an active rule that the user adopted and that has yet to win.
	Unproven bool `json:"unproven"`
	// Awaiting marks a rule that has won and stays on trial until the user approves it.
	Awaiting bool `json:"awaiting_approval"`
	// Validated is when it last won or passed a re-test, and Setup the student's set-up then, without its rules.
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

// Change begins a change that keeps the rule's last validation.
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
