package trial

import (
	"context"
	"iter"

	"agentschool/internal/code/autofix"
	"agentschool/model"
)

// Replayer judges an autofix or a check on stored work, with no model.
type Replayer interface {
	// Pairs yields one pair for each task whose stored work the rule acts on. It leaves out the tasks that the rule was
	// drawn from, and those in spent.
	Pairs(ctx context.Context, rule model.Rule, spent map[string]bool) iter.Seq2[model.Pair, error]
	// FalseAlarm describes accepted work on which a check fires, or returns "".
	FalseAlarm(ctx context.Context, rule model.Rule) (string, error)
}

// replay adds the evidence of stored work to a promotion trial.
func (h *trialRun) replay(ctx context.Context) error {
	rule := h.rule(h.trial)
	if h.Replay == nil || h.trial.Kind != model.Promotion || !replayable(rule) {
		return nil
	}
	if rule.Check != nil {
		alarm, err := h.Replay.FalseAlarm(ctx, rule)
		if h.alarm = alarm; alarm != "" || err != nil {
			return err
		}
	}
	for p, err := range h.Replay.Pairs(ctx, rule, h.spent(h.trial)) {
		if err == nil {
			err = h.count(ctx, p)
		}
		if err != nil || h.verdict() != model.Undecided {
			return err
		}
	}
	return h.findTasks(ctx)
}

func replayable(r model.Rule) bool { return r.Autofix != "" || r.Check != nil }

// needsNoTrial reports whether a rule can only turn a build failure into a build, and so cannot lose a task.
func needsNoTrial(r model.Rule) bool { return autofix.OnlyMendsBuilds(r.Autofix) }

// keepUntried activates the waiting rules that need no trial.
func (j Judge) keepUntried(ctx context.Context) error {
	rules, err := j.Store.Rules(ctx, model.RuleFilter{Student: j.Student})
	for _, r := range rules {
		if err == nil && waiting(r) && needsNoTrial(r) {
			err = j.Store.ChangeRules(ctx, j.promote(r, "needs no trial, as it can only turn a build failure into a build"))
		}
	}
	return err
}
