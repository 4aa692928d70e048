package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"iter"
	"math"
	"strings"

	"agentschool/model"
)

const attemptColumns = `course, task, kind, domain, level, split, language, siblings, marks, work_type, part, project, plan, student, setup, purpose,
	outcome, score, rating, verdict, review_passed, gate, flags, feedback, signature, sandbox, tries,
	tries_allowed, tactic, sitting, confidence, estimate, passed_to,
	input_tokens, output_tokens, cost_usd, seconds, at`

// attemptFields returns the scan targets for attemptColumns, followed by the id.
func attemptFields(a *model.Attempt) []any {
	return append(taskFields(&a.TaskInfo), &a.Project, zeroAsNull{&a.Plan}, &a.Student, &a.Setup, &a.Purpose,
		&a.Outcome, &a.Score, &a.Rating, &a.Verdict, &a.ReviewPassed, &a.Gate, asJSON{&a.Flags}, &a.Feedback, &a.Signature, &a.Sandbox, &a.Tries,
		&a.TriesAllowed, &a.Tactic, &a.Sitting, &a.Confidence, &a.Estimate, &a.PassedTo,
		&a.InputTokens, &a.OutputTokens, &a.CostUSD, &a.Seconds, asMillis{&a.At}, &a.ID)
}

// zeroAsNull maps a nullable foreign key to an id that is zero for NULL.
type zeroAsNull struct{ id *int64 }

func (z zeroAsNull) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: *z.id, Valid: *z.id != 0}.Value()
}

func (z zeroAsNull) Scan(src any) error {
	*z.id, _ = src.(int64)
	return nil
}

// statsTime is the time that statistics use for an attempt. All attempts of a batch share one time, so the order in
// which they finish does not matter. It is the batch's start time, or its end time if it was resumed.
const statsTime = `ifnull(batch_time, at)`

const selectAttempt = `SELECT ` + attemptColumns + `, id FROM attempts `

func putAttempt(ctx context.Context, tx *sql.Tx, a *model.Attempt) error {
	fields := attemptFields(a)
	values := fields[:len(fields)-1]
	var imported bool
	err := tx.QueryRowContext(ctx, `INSERT INTO attempts (`+attemptColumns+`, batch_time, import)
		VALUES (`+strings.Repeat("?, ", len(values))+`
			(SELECT nullif(began, 0) FROM batches WHERE id = ifnull(nullif(?, 0), (SELECT batch FROM plans WHERE id = ? AND NOT live))),
			(SELECT import FROM batches WHERE id = ?))
		RETURNING id, import NOT NULL`, append(values, a.Sitting, a.Plan, a.Sitting)...).Scan(&a.ID, &imported)
	if err == nil && imported {
		err = replaceEarlierGrade(ctx, tx, a)
	}
	if err != nil {
		return err
	}
	for _, j := range a.Panel {
		err := execute(ctx, tx, `INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			a.ID, j.Critic, j.Lens, j.Role, j.Verdict, j.Passed, j.Evidence, j.Lowered)
		if err != nil {
			return err
		}
	}
	return nil
}

// Attempt returns an attempt by its id.
func (s *Store) Attempt(ctx context.Context, id int64) (model.Attempt, error) {
	return one(ctx, s.db, attemptFields, selectAttempt+`WHERE id = ?`, id)
}

// Attempts lists the attempts that a filter selects, by default the newest first.
func (s *Store) Attempts(ctx context.Context, f model.AttemptFilter) ([]model.Attempt, error) {
	where := clause{sql: "WHERE true"}
	where.and(f.Student != "", "student = ?", f.Student)
	where.and(f.Course != "", "course = ?", f.Course)
	where.and(f.Task != "", "task = ?", f.Task)
	where.and(f.Outcome != "", "outcome = ?", f.Outcome)
	where.and(len(f.Purposes) > 0, "purpose IN (SELECT value FROM json_each(?))", asJSON{f.Purposes})
	where.and(!f.Since.IsZero(), "at >= ?", asMillis{&f.Since})
	where.and(!f.Until.IsZero(), "at < ?", asMillis{&f.Until})
	where.and(f.Domain != "", "domain = ?", model.DomainName(f.Domain))
	where.and(f.Level != nil, "level = ?", f.Level)
	where.and(f.Signature != "", "outcome != 'solved' AND signature = ?", f.Signature)
	where.and(f.Graded, "outcome != 'ungraded' AND purpose != ?", model.Trial)
	where.and(f.Before > 0, "id < ?", f.Before)
	where.and(f.After > 0, "id > ?", f.After)
	order := " ORDER BY id DESC"
	if f.OldestFirst {
		order = " ORDER BY id"
	}
	return list(ctx, s.db, attemptFields, selectAttempt+where.sql+order+` LIMIT ?`, append(where.args, cmp.Or(f.Limit, -1))...)
}

// attemptPage is how many attempts are read at once.
const attemptPage = 2000

// AttemptPages is Attempts in pages, so that a long list starts at once and takes little memory. No page is empty.
func (s *Store) AttemptPages(ctx context.Context, f model.AttemptFilter) iter.Seq2[[]model.Attempt, error] {
	return func(yield func([]model.Attempt, error) bool) {
		for f, left := f, cmp.Or(f.Limit, math.MaxInt); left > 0; left -= f.Limit {
			f.Limit = min(left, attemptPage)
			page, err := s.Attempts(ctx, f)
			if err == nil && len(page) == 0 || !yield(page, err) || err != nil || len(page) < f.Limit {
				return
			}
			if last := page[len(page)-1].ID; f.OldestFirst {
				f.After = last
			} else {
				f.Before = last
			}
		}
	}
}

// ReviseAttempt updates an attempt's outcome, score, rating, feedback, signature and marks, but not its records.
func (s *Store) ReviseAttempt(ctx context.Context, a model.Attempt) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		err := execute(ctx, tx, `UPDATE attempts SET outcome = ?, score = ?, rating = ?, feedback = ?, signature = ?, marks = ? WHERE id = ?`,
			a.Outcome, a.Score, a.Rating, a.Feedback, a.Signature, asJSON{a.Marks}, a.ID)
		if err != nil {
			return err
		}
		return execute(ctx, tx, `UPDATE trial_pairs
			SET with_solved = iif(with_attempt = ?1, ?2, with_solved), without_solved = iif(without_attempt = ?1, ?2, without_solved)
			WHERE ?1 IN (with_attempt, without_attempt)`, a.ID, a.Outcome == model.Solved)
	})
}

// SuspectedFakes lists the attempts that wait for a person's decision, oldest first. Only their id, student and task are set.
func (s *Store) SuspectedFakes(ctx context.Context) ([]model.Attempt, error) {
	return list(ctx, s.db, func(a *model.Attempt) []any { return []any{&a.ID, &a.Student, &a.TaskInfo.ID} },
		`SELECT id, student, task FROM attempts WHERE instr(marks, '"suspected-fake"') ORDER BY id`) // must match the partial index attempts_suspected
}
