package trust

import (
	"cmp"
	"math"
	"slices"
)

const (
	longestLadder = 3
	// mostCandidates bounds the search, which tries every order of up to three students.
	mostCandidates = 24
	// rungPrice is the share of the best student's cost that each further rung must save, since it adds waiting.
	rungPrice = 0.02
	z95       = 1.959964
)

// caution is how many standard errors above the best student a ladder's solve rate must lie. The cheapest of many
// ladders that only tie with that student owes the tie partly to luck.
const caution = 0.5

// Figures are the means for one task. A cost is nil if unknown.
type Figures struct {
	SolveRate float64  `json:"solve_rate"`
	CostUSD   *float64 `json:"cost_usd"`
	Seconds   *float64 `json:"seconds"`
}

// Alone is a student's figures without a ladder.
type Alone struct {
	Student string `json:"student"`
	Figures
}

// Range is an estimate with its 95% interval.
type Range struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// The measures of cost.
const (
	Dollars = "cost_usd"
	Seconds = "seconds"
)

// Choice is the cheapest ladder that solves as much as the best student does alone.
type Choice struct {
	// Ladder lists the students, the first to try first. It may be a single student.
	Ladder []string `json:"ladder"`
	Figures
	Against Alone `json:"against"`
	// Measure is Dollars, or Seconds if the best student is free or unpriced. It is empty if neither is known.
	Measure string `json:"measure"`
	// Saving is a share of the best student's cost, and Gain a difference in solve rate. Both are zero for that student alone.
	Saving Range `json:"saving"`
	Gain   Range `json:"gain"`
	// Students lists every student that was considered, the best first.
	Students []Alone `json:"students"`
}

func dollarsOf(e Entry) []float64 { return e.USD }
func secondsOf(e Entry) []float64 { return e.Seconds }

// Choose finds the ladder for students' results on the same tasks. falsePass is the share of wrong answers that the
// checker accepts: such an answer ends the task unsolved, instead of passing it up.
func Choose(students []Entry, falsePass float64) Choice {
	students = slices.Clone(students)
	slices.SortStableFunc(students, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(mean(b.Solved), mean(a.Solved)), cmp.Compare(mean(a.USD), mean(b.USD)), cmp.Compare(mean(a.Seconds), mean(b.Seconds)))
	})
	var c Choice
	for _, e := range students {
		c.Students = append(c.Students, Alone{e.Student, Replay([]Entry{e}, 0)})
	}
	best, cost := students[0], dollarsOf
	switch c.Against = c.Students[0]; {
	case mean(best.USD) > 0:
		c.Measure = Dollars
	case mean(best.Seconds) > 0:
		c.Measure, cost = Seconds, secondsOf
	}
	ladder := []Entry{best}
	if c.Measure != "" && c.Against.SolveRate > 0 {
		// Time is not saved with money, unless the best student's own price is unknown.
		students = slices.DeleteFunc(students, func(e Entry) bool {
			return cost(e) == nil || c.Measure == Seconds && best.USD != nil && mean(e.USD) > 0
		})
		ladder = cheapest(shortlist(students, cost), cost, falsePass)
		solved, spent := make([]float64, len(best.Solved)), make([]float64, len(best.Solved))
		climb(ladder, cost, falsePass, solved, spent)
		c.Gain, c.Saving = gain(solved, best.Solved), saving(spent, cost(best))
	}
	c.Figures = Replay(ladder, falsePass)
	for _, e := range ladder {
		c.Ladder = append(c.Ladder, e.Student)
	}
	return c
}

// shortlist keeps the students that solve most, and those that solve most for their cost. The best stays first.
func shortlist(students []Entry, cost func(Entry) []float64) []Entry {
	if len(students) > mostCandidates {
		slices.SortStableFunc(students[mostCandidates/2:], func(a, b Entry) int {
			return cmp.Compare(mean(b.Solved)*mean(cost(a)), mean(a.Solved)*mean(cost(b)))
		})
	}
	return students[:min(len(students), mostCandidates)]
}

// cheapest tries every ladder of the students, of which the first is the best.
func cheapest(students []Entry, cost func(Entry) []float64, falsePass float64) []Entry {
	best := students[0]
	found, alone := []Entry{best}, mean(cost(best))
	least, solved, spent := alone, make([]float64, len(best.Solved)), make([]float64, len(best.Solved))
	var extend func(ladder []Entry)
	extend = func(ladder []Entry) {
		for _, next := range students {
			if slices.ContainsFunc(ladder, func(e Entry) bool { return e.Student == next.Student }) {
				continue
			}
			longer := append(slices.Clip(ladder), next)
			climb(longer, cost, falsePass, solved, spent)
			price := mean(spent) + rungPrice*alone*float64(len(ladder))
			if price >= least {
				continue // a further rung only adds to it
			}
			g, s := gain(solved, best.Solved), saving(spent, cost(best))
			if g.Value+1e-9 >= caution*g.standardError() && s.Value >= s.standardError() {
				found, least = longer, price
			} else if len(longer) < longestLadder {
				extend(longer)
			}
		}
	}
	extend(nil)
	return found
}

// climb fills in a ladder's expected result and cost on each task.
func climb(ladder []Entry, cost func(Entry) []float64, falsePass float64, solved, spent []float64) {
	var costs [longestLadder][]float64
	for i, e := range ladder {
		costs[i] = cost(e)
	}
	for task := range solved {
		reach := 1.0
		solved[task], spent[task] = 0, 0
		for i := range ladder {
			p := ladder[i].Solved[task]
			solved[task], spent[task] = solved[task]+reach*p, spent[task]+reach*costs[i][task]
			reach *= (1 - p) * (1 - falsePass)
		}
	}
}

// Replay returns what a ladder of up to three students would have solved and spent.
func Replay(ladder []Entry, falsePass float64) (f Figures) {
	solved, spent := make([]float64, len(ladder[0].Solved)), make([]float64, len(ladder[0].Solved))
	expense := func(cost func(Entry) []float64) *float64 {
		if slices.ContainsFunc(ladder, func(e Entry) bool { return cost(e) == nil }) {
			return nil
		}
		climb(ladder, cost, falsePass, solved, spent)
		return new(mean(spent))
	}
	f.CostUSD, f.Seconds = expense(dollarsOf), expense(secondsOf)
	climb(ladder, func(e Entry) []float64 { return e.Solved }, falsePass, solved, spent)
	f.SolveRate = mean(solved)
	return f
}

func (r Range) standardError() float64 { return (r.Value - r.Low) / z95 }

func gain(solved, against []float64) Range {
	value := mean(solved) - mean(against)
	return around(value, len(solved), func(i int) float64 { return solved[i] - against[i] - value })
}

// saving uses the delta method for the error of a ratio of means.
func saving(spent, against []float64) Range {
	whole := mean(against)
	ratio := mean(spent) / whole
	r := around(1-ratio, len(spent), func(i int) float64 { return (spent[i] - ratio*against[i]) / whole })
	r.High = min(r.High, 1)
	return r
}

func around(value float64, n int, residual func(int) float64) Range {
	squares := 0.0
	for i := range n {
		r := residual(i)
		squares += r * r
	}
	margin := z95 * math.Sqrt(squares/float64(max(n-1, 1)*n))
	return Range{value, value - margin, value + margin}
}

func mean(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total / float64(max(len(values), 1))
}
