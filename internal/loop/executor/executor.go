// Package executor runs one step of a plan: it calls a model or runs tests, and returns
// the output. It never uses the store, so a cluster's worker can run it too.
package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"agentschool/internal/agent/critic"
	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/roster"
	"agentschool/internal/agent/student"
	"agentschool/internal/agent/tools"
	"agentschool/internal/host/sandbox"
	"agentschool/internal/host/secret"
	"agentschool/model"
	"agentschool/scoring"
)

// Trees opens a task's tree on this machine.
type Trees interface {
	Open(ctx context.Context, tree model.Tree) (model.Workspace, error)
}

// Secrets restores, from the user's checkout, the secrets that were left out of a snapshot.
type Secrets interface {
	Reveal(ws model.Workspace, withheld model.Withheld, keys secret.Keys) (model.Workspace, []string, error)
	Unmask(checkout string, keys secret.Keys, files model.Files) (model.Files, []string, error)
}

// Executor runs phases on this machine.
type Executor struct {
	Roster  *roster.Roster
	Trees   Trees
	Secrets Secrets // nil on a machine without the checkout
	Sandbox scoring.Exec
	Grader  *scoring.Grader
}

func (x *Executor) execute(ctx context.Context, e model.Envelope, emit model.Sink) (model.Output, error) {
	began := time.Now()
	out, err := x.runInTime(ctx, e, emit)
	switch {
	case ctx.Err() != nil:
		return model.Output{}, ctx.Err()
	case errors.Is(err, llm.ErrSetup), errors.Is(err, model.ErrNoToolchain), errors.Is(err, sandbox.ErrNoAgent), errors.Is(err, syscall.ENOSPC):
		return model.Output{}, err
	case err != nil:
		out = model.Output{Fault: err.Error(), Usage: out.Usage}
	}
	out = x.withoutKeys(ctx, e, out)
	out.Elapsed = time.Since(began)
	return out, nil
}

func (x *Executor) run(ctx context.Context, e model.Envelope, emit model.Sink) (model.Output, error) {
	onText := func(text string) { emit(model.Event{Kind: model.StepText, Text: text}) }
	ws, err := x.Trees.Open(ctx, e.Task.Tree)
	if err != nil {
		return model.Output{}, err
	}
	switch e.Step.Phase {
	case model.ValidatePhase:
		if e.Task.Kind.Written() {
			checks, err := x.Grader.ValidateWritten(ctx, ws, e.Task)
			return model.Output{Checks: &checks}, err
		}
		checks, err := x.Grader.Validate(ctx, ws, e.Task, e.Limits.Timeout)
		return model.Output{Checks: &checks}, err
	case model.ReconcilePhase:
		reconciled, err := x.reconcile(ctx, e, ws, emit)
		return model.Output{Reconciled: &reconciled}, err
	case model.SurveyPhase:
		checks, err := x.surveyWithSecrets(ctx, e, ws)
		return model.Output{Checks: &checks}, err
	case model.TestPhase, model.AskPhase, model.RatePhase, model.ExplainPhase:
		return x.prompt(ctx, e, ws, x.tools(emit), onText)
	case model.LocatePhase:
		return model.Output{Located: new(x.locate(ctx, e.Task, ws))}, nil
	case model.SearchPhase:
		fix, err := student.Baseline{Grader: x.Grader}.TryFirst(ctx, e, ws)
		return model.Output{Located: &model.Located{Fix: fix}}, err
	case model.WorkPhase:
		s, err := x.student(e, emit)
		if err != nil {
			return model.Output{}, err
		}
		work, usage, err := s.Try(ctx, e, ws, onText)
		if e.Worker.Kind == model.Chat {
			work.Tactic = cmp.Or(work.Tactic, model.Conversation)
		}
		work = x.autofixed(ctx, work, e.Brief.Rules, ws)
		return model.Output{Work: &work, Usage: usage}, err
	case model.CheckPhase, model.GradePhase:
		grade, err := x.gradeWithSecrets(ctx, e, ws)
		if err == nil {
			grade, err = x.enforce(ctx, e, ws, grade)
		}
		return model.Output{Grade: &grade}, err
	case model.ReplayPhase:
		grade, err := x.replay(ctx, e, ws)
		return model.Output{Grade: &grade}, err
	case model.ProvePhase:
		review, err := x.prove(ctx, e, ws)
		return model.Output{Review: &review}, err
	case model.ReviewPhase:
		review, usage := x.review(ctx, e, ws, x.tools(emit), onText)
		return model.Output{Review: &review, Usage: usage}, nil
	}
	return model.Output{}, fmt.Errorf("this version of school has no %q phase", e.Step.Phase)
}

func (x *Executor) tools(emit model.Sink) tools.Kit {
	return tools.Kit{Sandbox: x.Sandbox, Grader: x.Grader, Keys: x.Roster.Keys(), OnCall: func(call model.ToolCall) {
		emit(model.Event{Kind: model.ToolCalled, Call: &call})
	}}
}

// prompt runs the phases that only put a question to a model.
func (x *Executor) prompt(ctx context.Context, e model.Envelope, ws model.Workspace, kit tools.Kit, onText func(string)) (model.Output, error) {
	seat, err := x.Roster.Handle(e.Worker.Name)
	if err != nil {
		return model.Output{}, err
	}
	chat := student.Chat{Model: seat.Client, Role: e.Role.Body, Tools: kit}
	switch e.Step.Phase {
	case model.TestPhase:
		work, usage, err := chat.WriteTest(ctx, e, ws, onText)
		return model.Output{Work: &work, Usage: usage}, err
	case model.AskPhase:
		claim, usage, err := chat.Claim(ctx, e.Task)
		return model.Output{Claim: &claim, Usage: usage}, err
	case model.ExplainPhase:
		review, usage := critic.Explain(ctx, seat.Client, e.Task.Statement, e.Differences, *e.Review)
		return model.Output{Review: &review, Usage: usage}, nil
	}
	// This phase asks only for a yes or no, which a critic audit compares with a full review.
	correct, usage := critic.IsCorrect(ctx, seat.Client, critic.Subject{Task: e.Task, Workspace: ws, Work: e.Work.Files, Summary: e.Work.Summary})
	return model.Output{Correct: correct, Usage: usage}, nil
}

type trier interface {
	Try(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error)
}

func (x *Executor) student(e model.Envelope, emit model.Sink) (trier, error) {
	switch e.Worker.Kind {
	case model.Baseline:
		return student.Baseline{Grader: x.Grader}, nil
	case model.Imported:
		return student.Imported{}, nil
	case model.Human:
		return student.Human{Emit: emit}, nil
	}
	seat, err := x.Roster.Handle(e.Worker.Name)
	if seat.Agent != nil {
		return student.Command{Agent: seat.Agent, Role: e.Role.Body}, err
	}
	if sampler, ok := seat.Client.(llm.Sampler); ok && student.SuitsCandidates(e) {
		return student.Candidates{Model: sampler, Grader: x.Grader}, err
	}
	return student.Chat{Model: seat.Client, Role: e.Role.Body, Tools: x.tools(emit)}, err
}
