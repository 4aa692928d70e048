package executor

import (
	"context"
	"fmt"
	"strings"

	"agentschool/internal/task/invariant"
	"agentschool/model"
)

// checker returns an invariant checker. If the task's own files are part of the change, as in a review, it returns them too.
func (x *Executor) checker(e model.Envelope, ws model.Workspace) (invariant.Checker, model.Files) {
	var layer model.Files
	if e.Layered {
		layer, ws.Files = e.Task.Tree.Files, nil
	}
	return invariant.Checker{Sandbox: x.Sandbox, Start: ws, Language: e.Task.Language}, layer
}

// reconcile settles a plan's invariants, and finds the commands that fail before any work.
func (x *Executor) reconcile(ctx context.Context, e model.Envelope, ws model.Workspace, emit model.Sink) (model.Reconciled, error) {
	r, err := invariant.Reconcile(e.Constraints)
	if err != nil || e.Task.Kind.Written() {
		return r, err
	}
	checker, _ := x.checker(e, ws)
	for n := range r.Effective {
		i := &r.Effective[n]
		if i.Stale, err = checker.Failure(ctx, i.Check, nil); err != nil {
			return r, err
		}
		if i.Stale != "" {
			emit(model.Event{Kind: model.Notice, Text: fmt.Sprintf("STALE: %s already fails on the starting tree, so it is not held against the student: %s", i, i.Stale)})
		}
	}
	return r, nil
}

// enforce checks the invariants and learned checks, and adds the results to a grade. A breach fails the check between tries, so that
// the student tries again. In the final grade a breach does not change Passed; the gate acts on it instead.
func (x *Executor) enforce(ctx context.Context, e model.Envelope, ws model.Workspace, grade model.Grade) (model.Grade, error) {
	checker, layer := x.checker(e, ws)
	for _, i := range e.Invariants {
		result := model.Enforcement{Invariant: i, Status: model.Advisory}
		if !e.Task.Kind.Written() {
			var err error
			if result, err = checker.Check(ctx, i, layer.With(e.Work.Files)); err != nil {
				return grade, fmt.Errorf("cannot check %s: %w", i, err)
			}
		}
		grade.Invariants = append(grade.Invariants, result)
	}
	fired, err := x.learnedChecks(ctx, e, checker.Start, layer.With(e.Work.Files))
	if err != nil {
		return grade, err
	}
	grade.Invariants = append(grade.Invariants, fired...)
	if breaches := grade.Breaches(); len(breaches) > 0 {
		if grade.Passed && e.Step.Phase == model.CheckPhase {
			grade.Passed, grade.Signature = false, "invariant broken"
		}
		grade.Feedback = strings.TrimSpace(strings.Join(append(breaches, grade.Feedback), "\n"))
	}
	return grade, nil
}
