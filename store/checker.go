package store

import (
	"context"
	"time"

	"agentschool/model"
)

// inScope selects the attempts of course ?1, or if that is empty, of project ?2. Both may be empty.
const inScope = `a.plan NOT NULL AND a.kind = 'code' AND iif(?1 = '', ?2 IN ('', a.project), a.course = ?1)`

// HiddenCatches reads the latest wrong answers on tasks that have both hidden tests and a visible test to fix. It
// counts them, and those that passed every visible test.
func (s *Store) HiddenCatches(ctx context.Context, course, project string) (accepted, wrong int, err error) {
	const latest = 200
	err = s.db.QueryRowContext(ctx, `WITH grades AS MATERIALIZED (
			SELECT (SELECT CAST(b.body AS TEXT) -> '$.grade.tests' FROM records r JOIN blobs b ON b.hash = r.body
				WHERE r.plan = a.plan AND r.phase = ?3 ORDER BY r.id DESC LIMIT 1) tests
			FROM attempts a WHERE `+inScope+` AND outcome = 'failed' AND passed_to IN ('', ?5) AND NOT instr(marks, '"planted"')
			ORDER BY a.id DESC LIMIT ?4),
		judged AS (SELECT max(t.value ->> 'hidden' IS 1) hidden, max(t.value ->> 'hidden' IS NULL AND t.value ->> 'target' IS 1) aimed,
				min(t.value ->> 'hidden' IS 1 OR t.value ->> 'status' = 'passed') passed
			FROM (SELECT row_number() OVER () n, tests FROM grades) g, json_each(g.tests) t GROUP BY n)
		SELECT ifnull(sum(passed), 0), count(*) FROM judged WHERE hidden AND aimed`,
		course, project, model.GradePhase, latest, model.Queue).Scan(&accepted, &wrong)
	return accepted, wrong, err
}

// ReviewCatches counts the reviewed answers that were wrong, and those among them that passed their tests: faked passes, and
// passes against which a critic proved a finding.
func (s *Store) ReviewCatches(ctx context.Context, course, project string) (accepted, wrong int, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT ifnull(sum(caught), 0), ifnull(sum(caught OR failed), 0) FROM (
			SELECT outcome = 'failed' failed, instr(marks, '"faked"') > 0 OR outcome = 'solved'
				AND EXISTS (SELECT 1 FROM reviews WHERE attempt = a.id AND NOT passed AND evidence = ?3) caught
			FROM attempts a WHERE `+inScope+` AND task NOT GLOB 'review-*')`,
		course, project, model.Proven).Scan(&accepted, &wrong)
	return accepted, wrong, err
}

// PlanStudents returns the first student of each of some plans.
func (s *Store) PlanStudents(ctx context.Context, plans []int64) (map[int64]model.Worker, error) {
	type row struct {
		plan    int64
		student model.Worker
	}
	rows, err := list(ctx, s.db, func(r *row) []any { return []any{&r.plan, asJSON{&r.student}} },
		`SELECT p.id, CAST(b.body AS TEXT) -> '$.student' FROM json_each(?) CROSS JOIN plans p ON p.id = value JOIN blobs b ON b.hash = p.body`,
		asJSON{plans})
	students := map[int64]model.Worker{}
	for _, r := range rows {
		students[r.plan] = r.student
	}
	return students, err
}

// LadderSpending totals what the finished tasks that began with a student since a time have cost, up their whole ladder.
func (s *Store) LadderSpending(ctx context.Context, student string, since time.Time) (tasks int, spent model.Spending, err error) {
	err = s.db.QueryRowContext(ctx, `WITH begun AS (
			SELECT min(id), plan, student, at, total(seconds) seconds, total(cost_usd) usd FROM routes GROUP BY plan HAVING student = ? AND at >= ?)
		SELECT count(*), total(seconds), total(usd) FROM (
			SELECT b.seconds + total(a.seconds) seconds, b.usd + total(a.cost_usd) usd FROM begun b JOIN attempts a USING (plan)
			GROUP BY plan HAVING max(passed_to IN ('', ?) AND outcome != 'ungraded'))`,
		student, asMillis{&since}, model.Queue).Scan(&tasks, &spent.Seconds, &spent.USD)
	return tasks, spent, err
}
