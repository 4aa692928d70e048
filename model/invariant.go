package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// InvariantScope is how widely an invariant holds.
type InvariantScope string

// The scopes, from the most specific to the widest.
const (
	PlanScope    InvariantScope = "plan"
	ActionScope  InvariantScope = "action"
	ProjectScope InvariantScope = "project"
	GlobalScope  InvariantScope = "global"
)

// Width orders the scopes. The lower takes precedence.
func (s InvariantScope) Width() int {
	return slices.Index([]InvariantScope{PlanScope, ActionScope, ProjectScope, GlobalScope}, s)
}

// Invariant is a constraint that a person set. With no Check, Protect or Forbid it is advisory.
type Invariant struct {
	Text string `json:"text" yaml:"text"`
	// Key names what it is about. Of those that share one, only the most specific holds.
	Key string `json:"key,omitempty" yaml:"key,omitempty"`
	// Check is a command for sh -c that must exit 0.
	Check string `json:"check,omitempty" yaml:"check,omitempty"`
	// Protect holds patterns of the paths that may not change.
	Protect []string `json:"protect,omitempty" yaml:"protect,omitempty"`
	// Forbid is a regular expression that no added line may match.
	Forbid string `json:"forbid,omitempty" yaml:"forbid,omitempty"`
	// Action is the one that it holds for, in the action scope.
	Action string         `json:"action,omitempty" yaml:"action,omitempty"`
	Scope  InvariantScope `json:"scope" yaml:"-"`
	// Shared is set when it comes from a project's files, and Own when the user's own command put it there.
	Shared bool `json:"shared,omitempty" yaml:"-"`
	Own    bool `json:"own,omitempty" yaml:"-"`
	// Stale says how its command failed on the starting tree.
	Stale string `json:"stale,omitempty" yaml:"-"`
}

// Digest is the hash of what the invariant says and where it holds.
func (i Invariant) Digest() string {
	i.Own, i.Stale = false, ""
	return Hash(i)
}

// ID is as much of the digest as people type.
func (i Invariant) ID() string { return i.Digest()[:6] }

// Advisory reports whether nothing checks the invariant.
func (i Invariant) Advisory() bool { return i.Check == "" && len(i.Protect) == 0 && i.Forbid == "" }

// Checks words how the invariant is checked.
func (i Invariant) Checks() string {
	var parts []string
	if i.Check != "" {
		parts = append(parts, "`"+i.Check+"` must pass")
	}
	if len(i.Protect) > 0 {
		parts = append(parts, strings.Join(i.Protect, ", ")+" may not change")
	}
	if i.Forbid != "" {
		parts = append(parts, "no added line may match `"+i.Forbid+"`")
	}
	return cmp.Or(strings.Join(parts, "; "), "advisory")
}

func (i Invariant) String() string { return fmt.Sprintf(`the %s invariant "%s"`, i.Scope, i.Text) }

// Reconciler names the invariants that may contradict each other. At most one field is set, and none leaves the choice to a wider scope.
type Reconciler struct {
	BuiltIn bool `json:"builtin,omitempty" yaml:"builtin"`
	// Model is a name as for a critic, which is given Role.
	Model string `json:"model,omitempty" yaml:"model"`
	Role  string `json:"role,omitempty" yaml:"role"`
	// Command is for sh -c, in the sandbox.
	Command string `json:"command,omitempty" yaml:"command"`
}

// Bounds are the invariants of a plan or a phase, with all else that settles and checks them.
type Bounds struct {
	// Invariants are those of every scope in a plan, and the effective ones in an envelope after reconciling.
	Invariants []Invariant `json:"invariants,omitempty"`
	// Overrules names the pairs in which, as the user said, the more specific invariant replaces the other.
	Overrules []string `json:"overrules,omitempty"`
	// Reconciler is the plan's own.
	Reconciler Reconciler `json:"reconciler,omitzero"`
	// Layered is set when the files that the task lays over its base tree are part of the change, as in a review.
	Layered bool `json:"layered,omitempty"`
}

// Reconciled is what holds for a plan, most specific first, and what does not.
type Reconciled struct {
	Effective  []Invariant `json:"effective"`
	Overridden []Override  `json:"overridden,omitempty"`
}

// Override is an invariant that gave way to another.
type Override struct {
	Invariant Invariant `json:"invariant"`
	By        Invariant `json:"by"`
	Why       string    `json:"why"`
}

func (o Override) String() string {
	return fmt.Sprintf("%s gives way to %s: %s", o.Invariant, o.By, o.Why)
}

// InvariantStatus is what checking an invariant on some work showed.
type InvariantStatus string

// The statuses. Only Broken counts against the work.
const (
	Kept     InvariantStatus = "kept"
	Broken   InvariantStatus = "broken"
	Stale    InvariantStatus = "stale"    // its command fails on the starting tree
	Advisory InvariantStatus = "advisory" // nothing checked it
)

// Enforcement is one invariant, checked on one piece of work.
type Enforcement struct {
	Invariant Invariant       `json:"invariant"`
	Status    InvariantStatus `json:"status"`
	Reason    string          `json:"reason,omitempty"`
}

// Breaches words each invariant that the work broke, with its reason.
func (g Grade) Breaches() []string {
	var breaches []string
	for _, e := range g.Invariants {
		if e.Status == Broken {
			breaches = append(breaches, fmt.Sprintf("the change breaks %s: %s", e.Invariant, e.Reason))
		}
	}
	return breaches
}
