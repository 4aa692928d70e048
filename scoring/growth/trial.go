package growth

import (
	"math"
	"slices"
)

// Bets is a sequential test of whether the first arm of a paired trial is better. Each task gives one gain from -1 to 1:
// the difference between the shares of its samples that the two arms solved.
type Bets struct {
	// wealth is the product of 1 + s*gain over the tasks, as a polynomial in the stake s. It is kept in the Bernstein basis,
	// where the mean of the coefficients is the integral over s from 0 to 1.
	wealth       []float64
	tasks        int
	sum, squares float64
}

// NewBets returns the test after some gains.
func NewBets(gains ...float64) Bets {
	e := Bets{wealth: []float64{1}}
	for _, gain := range gains {
		e.Add(gain)
	}
	return e
}

// Add counts one more task.
func (e *Bets) Add(gain float64) {
	if e.tasks, e.sum, e.squares = e.tasks+1, e.sum+gain, e.squares+gain*gain; gain == 0 {
		return
	}
	const ceiling = 1e300
	n := len(e.wealth)
	e.wealth = append(e.wealth, 0)
	for k := n; k > 0; k-- {
		e.wealth[k] = min((float64(n-k)*e.wealth[k]+float64(k)*(1+gain)*e.wealth[k-1])/float64(n), ceiling)
	}
}

// Value is the e-value. If the mean gain is not above zero, the chance that it ever reaches k is at most 1/k, however often
// it is checked and however the number of samples is chosen from earlier tasks.
func (e *Bets) Value() float64 {
	sum := 0.0
	for _, w := range e.wealth {
		sum += w
	}
	return sum / float64(len(e.wealth))
}

// WinsNeeded is the fewest further tasks that could bring the e-value up to bar.
func (e *Bets) WinsNeeded(bar float64) int { return e.needed(bar, 1) }

// TasksNeeded estimates how many further tasks would bring the e-value up to bar, for a rule that gains 20 percentage
// points and is sampled five times on each.
func (e *Bets) TasksNeeded(bar float64) int { return e.needed(bar, 0.2, 0.6, -0.2, 0.4, 0) }

func (e *Bets) needed(bar float64, cycle ...float64) (more int) {
	ahead := Bets{wealth: slices.Clone(e.wealth)}
	for ; ahead.Value() < bar; more++ {
		ahead.Add(cycle[more%len(cycle)])
	}
	return more
}

// Futile reports whether the mean gain is more than two standard errors below 5 percentage points.
// Stopping for futility can only make false promotions rarer.
func (e *Bets) Futile() bool {
	const worthHaving = 0.05
	return e.sum+2*math.Sqrt(e.squares+2) < worthHaving*float64(e.tasks)
}
