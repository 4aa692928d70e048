package store

import (
	"context"
	"database/sql"
	"errors"

	"agentschool/internal/code/workkind"
	"agentschool/model"
)

// AddTasks adds tasks to their course in one transaction. A task with a known id replaces the stored task,
// and must be validated again if it changed.
func (s *Store) AddTasks(ctx context.Context, tasks []model.Task) (added, changed int, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		for _, t := range tasks {
			checks := t.Checks
			t.WorkType, t.Part = workkind.Of(t)
			body, err := putBlob(ctx, tx, taskBody(t))
			if err != nil {
				return err
			}
			old, err := one(ctx, tx, column[string],
				`SELECT body FROM tasks WHERE course = ? AND id = ?`, t.Course, t.ID)
			switch {
			case errors.Is(err, ErrNotFound):
				added++
			case err != nil:
				return err
			case old == body:
				err := execute(ctx, tx, `UPDATE tasks SET work_type = ?, part = ? WHERE course = ? AND id = ?`, t.WorkType, t.Part, t.Course, t.ID)
				if err != nil {
					return err
				}
				continue
			default:
				changed++
			}
			if err := putTask(ctx, tx, t.TaskInfo, body); err != nil {
				return err
			}
			if checks.Runner != "" {
				if err := putChecks(ctx, tx, t, checks); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return added, changed, err
}

// taskBody omits what is stored beside a task's body, so that a change to it does not make the task a different one.
func taskBody(t model.Task) model.Task {
	t.Checks, t.WorkType, t.Part = model.Checks{}, "", ""
	return t
}

func putTask(ctx context.Context, tx *sql.Tx, t model.TaskInfo, body string) error {
	return execute(ctx, tx, `
		INSERT INTO tasks (course, id, kind, domain, level, split, language, siblings, marks, work_type, part, body, position)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, (SELECT coalesce(max(rowid), 0) FROM tasks))
		ON CONFLICT DO UPDATE SET kind = ?3, domain = ?4, level = ?5, split = ?6, language = ?7, siblings = ?8, marks = ?9,
			work_type = ?10, part = ?11, body = ?12, checks = NULL`,
		append(taskFields(&t), body)...)
}

func infoFields(t *model.TaskInfo) []any {
	return []any{&t.Course, &t.ID, &t.Kind, &t.Domain, &t.Level, &t.Split, &t.Language, &t.Siblings, asJSON{&t.Marks}}
}

func taskFields(t *model.TaskInfo) []any { return append(infoFields(t), &t.WorkType, &t.Part) }

// Courses lists the courses by name.
func (s *Store) Courses(ctx context.Context) ([]model.Course, error) {
	return list(ctx, s.db, func(c *model.Course) []any { return []any{&c.Name, &c.Tasks, &c.Practice, &c.Quiz, &c.Exam} }, `
		SELECT course, count(*), sum(split = 'practice'), sum(split = 'quiz'), sum(split = 'exam')
		FROM tasks GROUP BY course ORDER BY course`)
}

// Tasks lists a course's tasks by level, and then in the order in which they were added.
func (s *Store) Tasks(ctx context.Context, course string) ([]model.TaskInfo, error) {
	return list(ctx, s.db, taskFields, `
		SELECT course, id, kind, domain, level, split, language, siblings, marks, work_type, part
		FROM tasks WHERE course = ? ORDER BY level, position`, course)
}

// Task returns a whole task, with its checks if it has been validated. Marks are read from the table column
// rather than the JSON body, because migrations add marks there.
func (s *Store) Task(ctx context.Context, course, id string) (model.Task, error) {
	return one(ctx, s.db, func(t *model.Task) []any {
		return []any{asJSON{t}, asJSON{&t.Checks}, asJSON{&t.Marks}, &t.WorkType, &t.Part}
	}, `SELECT b.body, c.body, t.marks, work_type, part FROM tasks t JOIN blobs b ON b.hash = t.body LEFT JOIN blobs c ON c.hash = t.checks
		WHERE course = ? AND id = ?`, course, id)
}

// SetChecks stores the result of validating a task, unless the task has changed in the meantime.
func (s *Store) SetChecks(ctx context.Context, t model.Task, checks model.Checks) error {
	return s.write(ctx, func(tx *sql.Tx) error { return putChecks(ctx, tx, t, checks) })
}

func putChecks(ctx context.Context, tx *sql.Tx, t model.Task, checks model.Checks) error {
	hash, err := putBlob(ctx, tx, checks)
	if err != nil {
		return err
	}
	return execute(ctx, tx, `UPDATE tasks SET checks = ? WHERE course = ? AND id = ? AND body = ?`,
		hash, t.Course, t.ID, model.Hash(taskBody(t)))
}

// Setting returns the internal setting stored under key, or "".
func (s *Store) Setting(ctx context.Context, key string) (string, error) {
	return one(ctx, s.db, column[string], `SELECT coalesce((SELECT value FROM meta WHERE key = ?), '')`, key)
}

// SetSetting stores an internal setting.
func (s *Store) SetSetting(ctx context.Context, key, value string) error {
	return execute(ctx, s.db, `INSERT OR REPLACE INTO meta VALUES (?, ?)`, key, value)
}

// Tried returns the commits and bugs that have been tried for a course, and the ids of its tasks.
func (s *Store) Tried(ctx context.Context, course string) (map[string]bool, error) {
	ids, err := list(ctx, s.db, column[string],
		`SELECT candidate FROM tried WHERE course = ?1 UNION SELECT id FROM tasks WHERE course = ?1`, course)
	tried := make(map[string]bool, len(ids))
	for _, id := range ids {
		tried[id] = true
	}
	return tried, err
}

// AddTried records that a commit or a bug need not be tried again for a course.
func (s *Store) AddTried(ctx context.Context, course, candidate string) error {
	return execute(ctx, s.db, `INSERT OR IGNORE INTO tried VALUES (?, ?)`, course, candidate)
}
