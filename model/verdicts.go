package model

// Judged is an attempt with what the critics and the gate made of it.
type Judged struct {
	Attempt
	Reviews []Judgement `json:"reviews"`
	// Reasons are the gate's.
	Reasons []string `json:"reasons"`
}

// VerdictFilter selects the attempts that were reviewed or flagged, newest first. Zero fields select all.
type VerdictFilter struct {
	Student string
	// One review must match all of these four. Evidence is that of its strongest finding.
	Critic, Lens string
	Verdict      Verdict
	Evidence     Evidence
	// Flagged selects work that the inspector flagged.
	Flagged bool
	// Before selects attempts with a lower id, to read the next page.
	Before int64
	Limit  int
}
