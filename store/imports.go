package store

import (
	"context"
	"database/sql"
	"time"

	"agentschool/model"
)

// Imports lists the imports that still have attempts, oldest first.
func (s *Store) Imports(ctx context.Context) ([]model.Import, error) {
	return list(ctx, s.db, func(i *model.Import) []any {
		return []any{&i.ID, &i.Kind, &i.File, asMillis{&i.At}, &i.Results, &i.Solved, asJSON{&i.Students}, asJSON{&i.Courses}}
	}, `SELECT i.id, i.kind, file, i.at, count(*), sum(outcome = 'solved'),
			json_group_array(DISTINCT student ORDER BY student), json_group_array(DISTINCT course ORDER BY course)
		FROM imports i JOIN attempts a ON a.import = i.id GROUP BY i.id ORDER BY i.id`)
}

// RemoveImport withdraws every attempt that an import added, and deletes the import.
func (s *Store) RemoveImport(ctx context.Context, id int64) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := withdraw(ctx, tx, "its import was removed", `import = ?`, id); err != nil {
			return err
		}
		return execute(ctx, tx, `DELETE FROM imports WHERE id = ?`, id)
	})
}

// withdraw removes the attempts that match condition from all statistics. An imported result is deleted. A
// graded answer becomes ungraded instead, because its plan's records are append-only.
func withdraw(ctx context.Context, tx *sql.Tx, reason, condition string, arg any) error {
	if err := execute(ctx, tx, `DELETE FROM attempts WHERE +plan IS NULL AND `+condition, arg); err != nil {
		return err
	}
	return execute(ctx, tx, `UPDATE attempts SET feedback = 'It was ' || outcome || ', and ' || ? || '.',
		import = NULL, outcome = 'ungraded', score = NULL, rating = NULL, signature = '', marks = ? WHERE `+condition,
		reason, asJSON{[]model.Mark{model.Replaced}}, arg)
}

// withdrawReplaced withdraws the given attempts, which a later grade or import has replaced.
func withdrawReplaced(ctx context.Context, tx *sql.Tx, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	return withdraw(ctx, tx, "a later grade or import has taken its place", `id IN (SELECT value FROM json_each(?))`, asJSON{ids})
}

// putImport records a file as the latest version of an import, or as a new import if id is 0.
func putImport(ctx context.Context, tx *sql.Tx, id int64, kind, file string, labels []string) (int64, error) {
	return one(ctx, tx, column[int64], `INSERT OR REPLACE INTO imports VALUES (?, ?, ?, ?, ?) RETURNING id`,
		zeroAsNull{&id}, kind, file, asJSON{labels}, time.Now().UnixMilli())
}

// importFile is the path and time of an earlier import, which help to recognise a later version of the file.
type importFile struct {
	id   int64
	file string
	at   time.Time
}

// isCorrection reports whether a file is a correction of an import, given the numbers of equal and changed results. Two
// separate runs of a student often agree on 90% of tasks, so the test is strict unless the file was edited in place.
func isCorrection(inPlace bool, same, changed int) bool {
	if inPlace {
		return changed <= max(1, (same+changed)/10)
	}
	return changed == 0 || changed == 1 && same >= 9
}

// inPlace reports whether file is an edited version of this import's file. A script may write each day's run
// to the same path, so a file without dates must also arrive within hours.
func (i importFile) inPlace(file string, undated bool) bool {
	return file != "" && file == i.file && (!undated || time.Since(i.at) < 12*time.Hour)
}

const unplaced = `import NOT NULL AND +plan IS NULL AND course = '` + model.ResultsCourse + `'`

// UnplacedTasks lists the tasks of the imported results that are in no stored course.
func (s *Store) UnplacedTasks(ctx context.Context) ([]string, error) {
	return list(ctx, s.db, column[string], `SELECT DISTINCT task FROM attempts WHERE `+unplaced)
}

// PlaceResults attaches the unplaced imported results to tasks. places is keyed by the results' task id.
func (s *Store) PlaceResults(ctx context.Context, places map[string]model.TaskInfo) error {
	return execute(ctx, s.db, `WITH places AS MATERIALIZED (SELECT key, value FROM json_each(?))
		UPDATE attempts SET course = value ->> 'course', task = value ->> 'task', kind = value ->> 'kind',
			domain = value ->> 'domain', level = value ->> 'level', split = value ->> 'split',
			language = value ->> 'language', siblings = ifnull(value ->> 'siblings', ''),
			work_type = ifnull(value ->> 'work_type', ''), part = ifnull(value ->> 'part', '')
		FROM places WHERE key = task AND `+unplaced, asJSON{places})
}
