package store

import (
	"context"
	"database/sql"
	"time"

	"agentschool/model"
)

// Trials lists a student's trials that have any pairs, oldest first.
func (s *Store) Trials(ctx context.Context, student string) ([]model.RuleTrial, error) {
	type row struct {
		trial model.RuleTrial
		pair  model.Pair
	}
	rows, err := list(ctx, s.db, func(r *row) []any {
		t, p := &r.trial, &r.pair
		return []any{&t.ID, &t.Student, &t.Kind, asJSON{&t.Rules}, zeroAsNull{&t.Of}, &t.Carried, &t.Verdict,
			&p.Cluster, &p.Course, &p.Task, &p.With.Attempt, &p.With.Solved, &p.Without.Attempt, &p.Without.Solved, &p.Repeats, &p.With.Again, &p.Without.Again}
	}, `SELECT t.id, student, kind, rules, winner, carried, verdict, cluster, course, task, with_attempt, with_solved, without_attempt, without_solved,
		repeats, with_again, without_again
		FROM trials t JOIN trial_pairs p ON p.trial = t.id WHERE student = ? ORDER BY t.id, p.id`, student)
	var trials []model.RuleTrial
	for _, r := range rows {
		if len(trials) == 0 || trials[len(trials)-1].ID != r.trial.ID {
			trials = append(trials, r.trial)
		}
		last := &trials[len(trials)-1]
		last.Pairs = append(last.Pairs, r.pair)
	}
	return trials, err
}

// SaveTrial stores a trial's verdict and the changes to its rules in one transaction. Saving a new trial sets
// its id, and deletes the student's earlier trials that have no pairs.
func (s *Store) SaveTrial(ctx context.Context, t *model.RuleTrial, changes ...model.RuleChange) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := changeRules(ctx, tx, changes); err != nil {
			return err
		}
		if t.ID != 0 {
			return execute(ctx, tx, `UPDATE trials SET verdict = ? WHERE id = ?`, t.Verdict, t.ID)
		}
		if err := execute(ctx, tx, `DELETE FROM trials WHERE student = ? AND id NOT IN (SELECT trial FROM trial_pairs)`, t.Student); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `INSERT INTO trials (student, kind, rules, winner, carried, verdict) VALUES (?, ?, ?, ?, ?, ?) RETURNING id`,
			t.Student, t.Kind, asJSON{t.Rules}, zeroAsNull{&t.Of}, t.Carried, t.Verdict).Scan(&t.ID)
	})
}

// AddPair adds a pair to a trial. It fails if a rule was already observed on that task or its siblings.
// Placebo trials are exempt, because they do not decide a rule's state.
func (s *Store) AddPair(ctx context.Context, t model.RuleTrial, p model.Pair) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		err := execute(ctx, tx, `INSERT INTO trial_pairs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			t.ID, p.Cluster, p.Course, p.Task, p.With.Attempt, p.With.Solved, p.Without.Attempt, p.Without.Solved, p.Repeats, p.With.Again, p.Without.Again)
		if err != nil || t.Kind == model.Placebo {
			return err
		}
		return execute(ctx, tx, `INSERT INTO rule_observations SELECT value, ? FROM json_each(?)`, p.Cluster, asJSON{t.Rules})
	})
}

// PutArm caches an attempt made in one arm of a trial. Other trials can reuse it while its task is unchanged.
func (s *Store) PutArm(ctx context.Context, arm string, a model.Attempt) error {
	return execute(ctx, s.db, `INSERT OR REPLACE INTO trial_arms SELECT ?, body, ? FROM tasks WHERE course = ? AND id = ?`,
		arm, a.ID, a.Course, a.TaskInfo.ID)
}

// Arm returns the attempt that PutArm cached for an arm and a task, if it was made since the given time.
func (s *Store) Arm(ctx context.Context, arm string, task model.TaskInfo, since time.Time) (model.ArmResult, error) {
	return one(ctx, s.db, func(r *model.ArmResult) []any { return []any{&r.Attempt, &r.Solved} }, `
		SELECT a.id, a.outcome = 'solved' FROM tasks t JOIN trial_arms k ON k.task = t.body JOIN attempts a ON a.id = k.attempt
		WHERE k.arm = ? AND t.course = ? AND t.id = ? AND a.at >= ? AND a.outcome != 'ungraded'`, arm, task.Course, task.ID, asMillis{&since})
}

// QuizTasks returns a project's quiz tasks, or with an empty project the tasks that belong to none. An empty
// language means any. It excludes tasks that have a sibling in another split, and tasks that the student
// practised before they moved to the quiz.
func (s *Store) QuizTasks(ctx context.Context, student, project, language string) ([]model.Task, error) {
	return list(ctx, s.db, func(t *model.Task) []any { return []any{asJSON{t}} }, `
		SELECT b.body FROM tasks t JOIN blobs b ON b.hash = t.body
		WHERE split = 'quiz' AND ?3 IN ('', language) AND ifnull(CAST(b.body AS TEXT) ->> '$.tree.project', '') = ?2
		AND (course, iif(siblings = '', id, siblings)) NOT IN (
			SELECT course, iif(siblings = '', id, siblings) FROM tasks WHERE split != 'quiz'
			UNION SELECT course, iif(siblings = '', task, siblings) FROM attempts WHERE student = ?1 AND purpose = 'practice' AND split != 'quiz')
		ORDER BY position`, student, project, language)
}
