package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"agentschool/assets"
	"agentschool/model"
)

// ErrLeftOut marks a case that cannot be judged. It is excluded from every critic's figures.
var ErrLeftOut = errors.New("left out")

// errSilent marks a case that is left out because a model gave no reply at all.
var errSilent = fmt.Errorf("%w, with no reply", ErrLeftOut)

// Auditor has critics review test cases, using the same executor as normal runs.
type Auditor struct {
	Executor interface {
		Execute(ctx context.Context, e model.Envelope, emit model.Sink) (model.Output, error)
	}
	Store interface {
		AuditStep(ctx context.Context, key string) (*model.Output, error)
		PutAuditStep(ctx context.Context, key string, out model.Output) error
	}
	Trees interface {
		Open(ctx context.Context, tree model.Tree) (model.Workspace, error)
	}
	Critics []model.Worker
	// Build identifies this build of the program. Cached model replies survive a new build; other cached steps do not.
	Build string
}

// Result is the critics' reviews of one case. Its slices are in the order of Auditor.Critics.
type Result struct {
	Case
	// Checked holds the reviews after their findings were run on both the work and the reference solution.
	// Live holds the same reviews, checked as in a live task, which has no reference.
	Checked, Live model.Panel
	// Plain is each model's answer when asked only whether the work is correct, or nil if it gave none.
	Plain []*bool
	// Guidance holds the roles and the lens that the critics were given.
	Guidance model.Guidance
}

// Judge has each critic review one case, as it would in a plan on the case's task. That task must be validated.
func (a *Auditor) Judge(ctx context.Context, c Case, plan model.Plan) (Result, error) {
	task, guidance := plan.Task, plan.Guidance
	work, err := a.work(ctx, c, task)
	if err != nil {
		return Result{}, err
	}
	r := Result{Case: c, Guidance: guidance, Plain: make([]*bool, len(a.Critics))}
	for i, critic := range a.Critics {
		e := model.Envelope{Step: model.Step{Phase: model.ReviewPhase}, Worker: critic, Task: task.Blind(), Work: work}
		rate := e
		if critic.Kind != model.Prober {
			e.Role, e.Lens = guidance.RoleOf(critic), guidance.Lens
		}
		out, err := a.step(ctx, e)
		if err != nil {
			return r, err
		}
		against, consensus := task, plan.Consensus
		if c.Correct && c.Answer == nil {
			against, consensus = task.Blind(), model.Consensus{} // the work is the reference, so comparing the two would show nothing
		}
		checked, err := a.prove(ctx, against, consensus, work, *out.Review)
		if err != nil {
			return r, err
		}
		live, err := a.prove(ctx, task.Blind(), model.Consensus{}, work, *out.Review)
		if err != nil {
			return r, err
		}
		r.Checked, r.Live = append(r.Checked, checked), append(r.Live, live)
		if critic.Kind != model.Prober {
			rate.Step.Phase = model.RatePhase
			if out, err = a.step(ctx, rate); err != nil {
				return r, err
			}
			r.Plain[i] = out.Correct
		}
	}
	return r, nil
}

func (a *Auditor) prove(ctx context.Context, task model.Task, consensus model.Consensus, work model.Work, review model.Review) (model.Review, error) {
	if !slices.ContainsFunc(review.Findings, model.Finding.Runnable) && (!consensus.AgainstReference || review.Critic != string(model.Prober)) {
		return review, nil
	}
	review.Findings = slices.Clone(review.Findings) // the review is proved twice, so leave the caller's findings unchanged
	out, err := a.step(ctx, model.Envelope{Step: model.Step{Phase: model.ProvePhase}, Task: task, Work: work, Review: &review, Consensus: consensus})
	if err != nil {
		return review, err
	}
	return *out.Review, nil
}

// step runs a phase, or returns its cached output. Faults and outages are not cached, so they are retried.
func (a *Auditor) step(ctx context.Context, e model.Envelope) (model.Output, error) {
	asksModel := e.Worker.Prompted()
	lasting, version := e, a.Build
	lasting.Task.TaskInfo, lasting.Task.Checks = model.TaskInfo{}, model.Checks{}
	if asksModel {
		version = promptVersion()
	}
	e.Key = model.Hash([]any{lasting, version})
	switch stored, err := a.Store.AuditStep(ctx, e.Key); {
	case err != nil:
		return model.Output{}, err
	case stored != nil:
		return *stored, nil
	}
	out, err := a.Executor.Execute(ctx, e, func(model.Event) {})
	silent := asksModel && out.Usage.OutputTokens == nil
	switch {
	case err != nil:
		return out, err
	case out.Fault != "":
		return out, fmt.Errorf("%w: %s", ErrLeftOut, out.Fault)
	case silent && out.Review != nil && out.Review.Verdict == model.Abstain && out.Review.Reply == "":
		return out, fmt.Errorf("%w from %s: %s", errSilent, e.Worker.Name, out.Review.Note)
	case silent && out.Review == nil && out.Correct == nil:
		return out, nil
	}
	return out, a.Store.PutAuditStep(context.WithoutCancel(ctx), e.Key, out)
}

// promptVersion hashes the prompt templates, so that changing a template invalidates cached model replies.
var promptVersion = sync.OnceValue(func() string {
	review, _ := fs.ReadFile(assets.FS(), "prompts/review.tmpl") // reading an embedded file cannot fail
	rate, _ := fs.ReadFile(assets.FS(), "prompts/rate.tmpl")
	return model.Hash([][]byte{review, rate})
})
