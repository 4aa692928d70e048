package model

import "time"

// SleepStage is one part of a sleep.
type SleepStage string

// The stages, in the order in which they run.
const (
	Practising SleepStage = "practise" // only overnight
	Analysing  SleepStage = "analyse"
	Clustering SleepStage = "cluster"
	Phrasing   SleepStage = "phrase"
	Trying     SleepStage = "trial" // trials, re-tests and demotions
	Examining  SleepStage = "exam"  // only overnight
)

// Sleep reports one run of learning from a student's recent attempts. It is stored before the trials begin,
// and again when they end.
type Sleep struct {
	ID      int64     `json:"sleep"`
	Student string    `json:"student"`
	At      time.Time `json:"at"`
	// Attempts and Failures count the practice and live attempts that were read. Latest is the id of the newest.
	Attempts int   `json:"attempts"`
	Failures int   `json:"failures"`
	Latest   int64 `json:"latest_attempt"`
	// LeftOut counts the failures whose cause was not found. Episodes counts the episodes that were consolidated.
	LeftOut  int       `json:"left_out"`
	Episodes int       `json:"episodes"`
	Clusters []Cluster `json:"clusters"`
	// Trials holds the status of each trial and re-test when the sleep ended.
	Trials []TrialResult `json:"trials"`
	// Spent is the total cost of all stages.
	Spent Spending `json:"spent"`
	// Finished is false if the sleep was stopped or is still running trials.
	Finished bool `json:"finished"`
	// Note is a short report for the user.
	Note string `json:"note"`
	// Headlines say in five lines what was read, learned, gained and spent, and what to do next.
	Headlines []string `json:"headlines,omitempty"`
	// Exam is the result of the exam that ended an overnight sleep, in a sentence.
	Exam string `json:"exam,omitempty"`
	// Summary is YAML for the archival memory layer, covering courses that belong to no project.
	// ProjectSummaries holds the same for each project, by project id.
	Summary          string            `json:"summary"`
	ProjectSummaries map[string]string `json:"project_summaries,omitempty"`
}

// Cluster is a group of attempts that share one mistake.
type Cluster struct {
	// Mistake names the shared mistake. Signature is its most common error signature.
	Mistake   string `json:"mistake"`
	Signature string `json:"signature"`
	Language  string `json:"language,omitempty"`
	Project   string `json:"project,omitempty"`
	Basis     Basis  `json:"basis"`
	// Tasks names the distinct tasks; sibling tasks are listed once.
	Tasks    []string `json:"tasks"`
	Attempts []int64  `json:"attempts"`
	// Rule is the id of the rule made from the cluster, or zero if the cluster is only a note in the summary.
	Rule int64    `json:"rule,omitempty"`
	Text string   `json:"text,omitempty"`
	Form RuleForm `json:"form,omitempty"`
	// Why explains the choice of Form.
	Why string `json:"why,omitempty"`
}
