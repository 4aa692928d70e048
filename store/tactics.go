package store

import (
	"context"

	"agentschool/model"
)

// tacticHistory is how many of a student's latest fixes decide its tactic.
const tacticHistory = 200

// TacticRecord sums up a student's latest fixes by their tactic. It leaves out unfinished batches, so that a resumed run
// keeps the tactic that it began with.
func (s *Store) TacticRecord(ctx context.Context, student string) (map[model.Tactic]model.TacticRecord, error) {
	type row struct {
		tactic model.Tactic
		model.TacticRecord
	}
	rows, err := list(ctx, s.db, func(r *row) []any { return []any{&r.tactic, &r.Attempted, &r.Solved, &r.OutputTokens, &r.Seconds} },
		`SELECT tactic, count(*), sum(outcome = 'solved'), ifnull(sum(output_tokens), 0), ifnull(sum(seconds), 0) FROM (
			SELECT * FROM attempts WHERE student = ? AND tactic != '' ORDER BY id DESC LIMIT ?) a
		WHERE work_type = ? AND outcome != 'ungraded'
			AND NOT EXISTS (SELECT 1 FROM plans p JOIN batches b ON b.id = p.batch WHERE p.id = a.plan AND NOT b.finished)
		GROUP BY tactic`, student, tacticHistory, model.FixWork)
	record := map[model.Tactic]model.TacticRecord{}
	for _, r := range rows {
		record[r.tactic] = r.TacticRecord
	}
	return record, err
}
