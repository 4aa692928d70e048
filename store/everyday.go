package store

import (
	"cmp"
	"context"
	"database/sql"

	"agentschool/model"
)

const pieceColumns = `id, student, project, request, outcome, caught, attempts, why, at`

func pieceFields(p *model.Piece) []any {
	return []any{zeroAsNull{&p.ID}, &p.Student, &p.Project, &p.Request, &p.Outcome, asJSON{&p.Caught}, asJSON{&p.Attempts}, &p.Why, asMillis{&p.At}}
}

// ofStudent matches the name AGENT/MODEL, or AGENT. The range works as a prefix because "0" follows "/".
const ofStudent = `(student = ?1 OR student > ?1 || '/' AND student < ?1 || '0')`

// PutPiece stores or updates a piece of everyday work. It sets the id of a new piece.
func (s *Store) PutPiece(ctx context.Context, p *model.Piece) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `INSERT OR REPLACE INTO pieces (`+pieceColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
			pieceFields(p)...).Scan(&p.ID)
	})
}

// Pieces lists the everyday work that a filter selects.
func (s *Store) Pieces(ctx context.Context, f model.PieceFilter) ([]model.Piece, error) {
	where := clause{sql: "WHERE true"}
	where.and(f.Student != "", ofStudent, f.Student)
	where.and(f.Project != "", "project = ?", f.Project)
	where.and(f.ID != 0, "id = ?", f.ID)
	return list(ctx, s.db, pieceFields, `SELECT `+pieceColumns+` FROM pieces `+where.sql+` ORDER BY id DESC LIMIT ?`, append(where.args, cmp.Or(f.Limit, -1))...)
}

// TallyPieces counts the everyday work of a student, or of each model of an agent.
func (s *Store) TallyPieces(ctx context.Context, student string) ([]model.EverydayTally, error) {
	return list(ctx, s.db, func(t *model.EverydayTally) []any {
		return []any{&t.Student, &t.Held, &t.Caught, &t.Fixed, &t.Unchecked, asJSON{&t.Kinds}}
	}, `SELECT student, sum(outcome = 'held'), sum(outcome IN ('caught', 'fixed')), sum(outcome = 'fixed'), sum(outcome = 'unchecked'),
			(SELECT json_group_object(kind, n) FROM (
				SELECT value ->> 'kind' kind, count(DISTINCT own.id) n FROM pieces own, json_each(own.caught)
				WHERE own.student = p.student AND kind NOT NULL GROUP BY 1))
		FROM pieces p WHERE `+ofStudent+` GROUP BY student ORDER BY student`, student)
}
