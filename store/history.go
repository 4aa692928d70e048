package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"

	"agentschool/model"
)

const historyColumns = `key, project, conversation, agent, model, at, request, correction, before, reply, edits, tests,
	input_tokens, output_tokens, cost_usd, steps`

// historyFields returns the scan targets for historyColumns, followed by the id.
func historyFields(e *model.HistoryEpisode) []any {
	return []any{
		&e.Key, &e.Project, &e.Conversation, &e.Agent, &e.Model, asMillis{&e.At}, &e.Request, &e.Correction, &e.Before, &e.Reply,
		asJSON{&e.Edits}, asJSON{&e.Tests}, &e.InputTokens, &e.OutputTokens, &e.CostUSD, &e.Steps, &e.ID,
	}
}

// PutHistory stores one conversation, all or none. An episode that is already stored is replaced only by a fuller copy.
// It returns the episodes that were new, and counts those replaced.
func (s *Store) PutHistory(ctx context.Context, project string, episodes []model.HistoryEpisode, commits []model.HistoryCommit) (
	added []model.HistoryEpisode, updated int, err error,
) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		for _, e := range episodes {
			e.Project = project
			fields := historyFields(&e)
			values := fields[:len(fields)-1]
			places := "(?" + strings.Repeat(", ?", len(values)-1) + ")"
			stored, err := list(ctx, tx, column[bool], `SELECT (steps, ifnull(cost_usd, 0)) < (?, ifnull(?, 0)) FROM history WHERE project = ? AND key = ?`,
				e.Steps, e.CostUSD, project, e.Key)
			switch {
			case err != nil:
			case len(stored) == 0:
				added, err = append(added, e), execute(ctx, tx, `INSERT INTO history (`+historyColumns+`) VALUES `+places, values...)
			case stored[0]:
				updated++
				err = execute(ctx, tx, `UPDATE history SET (`+historyColumns+`) = `+places+` WHERE project = ? AND key = ?`, append(values, project, e.Key)...)
			}
			if err != nil {
				return err
			}
		}
		for _, c := range commits {
			if err := execute(ctx, tx, `INSERT INTO history_commits (project, hash, statement, share) VALUES (?, ?, ?, ?)
				ON CONFLICT DO UPDATE SET statement = excluded.statement, share = excluded.share WHERE excluded.share > share`,
				project, c.Hash, c.Statement, c.Share); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	return added, updated, nil
}

// History lists the imported episodes that a filter selects.
func (s *Store) History(ctx context.Context, f model.HistoryFilter) ([]model.HistoryEpisode, error) {
	where, order := clause{sql: "history WHERE true"}, "at DESC, id DESC"
	if len(f.Words) > 0 {
		where.sql = `(SELECT rowid AS hit, rank FROM history_words(?)) CROSS JOIN history ON id = hit WHERE true`
		where.args, order = []any{anyOf(f.Words)}, "rank, id DESC"
	}
	where.and(len(f.Projects) > 0, "project IN (SELECT value FROM json_each(?))", asJSON{f.Projects})
	where.and(f.Student != "", "? IN (agent, agent || '/' || model)", f.Student)
	where.and(f.Corrections, "correction")
	query := `SELECT ` + historyColumns + `, id FROM ` + where.sql + ` ORDER BY ` + order + ` LIMIT ?`
	return list(ctx, s.db, historyFields, query, append(where.args, cmp.Or(f.Limit, -1))...)
}

// HistoryCommits lists the commits that a project's imported conversations led to.
func (s *Store) HistoryCommits(ctx context.Context, project string) ([]model.HistoryCommit, error) {
	return list(ctx, s.db, func(c *model.HistoryCommit) []any { return []any{&c.Hash, &c.Statement, &c.Share} },
		`SELECT hash, statement, share FROM history_commits WHERE project = ? ORDER BY hash`, project)
}

// RemoveHistory deletes all that was imported from a project's transcripts, and counts the episodes.
func (s *Store) RemoveHistory(ctx context.Context, project string) (removed int, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		ids, err := list(ctx, tx, column[int64], `DELETE FROM history WHERE project = ? RETURNING id`, project)
		removed = len(ids)
		return errors.Join(err, execute(ctx, tx, `DELETE FROM history_commits WHERE project = ?`, project))
	})
	return removed, err
}
