package store

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"strings"
	"time"

	"agentschool/model"
)

// The requests of the batches that stand for imported sittings.
const (
	datedResults   = "results"
	undatedResults = "undated results"
)

// AddResults stores those results that are not stored yet, all or none, and counts them.
func (s *Store) AddResults(ctx context.Context, results []model.Result) (added int, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		stored := map[string][]storedResult{}
		for _, in := range sittingsOf(results) {
			first := in[0]
			if _, read := stored[first.Student]; !read {
				if stored[first.Student], err = storedResults(ctx, tx, first.Student); err != nil {
					return err
				}
			}
			id, fresh := in.match(stored[first.Student])
			if id == 0 && first.Purpose == model.Exam {
				request := datedResults
				if first.Undated {
					request = undatedResults
				}
				if id, err = addSitting(ctx, tx, request); err != nil {
					return err
				}
			}
			if err := putResults(ctx, tx, id, fresh); err != nil {
				return err
			}
			added += len(fresh)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

func storedResults(ctx context.Context, tx *sql.Tx, student string) ([]storedResult, error) {
	return list(ctx, tx, func(r *storedResult) []any {
		return []any{&r.course, &r.task, &r.setup, &r.purpose, &r.day, &r.sitting, &r.solved, &r.undated}
	}, `SELECT course, task, setup, purpose, at / ?, sitting, outcome = 'solved', request IS ?
		FROM attempts a LEFT JOIN batches b ON b.id = sitting WHERE student = ? AND outcome != 'ungraded' ORDER BY a.id`,
		dayMillis, undatedResults, student)
}

// insertResults takes one attempt's fields, and then a JSON array that holds for each row the few that differ.
// Binding every field of every row costs more than SQLite's work on it.
var insertResults = func() string {
	own := map[string]string{"task": "value ->> 0", "outcome": "value ->> 1", "score": "value ->> 2", "at": "value ->> 3"}
	var values []string
	for i, column := range strings.Split(attemptColumns, ",") {
		value, ok := own[strings.TrimSpace(column)]
		if !ok {
			value = fmt.Sprintf("?%d", i+1)
		}
		values = append(values, value)
	}
	return fmt.Sprintf(`INSERT INTO attempts (%s) SELECT %s FROM json_each(?%d)`, attemptColumns, strings.Join(values, ", "), len(values)+1)
}()

// putResults inserts each run of like results with one statement.
func putResults(ctx context.Context, tx *sql.Tx, sitting int64, results []*model.Result) error {
	var shared, next model.Attempt
	var rows [][4]any
	flush := func() error {
		if len(rows) == 0 {
			return nil
		}
		args := attemptFields(&shared)
		args[len(args)-1] = asJSON{rows} // in the place of the id
		_, err := tx.ExecContext(ctx, insertResults, args...)
		return err
	}
	for _, r := range results {
		next = r.Attempt
		next.TaskInfo.ID, next.Outcome, next.Score, next.At, next.Sitting = "", "", nil, time.Time{}, sitting
		if !reflect.DeepEqual(&next, &shared) {
			if err := flush(); err != nil {
				return err
			}
			shared, rows = next, rows[:0]
		}
		rows = append(rows, [4]any{r.TaskInfo.ID, r.Outcome, r.Score, r.At.UnixMilli()})
	}
	return flush()
}
