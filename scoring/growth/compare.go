package growth

import (
	"cmp"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"agentschool/model"
)

// Compare compares two sets of results on the same tasks with the same number of tries. The order of the
// results does not matter. Attempts that do not count (see Attempt.Counts) are ignored.
func Compare(results, against []model.Attempt) model.Comparison {
	pairs := pairUp(results, against)
	c := model.Comparison{Difference: solveRate.difference(pairs)}
	c.Score, c.Tokens, c.Seconds = scoreMeasure.optional(pairs), tokenMeasure.optional(pairs), timeMeasure.optional(pairs)
	c.Cost = costMeasure.optional(pairs)
	levels := map[int][]taskPair{}
	for _, p := range pairs {
		if level := slices.MaxFunc(p.results, func(a, b *model.Attempt) int { return a.Level - b.Level }).Level; level > 0 {
			levels[level] = append(levels[level], p)
		}
	}
	for _, level := range slices.Sorted(maps.Keys(levels)) {
		c.ByLevel = append(c.ByLevel, model.LevelDifference{Level: level, Difference: solveRate.difference(levels[level])})
	}
	return c
}

// pairKey is the key that two results must share to be paired.
type pairKey struct {
	course, task string
	tries        int
}

// taskPair holds the results of one task from each side.
type taskPair struct {
	pairKey
	results, against []*model.Attempt
}

// pairUp lists the tasks that both sides have, sorted by name.
func pairUp(results, against []model.Attempt) (pairs []taskPair) {
	byKey := func(attempts []model.Attempt) map[pairKey][]*model.Attempt {
		found := map[pairKey][]*model.Attempt{}
		for i := range attempts {
			if a := &attempts[i]; a.Counts() {
				key := pairKey{a.Course, a.TaskInfo.ID, a.TriesAllowed}
				found[key] = append(found[key], a)
			}
		}
		return found
	}
	others := byKey(against)
	for key, own := range byKey(results) {
		if len(others[key]) > 0 {
			pairs = append(pairs, taskPair{key, own, others[key]})
		}
	}
	slices.SortFunc(pairs, func(a, b taskPair) int {
		return cmp.Or(cmp.Compare(a.course, b.course), cmp.Compare(a.task, b.task), a.tries-b.tries)
	})
	return pairs
}

// pairedMeasure is one measure on which two sides are compared.
type pairedMeasure struct {
	of func(*model.Attempt) (value float64, known bool)
	// span is the largest possible difference, or zero if there is no bound.
	span          float64
	lowerIsBetter bool
}

var (
	solveRate = pairedMeasure{span: 1, of: func(a *model.Attempt) (float64, bool) {
		if a.Outcome == model.Solved {
			return 1, true
		}
		return 0, true
	}}
	scoreMeasure = pairedMeasure{span: 100, of: func(a *model.Attempt) (float64, bool) {
		return float64(*cmp.Or(a.Score, new(0))), a.Score != nil
	}}
	tokenMeasure = pairedMeasure{lowerIsBetter: true, of: func(a *model.Attempt) (float64, bool) {
		if a.InputTokens == nil || a.OutputTokens == nil {
			return 0, false
		}
		return float64(*a.InputTokens + *a.OutputTokens), true
	}}
	costMeasure = pairedMeasure{lowerIsBetter: true, of: func(a *model.Attempt) (float64, bool) {
		return *cmp.Or(a.CostUSD, new(0.0)), a.CostUSD != nil
	}}
	timeMeasure = pairedMeasure{lowerIsBetter: true, of: func(a *model.Attempt) (float64, bool) { return a.Seconds, a.Seconds > 0 }}
)

func (m pairedMeasure) optional(pairs []taskPair) *model.Difference {
	if d := m.difference(pairs); d.N > 0 {
		return &d
	}
	return nil
}

// difference compares the two sides, counting each cluster of repeats and sibling tasks as one observation. If one side
// has more results for a task, the differences are skewed even when nothing changed, which invalidates the sign-flip
// test. In that case it also tests equal-sized samples from each side, and uses the larger p-value.
func (m pairedMeasure) difference(pairs []taskPair) model.Difference {
	type sums struct{ results, against, sampled, n float64 }
	var clusters []sums
	index, unequal := map[[2]string]int{}, false
	for _, p := range pairs {
		xs, ys := m.values(p.results), m.values(p.against)
		n := min(len(xs), len(ys))
		if n == 0 {
			continue
		}
		key := [2]string{p.course, slices.MaxFunc(p.results, bySiblings).Cluster()}
		if _, seen := index[key]; !seen {
			index[key], clusters = len(clusters), append(clusters, sums{})
		}
		c := &clusters[index[key]]
		c.results += sum(xs) * float64(n) / float64(len(xs))
		c.against += sum(ys) * float64(n) / float64(len(ys))
		c.sampled += sum(sample(xs, n, p.task)) - sum(sample(ys, n, p.task))
		c.n += float64(n)
		unequal = unequal || len(xs) != len(ys)
	}
	var mean, against float64
	diffs, sampled := make([]float64, len(clusters)), make([]float64, len(clusters))
	for i, c := range clusters {
		diffs[i], sampled[i] = (c.results-c.against)/c.n, c.sampled/c.n
		mean, against = mean+c.results/c.n, against+c.against/c.n
	}
	p := signFlip(diffs)
	if unequal {
		p = max(p, signFlip(sampled))
	}
	d, n := m.judge(diffs, p), float64(max(len(clusters), 1))
	d.Mean, d.Against = mean/n, against/n
	return d
}

func bySiblings(a, b *model.Attempt) int { return cmp.Compare(a.Siblings, b.Siblings) }

// values lists the attempts' known values, lowest first.
func (m pairedMeasure) values(attempts []*model.Attempt) []float64 {
	values := make([]float64, 0, len(attempts))
	for _, a := range attempts {
		if x, known := m.of(a); known {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	return values
}

// sample draws n values at random, the same ones each time for the same task. It reorders values.
func sample(values []float64, n int, task string) []float64 {
	if n < len(values) {
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(task))), 0))
		random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	}
	return values[:n]
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// Detectable is the smallest gain in solve rate, in whole percentage points, that Compare detects with 80%
// power on the given number of independent tasks. It is zero if no gain would be detected.
func Detectable(tasks, repeats int) float64 {
	for points := 1; points <= 100; points++ {
		if gain := float64(points) / 100; wouldFind(gain, tasks, repeats) {
			return gain
		}
	}
	return 0
}

// TasksToDetect is the number of independent tasks on which Compare detects a gain with 80% power.
func TasksToDetect(gain float64, repeats int) int {
	const most = 1 << 20
	return sort.Search(most, func(tasks int) bool { return wouldFind(gain, tasks, repeats) })
}

// wouldFind reports whether a gain is detectable in both worst cases: a noisy student that solves each task
// half the time, and a deterministic student, for which repeats add nothing.
func wouldFind(gain float64, tasks, repeats int) bool {
	const (
		powerZ = 0.8416
		// Significance needs at least six tasks to change result. If eight are expected to, six do 80% of the time.
		changes = 8
	)
	n, r := float64(tasks), float64(repeats)
	noise := (1 - gain*gain) / (2 * r)
	needed := criticalZ*math.Sqrt(n*(noise+gain*gain)) + 1/r
	return tasks >= FewestPairs && n*gain >= changes && n*gain-powerZ*math.Sqrt(n*noise) >= needed
}
