package runs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/loop/executor"
	"agentschool/model"
)

// recordedConcerns lists the recorded reasons not to apply an attempt, or the steps before it.
func (svc *PatchService) recordedConcerns(ctx context.Context, r liveWork) (concerns []string, err error) {
	if r.attempt.Gate == model.Reject {
		concerns = append(concerns, strings.TrimSpace(fmt.Sprintf("attempt %d was rejected\n%s", r.attempt.ID, r.attempt.Feedback)))
	}
	if err := svc.RecordSvc.CheckWhole(ctx, r.attempt.ID, r.plan); err != nil {
		concerns = append(concerns, err.Error())
	}
	steps, err := svc.earlierSteps(ctx, r.plan)
	for _, step := range append(steps, r) {
		for _, flag := range step.attempt.Flags {
			concerns = append(concerns, "the inspector flagged "+flag)
		}
		if len(step.attempt.Flags) == 0 && step.attempt.Has(model.Faked) {
			concerns = append(concerns, fmt.Sprintf("the pass of attempt %d is faked", step.attempt.ID))
		}
		for _, review := range conductor.Case(step.plan, step.records).Panel {
			for _, f := range review.Findings {
				if f.Executed() {
					concerns = append(concerns, fmt.Sprintf("%s has a %s finding: %s", review.Critic, f.Evidence, f.Gap))
				}
			}
		}
	}
	return concerns, err
}

// earlierSteps returns the patches of a plan's steps that come before this one.
func (svc *PatchService) earlierSteps(ctx context.Context, plan model.Plan) (steps []liveWork, err error) {
	if plan.Parent == 0 {
		return nil, nil
	}
	parent, err := svc.RecordSvc.LatestBranch(ctx, plan.Parent)
	if err != nil {
		return nil, err
	}
	records, err := svc.Store.Records(ctx, parent.ID)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		child := record.Output.Child
		if child == nil || child.Plan >= plan.ID {
			continue
		}
		t, plan, err := svc.RecordSvc.TranscriptAndPlan(ctx, child.Attempt)
		if err != nil {
			return nil, err
		}
		if !plan.Task.Kind.Written() {
			steps = append(steps, liveWork{attempt: t.Attempt, plan: plan, records: t.Records})
		}
	}
	return steps, nil
}

// secretConcerns names the files in which a change drops a masked secret, or would leave a placeholder.
func secretConcerns(masked, unmasked repo.Change) (concerns []string) {
	for _, name := range unmasked.To.Paths() {
		kept := secret.Placeholders(masked.To[name].Data)
		if slices.ContainsFunc(secret.Placeholders(masked.From[name].Data), func(s string) bool { return !slices.Contains(kept, s) }) {
			concerns = append(concerns, "the work removes a secret from "+name+"; it was never stored, so undo cannot bring it back")
		}
		if len(secret.Placeholders(unmasked.To[name].Data)) > len(secret.Placeholders(unmasked.From[name].Data)) {
			concerns = append(concerns, name+" would hold a placeholder, since a secret is put back only in the file that it came from")
		}
	}
	return concerns
}

// gradeToday grades work on the current tree. The work must pass its own targets, and every test that passes there now.
func (svc *PatchService) gradeToday(ctx context.Context, r liveWork, work model.Files, today model.Tree) (model.Grade, error) {
	ws, err := svc.Trees.Open(ctx, today)
	if err != nil {
		return model.Grade{}, err
	}
	settings, err := config.LoadProject(ws)
	if err != nil {
		return model.Grade{}, err
	}
	x := executor.Executor{Roster: svc.Settings().Roster, Trees: svc.Trees, Secrets: svc.Trees, Sandbox: svc.Sandbox, Grader: svc.Grader}
	run := func(phase model.Phase, e model.Envelope) (model.Output, error) {
		e.Step.Phase = phase
		out, err := x.Execute(ctx, e, func(model.Event) {})
		if err == nil && out.Fault != "" {
			err = errors.New(out.Fault)
		}
		return out, err
	}
	then, task := r.task.Checks, r.task
	task.Tree, task.Command, task.Lints, task.Checks = today, settings.Test, settings.Checks, model.Checks{Scope: then.Scope}
	out, err := run(model.SurveyPhase, model.Envelope{Task: task})
	if err != nil {
		return model.Grade{}, err
	}
	if task.Checks = then; out.Checks.Runner != model.NoRunner {
		task.Checks = expectedToday(then, *out.Checks, r.plan.Parent != 0)
	}
	task.Tree.Files = r.task.Tree.Files
	task.Tree.Masked = slices.Concat(today.Masked, r.task.Tree.Masked)
	e := model.Envelope{Task: task, Work: model.Work{Files: work}, Limits: r.plan.Limits}
	e.Layered = r.plan.Layered
	if grade := conductor.Case(r.plan, r.records).Grade; grade != nil {
		for _, held := range grade.Invariants {
			e.Invariants = append(e.Invariants, held.Invariant)
		}
	}
	if out, err = run(model.CheckPhase, e); err != nil { // only the check phase fails on a broken invariant
		return model.Grade{}, err
	}
	return *out.Grade, nil
}

// expectedToday keeps the attempt's targets, and takes the guards from the current tree, ignoring other tests
// that fail now. A plan's last step must also pass its original guards, which include the earlier steps' targets.
func expectedToday(then, today model.Checks, hasSteps bool) model.Checks {
	required := then.All.Targets
	if hasSteps {
		required = slices.Concat(required, then.All.Guards)
	}
	isRequired := map[string]bool{}
	for _, test := range required {
		isRequired[test] = true
	}
	others := func(tests ...[]string) []string {
		return slices.DeleteFunc(slices.Concat(tests...), func(test string) bool { return isRequired[test] })
	}
	today.All = model.Expected{Targets: required, Guards: others(today.All.Guards), Ignored: others(today.All.Targets, today.All.Ignored)}
	today.Visible, today.Goal = today.All, then.Goal
	today.TestFile = then.TestFile
	return today
}
