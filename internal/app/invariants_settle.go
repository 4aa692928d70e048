package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/invariant"
	"agentschool/internal/repo"
	"agentschool/model"
	"agentschool/store"
)

// Attend says that a person is there to answer questions about invariants, which come as Asked events.
func (a *App) Attend() { a.attended.Store(true) }

// PlanInvariants are those that a run gives its own plans, with their reconciler.
type PlanInvariants struct {
	Invariants []model.Invariant `json:",omitempty"`
	Reconciler model.Reconciler  `json:",omitzero"`
}

// bindOwn gives a plan the invariants of every scope and settles them, before anything is stored.
func (a *App) bindOwn(ctx context.Context, plan *model.Plan, given PlanInvariants, at site, mayAsk bool, sink model.Sink) error {
	own := make([]model.Invariant, len(given.Invariants))
	for n, i := range given.Invariants {
		var err error
		i.Scope = model.PlanScope
		if own[n], err = invariant.Clean(i); err != nil {
			return usageError{err}
		}
	}
	filed, err := a.filed(ctx, at)
	if err != nil {
		return err
	}
	action, err := a.action(at.start, plan.Action)
	if err != nil {
		return err
	}
	plan.Invariants = invariant.Sorted(forAction(slices.Concat(own, action.Invariants, filed), plan.Action))
	plan.Reconciler = given.Reconciler
	return a.settle(ctx, plan, at, mayAsk, sink)
}

// bindChange holds a change under review, its tests included, to the invariants of its base.
func (a *App) bindChange(ctx context.Context, plan *model.Plan, given PlanInvariants, p repo.Project, base model.Tree, sink model.Sink) error {
	start, err := a.trees.Open(ctx, base)
	if err != nil {
		return err
	}
	plan.Layered = true
	return a.bindOwn(ctx, plan, given, site{p.ID(), start, p.Root}, true, sink)
}

func forAction(all []model.Invariant, action string) []model.Invariant {
	return slices.DeleteFunc(slices.Clone(all), func(i model.Invariant) bool { return i.Action != "" && i.Action != action })
}

// settle gives a plan the user's answers, after which reconciling it is a pure function that cannot fail.
func (a *App) settle(ctx context.Context, plan *model.Plan, at site, mayAsk bool, sink model.Sink) error {
	plan.Overrules = nil
	r, err := reconcile(plan.Bounds)
	if err != nil {
		return err
	}
	ask := asker{App: a, plan: plan, project: at.project, sink: sink, attended: mayAsk && a.attended.Load()}
	unagreed, err := ask.each(ctx, refused(r))
	if err != nil {
		return err
	}
	if r, err = reconcile(plan.Bounds); err != nil {
		return err
	}
	suspects, err := a.suspects(ctx, *plan, at, r.Effective, sink)
	if err != nil {
		return err
	}
	open, err := ask.each(ctx, suspects)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		return Usagef("some invariants may contradict each other, and there is no terminal to ask you at.\n%s\nThen run this again", strings.Join(open, "\n"))
	}
	if r, err = reconcile(plan.Bounds); err != nil {
		return err
	}
	for _, o := range r.Overridden {
		notify(sink, "OVERRIDDEN: %s.", o)
	}
	for _, question := range unagreed {
		notify(sink, "%s", question)
	}
	return nil
}

func reconcile(b model.Bounds) (model.Reconciled, error) {
	r, err := invariant.Reconcile(b)
	if err != nil {
		return r, Usagef("%w. Keep one of them: `school invariant remove ID` takes the other away", err)
	}
	return r, nil
}

// refused returns the overrides that a project's files would make, if the user agreed.
func refused(r model.Reconciled) (pairs []invariant.Pair) {
	for _, o := range r.Overridden {
		p := invariant.Pair{Narrow: o.Invariant, Wide: o.By}
		if p.NeedsConsent() && slices.ContainsFunc(r.Effective, func(i model.Invariant) bool { return i.Digest() == o.By.Digest() }) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// asker finds out, from a stored answer or else from the user, whether one invariant replaces another.
type asker struct {
	*App
	plan     *model.Plan
	project  string
	attended bool
	sink     model.Sink
}

// each adds every yes to the plan, and returns the questions that stay open, each with how to answer it.
func (k asker) each(ctx context.Context, pairs []invariant.Pair) (open []string, err error) {
	for _, p := range pairs {
		q, err := k.answer(ctx, p)
		switch {
		case err != nil:
			return nil, err
		case q.Answer == answers[true]:
			k.plan.Overrules = append(k.plan.Overrules, p.Digest())
		case q.Answer == "":
			open = append(open, fmt.Sprintf("%s\n  Answer with `school invariant answer %s yes`, or `no`.", q.Text, questionOf(q).ID))
		}
	}
	return open, nil
}

var answers = map[bool]string{true: "yes", false: "no"}

func (k asker) answer(ctx context.Context, p invariant.Pair) (store.InvariantQuestion, error) {
	digest := p.Digest()
	if p.Narrow.Shared || p.Wide.Shared { // what was agreed for one project says nothing of another
		digest = model.Hash([]string{k.project, digest})
	}
	q, err := k.store.KeepQuestion(ctx, store.InvariantQuestion{Digest: digest, Text: wording(p)})
	if err != nil || q.Answer != "" || !k.attended {
		return q, err
	}
	detail := fmt.Sprintf("%s: %s (%s)\n%s: %s (%s)\nYour answer is kept.", p.Narrow.Scope, p.Narrow.Text, p.Narrow.Checks(), p.Wide.Scope, p.Wide.Text, p.Wide.Checks())
	yes, err := model.Ask(ctx, k.sink, model.Question{Text: q.Text, Detail: detail})
	if err != nil {
		return q, err
	}
	q.Answer = answers[yes]
	return k.store.KeepQuestion(ctx, q)
}

func wording(p invariant.Pair) string {
	switch {
	case p.Keyed():
		return fmt.Sprintf("May %s (%s), from this project's files, override %s?", p.Narrow, p.Narrow.Checks(), p.Wide)
	case p.Narrow.Scope == p.Wide.Scope:
		return fmt.Sprintf("Does %s contradict %s? If so, you must remove one; if not, both hold.", p.Narrow, p.Wide)
	}
	return fmt.Sprintf("Does %s contradict %s? If so, the first overrides the second; if not, both hold.", p.Narrow, p.Wide)
}

// InvariantQuestion is one that was put about two invariants. Its Answer is yes, no or empty.
type InvariantQuestion struct {
	ID     string `json:"question"`
	Text   string `json:"text"`
	Answer string `json:"answer"`
}

func questionOf(q store.InvariantQuestion) InvariantQuestion {
	return InvariantQuestion{ID: q.Digest[:8], Text: q.Text, Answer: q.Answer}
}

// InvariantQuestions lists the questions that runs have raised, the open ones first.
func (a *App) InvariantQuestions(ctx context.Context) (all []InvariantQuestion, _ error) {
	stored, err := a.store.InvariantQuestions(ctx)
	for _, q := range stored {
		all = append(all, questionOf(q))
	}
	return all, err
}

// AnswerInvariantQuestion gives or changes an answer, for the plans that start from now on.
func (a *App) AnswerInvariantQuestion(ctx context.Context, id string, yes bool) (InvariantQuestion, error) {
	stored, err := a.store.InvariantQuestions(ctx)
	if err != nil {
		return InvariantQuestion{}, err
	}
	for _, q := range stored {
		if questionOf(q).ID == id {
			q.Answer = answers[yes]
			_, err := a.store.KeepQuestion(ctx, q)
			return questionOf(q), err
		}
	}
	return InvariantQuestion{}, Usagef("there is no question %q; `school invariant questions` lists them", id)
}
