package model

import (
	"cmp"
	"fmt"
	"strings"
)

// Check is a rule's mistake as something that runs. Exactly one field is set.
type Check struct {
	// Pattern is a regular expression that no added line of code may match.
	Pattern string `json:"pattern,omitempty"`
	// Command is for sh -c in the sandbox, and must exit 0. It may run a linter or a test.
	Command string `json:"command,omitempty"`
}

func (c Check) String() string {
	if c.Command != "" {
		return "the command " + c.Command
	}
	return "the pattern " + c.Pattern
}

// LearnedScope is the scope under which a grade lists a check that fired.
const LearnedScope InvariantScope = "learned"

// Approach changes how a student is asked to do one kind of work. Zero fields change nothing.
type Approach struct {
	Work        WorkType `json:"work"`
	Tactic      Tactic   `json:"tactic,omitempty"`
	Context     int      `json:"context,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	Candidates  int      `json:"candidates,omitempty"`
}

func (a Approach) String() string {
	var parts []string
	if a.Tactic != "" {
		parts = append(parts, "the tactic "+string(a.Tactic))
	}
	if a.Context > 0 {
		parts = append(parts, fmt.Sprintf("a brief of %d characters", a.Context))
	}
	if a.Temperature != nil {
		parts = append(parts, fmt.Sprintf("temperature %g", *a.Temperature))
	}
	if a.Candidates > 0 {
		parts = append(parts, fmt.Sprintf("%d candidates for each place", a.Candidates))
	}
	return strings.Join(parts, " and ")
}

// Apply returns a chat student with the approach.
func (a Approach) Apply(w Worker) Worker {
	w.Tactic, w.Context = cmp.Or(a.Tactic, w.Tactic), cmp.Or(a.Context, w.Context)
	w.Temperature, w.Candidates = cmp.Or(a.Temperature, w.Temperature), cmp.Or(a.Candidates, w.Candidates)
	return w
}

// Citation is the definition in a repository that a rule tells the student to use.
type Citation struct {
	Path string `json:"path"`
	Name string `json:"name"`
}
