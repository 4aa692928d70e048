package runs

import (
	"context"
	"fmt"

	"agentschool/internal/agent/critic"
	"agentschool/internal/agent/critic/behaviour"
	"agentschool/internal/app/core"
	"agentschool/internal/host/repo"
	"agentschool/internal/loop/conductor"
	"agentschool/model"
)

// KeptTest is a test that KeepTest wrote.
type KeptTest struct {
	Attempt int64  `json:"attempt"`
	Path    string `json:"path"`
	Text    string `json:"text"`
	// Fails is set if the test fails on the attempt's work, as it asks for the old or the correct result.
	Fails bool `json:"fails"`
}

// Summary says what was written.
func (k KeptTest) Summary() string {
	if k.Fails {
		return fmt.Sprintf("Wrote %s. It fails until the change is corrected.", k.Path)
	}
	return fmt.Sprintf("Wrote %s. It passes with the change, and fails without it.", k.Path)
}

// KeepTest writes a new test file into the current project, from one of model.Panel.Keepable of an attempt's reviews.
// The test asks for a finding's correct result, and for a difference's new result or, with before, its old one.
func (svc *LiveService) KeepTest(ctx context.Context, attempt int64, number int, before bool) (KeptTest, error) {
	t, plan, err := svc.RecordSvc.TranscriptAndPlan(ctx, attempt)
	if err != nil {
		return KeptTest{}, err
	}
	p, err := svc.ProjectSvc.FindProject(ctx)
	if err != nil {
		return KeptTest{}, err
	}
	task, work := conductor.Result(plan, t.Records)
	keepable := conductor.Case(plan, t.Records).Panel.Keepable()
	switch {
	case task.Course != model.LiveCourse || task.Tree.Project != p.ID():
		return KeptTest{}, core.Usagef("attempt %d is not a review or live work in this project; go to the project that it came from", attempt)
	case number < 1 || number > len(keepable):
		err := core.Usagef("attempt %d has no difference or confirmed finding numbered %d; it has %d", attempt, number, len(keepable))
		return KeptTest{}, core.WithAdvice(err, model.ReadAttempt, attempt)
	}
	old, err := svc.Trees.Open(ctx, task.Tree)
	if err != nil {
		return KeptTest{}, err
	}
	kept, k := KeptTest{Attempt: attempt, Fails: true}, keepable[number-1]
	exec, changed := svc.Settings().Sandbox, old.With(work.Files)
	switch f, d := k.Finding, k.Difference; {
	case d != nil && f == nil && !before:
		kept.Fails = false
		kept.Path, kept.Text, err = behaviour.AsTest(ctx, exec, changed, behaviour.Case{Path: d.Path, Call: d.Call, Expect: d.After})
	case d != nil:
		kept.Path, kept.Text, err = behaviour.AsTest(ctx, exec, old, behaviour.Case{Path: d.Path, Call: d.Call, Expect: d.Before})
	default:
		kept.Path, kept.Text, err = critic.AsTest(ctx, exec, old, work.Files, *f)
	}
	if err != nil {
		return KeptTest{}, fmt.Errorf("no test was written: %w", err)
	}
	change := repo.Change{From: model.Files{kept.Path: {Deleted: true}}, To: model.Files{kept.Path: {Data: []byte(kept.Text)}}}
	if _, err := change.Pending(p.Root); err != nil {
		return KeptTest{}, fmt.Errorf("%s holds another test already; rename or remove it first", kept.Path)
	}
	return kept, change.Apply(p.Root)
}
