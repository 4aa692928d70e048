package model

import "fmt"

// TrialKind is the question that a trial asks.
type TrialKind string

// The kinds of trial.
const (
	Promotion TrialKind = "promotion" // do these rules help?
	Retest    TrialKind = "retest"    // does this active rule still help?
	Placebo   TrialKind = "placebo"   // do these winners beat filler of the same length?
)

// TrialVerdict is how a trial stands.
type TrialVerdict string

// The verdicts. All but the first are final.
const (
	Undecided TrialVerdict = "undecided"
	Won       TrialVerdict = "won"
	Harmful   TrialVerdict = "harmful"
	NoGain    TrialVerdict = "no_gain"   // it had its chance and showed no gain
	TooClose  TrialVerdict = "too_close" // a placebo trial that could not tell
	Dissolved TrialVerdict = "dissolved" // the user moved one of its rules
)

// Pair is one quiz task attempted with and without the rules on trial.
type Pair struct {
	Course string `json:"course"`
	Task   string `json:"task"`
	// Cluster is the id that the task shares with its siblings.
	Cluster string    `json:"-"`
	With    ArmResult `json:"with"`
	Without ArmResult `json:"without"`
}

// ArmResult is a graded attempt in one arm of a trial.
type ArmResult struct {
	Attempt int64 `json:"attempt"`
	Solved  bool  `json:"solved"`
}

// PairTally counts pairs. A win was solved only with the rules, and a loss only without.
type PairTally struct {
	Pairs  int `json:"pairs"`
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
}

// Add counts one more pair.
func (t PairTally) Add(p Pair) PairTally {
	t.Pairs++
	switch {
	case p.With.Solved && !p.Without.Solved:
		t.Wins++
	case p.Without.Solved && !p.With.Solved:
		t.Losses++
	}
	return t
}

func (t PairTally) String() string {
	return fmt.Sprintf("%d won and %d lost of %d paired tasks", t.Wins, t.Losses, t.Pairs)
}

// RuleTrial is one sequential test of a fixed set of rules. It may last many sleeps.
type RuleTrial struct {
	ID      int64
	Student string
	Kind    TrialKind
	Rules   []int64
	// Of is the trial whose winners a placebo trial meets.
	Of int64
	// Carried, at most 1, is the e-value that the rules brought from earlier trials.
	Carried float64
	Pairs   []Pair
	Verdict TrialVerdict
}

// Tally counts the trial's pairs.
func (t RuleTrial) Tally() (tally PairTally) {
	for _, p := range t.Pairs {
		tally = tally.Add(p)
	}
	return tally
}

// TrialResult is how a trial stands, for people.
type TrialResult struct {
	Trial   int64        `json:"trial"`
	Kind    TrialKind    `json:"kind"`
	Rules   []int64      `json:"rules"`
	Verdict TrialVerdict `json:"verdict"`
	PairTally
	// EValue is the evidence that the rules help. They win at 20.
	EValue float64 `json:"e_value"`
	// Needs is about how many more quiz tasks an undecided trial would take, if the quiz is too small.
	Needs int `json:"needs_tasks"`
	// Summary says all this in a sentence.
	Summary string `json:"summary"`
}
