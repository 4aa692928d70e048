package memory

import (
	"context"
	"fmt"
	"slices"

	"agentschool/model"
)

// candidates is how many of the store's best matches are weighed, and mostRecalled how many of one kind are shown.
const (
	candidates   = 20
	mostRecalled = 2
)

// episodes returns the student's last word on each of the few other tasks that are most like this one.
func (m Memory) episodes(ctx context.Context, plan model.Plan, t topic, brief *model.Brief) (passages []model.Passage, err error) {
	f := model.EpisodeFilter{Student: plan.Student.Name, Words: t.words, Until: plan.AsOf, Except: plan.Task.TaskInfo, Limit: candidates}
	if !m.Shared {
		f.Projects = []string{plan.Task.Tree.Project}
	}
	found, err := m.Store.Episodes(ctx, f)
	if err != nil {
		return nil, err
	}
	found = append(found, m.recalled(ctx, plan, f, brief)...)
	var best []model.Episode
	for _, e := range found {
		i := slices.IndexFunc(best, func(b model.Episode) bool { return b.Text == e.Text || e.Plan != 0 && b.Cluster() == e.Cluster() })
		switch {
		case t.shared(e.Text) == 0:
		case i < 0:
			best = append(best, e)
		case e.ID > best[i].ID:
			best[i] = e
		}
	}
	slices.SortStableFunc(best, func(a, b model.Episode) int { return t.shared(b.Text) - t.shared(a.Text) })
	for _, e := range best[:min(len(best), mostRecalled)] {
		source := fmt.Sprintf("episode %d on %s", e.ID, e.TaskInfo.ID)
		if e.ID == 0 {
			source = "an episode from " + m.Recaller.Name()
		}
		passages = append(passages, model.Passage{Layer: model.Episodic, Source: source, Text: e.Text})
	}
	return passages, nil
}
