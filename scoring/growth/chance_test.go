package growth

import (
	"math/rand/v2"
	"testing"
)

func TestOnlyAConfidenceThatPredictsIsWorthAskingFor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var knows, guesses, boasts []Forecast
	for range 100 {
		confidence := random.Float64()
		knows = append(knows, Forecast{Record: 0.5, Confidence: confidence, Solved: random.Float64() < confidence})
		guesses = append(guesses, Forecast{Record: 0.5, Confidence: confidence, Solved: random.Float64() < 0.5})
		boasts = append(boasts, Forecast{Record: 0.2, Confidence: 0.95, Solved: random.Float64() < 0.4})
	}
	if got := [...]bool{Unskilled(knows), Unskilled(guesses), Unskilled(boasts), Unskilled(boasts[:5])}; got != [...]bool{false, true, true, false} {
		t.Errorf("unskilled: knows, guesses, boasts, too few = %v", got)
	}
}
