package growth

import (
	"math"

	"agentschool/model"
)

// EValue is the evidence that the first arm of a paired trial is the better. Only
// discordant pairs count: it is their likelihood ratio against a fair coin, averaged
// over every chance of a win from a half to one. If the arm is no better, the chance
// that it ever reaches k is at most 1/k, however often it is looked at.
func EValue(wins, losses int) float64 {
	// The integral is B(wins+1, losses+1) times the sum of C(n+1, k) for k up to wins.
	n := wins + losses
	sum := 0.0
	for k := range wins + 1 {
		sum += math.Exp(logFactorial(wins) + logFactorial(losses) - logFactorial(k) - logFactorial(n+1-k))
	}
	return min(sum, math.MaxFloat64)
}

func logFactorial(n int) float64 {
	v, _ := math.Lgamma(float64(n + 1))
	return v
}

// WinsNeeded is the fewest further pairs that could bring the e-value to a bar.
func WinsNeeded(wins, losses int, bar float64) int {
	more := 0
	for EValue(wins+more, losses) < bar {
		more++
	}
	return more
}

// PairsNeeded is about how many further pairs would bring the e-value to a bar, for a rule worth 20 points.
func PairsNeeded(wins, losses int, bar float64) int {
	const winEvery, loseEvery = 4, 20
	more := 0
	for EValue(wins+more/winEvery, losses+more/loseEvery) < bar {
		more += winEvery
	}
	return more
}

// Futile reports whether a gain of 5 points lies two standard errors above what the
// pairs show. Stopping for that can only make a false promotion rarer.
func Futile(t model.PairTally) bool {
	const worthHaving = 0.05
	return float64(t.Wins-t.Losses)+2*math.Sqrt(float64(t.Wins+t.Losses+2)) < worthHaving*float64(t.Pairs)
}
