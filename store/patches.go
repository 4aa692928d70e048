package store

import (
	"context"

	"agentschool/model"
)

// SettlePatch notes that the user has decided on a live attempt's work, and whether it is now in their files.
func (s *Store) SettlePatch(ctx context.Context, attempt int64, applied bool) error {
	_, err := s.db.ExecContext(ctx, `INSERT OR REPLACE INTO patches VALUES (?, ?)`, attempt, applied)
	return err
}

// PatchApplied reports whether an attempt's work was applied, and not undone since.
func (s *Store) PatchApplied(ctx context.Context, attempt int64) (bool, error) {
	return one(ctx, s.db, boolField, `SELECT EXISTS (SELECT 1 FROM patches WHERE attempt = ? AND applied)`, attempt)
}

// OpenPatches lists the newest live attempts at a project's code that the gate let through and the user has not decided on.
// Those that were pruned can no longer be applied, and are left out.
func (s *Store) OpenPatches(ctx context.Context, project string, limit int) ([]model.Attempt, error) {
	return list(ctx, s.db, attemptFields, selectAttempt+`WHERE project = ? AND purpose = 'live' AND kind = 'code' AND gate != 'reject'
		AND id NOT IN (SELECT attempt FROM patches) AND NOT (SELECT pruned FROM plans WHERE id = plan) ORDER BY id DESC LIMIT ?`, project, limit)
}
