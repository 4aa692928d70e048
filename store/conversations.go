package store

import (
	"context"
	"time"

	"agentschool/model"
)

// RelatedAttempts lists, oldest first, the attempts that may continue a plan: those of its children and
// corrections, and those of any later plan on the same task.
func (s *Store) RelatedAttempts(ctx context.Context, plan int64, task model.TaskInfo) ([]model.Attempt, error) {
	return list(ctx, s.db, attemptFields, selectAttempt+`WHERE id IN (
		SELECT id FROM attempts WHERE plan = ?1 OR plan IN (SELECT id FROM plans WHERE live AND parent = ?1 UNION SELECT id FROM plans WHERE live AND origin = ?1)
		UNION SELECT id FROM attempts WHERE plan > ?1 AND course = ?2 AND task = ?3 AND purpose IN ('live', 'practice')) ORDER BY id`,
		plan, task.Course, task.ID)
}

// LiveAttempts lists a project's newest live attempts, newest first.
func (s *Store) LiveAttempts(ctx context.Context, project string, limit int) ([]model.Attempt, error) {
	return list(ctx, s.db, attemptFields, selectAttempt+`WHERE plan IN (SELECT id FROM plans WHERE live) AND project = ? ORDER BY id DESC LIMIT ?`, project, limit)
}

// PatchDecision reports whether the user has decided on an attempt's patch, and whether it is in their files.
func (s *Store) PatchDecision(ctx context.Context, attempt int64) (decided, applied bool, err error) {
	rows, err := list(ctx, s.db, column[bool], `SELECT applied FROM patches WHERE attempt = ?`, attempt)
	return len(rows) > 0, len(rows) > 0 && rows[0], err
}

// CostSince sums what students' work has cost since a time, in dollars. Imported results are left out.
func (s *Store) CostSince(ctx context.Context, since time.Time) (float64, error) {
	return one(ctx, s.db, column[float64], `SELECT total(cost_usd) FROM attempts INDEXED BY attempts_by_plan WHERE plan IS NOT NULL AND at >= ?`, asMillis{&since})
}
