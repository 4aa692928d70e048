package trial

import (
	"context"
	"fmt"
	"math"
	"slices"

	"agentschool/model"
)

// maxUngraded is how many consecutive tasks may fail to give a pair before the trial stops with an error.
const maxUngraded = 20

type trialRun struct {
	Judge
	history
	trial model.RuleTrial
	test  test
	// tasks lists the tasks left to attempt, one per group of siblings. drawn holds the sibling ids already attempted.
	tasks []model.TaskInfo
	drawn map[string]bool
	// limit is the number of pairs at which this run ends.
	limit int
	// alarm describes accepted work on which the check under trial fired.
	alarm string
}

func (h *trialRun) open(ctx context.Context) error {
	h.test, h.drawn, h.limit = testOf(h.trial), map[string]bool{}, math.MaxInt
	for _, p := range h.trial.Pairs {
		h.drawn[p.Cluster] = true
	}
	switch h.trial.Kind {
	case model.Retest:
		h.limit = (len(h.trial.Pairs)/round + 1) * round
	case model.Placebo:
		won := len(h.winner(h.trial).Pairs)
		h.limit = won + max(won, 20)
	}
	return h.findTasks(ctx)
}

func (h *trialRun) findTasks(ctx context.Context) error {
	quiz, err := h.Quiz.Tasks(ctx, h.members(h.trial))
	if err != nil {
		return err
	}
	if h.tasks = nil; h.rule(h.trial).Check != nil {
		return nil // a quiz cannot show that a check is silent on good work
	}
	// A placebo trial starts with the winning trial's tasks, because the results with the real rules can be reused.
	for _, p := range h.winner(h.trial).Pairs {
		i := slices.IndexFunc(quiz, func(t model.TaskInfo) bool { return t.Course == p.Course && t.ID == p.Task })
		if i >= 0 && !h.drawn[p.Cluster] {
			h.tasks = append(h.tasks, quiz[i])
		}
	}
	taken := h.spent(h.trial)
	for _, task := range quiz {
		if !taken[task.Cluster()] && !h.drawn[task.Cluster()] {
			h.tasks, taken[task.Cluster()] = append(h.tasks, task), true
		}
	}
	return nil
}

// decidable reports whether enough tasks are left to win the trial, complete a round of a re-test, or show
// that an active rule does harm.
func (h *trialRun) decidable() bool {
	t := h.test
	inUse := slices.ContainsFunc(h.members(h.trial), func(r model.Rule) bool { return r.State == model.Active })
	return len(h.tasks) >= t.winsNeeded() || h.trial.Kind == model.Retest && len(h.tasks) >= h.limit-t.Pairs ||
		inUse && h.trial.Kind != model.Placebo && len(h.tasks) >= t.lossesNeeded()
}

func (h *trialRun) run(ctx context.Context) error {
	if err := h.open(ctx); err != nil {
		return err
	}
	if h.Worker == nil && !replayable(h.rule(h.trial)) {
		return nil
	}
	if h.trial.ID == 0 {
		if err := h.begin(ctx); err != nil {
			return err
		}
	}
	ungraded := 0
	if err := h.replay(ctx); err != nil {
		return err
	}
	for h.Worker != nil && h.rule(h.trial).Check == nil && h.verdict() == model.Undecided && len(h.trial.Pairs) < h.limit {
		if !h.decidable() {
			if err := h.plant(ctx); err != nil {
				return err
			}
			if !h.decidable() {
				break
			}
		}
		h.Progress(h.result())
		before := len(h.trial.Pairs)
		asked, err := h.wave(ctx)
		if err != nil {
			return err
		}
		if ungraded += asked; len(h.trial.Pairs) > before {
			ungraded = 0
		}
		if ungraded >= maxUngraded {
			return fmt.Errorf("%d quiz tasks in a row could not be graded; `school attempts`, `school course check` and `school doctor` say why", ungraded)
		}
	}
	return h.conclude(ctx)
}

func (h *trialRun) plant(ctx context.Context) error {
	spent := h.spent(h.trial)
	for cluster := range h.drawn {
		spent[cluster] = true
	}
	if err := h.Quiz.Plant(ctx, h.members(h.trial), h.test.pairsNeeded()-len(h.tasks), spent); err != nil {
		return err
	}
	return h.findTasks(ctx)
}

// wave attempts the fewest tasks that could give a verdict, or enough to keep all jobs busy. Pairs are
// counted in task order, not finishing order, because an attempt's duration depends on its outcome.
func (h *trialRun) wave(ctx context.Context) (asked int, err error) {
	t := h.test
	asked = min(max(h.Jobs, min(t.winsNeeded(), t.lossesNeeded())), len(h.tasks), h.limit-t.Pairs)
	with, without := h.arms(h.trial)
	pairs, err := h.Worker.Attempt(ctx, h.tasks[:asked], h.samples(), with, without)
	if err != nil {
		return asked, err
	}
	for _, task := range h.tasks[:asked] {
		h.drawn[task.Cluster()] = true
	}
	h.tasks = h.tasks[asked:]
	for _, p := range pairs {
		if err := h.count(ctx, p); err != nil || h.verdict() != model.Undecided {
			return asked, err
		}
	}
	return asked, nil
}

func (h *trialRun) count(ctx context.Context, p model.Pair) error {
	err := h.Store.AddPair(ctx, h.trial, p)
	if err == nil {
		h.trial.Pairs = append(h.trial.Pairs, p)
		h.test.add(p)
	}
	return err
}

// samples is how often each arm attempts the next tasks. A student whose repeats have never differed gets no more of them.
func (h *trialRun) samples() int {
	const enoughToVary = 7
	repeated := slices.DeleteFunc(slices.Clone(h.trial.Pairs), func(p model.Pair) bool { return p.Repeats == 0 })
	if h.Deterministic || len(repeated) >= enoughToVary && !slices.ContainsFunc(repeated, model.Pair.Varied) {
		return 1
	}
	return Samples(len(h.trial.Pairs) + len(h.tasks))
}

// Samples is how often each arm attempts each task of a quiz. A fresh task tells more than a repeat, so a large quiz gets few.
func Samples(tasks int) int {
	const enoughAttempts, most = 300, 5
	return min(most, 1+enoughAttempts/(1+tasks))
}

func (h *trialRun) result() model.TrialResult {
	r := result(h.trial, h.winner(h.trial))
	switch {
	case h.alarm != "":
		r.Summary = fmt.Sprintf("Rule %d: its check fires on accepted work (%s).", r.Rules[0], h.alarm)
		return r
	case r.Verdict != model.Undecided || r.Kind == model.Placebo:
		return r
	case h.rule(h.trial).Check != nil:
		r.Summary += " A check is judged on stored work, and needs to catch more failures."
		return r
	}
	if r.Needs = max(0, h.test.pairsNeeded()-len(h.tasks)); r.Needs > 0 {
		r.Summary += fmt.Sprintf(" The quiz has %d fresh tasks, and it needs about %d more.", len(h.tasks), r.Needs)
	}
	return r
}
