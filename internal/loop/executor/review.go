package executor

import (
	"context"
	"fmt"

	"agentschool/internal/agent/critic"
	"agentschool/internal/agent/student"
	"agentschool/internal/agent/tools"
	"agentschool/model"
)

// review has a critic review the work. If the critic hits an error, its verdict is to abstain.
func (x *Executor) review(ctx context.Context, e model.Envelope, ws model.Workspace, kit tools.Kit, onText func(string)) (model.Review, model.Usage) {
	review, usage, err := x.ask(ctx, e, ws, kit, onText)
	if err != nil {
		review = model.Review{Verdict: model.Abstain, Note: err.Error()}
	}
	return signed(review, e), usage
}

// signed records who gave a review, and with what guidance.
func signed(review model.Review, e model.Envelope) model.Review {
	w := e.Worker
	review.Critic, review.Family, review.Model, review.Audit = w.Name, w.Family, w.Model, w.Audit
	review.Lens, review.Role = e.Lens.Name, e.Role.Version
	return review
}

func (x *Executor) ask(ctx context.Context, e model.Envelope, ws model.Workspace, kit tools.Kit, onText func(string)) (model.Review, model.Usage, error) {
	subject := critic.Subject{Task: e.Task, Workspace: ws, Work: e.Work.Files, Summary: e.Work.Summary, Lens: e.Lens, Invariants: e.Invariants}
	if e.Worker.Kind == model.Prober {
		if e.Task.Kind.Written() {
			return model.Review{}, model.Usage{}, fmt.Errorf("prober attacks work by running it, and %s has no code to run", e.Task.Kind)
		}
		review, err := critic.Probe(ctx, x.Sandbox, subject)
		return review, model.Usage{}, err
	}
	seat, err := x.Roster.Handle(e.Worker.Name)
	if err != nil {
		return model.Review{}, model.Usage{}, err
	}
	talk := kit.Assist(ctx, seat.Client, e.Task, ws, e.Work.Files, e.Limits)
	review, usage := critic.Ask(ctx, talk, e.Role.Body, subject, onText)
	review.Calls = model.ToolCalls(talk.Turns)
	return review, usage, nil
}

// prove runs a review's findings, and records for each whether the run confirmed it.
func (x *Executor) prove(ctx context.Context, e model.Envelope, ws model.Workspace) (model.Review, error) {
	review, err := critic.Prove(ctx, x.Sandbox, x.Grader, e.Task, ws, e.Work.Files, *e.Review)
	if err != nil || !e.AgainstReference {
		return review, err
	}
	against := critic.Reference{Exec: x.Sandbox, Grader: x.Grader, Task: e.Task, Start: ws, Work: e.Work.Files}
	for _, peer := range e.Peers {
		if work, _, _ := (student.Imported{}).Try(ctx, model.Envelope{Task: e.Task, Answer: &peer.Answer}, ws, nil); work.Refusal == "" {
			against.Peers = append(against.Peers, work.Files)
		}
	}
	return against.Compare(ctx, review)
}
