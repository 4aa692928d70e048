package growth

import (
	"math"
	"sort"
)

// Detectable is the smallest gain in the share solved, in whole points, that Compare finds
// at least four times in five on so many independent tasks. It is zero if no gain would be found.
func Detectable(tasks, repeats int) float64 {
	for points := 1; points <= 100; points++ {
		if gain := float64(points) / 100; wouldFind(gain, tasks, repeats) {
			return gain
		}
	}
	return 0
}

// TasksToDetect is the number of independent tasks on which Compare finds a gain at least four times in five.
func TasksToDetect(gain float64, repeats int) int {
	const most = 1 << 20
	return sort.Search(most, func(tasks int) bool { return wouldFind(gain, tasks, repeats) })
}

// wouldFind must hold for two students: the noisiest, who solves each task about
// half the time, and one who never varies, whom repeats tell nothing new about.
func wouldFind(gain float64, tasks, repeats int) bool {
	const (
		powerZ = 0.8416
		// The test needs six tasks to change, and four times in five they do if eight are expected to.
		changes = 8
	)
	n, r := float64(tasks), float64(repeats)
	noise := (1 - gain*gain) / (2 * r)
	needed := criticalZ*math.Sqrt(n*(noise+gain*gain)) + 1/r
	return tasks >= FewestPairs && n*gain >= changes && n*gain-powerZ*math.Sqrt(n*noise) >= needed
}
