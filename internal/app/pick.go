package app

import (
	"cmp"
	"context"
	"math"
	"slices"

	"agentschool/model"
)

// weakPull is how much nearer to a student's level a task counts, for each logit by which its domain lags.
const weakPull = 0.3

// pick orders and limits tasks for practice. The least attempted come first, so that short runs work
// their way through a course. Among those, it prefers an even chance of success and a weak domain.
// A student with no record starts with the easiest.
func (a *App) pick(ctx context.Context, tasks []model.TaskInfo, student model.Worker, limit int) ([]model.TaskInfo, error) {
	tallies, err := a.store.TallyTasks(ctx, student.Name, tasks[0].Course)
	if err != nil {
		return nil, err
	}
	attempted, distance := map[string]int{}, map[string]float64{}
	for _, t := range tallies {
		attempted[t.Group] = t.Attempted
	}
	standing, err := a.standing(ctx, student.Name)
	if overall := standing.Ability(""); overall.N > 0 {
		for _, t := range tasks {
			distance[t.ID] = math.Abs(standing.Chance(t)-0.5) - weakPull*(overall.Value-standing.Ability(t.Domain).Value)
		}
	}
	slices.SortStableFunc(tasks, func(x, y model.TaskInfo) int {
		return cmp.Or(attempted[x.ID]-attempted[y.ID], cmp.Compare(distance[x.ID], distance[y.ID]))
	})
	return tasks[:min(len(tasks), cmp.Or(limit, len(tasks)))], err
}
