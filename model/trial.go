package model

import "fmt"

// TrialKind is the question that a trial asks.
type TrialKind string

// The kinds of trial.
const (
	Promotion TrialKind = "promotion" // do these rules help?
	Retest    TrialKind = "retest"    // does this active rule still help?
	Placebo   TrialKind = "placebo"   // do these winning rules beat filler text of the same length?
)

// TrialVerdict is a trial's current result.
type TrialVerdict string

// The verdicts. All but the first are final.
const (
	Undecided TrialVerdict = "undecided"
	Won       TrialVerdict = "won"
	Harmful   TrialVerdict = "harmful"
	NoGain    TrialVerdict = "no_gain"   // ended without showing a gain
	TooClose  TrialVerdict = "too_close" // a placebo trial that was inconclusive
	Dissolved TrialVerdict = "dissolved" // the user changed the state of one of its rules
)

// Pair is one task attempted with and without the rule on trial, or stored work that was replayed with and without it.
type Pair struct {
	Course string `json:"course"`
	Task   string `json:"task"`
	// Cluster is the id that the task shares with its siblings.
	Cluster string    `json:"-"`
	With    ArmResult `json:"with"`
	Without ArmResult `json:"without"`
	// Repeats is how many more times each arm attempted the task.
	Repeats int `json:"repeats,omitempty"`
}

// Gain is the share of the task's samples solved with the rule, less the share solved without it.
func (p Pair) Gain() float64 {
	return float64(p.With.solves()-p.Without.solves()) / float64(1+p.Repeats)
}

// Varied reports whether an arm both solved and failed the task.
func (p Pair) Varied() bool {
	return p.With.solves()%(1+p.Repeats) != 0 || p.Without.solves()%(1+p.Repeats) != 0
}

// Replayed reports whether the pair comes from one stored attempt.
func (p Pair) Replayed() bool { return p.With.Attempt != 0 && p.With.Attempt == p.Without.Attempt }

// ArmResult is a graded attempt in one arm of a trial.
type ArmResult struct {
	Attempt int64 `json:"attempt"`
	Solved  bool  `json:"solved"`
	// Again counts the repeats that were solved.
	Again int `json:"solved_again,omitempty"`
}

func (r ArmResult) solves() int {
	if r.Solved {
		return r.Again + 1
	}
	return r.Again
}

// PairTally counts pairs. A win is a task solved more often with the rule, and a loss is one solved more often without it.
type PairTally struct {
	Pairs  int `json:"pairs"`
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	// Replayed counts the pairs that come from stored work.
	Replayed int `json:"replayed,omitempty"`
}

// Add counts one more pair.
func (t PairTally) Add(p Pair) PairTally {
	if t.Pairs++; p.Replayed() {
		t.Replayed++
	}
	switch {
	case p.Gain() > 0:
		t.Wins++
	case p.Gain() < 0:
		t.Losses++
	}
	return t
}

func (t PairTally) String() string {
	text := fmt.Sprintf("helped on %d and hurt on %d of %d tasks", t.Wins, t.Losses, t.Pairs)
	if t.Replayed > 0 {
		text += fmt.Sprintf(", %d by replay", t.Replayed)
	}
	return text
}

// RuleTrial is one sequential test of a rule. It may last many sleeps. Rules has several ids only in an old database.
type RuleTrial struct {
	ID      int64
	Student string
	Kind    TrialKind
	Rules   []int64
	// Of is set on a placebo trial. It is the id of the trial that the rules won.
	Of int64
	// Carried is the e-value from the rules' earlier trials, and multiplies this trial's. It is at most 1, so it never helps.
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

// TrialResult is a trial's status, for display.
type TrialResult struct {
	Trial   int64        `json:"trial"`
	Kind    TrialKind    `json:"kind"`
	Rules   []int64      `json:"rules"`
	Verdict TrialVerdict `json:"verdict"`
	PairTally
	// EValue measures the evidence that the rules help: 1 is none, and they win the trial at 20.
	EValue float64 `json:"e_value"`
	// Needs estimates how many more quiz tasks an undecided trial needs, if the quiz is too small.
	Needs int `json:"needs_tasks"`
	// Summary states the result in one sentence.
	Summary string `json:"summary"`
}
