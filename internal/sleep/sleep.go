// Package sleep turns a student's recent failures into a summary of what recurs.
package sleep

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentschool/model"
)

// recent is how many of a student's latest attempts a sleep looks at.
const recent = 500

// Store holds the attempts that sleep reads and the summary that it writes.
type Store interface {
	Attempts(ctx context.Context, f model.AttemptFilter) ([]model.Attempt, error)
	AddSleep(ctx context.Context, s *model.Sleep) error
}

// Run groups a student's recent failures by error signature and stores the
// summary. It reads only practice and live work, never a quiz or exam task.
// With no such attempt it stores nothing, and the summary's ID is zero.
func Run(ctx context.Context, store Store, student string, now time.Time) (model.Sleep, error) {
	attempts, err := store.Attempts(ctx, model.AttemptFilter{
		Student: student, Purposes: []model.Purpose{model.Practice, model.Live}, Limit: recent,
	})
	if err != nil {
		return model.Sleep{}, err
	}
	s := summarise(attempts)
	s.Student, s.At = student, now
	if s.Attempts == 0 {
		return s, nil
	}
	err = store.AddSleep(ctx, &s)
	return s, err
}

func summarise(attempts []model.Attempt) model.Sleep {
	s := model.Sleep{Clusters: []model.Cluster{}}
	for _, a := range attempts {
		if a.Outcome == model.Ungraded || a.Split != model.PracticeSplit {
			continue
		}
		s.Attempts++
		if a.Outcome == model.Solved {
			continue
		}
		s.Failures++
		i := slices.IndexFunc(s.Clusters, func(c model.Cluster) bool { return c.Signature == a.Signature })
		if i < 0 {
			i, s.Clusters = len(s.Clusters), append(s.Clusters, model.Cluster{Signature: a.Signature})
		}
		c := &s.Clusters[i]
		c.Attempts = append(c.Attempts, a.ID)
		if !slices.Contains(c.Tasks, a.TaskInfo.ID) {
			c.Tasks = append(c.Tasks, a.TaskInfo.ID)
		}
	}
	slices.SortFunc(s.Clusters, func(a, b model.Cluster) int {
		return cmp.Or(len(b.Tasks)-len(a.Tasks), cmp.Compare(a.Signature, b.Signature))
	})
	return s
}
