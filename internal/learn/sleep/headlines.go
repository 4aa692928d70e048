package sleep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/model"
)

// Headlines says in five lines what a sleep read, what it learned, what that was worth, what it cost, and what comes next.
func Headlines(s model.Sleep, rules []model.Rule) []string {
	var learned, worth []string
	var awaiting, undecided []model.Rule
	for _, r := range rules {
		switch {
		case r.Awaiting:
			awaiting = append(awaiting, r)
		case r.State == model.Candidate || r.State == model.OnTrial:
			undecided = append(undecided, r)
		case r.State == model.Active && !r.Validated.Before(s.At):
			i := slices.IndexFunc(s.Trials, func(t model.TrialResult) bool { return t.Verdict == model.Won && t.Rules[0] == r.Rule })
			if i < 0 || s.Trials[i].Kind != model.Retest {
				learned = append(learned, fmt.Sprintf("rule %d (%s): %s", r.Rule, r.Form(), r.Text))
			}
			if i >= 0 {
				worth = append(worth, fmt.Sprintf("rule %d: %s.", r.Rule, s.Trials[i].PairTally))
			}
		}
	}
	if s.Exam != "" {
		worth = slices.Insert(worth, 0, s.Exam)
	}
	next := "practise more, and sleep again."
	switch {
	case len(awaiting) > 0:
		next = fmt.Sprintf("read `school rules show %d`, which waits for your approval (%d in all).", awaiting[0].Rule, len(awaiting))
	case !s.Finished:
		next = "`school sleep` goes on where this sleep stopped."
	case len(undecided) > 0:
		next = fmt.Sprintf("`school rules list` says what each undecided rule needs (%d in all).", len(undecided))
	}
	return []string{
		fmt.Sprintf("Read: %d attempts, of which %d failed; a cause was found for %d.", s.Attempts, s.Failures, s.Failures-s.LeftOut),
		"Learned: " + cmp.Or(firstOf(learned, 1), "no new rule."),
		"Worth: " + cmp.Or(firstOf(worth, 2), "nothing was measured."),
		fmt.Sprintf("Cost: %s.", s.Spent),
		"Next: " + next,
	}
}

func firstOf(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s And %d more.", strings.Join(items[:most], " "), len(items)-most)
	}
	return strings.Join(items, " ")
}
