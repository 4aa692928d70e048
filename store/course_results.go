package store

import (
	"context"

	"agentschool/model"
)

// CourseResult counts one student's graded attempts on one course.
type CourseResult struct {
	Course, Student string
	Graded, Solved  int
}

// CourseResults lists them by course and student. Trials and hinted work are left out.
func (s *Store) CourseResults(ctx context.Context) ([]CourseResult, error) {
	return list(ctx, s.db, func(r *CourseResult) []any { return []any{&r.Course, &r.Student, &r.Graded, &r.Solved} },
		`SELECT course, student, `+countWork+` FROM attempts a WHERE score NOT NULL AND purpose != ? AND NOT instr(marks, ?) GROUP BY 1, 2 ORDER BY 1, 2`,
		model.Trial, model.Hinted)
}
