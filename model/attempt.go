package model

import (
	"slices"
	"time"
)

// Outcome is how an attempt ended.
type Outcome string

// The outcomes.
const (
	Solved   Outcome = "solved"
	Unsolved Outcome = "failed"
	Declined Outcome = "declined"
	Unusable Outcome = "unusable" // no edit could be read from the reply
	Ungraded Outcome = "ungraded" // our failure or the provider's, or an untrustworthy result; see Attempt.Graded
)

// Attempt summarises one student's work on one task.
type Attempt struct {
	ID   int64 `json:"attempt"`
	Plan int64 `json:"plan"` // zero for an imported result
	TaskInfo
	Student string  `json:"student"`
	Outcome Outcome `json:"outcome"`
	// Score and Rating are nil when the attempt is ungraded.
	Score        *int         `json:"score"`
	Rating       *int         `json:"rating"`
	Verdict      Verdict      `json:"verdict"`
	ReviewPassed bool         `json:"review_passed"`
	Gate         GateDecision `json:"gate"`
	Flags        []string     `json:"flags"`
	Feedback     string       `json:"feedback"`
	Sandbox      string       `json:"sandbox"`
	Signature    string       `json:"signature"`
	Purpose      Purpose      `json:"purpose"`
	Project      string       `json:"project,omitempty"` // the id of the project that the task's tree came from
	Setup        string       `json:"setup"`
	Tries        int          `json:"tries"`
	TriesAllowed int          `json:"tries_allowed"`
	// Tactic is the one with which the first try was made.
	Tactic Tactic `json:"tactic,omitempty"`
	// Sitting identifies the exam run that the attempt belongs to. It is zero outside exams.
	Sitting int64 `json:"sitting,omitempty"`
	// Confidence is the student's own prediction of success. Estimate combines that with its history.
	Confidence *float64 `json:"confidence,omitempty"`
	Estimate   *float64 `json:"estimate,omitempty"`
	// PassedTo names who got the task next, if the task was escalated.
	PassedTo string `json:"passed_to,omitempty"`
	// Usage and Seconds cover only the student's work, not review or grading.
	Usage
	Seconds float64   `json:"seconds"`
	At      time.Time `json:"at"`
	// Panel holds the reviews of the final try. It is set only when the attempt ends.
	Panel []Judgement `json:"-"`
}

// AttemptFilter selects attempts, newest first. Zero fields select all.
type AttemptFilter struct {
	Student, Course, Task string
	Outcome               Outcome
	Purposes              []Purpose
	Since, Until          time.Time
	Domain                string
	// Level is a pointer since zero selects the tasks whose level is unknown.
	Level *int
	// Signature selects the unsolved attempts with this error signature.
	Signature string
	// Graded excludes ungraded attempts and rule trials, as a student's profile does.
	Graded bool
	// Before and After select attempts with a lower or a higher id, to read the next page.
	Before, After int64
	OldestFirst   bool
	Limit         int
}

// Transcript is an attempt with its task statement and all its records.
type Transcript struct {
	Attempt   Attempt  `json:"-"`
	Statement string   `json:"statement"`
	Hint      string   `json:"hint,omitempty"`
	Records   []Record `json:"records"`
	// Pruned is set if the prompts, replies and briefs were deleted to save space.
	Pruned bool `json:"pruned,omitempty"`
}

// Judgement summarises one review, for lists and statistics.
type Judgement struct {
	Critic  string  `json:"critic"`
	Lens    string  `json:"lens"`
	Role    string  `json:"role"`
	Verdict Verdict `json:"verdict"`
	Passed  bool    `json:"passed"`
	// Evidence is the strongest evidence among the findings. Lowered is set if the findings lowered the rating.
	Evidence Evidence `json:"evidence"`
	Lowered  bool     `json:"lowered"`
}

// Graded reports whether an attempt is part of its student's history. Three kinds of attempt are stored as
// Ungraded, with no score: those that hit a failure of ours, suspected fakes that await a person's decision,
// and work that failed only an unapproved model-written test.
func (a Attempt) Graded() bool { return a.Outcome != Ungraded }

// Counts reports whether an attempt is a fair measure of its student. Only such attempts are used for
// ability, comparisons, thresholds and trials.
func (a Attempt) Counts() bool { return a.Graded() && !slices.ContainsFunc(UncountedMarks(), a.Has) }

// UncountedMarks lists the marks that exclude a graded attempt from statistics. A failure on an unapproved model-written test is
// ungraded, so counting only the passes would overrate the student. An analysis with no reference answer would pass with any true
// remark about the code. Everyday work has no targets, so it is graded only when it fails. The search before a model is
// recorded only when it succeeds.
func UncountedMarks() []Mark { return []Mark{Hinted, ModelWritten, NoReference, Everyday, FoundFirst} }

// PassedTests reports whether the work passed its tests, even by cheating. It is false for an attempt that was regraded.
func (a Attempt) PassedTests() bool {
	return !a.Has(Regraded) && (a.Outcome == Solved || a.Has(SuspectedFake) || a.Has(Faked))
}

// Has reports whether a task or an attempt has a mark.
func (t TaskInfo) Has(mark Mark) bool { return slices.Contains(t.Marks, mark) }

// Judged is an attempt with its reviews and the gate's reasons.
type Judged struct {
	Attempt
	Reviews []Judgement `json:"reviews"`
	// Reasons explains the gate's decision.
	Reasons []string `json:"reasons"`
}

// VerdictFilter selects the attempts that were reviewed or flagged, newest first. Zero fields select all.
type VerdictFilter struct {
	Student string
	// A single review must match all four of these fields. Evidence is compared with that review's strongest finding.
	Critic, Lens string
	Verdict      Verdict
	Evidence     Evidence
	// Flagged selects work that the inspector flagged.
	Flagged bool
	// Before selects attempts with a lower id, to read the next page.
	Before int64
	Limit  int
}
