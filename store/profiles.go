package store

import (
	"context"
	"errors"
	"math"
	"time"

	"agentschool/model"
)

// StudentNames lists the students that have an attempt, sorted. The query skips through the index from name
// to name, because DISTINCT would read every attempt.
func (s *Store) StudentNames(ctx context.Context) ([]string, error) {
	return list(ctx, s.db, column[string], `WITH RECURSIVE names (name) AS (
			SELECT min(student) FROM attempts UNION ALL
			SELECT (SELECT min(student) FROM attempts WHERE student > name) FROM names WHERE name IS NOT NULL)
		SELECT name FROM names WHERE name IS NOT NULL`)
}

// TallyTasks tallies a student's graded attempts in a course, by task.
func (s *Store) TallyTasks(ctx context.Context, student, course string) ([]model.Tally, error) {
	return list(ctx, s.db, func(t *model.Tally) []any { return []any{&t.Group, &t.Attempted, &t.Solved, &t.MeanScore} },
		`SELECT task, count(*), sum(outcome = 'solved'), avg(score)
		FROM attempts WHERE outcome != 'ungraded' AND student = ? AND course = ? GROUP BY 1 ORDER BY 1`, student, course)
}

// MeanExpense returns the mean seconds and cost of a student's latest graded attempts, or nil where unknown. An empty
// course means any course. It reads the given number of attempts, plus any with the same time as the oldest.
func (s *Store) MeanExpense(ctx context.Context, student, course string, attempts int) (seconds, usd *float64, err error) {
	const own = ` FROM attempts WHERE student = ?1 AND ?2 IN ('', course) AND outcome != 'ungraded'`
	err = s.db.QueryRowContext(ctx, `SELECT avg(nullif(seconds, 0)), avg(cost_usd)`+own+`
		AND `+statsTime+` >= ifnull((SELECT `+statsTime+own+` ORDER BY 1 DESC LIMIT 1 OFFSET ?3), 0)`, student, course, attempts-1).Scan(&seconds, &usd)
	return seconds, usd, err
}

// CourseResult counts one student's graded attempts on one course.
type CourseResult struct {
	Course, Student string
	Graded, Solved  int
}

// CourseResults lists the results by course and student. It excludes trials and attempts that do not count.
func (s *Store) CourseResults(ctx context.Context) ([]CourseResult, error) {
	return list(ctx, s.db, func(r *CourseResult) []any { return []any{&r.Course, &r.Student, &r.Graded, &r.Solved} },
		`SELECT course, student, `+countWork+` FROM attempts a WHERE `+counts+` AND purpose != ? GROUP BY 1, 2 ORDER BY 1, 2`,
		model.Trial)
}

// counts is the SQL equivalent of model.Attempt.Counts.
var counts = func() string {
	condition := `outcome != 'ungraded'`
	for _, mark := range model.UncountedMarks() {
		condition += ` AND NOT instr(marks, '"` + string(mark) + `"')`
	}
	return condition
}()

// pairKey is what two results must share to be compared: the course, the task and the number of tries allowed.
const pairKey = `course || char(31) || task || char(31) || tries_allowed`

// ExamResults returns a student's exam results between two times, newest first. For each pairKey, it takes
// the given number of latest finished sittings. A zero time means no bound. Results that do not count are
// excluded, and only the fields that comparisons read are set.
//
// The query skips through the index from task to task, so its cost does not grow with the history.
func (s *Store) ExamResults(ctx context.Context, student string, from, until time.Time, sittings int) ([]model.Attempt, error) {
	const exams = ` FROM attempts e INDEXED BY attempts_by_paper WHERE student = ?1 AND purpose = 'exam' `
	wanted := statsTime + ` >= ?2 AND ` + statsTime + ` < ?3 AND ` + counts
	end := int64(math.MaxInt64)
	if !until.IsZero() {
		end = until.UnixMilli()
	}
	return list(ctx, s.db, func(a *model.Attempt) []any {
		return []any{&a.ID, &a.Course, &a.TaskInfo.ID, &a.Siblings, &a.Level, &a.Setup, &a.Outcome, &a.Score, &a.TriesAllowed, &a.Sitting,
			&a.InputTokens, &a.OutputTokens, &a.CostUSD, &a.Seconds, asMillis{&a.At}}
	}, `WITH RECURSIVE papers (name) AS (
			SELECT '' UNION ALL
			SELECT (SELECT `+pairKey+exams+`AND `+pairKey+` > name ORDER BY 1 LIMIT 1) FROM papers WHERE name IS NOT NULL)
		SELECT id, course, task, siblings, level, setup, outcome, score, tries_allowed, sitting, input_tokens, output_tokens, cost_usd, seconds, `+statsTime+`
		FROM papers CROSS JOIN attempts INDEXED BY attempts_by_sitting WHERE sitting IN (
			SELECT DISTINCT sitting`+exams+`AND `+pairKey+` = name AND `+wanted+`
				AND (SELECT finished FROM batches b WHERE b.id = e.sitting)
			ORDER BY `+statsTime+` DESC, sitting DESC LIMIT ?4)
		AND `+pairKey+` = name AND purpose = 'exam' AND student = ?1 AND `+wanted+`
		ORDER BY `+statsTime+` DESC, sitting DESC, name`, student, from.UnixMilli(), end, sittings)
}

// UnaidedPractice returns a student's practice attempts in which memory played no part: each is its first on the task and its
// siblings, was not handed up by another student, and had no rule, example or episode in any brief.
func (s *Store) UnaidedPractice(ctx context.Context, student string) ([]model.Attempt, error) {
	return list(ctx, s.db, attemptFields, selectAttempt+`a WHERE id IN (SELECT min(id) FROM attempts
			WHERE student = ?1 AND outcome != 'ungraded' GROUP BY course, iif(siblings = '', task, siblings))
		AND purpose = 'practice' AND `+counts+` AND (SELECT NOT pruned FROM plans WHERE id = plan)
		AND NOT EXISTS (SELECT 1 FROM routes r WHERE r.plan = a.plan AND r.passed_to = ?1)
		AND NOT EXISTS (SELECT 1 FROM records r JOIN blobs b ON b.hash = r.body WHERE r.plan = a.plan AND r.phase = ?2 AND (
			CAST(b.body AS TEXT) -> '$.brief.rules' NOT NULL
			OR EXISTS (SELECT 1 FROM json_each(CAST(b.body AS TEXT), '$.brief.passages') WHERE value ->> 'layer' >= ?3)))`,
		student, model.BriefPhase, model.Episodic)
}

// SetupSince returns the setup hash of a student's newest live or practice attempt after the given attempt, or "".
func (s *Store) SetupSince(ctx context.Context, student string, attempt int64) (string, error) {
	return one(ctx, s.db, column[string], `SELECT ifnull((SELECT setup FROM attempts
		WHERE student = ? AND id > ? AND purpose IN ('live', 'practice') ORDER BY id DESC LIMIT 1), '')`, student, attempt)
}

// Ledger returns one of the cached summaries of all attempts, or nil.
func (s *Store) Ledger(ctx context.Context, id int) ([]byte, error) {
	body, err := one(ctx, s.db, column[[]byte], `SELECT body FROM ledger WHERE id = ?`, id)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return body, err
}

// PutLedger replaces the cached summary of attempts, if the stored value still equals old. A trigger overwrites that
// value whenever an attempt is changed or deleted, so a summary computed from outdated rows is discarded.
func (s *Store) PutLedger(ctx context.Context, id int, old, body []byte) error {
	return execute(ctx, s.db, `INSERT INTO ledger VALUES (?3, ?1) ON CONFLICT DO UPDATE SET body = ?1 WHERE body = ?2`, body, old, id)
}

// GradedAfter visits the graded attempts with an id above the given id, oldest first. Only the fields that
// statistics use are set, and At is the statsTime. visit must not use the store.
func (s *Store) GradedAfter(ctx context.Context, id int64, visit func(model.Attempt)) error {
	rows, err := s.db.QueryContext(ctx, `SELECT id, course, task, domain, level, siblings, nullif(nullif(marks, 'null'), '[]'),
		student, setup, purpose, outcome, score, signature, tries, sitting, confidence, estimate,
		kind, work_type, part, project, ifnull(plan, 0), input_tokens, output_tokens, cost_usd, seconds, `+statsTime+`
		FROM attempts WHERE id > ? AND outcome != 'ungraded' ORDER BY id`, id)
	if err != nil {
		return err
	}
	defer rows.Close()
	var a model.Attempt
	fields := []any{&a.ID, &a.Course, &a.TaskInfo.ID, &a.Domain, &a.Level, &a.Siblings, asJSON{&a.Marks},
		&a.Student, &a.Setup, &a.Purpose, &a.Outcome, &a.Score, &a.Signature, &a.Tries, &a.Sitting, &a.Confidence, &a.Estimate,
		&a.Kind, &a.WorkType, &a.Part, &a.Project, &a.Plan, &a.InputTokens, &a.OutputTokens, &a.CostUSD, &a.Seconds, asMillis{&a.At}}
	for rows.Next() {
		a = model.Attempt{}
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		visit(a)
	}
	return rows.Err()
}
