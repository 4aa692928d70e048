package model

import "time"

// DecisionType says what a node of a decision tree stands for.
type DecisionType string

// The types of decision.
const (
	ActionDecision      DecisionType = "action"
	InvariantEnforced   DecisionType = "invariant_enforced"
	InvariantOverridden DecisionType = "invariant_overridden"
	InvariantAdded      DecisionType = "invariant_added"     // by a child, as its parent's tree shows it
	InvariantUnsettled  DecisionType = "invariant_unsettled" // the plan has yet to reconcile it
	TargetsDecision     DecisionType = "targets"
	RoutingDecision     DecisionType = "routing"
	PhaseDecision       DecisionType = "phase" // a child plan that does one phase
	ChildDecision       DecisionType = "child" // a child plan that does one step
	WorkDecision        DecisionType = "work"
	RefusalDecision     DecisionType = "refusal"
	CheckDecision       DecisionType = "check"
	VerdictDecision     DecisionType = "verdict"
	GradeDecision       DecisionType = "grade"
	EscalationDecision  DecisionType = "escalation"
	FaultDecision       DecisionType = "fault"
	GateMade            DecisionType = "gate"
	CorrectionDecision  DecisionType = "correction"
	Superseded          DecisionType = "superseded" // a decision of an old branch
)

// Decision is one node of a plan's decision tree.
type Decision struct {
	// ID stays the same for as long as the decision stands.
	ID   string       `json:"decision"`
	Type DecisionType `json:"type"`
	Text string       `json:"text"`
	// Note qualifies the text, as an invariant's scope does.
	Note string `json:"note,omitempty"`
	// Was is the type that a Superseded decision had.
	Was DecisionType `json:"was,omitempty"`
	// Parent is the decision that this one hangs from, Depth levels below the top.
	Parent  string `json:"parent,omitempty"`
	Depth   int    `json:"depth"`
	Plan    int64  `json:"plan"`
	Attempt int64  `json:"attempt,omitempty"`
	// Replace says what may be put in its place. It is empty if it can only be removed.
	Replace Replacement `json:"replace,omitempty"`
}

// Replacement is what a correction may put in place of a decision.
type Replacement string

// The replacements.
const (
	ByText    Replacement = "text"
	ByStudent Replacement = "student"
	ByCritic  Replacement = "critic"
	ByFile    Replacement = "file" // its content
)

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

// PlanTree is a plan's decisions, each after the one that it hangs from.
type PlanTree struct {
	PlanInfo
	Decisions []Decision `json:"decisions"`
}
