package growth

import "math"

// Forecast is a prediction for a student on a task, with the outcome.
type Forecast struct {
	// Record is the chance of solving the task, predicted from the student's history alone. Confidence is the chance
	// that the student itself stated. Both are from 0 to 1.
	Record, Confidence float64
	Solved             bool
}

// Priors for Calibrated. A student's average confidence starts at 0.8, counted as two observations. The weight (the change in
// log-odds per unit of confidence above that average) has a normal prior with this mean and standard deviation.
const (
	usualConfidence, usualConfidenceCount = 0.8, 2
	wordWeight, wordWeightSD              = 2.0, 2.0
)

// Calibrated adjusts record, the chance predicted from a student's history, by the confidence that the student stated.
// It uses only the difference from the student's average confidence, weighted by how well that difference predicted
// past results. So always claiming to be sure gains nothing, and confidence that predicts nothing gets no weight.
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
	// Find the most probable weight by bisection. slope is the log-posterior's derivative, which falls as weight rises.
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

// Unskilled reports whether enough stated confidences are known, and they do not clearly rise with success once the student's
// record is allowed for.
func Unskilled(past []Forecast) bool {
	const fewest, clearly = 20, 1.28 // standard errors; one-sided at 10%
	usual := 0.0
	for _, f := range past {
		usual += f.Confidence / float64(len(past))
	}
	var covariance, squares float64
	for _, f := range past {
		surprise := -f.Record
		if f.Solved {
			surprise++
		}
		product := surprise * (f.Confidence - usual)
		covariance, squares = covariance+product, squares+product*product
	}
	return len(past) >= fewest && covariance <= clearly*math.Sqrt(squares)+1e-9
}
