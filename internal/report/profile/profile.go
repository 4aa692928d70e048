package profile

import (
	"time"

	"agentschool/model"
)

// Profile sums up a student's graded attempts, except those in trials. The counts include all of these
// attempts, but abilities use only the attempts that count toward ability. Unknown values are nil.
type Profile struct {
	Student  string          `json:"student"`
	Ability  *float64        `json:"ability"`
	Interval *model.Estimate `json:"ability_interval"`
	// WeaklyLinked is set if the student shares too few tasks with other students for their abilities to be compared.
	WeaklyLinked bool `json:"weakly_linked"`

	// Growth is the verdict of GrowthDetail, which pairs exam results from before and after Since.
	Growth       string           `json:"growth"`
	GrowthDetail model.Comparison `json:"growth_detail"`
	Since        time.Time        `json:"since"`
	// LastSitting and AbilityChange are fallbacks for when no exam results can be paired. Neither decides Growth.
	LastSitting   *model.Difference `json:"last_sitting"`
	AbilityChange *model.Estimate   `json:"ability_change"`
	NextStep      string            `json:"next_step"`

	model.Tally
	FirstTryRate   *float64 `json:"first_try_rate"`
	SecondsToSolve *float64 `json:"seconds_to_solve"` // the mean of solved attempts
	model.Usage
	Failures Failures `json:"failures"`
	// SuspectedFakes are the IDs of passes that may be faked. They are left out of all figures until the user decides on them.
	SuspectedFakes []int64 `json:"suspected_fakes"`

	// Everyday is what a connected agent did for the user, for each of its models. It is in none of the other figures.
	Everyday []model.EverydayTally `json:"everyday"`

	ByLevel    []model.Tally    `json:"by_level"`
	ByDomain   []DomainTally    `json:"by_domain"`
	ByWeek     []WeekTally      `json:"by_week"`
	Strengths  []string         `json:"strengths"`
	Weaknesses []string         `json:"weaknesses"`
	Errors     []RecurringError `json:"recurring_errors"`

	// Stated measures how well the student's own confidence predicted success. Estimated does so for our calibrated estimate.
	Stated    *Calibration `json:"confidence_calibration"`
	Estimated *Calibration `json:"estimate_calibration"`

	// EscalationRate is the share of the tasks offered to the student on a ladder that it passed to the next student.
	EscalationRate *float64               `json:"escalation_rate"`
	Escalations    []model.EscalationRate `json:"escalations_by_week"`

	Trajectory []model.AbilityPoint `json:"trajectory"`
	// Weekly is set if Trajectory goes by week. With too few weeks of data, it goes by attempt instead.
	Weekly bool `json:"trajectory_weekly"`
}

// Failures counts unsolved attempts, and how many of them were due to an unreadable reply, a cut-off reply or a decline.
type Failures struct {
	Total     int `json:"total"`
	Format    int `json:"format"` // the reply was complete, but had no readable edit
	Truncated int `json:"truncated"`
	Declined  int `json:"declined"`
	// FormShare is Format and Truncated as a share of Total.
	FormShare *float64 `json:"format_or_truncation_share"`
}

// DomainTally is a domain's counts and ability.
type DomainTally struct {
	model.Tally
	Ability *model.Estimate `json:"ability"`
}

// WeekTally is a week's counts and how hard its tasks were. Its group name is the date of its Monday, in UTC.
type WeekTally struct {
	model.Tally
	MeanLevel     *float64 `json:"mean_level"`
	HardestSolved int      `json:"hardest_level_solved"` // 0 for none
}

// RecurringError is an error signature that several failed attempts share.
type RecurringError struct {
	Signature string `json:"signature"`
	Count     int    `json:"count"`
	// Earlier and Later are the shares of attempts with this error, in the older and the newer half of all attempts.
	Earlier float64 `json:"earlier"`
	Later   float64 `json:"later"`
	Trend   string  `json:"trend"` // rising, falling or unclear
}

// Calibration compares forecasts of success with what happened.
type Calibration struct {
	N int `json:"n"`
	// Brier is the mean squared error: 0 is perfect, and always saying 50% gives 0.25.
	Brier float64          `json:"brier"`
	Bins  []ReliabilityBin `json:"bins"`
}

// ReliabilityBin groups the forecasts in one probability range, with their mean and the share of tasks actually solved.
type ReliabilityBin struct {
	From     float64 `json:"from"`
	To       float64 `json:"to"`
	N        int     `json:"n"`
	Forecast float64 `json:"forecast"`
	Solved   float64 `json:"solved"`
}
