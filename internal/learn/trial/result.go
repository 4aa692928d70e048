package trial

import (
	"fmt"
	"strconv"
	"strings"

	"agentschool/model"
)

// result summarises a trial's status. For a placebo trial, won is the winning trial that it follows.
func result(t, won model.RuleTrial) model.TrialResult {
	test := testOf(t)
	r := model.TrialResult{Trial: t.ID, Kind: t.Kind, Rules: t.Rules, Verdict: t.Verdict, PairTally: test.PairTally, EValue: test.eValue()}
	r.Summary = fmt.Sprintf("%s: %s", names(t.Rules), outcome(t))
	if r.Pairs > 0 {
		r.Summary += fmt.Sprintf(" (%s)", r.PairTally)
	}
	r.Summary += "."
	if t.Kind == model.Placebo && r.Pairs > 0 {
		r.Summary += fmt.Sprintf(" The placebo against no rule: %s.", placeboTest(t, won).PairTally)
	}
	return r
}

func names(rules []int64) string {
	ids := make([]string, len(rules))
	for i, id := range rules {
		ids[i] = strconv.FormatInt(id, 10)
	}
	if len(ids) == 1 {
		return "Rule " + ids[0]
	}
	return "Rules " + strings.Join(ids, ", ") + " as a set"
}

var outcomes = map[model.TrialKind]map[model.TrialVerdict]string{
	model.Promotion: {
		model.Undecided: "undecided", model.Won: "won", model.Harmful: "did harm", model.NoGain: "showed no gain",
	},
	model.Retest: {
		model.Undecided: "re-test undecided", model.Won: "passed a re-test alone", model.Harmful: "did harm in a re-test",
		model.NoGain: fmt.Sprintf("failed to re-validate %d times", rounds),
	},
	model.Placebo: {
		model.Undecided: "undecided against a placebo", model.Won: "beat a placebo, so the content mattered",
		model.Harmful:  "lost to a placebo, so the content is not what helped",
		model.NoGain:   "did not beat a placebo that had a fair chance, so the content is not shown to matter",
		model.TooClose: "too close to a placebo to tell whether the content mattered",
	},
}

func outcome(t model.RuleTrial) string {
	if t.Verdict == model.Dissolved {
		return "ended early, as its rules changed"
	}
	return outcomes[t.Kind][t.Verdict]
}

// reason describes a trial's outcome for one of its rules.
func reason(t model.RuleTrial) string {
	if len(t.Rules) > 1 {
		return fmt.Sprintf("%s as one of %d", outcome(t), len(t.Rules))
	}
	return outcome(t)
}
