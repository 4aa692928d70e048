package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"agentschool/model"
)

const ruleColumns = `student, project, language, mistake, text, example, mend, signatures, sources, basis, created,
	state, reason, unproven, awaiting, validated, setup, checks, approach, cites`

const selectRule = `SELECT ` + ruleColumns + `, id FROM rules `

// ruleFields returns the scan targets for ruleColumns, followed by the id.
func ruleFields(r *model.Rule) []any {
	return []any{&r.Student, &r.Project, &r.Language, &r.Mistake, &r.Text, asJSON{&r.Example}, &r.Autofix, asJSON{&r.Signatures}, asJSON{&r.Sources},
		&r.Basis, asMillis{&r.Created}, &r.State, &r.Reason, &r.Unproven, &r.Awaiting, asJSON{&r.Validated}, &r.Setup,
		asJSON{&r.Check}, asJSON{&r.Approach}, asJSON{&r.Cites}, &r.Rule}
}

// ProposeRule stores a candidate rule, and updates r to the stored rule. If the student already has a rule
// for that mistake, project and language, the existing rule gains r's sources and signatures, and keeps its
// state and evidence. Its form changes only while it has no evidence, and its text only until its trial ends,
// so an active rule is the version that won.
func (s *Store) ProposeRule(ctx context.Context, r *model.Rule) (isNew bool, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		known, err := one(ctx, tx, ruleFields, selectRule+`WHERE student = ? AND project = ? AND language = ? AND mistake = ?`,
			r.Student, r.Project, r.Language, r.Mistake)
		if isNew = errors.Is(err, ErrNotFound); isNew {
			return addRule(ctx, tx, r)
		}
		if err != nil {
			return err
		}
		known.Sources, known.Signatures = union(known.Sources, r.Sources), union(known.Signatures, r.Signatures)
		observed, err := one(ctx, tx, column[bool], `SELECT EXISTS (SELECT 1 FROM rule_observations WHERE rule = ?)`, known.Rule)
		switch {
		case err != nil:
			return err
		case known.State == model.Candidate, known.State == model.OnTrial && !observed && !known.Awaiting:
			known.Text, known.Example, known.Autofix, known.Check, known.Basis = r.Text, r.Example, r.Autofix, r.Check, r.Basis
		case known.State == model.OnTrial && !known.Awaiting:
			known.Text = r.Text
		}
		*r = known
		return execute(ctx, tx, `UPDATE rules SET text = ?, example = ?, mend = ?, checks = ?, basis = ?, sources = ?, signatures = ? WHERE id = ?`,
			r.Text, asJSON{r.Example}, r.Autofix, asJSON{r.Check}, r.Basis, asJSON{r.Sources}, asJSON{r.Signatures}, r.Rule)
	})
	return isNew, err
}

func union[T cmp.Ordered](a, b []T) []T {
	all := append(append([]T{}, a...), b...)
	slices.Sort(all)
	return slices.Compact(all)
}

func addRule(ctx context.Context, tx *sql.Tx, r *model.Rule) error {
	r.State, r.RuleStatus = model.Candidate, model.RuleStatus{}
	r.Sources, r.Signatures = union(r.Sources, nil), union(r.Signatures, nil)
	if r.Created.IsZero() {
		r.Created = time.Now()
	}
	fields := ruleFields(r)
	values := fields[:len(fields)-1]
	return tx.QueryRowContext(ctx, `INSERT INTO rules (`+ruleColumns+`)
		VALUES (?`+strings.Repeat(", ?", len(values)-1)+`) RETURNING id`, values...).Scan(&r.Rule)
}

// Rules lists the rules that a filter selects, oldest first.
func (s *Store) Rules(ctx context.Context, f model.RuleFilter) ([]model.Rule, error) {
	return list(ctx, s.db, ruleFields, selectRule+`WHERE ?1 IN (0, id) AND ?2 IN ('', student)
		AND (?3 OR state IN (SELECT value FROM json_each(?4))) ORDER BY id`, f.Rule, f.Student, len(f.States) == 0, asJSON{f.States})
}

// Guardrails lists a student's rules that were active at asOf, oldest first. It includes the project's rules
// and the rules that belong to no project.
func (s *Store) Guardrails(ctx context.Context, student, project string, asOf time.Time) ([]model.Guardrail, error) {
	return list(ctx, s.db, func(g *model.Guardrail) []any {
		return []any{&g.Rule, &g.Text, asJSON{&g.Example}, &g.Autofix, asJSON{&g.Check}, asJSON{&g.Approach}, &g.Language}
	},
		`SELECT id, text, example, mend, checks, approach, language FROM rules r WHERE student = ? AND project IN ('', ?)
		AND (SELECT state FROM rule_events WHERE rule = r.id AND at <= ? ORDER BY id DESC LIMIT 1) = 'active' ORDER BY id`,
		student, project, asMillis{&asOf})
}

// Checks lists the active checks that any student learned in a project, each once.
func (s *Store) Checks(ctx context.Context, project string) ([]model.Guardrail, error) {
	return list(ctx, s.db, func(g *model.Guardrail) []any { return []any{&g.Rule, &g.Text, asJSON{&g.Check}, &g.Language} },
		`SELECT min(id), text, checks, language FROM rules WHERE project = ? AND state = 'active' AND checks != 'null'
		GROUP BY checks, language ORDER BY 1`, project)
}

// ChangeRules makes all the changes or none. It returns model.ErrRuleMoved if a rule has left its From state.
func (s *Store) ChangeRules(ctx context.Context, changes ...model.RuleChange) error {
	return s.write(ctx, func(tx *sql.Tx) error { return changeRules(ctx, tx, changes) })
}

func changeRules(ctx context.Context, tx *sql.Tx, changes []model.RuleChange) error {
	for _, c := range changes {
		err := tx.QueryRowContext(ctx, `UPDATE rules SET state = ?, reason = ?, unproven = ?, awaiting = ?, validated = ?, setup = ?
			WHERE id = ? AND state = ? RETURNING id`, c.To, c.Reason, c.Unproven, c.Awaiting, asJSON{c.Validated}, c.Setup, c.Rule, c.From).Scan(&c.Rule)
		if errors.Is(err, sql.ErrNoRows) {
			return model.ErrRuleMoved
		}
		if err != nil {
			return err
		}
		err = execute(ctx, tx, `INSERT INTO rule_events (rule, state, reason, at) VALUES (?, ?, ?, ?)`, c.Rule, c.To, c.Reason, asMillis{&c.At})
		if err != nil {
			return err
		}
	}
	return nil
}

// logRules records which rules a plan gives its students, except in trials.
func logRules(ctx context.Context, tx *sql.Tx, id int64, plan model.Plan) error {
	if plan.Purpose == model.Trial {
		return nil
	}
	rules := plan.Guidance.Rules
	for _, rung := range plan.Ladder {
		rules = slices.Concat(rules, rung.Guidance.Rules)
	}
	for _, r := range rules {
		if err := execute(ctx, tx, `INSERT OR IGNORE INTO rule_uses VALUES (?, ?)`, r.Rule, id); err != nil {
			return err
		}
	}
	return nil
}

// RuleUse tells how often a rule was given, and how often its mistake was made before and since.
func (s *Store) RuleUse(ctx context.Context, r model.Rule) (model.RuleUse, error) {
	const count = `count(score), count(score) FILTER (WHERE outcome != 'solved' AND signature IN (SELECT value FROM json_each(?3)))`
	return one(ctx, s.db, func(u *model.RuleUse) []any {
		return []any{&u.Uses, &u.After.Attempts, &u.After.Mistakes, &u.Before.Attempts, &u.Before.Mistakes}
	}, `SELECT * FROM (SELECT count(*), `+count+` FROM rule_uses JOIN attempts USING (plan) WHERE rule = ?1 AND student = ?2),
		(SELECT `+count+` FROM attempts WHERE student = ?2 AND plan IS NOT NULL AND purpose != 'trial' AND ?4 IN ('', project) AND ?5 IN ('', language)
			AND ifnull(at < (SELECT min(at) FROM rule_events WHERE rule = ?1 AND state = 'active'), true))`,
		r.Rule, r.Student, asJSON{r.Signatures}, r.Project, r.Language)
}

// RuleHistory lists the states that a rule has entered, oldest first.
func (s *Store) RuleHistory(ctx context.Context, rule int64) ([]model.RuleEvent, error) {
	return list(ctx, s.db, func(e *model.RuleEvent) []any { return []any{&e.State, &e.Reason, asMillis{&e.At}} },
		`SELECT state, reason, at FROM rule_events WHERE rule = ? ORDER BY id`, rule)
}
