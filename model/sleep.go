package model

import "time"

// SleepStage is one part of a sleep.
type SleepStage string

// The stages, in the order in which they run.
const (
	Analysing  SleepStage = "analyse"
	Clustering SleepStage = "cluster"
	Phrasing   SleepStage = "phrase"
	Trying     SleepStage = "trial" // trials, re-tests and demotions
)

// Sleep is what one sleep found and did. It is stored before its trials begin, and again when they end.
type Sleep struct {
	ID      int64     `json:"sleep"`
	Student string    `json:"student"`
	At      time.Time `json:"at"`
	// Attempts and Failures count the recent practice and live work that it read, and Latest is the newest of them.
	Attempts int   `json:"attempts"`
	Failures int   `json:"failures"`
	Latest   int64 `json:"latest_attempt"`
	// LeftOut counts the failures with no cause shown, and Episodes those that it consolidated.
	LeftOut  int       `json:"left_out"`
	Episodes int       `json:"episodes"`
	Clusters []Cluster `json:"clusters"`
	// Trials is how each trial and re-test stood when the sleep ended.
	Trials []TrialResult `json:"trials"`
	// Spent is what all its stages used.
	Spent Spending `json:"spent"`
	// Finished is false for a sleep that was stopped, or is still at its trials.
	Finished bool `json:"finished"`
	// Note is the hand-off note, for the user.
	Note string `json:"note"`
	// Summary is YAML for the archival layer, from courses that work anywhere.
	// ProjectSummaries holds what belongs to one project, by its id.
	Summary          string            `json:"summary"`
	ProjectSummaries map[string]string `json:"project_summaries,omitempty"`
}

// Cluster is a group of attempts that share one mistake.
type Cluster struct {
	// Mistake names it, and Signature is the commonest error signature by which it showed.
	Mistake   string `json:"mistake"`
	Signature string `json:"signature"`
	Language  string `json:"language,omitempty"`
	Project   string `json:"project,omitempty"`
	Basis     Basis  `json:"basis"`
	// Tasks names each distinct task, and one of each set of siblings.
	Tasks    []string `json:"tasks"`
	Attempts []int64  `json:"attempts"`
	// Rule is the rule made of it, and zero for a cluster that stays a reference note.
	Rule int64    `json:"rule,omitempty"`
	Text string   `json:"text,omitempty"`
	Form RuleForm `json:"form,omitempty"`
	// Why says what the choice of form rests on.
	Why string `json:"why,omitempty"`
}
