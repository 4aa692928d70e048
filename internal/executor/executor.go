// Package executor turns an envelope into an output. It knows no store.
package executor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentschool/internal/critic"
	"agentschool/internal/library"
	"agentschool/internal/llm"
	"agentschool/internal/roster"
	"agentschool/internal/sandbox"
	"agentschool/internal/student"
	"agentschool/model"
	"agentschool/scoring"
)

// Trees opens a task's tree on this machine.
type Trees interface {
	Open(ctx context.Context, tree model.Tree) (model.Workspace, error)
}

// Executor runs phases on this machine.
type Executor struct {
	Roster  *roster.Roster
	Trees   Trees
	Sandbox scoring.Exec
	Grader  *scoring.Grader
}

func (x *Executor) execute(ctx context.Context, e model.Envelope, emit model.Sink) (model.Output, error) {
	began := time.Now()
	out, err := x.run(ctx, e, emit)
	switch {
	case ctx.Err() != nil:
		return model.Output{}, ctx.Err()
	case errors.Is(err, llm.ErrSetup), errors.Is(err, model.ErrNoToolchain), errors.Is(err, sandbox.ErrNoAgent):
		return model.Output{}, err
	case err != nil:
		out = model.Output{Fault: err.Error(), Usage: out.Usage}
	}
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
	case model.SurveyPhase:
		checks, err := x.survey(ctx, e, ws)
		return model.Output{Checks: &checks}, err
	case model.TestPhase:
		seat, err := x.Roster.Seat(e.Worker.Name, library.Teacher)
		if err != nil {
			return model.Output{}, err
		}
		work, usage, err := student.Chat{Model: seat.Client, Role: seat.Role.Body, MaxTokens: seat.MaxTokens}.WriteTest(ctx, e, ws, onText)
		return model.Output{Work: &work, Usage: usage}, err
	case model.WorkPhase:
		s, err := x.student(e.Worker, emit)
		if err != nil {
			return model.Output{}, err
		}
		work, usage, err := s.Try(ctx, e, ws, onText)
		return model.Output{Work: &work, Usage: usage}, err
	case model.CheckPhase, model.GradePhase:
		grade, err := x.grade(ctx, e, ws)
		return model.Output{Grade: &grade}, err
	case model.ReviewPhase:
		review, usage, err := x.review(ctx, e, ws, onText)
		if err != nil {
			review = model.Review{Verdict: model.Abstain, Note: err.Error()}
		}
		review.Critic, review.Family = e.Worker.Name, e.Worker.Family
		return model.Output{Review: &review, Usage: usage}, nil
	}
	return model.Output{}, fmt.Errorf("this version of school has no %q phase", e.Step.Phase)
}

type trier interface {
	Try(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error)
}

func (x *Executor) student(w model.Worker, emit model.Sink) (trier, error) {
	switch w.Kind {
	case model.Baseline:
		return student.Baseline{Grader: x.Grader}, nil
	case model.Imported:
		return student.Imported{}, nil
	case model.Human:
		return student.Human{Emit: emit}, nil
	}
	seat, err := x.Roster.Seat(w.Name, library.Student)
	if seat.Agent != nil {
		return student.Command{Agent: seat.Agent, Role: seat.Role.Body}, err
	}
	return student.Chat{Model: seat.Client, Role: seat.Role.Body, MaxTokens: seat.MaxTokens}, err
}

func (x *Executor) review(ctx context.Context, e model.Envelope, ws model.Workspace, onText func(string)) (model.Review, model.Usage, error) {
	subject := critic.Subject{Task: e.Task, Workspace: ws, Work: e.Work.Files, Summary: e.Work.Summary}
	if e.Worker.Kind == model.Prober {
		if e.Task.Kind.Written() {
			why := fmt.Sprintf("prober attacks work by running it, and %s has no code to run", e.Task.Kind)
			return model.Review{Verdict: model.Abstain, Note: why}, model.Usage{}, nil
		}
		review, err := critic.Probe(ctx, x.Sandbox, subject)
		return review, model.Usage{}, err
	}
	seat, err := x.Roster.Seat(e.Worker.Name, library.Teacher)
	if err != nil {
		return model.Review{}, model.Usage{}, err
	}
	review, usage := critic.Ask(ctx, seat.Client, seat.Role.Body, subject, onText)
	return review, usage, nil
}
