package trial

import (
	"context"
	"fmt"
	"slices"

	"agentschool/model"
)

// Reports returns each of the student's rules with its evidence. It changes nothing and needs no Worker.
func (j Judge) Reports(ctx context.Context) ([]RuleReport, error) {
	d, err := j.loadHistory(ctx)
	if err != nil {
		return nil, err
	}
	due, err := j.due(ctx, d)
	if err != nil {
		return nil, err
	}
	var trials []model.TrialResult
	for _, t := range d.trials {
		if !slices.ContainsFunc(due, func(next Due) bool { return next.Trial == t.ID }) {
			trials = append(trials, result(t, d.winner(t)))
		}
	}
	for _, next := range due {
		trials = append(trials, next.TrialResult)
	}
	reports := make([]RuleReport, len(d.rules))
	for i, r := range d.rules {
		reports[i] = report(r, trials)
	}
	return reports, nil
}

func report(rule model.Rule, trials []model.TrialResult) RuleReport {
	r := RuleReport{Rule: rule, Form: rule.Form(), Explanation: rule.Reason, Evidence: []model.TrialResult{}}
	for _, t := range trials {
		if !slices.Contains(t.Rules, rule.Rule) {
			continue
		}
		r.Evidence, r.Needs = append(r.Evidence, t), t.Needs
		if t.Kind == model.Promotion && t.Pairs > 0 {
			r.Confidence, r.SetOf = new(max(0, 1-1/t.EValue)), len(t.Rules)
		}
	}
	switch {
	case rule.Awaiting:
		r.Explanation += "; waits for approval"
	case rule.Unproven:
		r.Explanation = "unproven: " + r.Explanation
	case waiting(rule) && rule.Check != nil:
		r.Explanation = "waits for more failures to catch"
	case waiting(rule) && r.Needs > 0:
		r.Explanation = fmt.Sprintf("needs about %d more quiz tasks", r.Needs)
	case waiting(rule):
		r.Explanation = "waits for sleep to try it"
	}
	return r
}

// Approve returns the change that activates a rule. The rule is marked unproven unless its latest verdict is a win.
func (j Judge) Approve(r RuleReport) model.RuleChange {
	c := r.Change(model.Active, "adopted by the user", j.Now())
	if c.Unproven = !r.Awaiting && !needsNoTrial(r.Rule); !c.Unproven {
		if r.Awaiting {
			c.Reason = r.Reason + ", and was approved"
		}
		return c
	}
	for _, t := range slices.Backward(r.Evidence) {
		if t.Kind == model.Placebo || t.Verdict == model.Undecided || t.Verdict == model.Dissolved {
			continue
		}
		why := reason(model.RuleTrial{Kind: t.Kind, Rules: t.Rules, Verdict: t.Verdict})
		if c.Unproven = t.Verdict != model.Won; c.Unproven {
			c.Reason += ", though it " + why
		} else {
			c.Reason = why + ", and was approved"
		}
		break
	}
	return c
}
