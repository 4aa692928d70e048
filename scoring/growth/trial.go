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
	e := 1 / float64(losses+1)
	for w := range wins {
		e = afterWin(e, w, losses)
	}
	return min(e, math.MaxFloat64)
}

// afterWin comes of integrating by parts.
func afterWin(e float64, wins, losses int) float64 {
	return (2*float64(wins+1)*e + 1) / float64(wins+losses+2)
}

// WinsNeeded is the fewest further pairs that could bring the e-value to a bar.
func WinsNeeded(wins, losses int, bar float64) int {
	more := 0
	for e := EValue(wins, losses); e < bar; more++ {
		e = afterWin(e, wins+more, losses)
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
