package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"
)

// Queued is an unfinished batch that nobody is running.
type Queued struct {
	ID    int64
	Key   string
	Began time.Time
	// Request is what Queue was given.
	Request json.RawMessage
}

// Queue keeps a batch's request, by which it can be resumed. With nil the batch leaves the queue.
func (s *Store) Queue(ctx context.Context, batch int64, request any) error {
	_, err := s.db.ExecContext(ctx, `UPDATE batches SET resume = nullif(?, 'null') WHERE id = ?`, asJSON{request}, batch)
	return err
}

// Queued lists the batches that wait to be resumed, oldest first.
func (s *Store) Queued(ctx context.Context) ([]Queued, error) {
	all, err := list(ctx, s.db, func(q *Queued) []any { return []any{&q.ID, &q.Key, asMillis{&q.Began}, asJSON{&q.Request}} },
		`SELECT id, request, began, resume FROM batches WHERE NOT finished AND resume IS NOT NULL ORDER BY id`)
	return slices.DeleteFunc(all, func(q Queued) bool { return s.running(q.ID) }), err
}
