package growth

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"agentschool/model"
)

// simulatedExam has a student sit tasks from first up to last, each with its own chance.
type simulatedExam struct {
	first, last, repeats int
	siblings             int  // in a cluster; they and their repeats share one result if steady
	steady               bool // every repeat ends alike
	chance               func(task int) float64
}

func (e simulatedExam) sit(r *rand.Rand) (results []model.Attempt) {
	siblings := max(e.siblings, 1)
	results = make([]model.Attempt, 0, (e.last-e.first)*e.repeats*siblings)
	for task := e.first; task < e.last; task++ {
		luck, cluster := r.Float64(), strconv.Itoa(task)
		for i := range e.repeats * siblings {
			if !e.steady {
				luck = r.Float64()
			}
			a := model.Attempt{TaskInfo: model.TaskInfo{ID: cluster + "/" + strconv.Itoa(i%siblings), Siblings: cluster}, Outcome: model.Unsolved}
			if luck < e.chance(task) {
				a.Outcome = model.Solved
			}
			results = append(results, a)
		}
	}
	return results
}

func flatChance(p float64) func(int) float64 { return func(int) float64 { return p } }

// spreadChance runs evenly from 10% to 70% over 50 tasks, plus a gain.
func spreadChance(gain float64) func(int) float64 {
	return func(task int) float64 { return 0.1 + 0.6*float64(task%50)/49 + gain }
}

func shareOfComparisons(t *testing.T, now, before simulatedExam, holds func(model.Comparison) bool) float64 {
	const runs = 2000
	r, n := rand.New(rand.NewPCG(7, 7)), 0
	for range runs {
		if holds(Compare(now.sit(r), before.sit(r))) {
			n++
		}
	}
	t.Logf("%.1f%%", 100*float64(n)/runs)
	return float64(n) / runs
}

func TestAnUnchangedStudentIsRarelyCalledChanged(t *testing.T) {
	easier := func(task int) float64 { return 0.1 + 0.8*float64(task)/60 }
	plain := simulatedExam{last: 50, repeats: 3, chance: spreadChance(0)}
	steady := simulatedExam{last: 50, repeats: 3, steady: true, chance: spreadChance(0)}
	fixed := simulatedExam{last: 20, repeats: 3, chance: func(task int) float64 { return float64(task % 2) }}
	siblings := simulatedExam{last: 20, repeats: 2, siblings: 3, steady: true, chance: flatChance(0.5)}
	for name, c := range map[string][2]simulatedExam{
		"independent repeats":         {plain, plain},
		"deterministic":               {fixed, fixed},
		"deterministic in a sitting":  {steady, steady},
		"easier tasks":                {{first: 20, last: 60, repeats: 3, chance: easier}, {last: 40, repeats: 3, chance: easier}},
		"siblings that end alike":     {siblings, siblings},
		"ten repeats against one":     {{last: 15, repeats: 10, chance: flatChance(0.1)}, {last: 15, repeats: 1, chance: flatChance(0.1)}},
		"many tasks, with no repeats": {{last: 250, repeats: 1, chance: flatChance(0.5)}, {last: 250, repeats: 1, chance: flatChance(0.5)}},
	} {
		t.Run(name, func(t *testing.T) {
			if share := shareOfComparisons(t, c[0], c[1], func(c model.Comparison) bool { return c.Verdict != model.Unclear }); share > 0.05 {
				t.Errorf("called changed %.1f%% of the time", 100*share)
			}
		})
	}
}

func TestAGainIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		now, before func(int) float64
		tasks       int
		want        float64
	}{
		"20 points":                   {spreadChance(0.2), spreadChance(0), 50, 0.9},
		"20 points, at the noisiest":  {flatChance(0.6), flatChance(0.4), 50, 0.9},
		"the smallest one, as stated": {flatChance(0.5 + Detectable(30, 3)/2), flatChance(0.5 - Detectable(30, 3)/2), 30, 0.8},
	} {
		t.Run(name, func(t *testing.T) {
			now, before := simulatedExam{last: c.tasks, repeats: 3, chance: c.now}, simulatedExam{last: c.tasks, repeats: 3, chance: c.before}
			if share := shareOfComparisons(t, now, before, func(c model.Comparison) bool { return c.Verdict == model.Better }); share < c.want {
				t.Errorf("found %.1f%% of the time", 100*share)
			}
		})
	}
}

func TestIntervalsCoverTheEffect(t *testing.T) {
	for name, c := range map[string]struct {
		gain    float64
		repeats int
	}{"no gain": {0, 3}, "10 points": {0.1, 3}, "20 points": {0.2, 3}, "20 points, with no repeats": {0.2, 1}} {
		t.Run(name, func(t *testing.T) {
			now, before := simulatedExam{last: 50, repeats: c.repeats, chance: spreadChance(c.gain)}, simulatedExam{last: 50, repeats: c.repeats, chance: spreadChance(0)}
			if share := shareOfComparisons(t, now, before, func(d model.Comparison) bool { return d.Low <= c.gain && c.gain <= d.High }); share < 0.93 || share > 0.97 {
				t.Errorf("covered %.1f%% of the time", 100*share)
			}
		})
	}
}

func TestOnlyEnoughFairPairsAreConclusive(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*model.Attempt)
		n      int
		want   model.Direction
	}{
		"ten tasks":   {func(*model.Attempt) {}, 10, model.Better},
		"ungraded":    {func(a *model.Attempt) { a.Outcome = model.Ungraded }, 9, model.Unclear},
		"hinted":      {func(a *model.Attempt) { a.Marks = []model.Mark{model.Hinted} }, 9, model.Unclear},
		"other tries": {func(a *model.Attempt) { a.TriesAllowed = 3 }, 9, model.Unclear},
		"a sibling":   {func(a *model.Attempt) { a.Siblings = "1" }, 9, model.Unclear},
	} {
		r := rand.New(rand.NewPCG(1, 1))
		now := simulatedExam{last: 10, repeats: 1, chance: flatChance(1)}.sit(r)
		c.change(&now[0])
		if got := Compare(now, simulatedExam{last: 10, repeats: 1, chance: flatChance(0)}.sit(r)); got.N != c.n || got.Verdict != c.want {
			t.Errorf("%s: got %s", name, got.Summary())
		}
	}
}

func TestFewerTokensAreBetter(t *testing.T) {
	var now, before []model.Attempt
	for i := range 12 {
		a := model.Attempt{TaskInfo: model.TaskInfo{ID: strconv.Itoa(i)}, Usage: model.Usage{InputTokens: new(100 * i), OutputTokens: new(10)}}
		now = append(now, a)
		a.OutputTokens = new(60)
		before = append(before, a)
	}
	if c := Compare(now, before); c.Tokens.Effect != -50 || c.Tokens.Verdict != model.Better || c.Seconds != nil {
		t.Errorf("tokens %+v, seconds %+v", c.Tokens, c.Seconds)
	}
}

func TestSignFlipAgreesWithTryingEveryFlip(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 50 {
		diffs, sum, extreme := make([]float64, 10), 0.0, 0.0
		for i := range diffs {
			diffs[i] = float64(r.IntN(6)-2) / 3
			sum += diffs[i]
		}
		for signs := range 1 << len(diffs) {
			flipped := 0.0
			for i, d := range diffs {
				flipped += d * float64(signs>>i&1*2-1)
			}
			if math.Abs(flipped) >= math.Abs(sum)-1e-9 {
				extreme++
			}
		}
		if got := signFlip(diffs); got != extreme/1024 {
			t.Errorf("%v: p is %v, want %v", diffs, got, extreme/1024)
		}
	}
}
