// Package trust says which student can be trusted with which work, which ladder of students costs least, and which
// attempt to make next. It is pure statistics, with no store or clock.
package trust

import "math"

// Word is what a person should do with a student's work of some kind.
type Word string

// The words. Each comes from the interval of the student's own results, never from an estimate.
const (
	Trust   Word = "trust"   // surely solves Threshold or more
	Check   Word = "check"   // neither of the others: read its work first
	Avoid   Word = "avoid"   // surely solves under half
	Unknown Word = "unknown" // too few results
)

// Threshold is the solve rate that Trust promises.
const Threshold = 0.8

const (
	half = 0.5
	// proof is the e-value that rules a rate out. By Ville's inequality, a true rate reaches it at most 1 time in 20, however
	// often the results are looked at and whenever they stop.
	proof = 20
	// A cell is Unknown if its interval is wider than vague, and it has fewer than few tasks.
	vague, few = 0.5, 10
)

// bets are the alternatives that a rate is tested against, each as a share of the way from that rate to 1. Most weight
// is on the far ones, so that 18 solved of 18 earn Trust. The near ones narrow the interval when there are many results.
var bets = [...]struct{ share, weight float64 }{{0.03, 0.02}, {0.1, 0.05}, {0.25, 0.13}, {0.5, 0.25}, {0.75, 0.3}, {0.95, 0.25}}

// exceeds reports whether the results prove that the true rate is above rate. The counts may be fractions.
func exceeds(rate, solved, n float64) bool {
	evidence := 0.0
	for _, b := range bets {
		evidence += b.weight * math.Exp(solved*math.Log1p(b.share*(1-rate)/rate)+(n-solved)*math.Log1p(-b.share))
	}
	return evidence >= proof
}

func lowerBound(solved, n float64) float64 {
	low, high := 0.0, 1.0
	for range 14 {
		if mid := (low + high) / 2; exceeds(mid, solved, n) {
			low = mid
		} else {
			high = mid
		}
	}
	return low
}

// Interval returns a confidence sequence for a solve rate: the chance that either bound is ever wrong is at most 5% each.
func Interval(solved, n float64) (low, high float64) {
	return lowerBound(solved, n), 1 - lowerBound(n-solved, n)
}

func wordFor(low, high, n float64) Word {
	switch {
	case low >= Threshold:
		return Trust
	case high <= half:
		return Avoid
	case high-low > vague && n < few:
		return Unknown
	}
	return Check
}

// settled reports whether more results are unlikely to change a cell's word.
func settled(solved, n float64) bool {
	const enough = 50 // a rate that is still in doubt is close to a threshold, and would take hundreds more
	return n >= enough || exceeds(Threshold, solved, n) || exceeds(half, n-solved, n) ||
		exceeds(half, solved, n) && exceeds(1-Threshold, n-solved, n)
}
