package model

import (
	"fmt"
	"time"
)

// Direction is the result of a comparison.
type Direction string

// The directions. Unclear does not mean that there is no difference.
const (
	Better  Direction = "better"
	Worse   Direction = "worse"
	Unclear Direction = "unclear"
)

// MaxRepeats limits how often an exam repeats one task.
const MaxRepeats = 10

// Difference is the mean paired difference in one measure, with its 95% interval.
type Difference struct {
	Verdict Direction `json:"verdict"`
	Effect  float64   `json:"effect"`
	Low     float64   `json:"low"`
	High    float64   `json:"high"`
	// P is the two-sided p-value of the sign-flip test.
	P float64 `json:"p"`
	// N is the number of shared tasks; repeats and sibling tasks count once.
	N int `json:"n"`
	// Mean is the mean of the results being judged, and Against the mean of the results they are compared with.
	Mean    float64 `json:"mean"`
	Against float64 `json:"against"`
}

// Comparison compares two sets of results on the same tasks. The embedded Difference is in the fraction of
// tasks solved, so 0.2 is 20 percentage points.
type Comparison struct {
	Difference
	// Advice says how to get a clear verdict, if the verdict is unclear.
	Advice string `json:"advice,omitempty"`
	// Each of these is nil if no pair of results has the measure. Fewer tokens, seconds and dollars are better.
	Score   *Difference       `json:"score,omitempty"`
	Tokens  *Difference       `json:"tokens,omitempty"`
	Seconds *Difference       `json:"seconds,omitempty"`
	Cost    *Difference       `json:"cost_usd,omitempty"`
	ByLevel []LevelDifference `json:"by_level,omitempty"`
}

// LevelDifference is the difference in the fraction of tasks solved at one level.
type LevelDifference struct {
	Level int `json:"level"`
	Difference
}

// Summary formats the verdict with its effect, interval and sample size.
func (c Comparison) Summary() string {
	if c.N == 0 {
		return fmt.Sprintf("%s: no shared tasks", c.Verdict)
	}
	return fmt.Sprintf("%s: %+.0f points (95%% interval %+.0f to %+.0f, n = %d)", c.Verdict, 100*c.Effect, 100*c.Low, 100*c.High, c.N)
}

// Estimate is an ability or a difficulty, in logits, with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	SD    float64 `json:"sd"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// N is the number of observations; sibling tasks and repeats count once. If N is 0, the estimate is the prior.
	N int `json:"n"`
}

// AbilityPoint is a student's estimated ability at one point in time.
type AbilityPoint struct {
	Estimate
	At           time.Time `json:"at"`
	Week         string    `json:"week"`    // the date of the week's Monday, in UTC
	Results      int       `json:"results"` // the number of results counted up to At
	Setup        string    `json:"setup"`
	SetupChanged bool      `json:"setup_changed"`
	// Slept is set if the student had a sleep between the previous point and this point.
	Slept bool `json:"slept"`
}

// Course is a named set of tasks.
type Course struct {
	Name     string `json:"course"`
	Tasks    int    `json:"tasks"`
	Practice int    `json:"practice"`
	Quiz     int    `json:"quiz"`
	Exam     int    `json:"exam"`
}

// Tally counts the graded attempts in one group, such as a level or a week.
type Tally struct {
	Group     string  `json:"group,omitempty"`
	Attempted int     `json:"attempted"`
	Solved    int     `json:"solved"`
	MeanScore float64 `json:"mean_score"`
}
