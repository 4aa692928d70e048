package trial

import (
	"context"
	"slices"

	"agentschool/model"
	"agentschool/scoring/growth"
)

// begin stores a new trial, and puts its candidates on trial.
func (h *trialRun) begin(ctx context.Context) error {
	var changes []model.RuleChange
	for i, r := range h.rules {
		if r.State == model.Candidate && slices.Contains(h.trial.Rules, r.Rule) {
			changes = append(changes, r.Change(model.OnTrial, "its trial began", h.Now()))
			h.rules[i].State = model.OnTrial
		}
	}
	return h.Store.SaveTrial(ctx, &h.trial, changes...)
}

// conclude stores the verdict, if there is one, with the resulting changes to the rules.
func (h *trialRun) conclude(ctx context.Context) error {
	ended := h.trial
	if ended.Verdict = h.verdict(); ended.Verdict == model.Undecided && ended.Kind == model.Placebo && len(ended.Pairs) > 0 {
		ended.Verdict = model.TooClose
		if placeboTest(ended, h.winner(ended)).verdict() == model.Won {
			ended.Verdict = model.NoGain
		}
	}
	if ended.Verdict == model.Undecided {
		return nil
	}
	var changes []model.RuleChange
	if ended.Kind != model.Placebo {
		for _, r := range h.members(ended) {
			changes = append(changes, h.consequence(ended, r))
		}
	}
	if err := h.Store.SaveTrial(ctx, &ended, changes...); err != nil {
		return err
	}
	h.trial = ended
	return nil
}

func (h *trialRun) verdict() model.TrialVerdict {
	if h.alarm != "" {
		return model.Harmful
	}
	return h.test.verdict()
}

func (h *trialRun) consequence(t model.RuleTrial, r model.Rule) model.RuleChange {
	switch {
	case h.alarm != "":
		return r.Change(model.Demoted, "fires on accepted work: "+h.alarm, h.Now())
	case t.Verdict == model.Won:
		return h.promote(r, reason(t))
	}
	return r.Change(model.Demoted, reason(t), h.Now())
}

// promote activates a rule, or leaves it for approval. A project's check always waits, as it can fail the user's reviews.
func (j Judge) promote(r model.Rule, why string) model.RuleChange {
	c := r.Change(model.Active, why, j.Now())
	c.Validated, c.Setup = c.At, j.Setup
	if r.State != model.Active && (j.Approval || r.Check != nil && r.Project != "") {
		c.To, c.Awaiting = model.OnTrial, true
	}
	return c
}

// placeboTest compares the placebo with having no rule at all, on the tasks that both it and the winning trial ran.
func placeboTest(placebo, won model.RuleTrial) test {
	t := model.RuleTrial{Kind: model.Placebo, Carried: 1}
	for _, p := range placebo.Pairs {
		if i := slices.IndexFunc(won.Pairs, func(w model.Pair) bool { return w.Cluster == p.Cluster }); i >= 0 {
			pair := model.Pair{With: p.Without, Without: won.Pairs[i].Without, Repeats: p.Repeats}
			if p.Repeats != won.Pairs[i].Repeats { // compare only the first samples
				pair.With.Again, pair.Without.Again, pair.Repeats = 0, 0, 0
			}
			t.Pairs = append(t.Pairs, pair)
		}
	}
	return testOf(t)
}

const (
	// threshold is the e-value that promotes a rule or shows harm. Chance alone reaches it at most 1 time in 20.
	threshold = 20
	// retestThreshold is lower, because a re-tested rule has won before.
	retestThreshold = 5
	// A re-test runs one round of pairs per sleep, and fails after the last round.
	round, rounds = 50, 3
)

// test is the current state of one trial's sequential test.
type test struct {
	model.PairTally
	kind       model.TrialKind
	carried    float64
	help, harm *growth.Bets
}

func testOf(t model.RuleTrial) test {
	state := test{kind: t.Kind, carried: t.Carried, help: new(growth.NewBets()), harm: new(growth.NewBets())}
	for _, p := range t.Pairs {
		state.add(p)
	}
	return state
}

func (t *test) add(p model.Pair) {
	t.PairTally = t.Add(p)
	t.help.Add(p.Gain())
	t.harm.Add(-p.Gain())
}

func (t test) eValue() float64 { return t.carried * t.help.Value() }

// goal is the e-value that this trial's pairs must reach to win, allowing for evidence carried over from earlier trials.
func (t test) goal() float64 {
	if t.kind == model.Retest {
		return retestThreshold
	}
	return threshold / t.carried
}

func (t test) winsNeeded() int   { return t.help.WinsNeeded(t.goal()) }
func (t test) lossesNeeded() int { return t.harm.WinsNeeded(threshold) }
func (t test) pairsNeeded() int  { return t.help.TasksNeeded(t.goal()) }

func (t test) verdict() model.TrialVerdict {
	switch {
	case t.help.Value() >= t.goal():
		return model.Won
	case t.harm.Value() >= threshold:
		return model.Harmful
	case t.kind == model.Retest && t.Pairs >= round*rounds, t.kind != model.Retest && t.help.Futile():
		return model.NoGain
	}
	return model.Undecided
}
