package growth

import "math"

// Forecast is what was expected of a student on a task, and what came of it.
type Forecast struct {
	// Record is the chance from its record alone, and Confidence its own word. Both are from 0 to 1.
	Record, Confidence float64
	Solved             bool
}

// What is believed of a student that has stated no confidence yet: its usual one, and
// the log-odds that a whole unit of it is worth, give or take.
const (
	usualConfidence, usualConfidenceCount = 0.8, 2
	wordWeight, wordWeightSD              = 2.0, 2.0
)

// Calibrated moves the chance from a student's record by its stated confidence. Only the distance
// from its usual confidence counts, and for as much as that has told on its past tasks. So a student
// that is always sure gains nothing by it, and the word of one that guesses comes to weigh nothing.
func Calibrated(record, confidence float64, past []Forecast) float64 {
	usual := usualConfidence * usualConfidenceCount
	for _, f := range past {
		usual += f.Confidence
	}
	usual /= float64(usualConfidenceCount + len(past))
	moved := func(record, confidence, weight float64) float64 {
		odds := record * math.Exp(weight*(confidence-usual))
		return odds / (odds + 1 - record)
	}
	// The posterior's slope falls as the weight grows, so halving finds its mode.
	low, high := -20.0, 20.0
	for range 30 {
		weight := (low + high) / 2
		slope := (wordWeight - weight) / (wordWeightSD * wordWeightSD)
		for _, f := range past {
			miss := -moved(f.Record, f.Confidence, weight)
			if f.Solved {
				miss++
			}
			slope += miss * (f.Confidence - usual)
		}
		if slope > 0 {
			low = weight
		} else {
			high = weight
		}
	}
	return moved(record, confidence, low)
}
