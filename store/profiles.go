package store

import (
	"context"

	"agentschool/model"
)

// tally groups graded attempts. Its two SQL fragments are constants of this file.
func (s *Store) tally(ctx context.Context, group, where string, args ...any) ([]model.Tally, error) {
	return list(ctx, s.db, func(t *model.Tally) []any { return []any{&t.Group, &t.Attempted, &t.Solved, &t.MeanScore} },
		`SELECT `+group+`, count(*), sum(outcome = 'solved'), avg(score)
		FROM attempts WHERE outcome != 'ungraded' AND `+where+` GROUP BY 1 ORDER BY 1`, args...)
}

// Profile tallies a student's graded attempts. Days are the machine's own.
func (s *Store) Profile(ctx context.Context, student string) (model.Profile, error) {
	p := model.Profile{Student: student}
	var total []model.Tally
	for group, into := range map[string]*[]model.Tally{
		`''`: &total, `level`: &p.ByLevel, `domain`: &p.ByDomain, `date(at / 1000, 'unixepoch', 'localtime')`: &p.ByDay,
	} {
		var err error
		if *into, err = s.tally(ctx, group, `student = ?`, student); err != nil {
			return p, err
		}
	}
	if len(total) > 0 {
		p.Tally = total[0]
	}
	return p, nil
}

// TallyStudents tallies graded attempts by student.
func (s *Store) TallyStudents(ctx context.Context) ([]model.Tally, error) {
	return s.tally(ctx, `student`, `true`)
}

// TallyTasks tallies a student's graded attempts in a course, by task.
func (s *Store) TallyTasks(ctx context.Context, student, course string) ([]model.Tally, error) {
	return s.tally(ctx, `task`, `student = ? AND course = ?`, student, course)
}
