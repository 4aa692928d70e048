package store

import (
	"context"

	"agentschool/model"
)

// StudentNames lists those who have an attempt, in order. It hops through the index
// from name to name, where DISTINCT would read every attempt.
func (s *Store) StudentNames(ctx context.Context) ([]string, error) {
	return list(ctx, s.db, func(name *string) []any { return []any{name} }, `WITH RECURSIVE names (name) AS (
			SELECT min(student) FROM attempts UNION ALL
			SELECT (SELECT min(student) FROM attempts WHERE student > name) FROM names WHERE name IS NOT NULL)
		SELECT name FROM names WHERE name IS NOT NULL`)
}

// TallyTasks tallies a student's graded attempts in a course, by task.
func (s *Store) TallyTasks(ctx context.Context, student, course string) ([]model.Tally, error) {
	return list(ctx, s.db, func(t *model.Tally) []any { return []any{&t.Group, &t.Attempted, &t.Solved, &t.MeanScore} },
		`SELECT task, count(*), sum(outcome = 'solved'), avg(score)
		FROM attempts WHERE outcome != 'ungraded' AND student = ? AND course = ? GROUP BY 1 ORDER BY 1`, student, course)
}
