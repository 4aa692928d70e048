package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"agentschool/model"
)

const (
	// waitingPlans selects the plans in the user's queue. Its parameter is the routes.passed_to value for that queue.
	waitingPlans = `SELECT plan FROM routes WHERE passed_to = ? AND closed = ''`
	rulePlans    = `SELECT plan FROM rules, json_each(sources) j JOIN attempts a ON a.id = j.value WHERE plan NOT NULL`
)

// PlansBefore lists the unpruned plans whose last record is older than before. It excludes plans that wait in
// the user's queue, and plans that a rule was learned from.
func (s *Store) PlansBefore(ctx context.Context, before time.Time) ([]int64, error) {
	return list(ctx, s.db, column[int64], `
		SELECT id FROM plans p WHERE NOT pruned AND (SELECT max(at) FROM records WHERE plan = p.id) < ?
		AND id NOT IN (`+waitingPlans+` UNION `+rulePlans+`) ORDER BY id`, asMillis{&before}, model.Queue)
}

// undoNeedsTree selects the plans applied under schema version 1. No change was stored then, so undo needs their trees.
const undoNeedsTree = `SELECT plan FROM patches JOIN attempts a ON a.id = attempt WHERE applied AND change IS NULL`

// UsedTrees lists the stored trees that are needed by a course, an undo, or an unpruned plan that is not in except.
func (s *Store) UsedTrees(ctx context.Context, except []int64) ([]string, error) {
	return list(ctx, s.db, column[string], `
		SELECT DISTINCT CAST(body AS TEXT) ->> '$.tree.base' base FROM blobs WHERE hash IN (
			SELECT body FROM tasks UNION
			SELECT task FROM plans WHERE id IN (`+undoNeedsTree+`) OR NOT pruned AND id NOT IN (SELECT value FROM json_each(?) WHERE value NOT NULL))
		AND base NOT NULL`, asJSON{except})
}

// Prune deletes the prompts, replies and briefs from the plans' records, and frees the disk space. It also
// completes an earlier Prune that was interrupted.
func (s *Store) Prune(ctx context.Context, plans []int64) error {
	var newest int64
	err := s.write(ctx, func(tx *sql.Tx) error {
		if err := execute(ctx, tx, `UPDATE plans SET pruned = 1 WHERE id IN (SELECT value FROM json_each(?))`, asJSON{plans}); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `SELECT ifnull(max(id), 0) FROM records`).Scan(&newest)
	})
	if err != nil {
		return err
	}
	hashes, err := list(ctx, s.db, column[string], `SELECT hash FROM blobs WHERE hash IN (
		SELECT r.body FROM records r JOIN plans p ON p.id = plan WHERE pruned AND phase IN ('brief', 'test', 'work', 'review', 'prove')
		EXCEPT SELECT r.body FROM records r JOIN plans p ON p.id = plan WHERE NOT pruned
		EXCEPT SELECT body FROM audit_steps) AND remains = ''`)
	if err != nil {
		return err
	}
	const atOnce = 500 // keeps transactions short for other writers
	for some := range slices.Chunk(hashes, atOnce) {
		if err := s.write(ctx, func(tx *sql.Tx) error { return pruneBlobs(ctx, tx, some, newest) }); err != nil {
			return err
		}
	}
	if len(plans)+len(hashes) == 0 {
		return nil
	}
	if err := execute(ctx, s.db, `VACUUM`); err != nil {
		return err
	}
	return execute(ctx, s.db, `PRAGMA wal_checkpoint(TRUNCATE)`)
}

// pruneBlobs strips the long texts from the given outputs, except any output also used by a record added after newest.
func pruneBlobs(ctx context.Context, tx *sql.Tx, hashes []string, newest int64) error {
	blobs, err := list(ctx, tx, func(b *blob) []any { return []any{&b.hash, &b.body} }, `
		SELECT hash, body FROM blobs WHERE hash IN (SELECT value FROM json_each(?) EXCEPT SELECT body FROM records WHERE id > ?)`,
		asJSON{hashes}, newest)
	if err != nil {
		return err
	}
	for _, b := range blobs {
		var out model.Output
		// Leave an altered blob as it is, so that `school audit` can report it.
		if !b.read(&out) || !strip(&out) {
			continue
		}
		body, err := json.Marshal(out)
		if err != nil {
			return err
		}
		if err := execute(ctx, tx, `UPDATE blobs SET body = ?, remains = ? WHERE hash = ?`, body, model.HashBytes(body), b.hash); err != nil {
			return err
		}
	}
	return nil
}

// strip removes the long texts from an output, and reports whether there were any. It keeps everything that
// decisions depend on, so the plan can still be replayed.
func strip(out *model.Output) (changed bool) {
	drop := func(text *string) {
		if *text != "" {
			*text, changed = model.Pruned, true
		}
	}
	dropCalls := func(calls []model.ToolCall) {
		for i := range calls {
			drop(&calls[i].Arguments)
			drop(&calls[i].Result)
		}
	}
	if w := out.Work; w != nil {
		drop(&w.Prompt)
		drop(&w.Reply)
		w.Thread = ""
		for i := range w.Turns {
			drop(&w.Turns[i].Text)
			drop(&w.Turns[i].Reasoning)
			dropCalls(w.Turns[i].Calls)
		}
	}
	if out.Review != nil {
		drop(&out.Review.Reply)
		dropCalls(out.Review.Calls)
	}
	if b := out.Brief; b != nil {
		for i := range b.Excerpts {
			drop(&b.Excerpts[i].Text)
		}
		for i := range b.Passages {
			drop(&b.Passages[i].Text)
		}
	}
	return changed
}

// Snapshot is the tree that a live plan started from.
type Snapshot struct {
	Plan          int64
	Base, Project string
	// Waiting is set if the plan is in the user's queue.
	Review, Waiting bool
}

// Snapshots lists the trees of the top-level live plans that were worked on since the given time, newest first.
func (s *Store) Snapshots(ctx context.Context, since time.Time) ([]Snapshot, error) {
	return list(ctx, s.db, func(s *Snapshot) []any { return []any{&s.Plan, &s.Base, &s.Project, &s.Review, &s.Waiting} }, `
		SELECT p.id, CAST(t.body AS TEXT) ->> '$.tree.base' base, ifnull(CAST(t.body AS TEXT) ->> '$.tree.project', ''),
			CAST(b.body AS TEXT) ->> '$.action' IS ?, p.id IN (`+waitingPlans+`)
		FROM plans p JOIN blobs t ON t.hash = p.task JOIN blobs b ON b.hash = p.body
		WHERE live AND parent = 0 AND NOT pruned AND ifnull((SELECT max(at) FROM records WHERE plan = p.id) >= ?, 1) AND base NOT NULL
		ORDER BY p.id DESC`, model.ReviewAction, model.Queue, asMillis{&since})
}

// PinnedTrees lists the trees that never expire, because a course, its plans, a rule or an undo needs them.
func (s *Store) PinnedTrees(ctx context.Context) ([]string, error) {
	return list(ctx, s.db, column[string], `
		SELECT DISTINCT CAST(body AS TEXT) ->> '$.tree.base' base FROM blobs WHERE hash IN (
			SELECT body FROM tasks UNION
			SELECT task FROM plans WHERE NOT live AND NOT pruned OR id IN (`+undoNeedsTree+` UNION `+rulePlans+`))
		AND base NOT NULL`)
}
