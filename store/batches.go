package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// Batch is a batch that this process holds the lease on.
type Batch struct {
	ID      int64
	Tasks   []string
	Began   time.Time
	Resumed bool
	lease   *Lease
}

// Release lets another process resume the batch.
func (b Batch) Release() { b.lease.Release() }

// OpenBatch resumes the newest unfinished batch of the same request that no process is running, with its
// original tasks. If there is no such batch, it starts a new batch.
func (s *Store) OpenBatch(ctx context.Context, request string, tasks []string) (Batch, error) {
	var opened Batch
	// Take the lease inside the transaction, so that no other process sees the new batch unlocked.
	err := s.write(ctx, func(tx *sql.Tx) error {
		unfinished, err := list(ctx, tx, func(b *Batch) []any { return []any{&b.ID, asJSON{&b.Tasks}, asMillis{&b.Began}} },
			`SELECT id, tasks, began FROM batches WHERE request = ? AND NOT finished ORDER BY id DESC`, request)
		if err != nil {
			return err
		}
		for _, b := range unfinished {
			if b.lease, err = s.Acquire(batchLease(b.ID)); !errors.Is(err, ErrBusy) {
				b.Resumed = true
				opened = b
				return err
			}
		}
		opened.Tasks, opened.Began = tasks, time.UnixMilli(time.Now().UnixMilli())
		err = tx.QueryRowContext(ctx, `INSERT INTO batches (request, tasks, began) VALUES (?, ?, ?) RETURNING id`,
			request, asJSON{tasks}, asMillis{&opened.Began}).Scan(&opened.ID)
		if err != nil {
			return err
		}
		opened.lease, err = s.Acquire(batchLease(opened.ID))
		return err
	})
	if err != nil && opened.lease != nil {
		opened.Release()
	}
	return opened, err
}

// DoneOf counts the attempts in a request's newest unfinished batch.
func (s *Store) DoneOf(ctx context.Context, request string) (int, error) {
	return one(ctx, s.db, column[int], `SELECT count(*) FROM plans p JOIN attempts a ON a.plan = p.id
		WHERE p.batch = (SELECT max(id) FROM batches WHERE request = ? AND NOT finished)`, request)
}

func batchLease(id int64) string { return fmt.Sprintf("batch-%d", id) }

// FinishBatch marks a batch as never to be resumed.
func (s *Store) FinishBatch(ctx context.Context, b Batch) error {
	err := s.write(ctx, func(tx *sql.Tx) error {
		err := execute(ctx, tx, `UPDATE batches SET finished = 1 WHERE id = ?`, b.ID)
		if err == nil && b.Resumed {
			err = execute(ctx, tx, `UPDATE attempts SET batch_time = ?2
				WHERE plan IN (SELECT id FROM plans WHERE batch = ?1 AND NOT live) AND sitting IN (0, ?1)`, b.ID, time.Now().UnixMilli())
		}
		return err
	})
	if err != nil {
		return err
	}
	return os.Remove(b.lease.lock.Path())
}

// addSitting adds an empty, finished batch. A sitting's id is a batch id, even if the results were imported.
func addSitting(ctx context.Context, tx *sql.Tx, request string) (int64, error) {
	return one(ctx, tx, column[int64], `INSERT INTO batches (request, tasks, finished) VALUES (?, '[]', 1) RETURNING id`, request)
}

// Queued is an unfinished batch that no process is running.
type Queued struct {
	ID    int64
	Key   string
	Began time.Time
	// Request is the request that was passed to Store.Queue.
	Request json.RawMessage
}

// Queue stores the request needed to resume a batch. A nil request removes the batch from the queue.
func (s *Store) Queue(ctx context.Context, batch int64, request any) error {
	return execute(ctx, s.db, `UPDATE batches SET resume = nullif(?, 'null') WHERE id = ?`, asJSON{request}, batch)
}

// Queued lists the batches that wait to be resumed, oldest first.
func (s *Store) Queued(ctx context.Context) ([]Queued, error) {
	all, err := list(ctx, s.db, func(q *Queued) []any { return []any{&q.ID, &q.Key, asMillis{&q.Began}, asJSON{&q.Request}} },
		`SELECT id, request, began, resume FROM batches WHERE NOT finished AND resume IS NOT NULL ORDER BY id`)
	return slices.DeleteFunc(all, func(q Queued) bool { return s.running(q.ID) }), err
}

// Revision returns a number that changes when another process writes to the database. It reads no table.
func (s *Store) Revision(ctx context.Context) (int64, error) {
	return one(ctx, s.db, column[int64], `PRAGMA data_version`)
}

// RunningBatch is a batch that some process holds the lease on.
type RunningBatch struct {
	ID          int64
	Began       time.Time
	Done, Total int
	// Plan is the id of the batch's first plan.
	Plan int64
}

// RunningBatches lists the batches that are being run and have begun a task, oldest first.
func (s *Store) RunningBatches(ctx context.Context) ([]RunningBatch, error) {
	all, err := list(ctx, s.db, func(b *RunningBatch) []any { return []any{&b.ID, asMillis{&b.Began}, &b.Total, &b.Plan, &b.Done} },
		`SELECT id, began, json_array_length(tasks), ifnull((SELECT min(id) FROM plans WHERE batch = b.id), 0),
			(SELECT count(*) FROM plans p WHERE batch = b.id AND position >= 0 AND EXISTS (SELECT 1 FROM attempts WHERE plan = p.id))
		FROM batches b WHERE NOT finished ORDER BY id`)
	return slices.DeleteFunc(all, func(b RunningBatch) bool { return b.Plan == 0 || !s.running(b.ID) }), err
}

func (s *Store) running(batch int64) bool {
	lease, err := s.Acquire(batchLease(batch))
	if err == nil {
		lease.Release()
	}
	return errors.Is(err, ErrBusy)
}

// AddSitting returns the id of a new exam run, for attempts that are made in batches of their own.
func (s *Store) AddSitting(ctx context.Context, request string) (int64, error) {
	return one(ctx, s.db, column[int64], `INSERT INTO batches (request, tasks, finished, began) VALUES (?, '[]', 1, ?) RETURNING id`,
		request, time.Now().UnixMilli())
}
