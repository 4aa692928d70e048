package model

// Action is a template of phases. An action with one phase runs as one plan. Any
// other runs as a parent, which does no work itself: each of its phases, and each
// step of a phase with EachStep, is a child plan with its own records and gate.
type Action struct {
	Name        string `json:"action"`
	Description string `json:"description"`
	// Source is the file that it came from, or "built-in".
	Source string        `json:"source"`
	Phases []ActionPhase `json:"phases"`
	// Invariants hold in every plan of the action.
	Invariants []Invariant `json:"invariants,omitempty"`
	Reconciler Reconciler  `json:"reconciler,omitzero"`
}

// ActionPhase is one phase of an action, with all that it is allowed.
type ActionPhase struct {
	Name string `json:"name" yaml:"name"`
	Kind Kind   `json:"kind" yaml:"kind"`
	Role string `json:"role" yaml:"role"`
	// Ask follows the request in the phase's statement.
	Ask string `json:"ask,omitempty" yaml:"ask"`
	// Reads names the earlier phases whose output it is shown, beside the request and the tree.
	Reads []string `json:"reads,omitempty" yaml:"reads"`
	// Writes holds patterns of the paths that it may change.
	Writes []string `json:"writes" yaml:"writes"`
	// EachStep names an earlier planning phase, for each of whose steps this one runs.
	EachStep string `json:"each_step,omitempty" yaml:"each_step"`
}

// Material is what the user gives in place of a phase's output: an analysis, a plan, or a patch, whose Kind is Code.
type Material struct {
	Kind Kind `json:"kind"`
	// Name is what messages call it, such as its file.
	Name string `json:"name"`
	Text string `json:"text"`
}

// User is the author of all Material.
const User = "user"
