package model

import (
	"cmp"
	"fmt"
	"time"
)

// Guidance is the instructions that models get in addition to the task. A plan stores the full text, so it
// can run on a machine that lacks the source files.
type Guidance struct {
	Student Role `json:"student,omitzero"`
	Teacher Role `json:"teacher,omitzero"`
	Lens    Lens `json:"lens,omitzero"`
	// OtherLens is set if the user chose a lens other than the task's default.
	OtherLens bool `json:"other_lens,omitempty"`
	// Anchors names the anchors that the task or a role activated. Their text is already in each Role.Body.
	Anchors []string `json:"anchors,omitempty"`
	// Critics maps a critic's name to its role. Other critics use the Teacher role.
	Critics map[string]Role `json:"critics,omitempty"`
	// Rules are the student's active rules, or those of one arm of a trial.
	Rules []Guardrail `json:"rules,omitempty"`
	// Hinted is set if the student has already seen hidden information about this task or a sibling.
	Hinted bool `json:"hinted,omitempty"`
	// SkipAsk is set if the student's stated confidence has shown no skill, so routing does not ask for it.
	SkipAsk bool `json:"skip_ask,omitempty"`
	// ReadsItself names the instruction files that a command agent loads by itself, so the prompt omits them.
	ReadsItself []string `json:"reads_itself,omitempty"`
	// With is what one arm of an ablation adds for the student, and Without what it removes. At most one is set.
	With    Ingredient `json:"with,omitzero"`
	Without Ingredient `json:"without,omitzero"`
}

// IngredientKind is the kind of input that an ablation adds or removes.
type IngredientKind string

// The kinds of ingredient.
const (
	RulesIngredient  IngredientKind = "rules"
	AnchorIngredient IngredientKind = "anchor"
	RoleIngredient   IngredientKind = "role"
	FileIngredient   IngredientKind = "file" // instructions, such as AGENTS.md
)

// Ingredient is the one thing in which the arms of an ablation differ.
type Ingredient struct {
	Kind IngredientKind `json:"kind"`
	// Name is the name of the anchor or role, or the file's path in the task's tree.
	Name string `json:"name,omitempty"`
	// Text is the file's content.
	Text string `json:"text,omitempty"`
}

// Ablated returns the ingredient that the plan adds or removes. It is zero outside an ablation.
func (g Guidance) Ablated() Ingredient { return cmp.Or(g.With, g.Without) }

// ReadsMemory reports whether the student gets memory. In an ablation, only the arm that adds the student's rules does.
func (g Guidance) ReadsMemory() bool {
	return g.Ablated().Kind == "" || g.With.Kind == RulesIngredient
}

// RoleOf returns the role of a critic, or of the teacher who writes a test.
func (g Guidance) RoleOf(critic Worker) Role {
	if role, ok := g.Critics[critic.Name]; ok {
		return role
	}
	return g.Teacher
}

// Reviewer returns the key under which an audit result is stored: a hash of the critic's setup, role and lens.
func (g Guidance) Reviewer(critic Worker) string {
	return Hash([]any{critic.Setup, g.RoleOf(critic).Version, g.Lens.Look, g.OtherLens})
}

// Role is one version of a SKILL.md file, with the text that a model is given.
type Role struct {
	Name    string `json:"name"`
	Version string `json:"version"` // the hash of the file
	Body    string `json:"body"`
}

// Lens is what a review looks for.
type Lens struct {
	Name string `json:"name"`
	Look string `json:"look"` // the instructions given to the critic
}

// RoleVersion is a version of a SKILL.md file that was given to a model, with the results that it got.
type RoleVersion struct {
	Name      string     `json:"role"`
	Version   string     `json:"version"`
	Source    string     `json:"source"`
	Text      string     `json:"-"`
	FirstUsed time.Time  `json:"first_used,omitzero"`
	Work      SolveCount `json:"work"`
	Reviews   Agreement  `json:"reviews"`
}

// SolveCount counts graded attempts, and how many of them were solved.
type SolveCount struct {
	Graded int `json:"graded"`
	Solved int `json:"solved"`
}

// Agreement counts reviews of graded work, and how many of their verdicts matched the grade.
type Agreement struct {
	Reviews int `json:"reviews"`
	Agreed  int `json:"agreed"`
}

// AnchorUse compares results with and without an anchor. Without covers the same students' other attempts in
// the same courses.
type AnchorUse struct {
	Uses    int        `json:"uses"`
	With    SolveCount `json:"with"`
	Without SolveCount `json:"without"`
}

// Short returns the abbreviated version hash.
func (v RoleVersion) Short() string { return v.Version[:min(8, len(v.Version))] }

// Results formats the version's results as a student's role and as a critic's role.
func (v RoleVersion) Results() string {
	switch {
	case v.Work.Graded > 0 && v.Reviews.Reviews > 0:
		return v.Work.String() + ", " + v.Reviews.String()
	case v.Reviews.Reviews > 0:
		return v.Reviews.String()
	}
	return v.Work.String()
}

func (w SolveCount) String() string {
	if w.Graded == 0 {
		return "nothing graded"
	}
	return fmt.Sprintf("solved %d of %d", w.Solved, w.Graded)
}

func (a Agreement) String() string {
	if a.Reviews == 0 {
		return "no review of graded work"
	}
	return fmt.Sprintf("%d of %d verdicts matched the grade", a.Agreed, a.Reviews)
}
