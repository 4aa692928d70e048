package app

import (
	"context"

	"agentschool/store"
)

// CourseResult counts one student's graded attempts on one course.
type CourseResult = store.CourseResult

// CourseResults lists them by course and student. Trials and hinted work are left out.
func (a *App) CourseResults(ctx context.Context) ([]CourseResult, error) {
	return a.store.CourseResults(ctx)
}
