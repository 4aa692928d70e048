package growth

import (
	"math"
	"testing"
)

func TestEValueIsTheIntegral(t *testing.T) {
	for _, c := range [][2]int{{0, 0}, {1, 0}, {0, 7}, {7, 0}, {12, 2}, {300, 280}} {
		const steps = 20000
		want := 0.0
		for i := range steps {
			p := 0.5 + (float64(i)+0.5)/(2*steps)
			want += math.Pow(2*p, float64(c[0])) * math.Pow(2-2*p, float64(c[1])) / steps
		}
		if got := EValue(c[0], c[1]); math.Abs(got/want-1) > 1e-4 {
			t.Errorf("%v: got %g, want %g", c, got, want)
		}
	}
}

// This follows every sequence of a fair coin, so it is exact.
func TestAFairCoinSeldomReachesTwenty(t *testing.T) {
	byWins, reached := []float64{1}, 0.0
	for n := 1; n <= 200; n++ {
		next := make([]float64, n+1)
		for wins, chance := range byWins {
			next[wins], next[wins+1] = next[wins]+chance/2, next[wins+1]+chance/2
		}
		for wins := range next {
			if next[wins] > 0 && EValue(wins, n-wins) >= 20 {
				reached, next[wins] = reached+next[wins], 0
			}
		}
		byWins = next
	}
	if t.Logf("%.4f", reached); reached > 0.05 || reached < 0.02 {
		t.Errorf("reached with chance %g", reached)
	}
}
