package store

import (
	"context"
	"database/sql"

	"agentschool/model"
)

// AddSleep stores a sleep's summary and gives it its id.
func (s *Store) AddSleep(ctx context.Context, sleep *model.Sleep) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		body, err := putBlob(ctx, tx, sleep)
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `INSERT INTO sleeps (student, body) VALUES (?, ?) RETURNING id`,
			sleep.Student, body).Scan(&sleep.ID)
	})
}

// Sleeps lists the stored summaries, newest first.
func (s *Store) Sleeps(ctx context.Context) ([]model.Sleep, error) {
	return list(ctx, s.db, func(sleep *model.Sleep) []any { return []any{asJSON{sleep}, &sleep.ID} },
		`SELECT b.body, s.id FROM sleeps s JOIN blobs b ON b.hash = s.body ORDER BY s.id DESC`)
}

// LastSleep returns a student's newest sleep, or ErrNotFound.
func (s *Store) LastSleep(ctx context.Context, student string) (model.Sleep, error) {
	return one(ctx, s.db, func(sleep *model.Sleep) []any { return []any{asJSON{sleep}, &sleep.ID} },
		`SELECT b.body, s.id FROM sleeps s JOIN blobs b ON b.hash = s.body WHERE s.student = ? ORDER BY s.id DESC LIMIT 1`, student)
}
