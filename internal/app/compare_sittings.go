package app

import (
	"context"
	"slices"
	"time"

	"agentschool/model"
)

// lastSat reads each task's latest sitting before a time, and tells the most repeats that one has.
// Reading rows is most of a comparison's cost, so it asks for more only if a sitting may have been cut short.
func (a *App) lastSat(ctx context.Context, student string, until time.Time) (results []model.Attempt, repeats int, err error) {
	for _, each := range []int{2, defaultRepeats + 1, model.MostRepeats} {
		results, err = a.store.ExamResults(ctx, student, time.Time{}, until, each)
		if results, repeats = latestSittings(results); err != nil || repeats < each {
			break
		}
	}
	return results, max(repeats, 1), err
}

// latestSittings keeps, of results that are newest first, each task's latest sitting at each number of tries.
func latestSittings(results []model.Attempt) (kept []model.Attempt, mostRepeats int) {
	type paper struct {
		course, task string
		tries        int
	}
	latest, repeats := map[paper]int64{}, map[paper]int{}
	for _, r := range results {
		if key := (paper{r.Course, r.TaskInfo.ID, r.TriesAllowed}); repeats[key] == 0 || latest[key] == r.Sitting {
			latest[key] = r.Sitting
			repeats[key]++
			kept, mostRepeats = append(kept, r), max(mostRepeats, repeats[key])
		}
	}
	return kept, mostRepeats
}

// withoutStraddlers keeps a sitting that was under way at the cut from being compared with itself.
// Results made elsewhere have no set-up, and one file of them may rightly span weeks.
func withoutStraddlers(earlier, recent []model.Attempt) []model.Attempt {
	sittings := map[int64]bool{}
	for _, r := range recent {
		sittings[r.Sitting] = r.Setup != ""
	}
	return slices.DeleteFunc(slices.Clone(earlier), func(r model.Attempt) bool { return sittings[r.Sitting] })
}
