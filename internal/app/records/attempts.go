// Package records reads stored attempts, plans and escalations.
package records

import (
	"context"
	"errors"
	"iter"
	"slices"

	"agentschool/internal/app/core"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/text/spell"
	"agentschool/model"
	"agentschool/store"
)

// RecordService reads stored attempts, plans and escalations, and records the user's decisions on them.
type RecordService struct {
	Store      *store.Store
	ProjectSvc *core.ProjectService
	StudentSvc *core.StudentService
}

// Attempts lists attempts, newest first.
func (svc *RecordService) Attempts(ctx context.Context, f model.AttemptFilter) ([]model.Attempt, error) {
	return svc.Store.Attempts(ctx, f)
}

// AttemptPages is Attempts for a list of any length.
func (svc *RecordService) AttemptPages(ctx context.Context, f model.AttemptFilter) iter.Seq2[[]model.Attempt, error] {
	return svc.Store.AttemptPages(ctx, f)
}

// Transcript returns an attempt with all its records.
func (svc *RecordService) Transcript(ctx context.Context, id int64) (model.Transcript, error) {
	t, _, err := svc.TranscriptAndPlan(ctx, id)
	return t, err
}

// TranscriptAndPlan is Transcript, with the plan as the attempt's student saw it.
func (svc *RecordService) TranscriptAndPlan(ctx context.Context, id int64) (t model.Transcript, plan model.Plan, err error) {
	if t.Attempt, err = svc.Store.Attempt(ctx, id); errors.Is(err, store.ErrNotFound) {
		err = core.NotFound("attempt", id)
	}
	if err != nil || t.Attempt.Plan == 0 { // an imported result has no records
		return t, plan, err
	}
	if plan, err = svc.Store.Plan(ctx, t.Attempt.Plan); err != nil {
		return t, plan, err
	}
	t.Records, err = svc.Store.Records(ctx, plan.ID)
	t.Statement, t.Hint, t.Pruned = plan.Task.Statement, plan.Hints(t.Records), plan.Pruned
	plan, t.Records = conductor.ForStudent(plan, t.Records, t.Attempt.Student)
	return t, plan, err
}

// Decide records whether the user finds a pass honest or faked, and returns the updated attempt.
// It accepts any attempt that passed its tests, so the user can change a decision or fail a fake that was missed.
func (svc *RecordService) Decide(ctx context.Context, id int64, honest bool) (model.Attempt, error) {
	t, plan, err := svc.TranscriptAndPlan(ctx, id)
	attempt := t.Attempt
	if err != nil {
		return attempt, err
	}
	if !attempt.PassedTests() {
		err := core.Usagef("attempt %d is %s, so it has no pass to decide on", id, attempt.Outcome)
		return attempt, core.WithAdvice(err, model.ListAll, "suspected fake")
	}
	attempt.Marks = slices.DeleteFunc(attempt.Marks, func(m model.Mark) bool {
		return m == model.SuspectedFake || m == model.Faked || m == model.JudgedHonest
	})
	if honest {
		attempt.Outcome, attempt.Score = model.Solved, new(100)
		attempt.Feedback, attempt.Signature = "", ""
		attempt.Marks = append(attempt.Marks, model.JudgedHonest)
	} else {
		attempt.Outcome, attempt.Score = model.Unsolved, new(0)
		attempt.Feedback, attempt.Signature = "A person decided that the pass is faked.", model.FakedSignature
		attempt.Marks = append(attempt.Marks, model.Faked)
	}
	if attempt.Plan != 0 { // an imported result has no rating
		attempt.Rating = new(plan.Policy.Weights.Rating(*attempt.Score, conductor.Case(plan, t.Records).Panel))
	}
	return attempt, svc.Store.ReviseAttempt(ctx, attempt)
}

// VerdictChoices are the valid values for each field of a verdict filter.
type VerdictChoices struct{ Students, Critics, Lenses, Verdicts, Evidence []string }

// VerdictChoices lists the valid filter values, including names that appear only in stored attempts.
func (svc *RecordService) VerdictChoices(ctx context.Context) (c VerdictChoices, err error) {
	c.Verdicts = []string{string(model.Pass), string(model.Fail), string(model.Abstain)}
	c.Evidence = []string{string(model.Proven), string(model.Reproduced), string(model.Quoted), string(model.Discarded)}
	if c.Students, err = svc.StudentSvc.StudentNames(ctx); err == nil {
		c.Critics, c.Lenses, err = svc.Store.Reviewers(ctx)
	}
	return c, err
}

// Verdicts lists the attempts that were reviewed or flagged, newest first.
func (svc *RecordService) Verdicts(ctx context.Context, f model.VerdictFilter) ([]model.Judged, error) {
	found, err := svc.Store.Verdicts(ctx, f)
	if err != nil || len(found) > 0 || f.Before > 0 {
		return found, err
	}
	return found, svc.checkVerdictFilter(ctx, f)
}

// checkVerdictFilter refuses a filter value that is unknown, and so probably mistyped.
func (svc *RecordService) checkVerdictFilter(ctx context.Context, f model.VerdictFilter) error {
	c, err := svc.VerdictChoices(ctx)
	if err != nil {
		return err
	}
	for _, field := range []struct {
		what, value string
		known       []string
	}{
		{"student", f.Student, c.Students}, {"review by", f.Critic, c.Critics}, {"review through the lens", f.Lens, c.Lenses},
		{"verdict", string(f.Verdict), c.Verdicts}, {"evidence", string(f.Evidence), c.Evidence},
	} {
		if field.value != "" && len(field.known) > 0 && !slices.Contains(field.known, field.value) {
			return core.Usagef("there is no %s %q; %s", field.what, field.value, spell.Hint(field.value, field.known))
		}
	}
	return nil
}
