package growth

import (
	"math"
	"slices"
	"testing"
)

func evidenceOf(wins, losses int) *Bets {
	return new(NewBets(slices.Concat(slices.Repeat([]float64{1}, wins), slices.Repeat([]float64{-1}, losses))...))
}

func TestEvidenceOfWinsAloneIsTheIntegral(t *testing.T) {
	for wins := range 10 {
		want := (math.Pow(2, float64(wins+1)) - 1) / float64(wins+1)
		if got := evidenceOf(wins, 0).Value(); math.Abs(got/want-1) > 1e-12 {
			t.Errorf("%d wins: got %g, want %g", wins, got, want)
		}
	}
	if got := evidenceOf(0, 0).WinsNeeded(20); got != 7 {
		t.Errorf("%d wins are needed", got)
	}
}

func TestAFairCoinSeldomWinsHoweverOftenItIsChecked(t *testing.T) {
	chances, won := []float64{1}, 0.0 // by number of wins, among the trials that go on
	for n := 1; n <= 80; n++ {
		next := make([]float64, n+1)
		for wins, chance := range chances {
			next[wins], next[wins+1] = next[wins]+chance/2, chance/2
		}
		for wins := range next {
			if next[wins] > 0 && evidenceOf(wins, n-wins).Value() >= 20 {
				won, next[wins] = won+next[wins], 0
			}
		}
		chances = next
	}
	if won > 0.05 || won < 0.02 {
		t.Errorf("it wins %.3f of the time", won)
	}
}
