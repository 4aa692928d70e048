package model

// Guidance is what models are told on one task, beside the task itself. A plan
// holds it whole, so that it can be run where the files that it came from are not.
type Guidance struct {
	Student Role `json:"student,omitzero"`
	Teacher Role `json:"teacher,omitzero"`
	Lens    Lens `json:"lens,omitzero"`
	// Anchors names those that the task or a role activated. Their text is in the roles' bodies.
	Anchors []string `json:"anchors,omitempty"`
}

// Role is one version of a SKILL.md, as a model is given it.
type Role struct {
	Name    string `json:"name"`
	Version string `json:"version"` // the hash of the file
	Body    string `json:"body"`
}

// Lens is what a review looks for.
type Lens struct {
	Name string `json:"name"`
	Look string `json:"look"` // the words that the critic is given
}
