package model

import "cmp"

// Lineage is a live plan's place among others.
type Lineage struct {
	// Parent is the First of the plan that started this one, and Slot the phase or step that this one does for it.
	Parent int64  `json:"parent,omitempty"`
	Slot   string `json:"slot,omitempty"`
	// Origin is the plan that the first of its corrections branched from, and Correction says what the last one did.
	Origin     int64  `json:"origin,omitempty"`
	Correction string `json:"correction,omitempty"`
	// Added are those of a child's invariants that it did not inherit.
	Added []Invariant `json:"added,omitempty"`
	// Superseded is set once a correction has put an end to the plan.
	Superseded bool `json:"-"`
	// Pruned is set once its transcript has been pruned, after which its tree may be gone.
	Pruned bool `json:"-"`
}

// First is the id that a plan had before any correction. All its branches go by it.
func (p Plan) First() int64 { return cmp.Or(p.Origin, p.ID) }

// Stage is a phase of a parent's action, with those who will do it.
type Stage struct {
	Phase   ActionPhase `json:"phase"`
	Student Worker      `json:"student"`
	Ladder  []Rung      `json:"ladder,omitempty"`
	Routing *Routing    `json:"routing,omitempty"`
	Critics []Worker    `json:"critics,omitempty"`
	// Given stands in for the phase's output.
	Given *Material `json:"given,omitempty"`
}

// Staffed returns the plan as one that does a stage.
func (p Plan) Staffed(s Stage) Plan {
	p.Stages, p.Phase, p.Task.Kind = nil, s.Phase, s.Phase.Kind
	if s.Phase.Ask != "" {
		p.Task.Statement += "\n\n" + s.Phase.Ask
	}
	p.Student, p.Ladder, p.Routing, p.Critics = s.Student, s.Ladder, s.Routing, s.Critics
	if s.Given != nil {
		return p.With(*s.Given)
	}
	return p
}

// With returns the plan with the user's material in place of a student's work.
func (p Plan) With(m Material) Plan {
	p.Student, p.Ladder, p.Routing, p.Learned = Worker{Name: User, Kind: Imported}, nil, nil, ""
	p.Given, p.Answer, p.Task.ByUser, p.Limits.Tries = cmp.Or(m.Name, "their own"), &Answer{Reply: &m.Text}, true, 1
	if m.Kind == Code {
		p.Answer = &Answer{Patch: &m.Text}
	}
	return p
}

// Share says which of the failing tests are the targets of one child among several.
type Share struct {
	// Tests are those that its step names. One that does not fail is passed over.
	Tests []string `json:"tests,omitempty"`
	// Rest gives it all that fail, if it has no others.
	Rest bool `json:"rest,omitempty"`
}

// ChildResult is what a parent records of a child that has ended.
type ChildResult struct {
	Plan    int64 `json:"plan"`
	Attempt int64 `json:"attempt"`
	Gate    Gate  `json:"gate"`
	// Stop says why the parent cannot go on. Held is set if the child's patch would not have earned auto by itself.
	Stop string `json:"stop,omitempty"`
	Held bool   `json:"held,omitempty"`
	// Text is an analysis, a plan or a diff, and Steps are the plan's.
	Text  string     `json:"text,omitempty"`
	Steps []PlanStep `json:"steps,omitempty"`
	// Files holds every change since the parent's tree, those of earlier children included.
	Files Files `json:"files,omitempty"`
}
