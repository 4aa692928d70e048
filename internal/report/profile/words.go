package profile

import (
	"fmt"
	"strings"
	"time"

	"agentschool/internal/report/words"
	"agentschool/internal/text/plain"
	"agentschool/model"
	"agentschool/scoring/growth"
)

// WeakLink is the explanation to show when Profile.WeaklyLinked is set.
const WeakLink = "Shares too few tasks with the other students to be ranked among them; give them the same exam."

// ChanceNote explains a Figure.
const ChanceNote = "A chance is that of solving a task of medium difficulty (level 3), with its 95% interval."

// Figure writes an ability as a chance with its interval, or nothing for nil.
func Figure(e *model.Estimate) string {
	if e == nil {
		return ""
	}
	return fmt.Sprintf("%s (%.0f-%s)", percent(growth.Typical(e.Value)), 100*growth.Typical(e.Low), percent(growth.Typical(e.High)))
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Ability describes the overall ability.
func Ability(p Profile) string {
	e := p.Interval
	if e == nil {
		return "Nothing to go by yet: every attempt was hinted or not comparable."
	}
	return fmt.Sprintf("Its chance on a task of medium difficulty is %s, going by %s.", Figure(e), words.Count(e.N, "task"))
}

// Growth gives the verdict on growth, with its evidence.
func Growth(p Profile) string {
	opening := "Growth since " + p.Since.Format(time.DateOnly) + " is "
	switch {
	case p.GrowthDetail.N > 0:
		return opening + p.GrowthDetail.Summary() + "."
	case p.LastSitting != nil:
		return fmt.Sprintf("No exam task was sat both before and after %s. Against the one before, the last exam is %s.",
			p.Since.Format(time.DateOnly), model.Comparison{Difference: *p.LastSitting}.Summary())
	case p.AbilityChange != nil && p.Interval != nil:
		change, then := p.AbilityChange, p.Interval.Value-p.AbilityChange.Value
		points := func(logits float64) float64 { return 100 * (growth.Typical(then+logits) - growth.Typical(then)) }
		return fmt.Sprintf("%sunclear without paired exams. Its chance moved by %+.0f points (%+.0f to %+.0f).",
			opening, points(change.Value), points(change.Low), points(change.High))
	}
	return opening + "unclear without paired exams."
}

// Next suggests the exam that is due, or else one that would show whether the student has improved. It may be empty.
func Next(p Profile) string {
	if p.NextStep != "" {
		return p.NextStep
	}
	return p.GrowthDetail.Advice
}

// Suspected says that passes which may be faked were left out, and is empty if there are none.
func Suspected(p Profile) string {
	if len(p.SuspectedFakes) == 0 {
		return ""
	}
	return fmt.Sprintf("Not counted until you decide: %s. Read the first with `school show %d`.",
		words.Count(len(p.SuspectedFakes), "suspected fake"), p.SuspectedFakes[0])
}

// Notable names the strengths and weaknesses, or says that the data show none.
func Notable(p Profile) string {
	var parts []string
	if len(p.Strengths) > 0 {
		parts = append(parts, "Strong in "+strings.Join(p.Strengths, ", ")+".")
	}
	if len(p.Weaknesses) > 0 {
		parts = append(parts, "Weak in "+strings.Join(p.Weaknesses, ", ")+".")
	}
	if len(parts) == 0 {
		return "No domain stands out by more than chance."
	}
	return plain.Line(strings.Join(parts, " "))
}

// Work describes the tries, time, cost, failures and forecasts, as far as they are known.
func Work(p Profile) (lines []string) {
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	if p.FirstTryRate != nil {
		say("%s of attempts were solved at the first try.", percent(*p.FirstTryRate))
	}
	if p.SecondsToSolve != nil {
		say("A solved task took %.1f s on average.", *p.SecondsToSolve)
	}
	if p.InputTokens != nil && p.OutputTokens != nil {
		say("Tokens in all: %d in, %d out.", *p.InputTokens, *p.OutputTokens)
	}
	if p.CostUSD != nil && p.Solved > 0 {
		say("Cost: $%.2f in all, $%.4f for each solved task.", *p.CostUSD, *p.CostUSD/float64(p.Solved))
	} else if p.CostUSD != nil {
		say("Cost: $%.2f in all.", *p.CostUSD)
	}
	if f := p.Failures; f.Format+f.Truncated > 0 {
		say("%s of %s came from the reply's form, not its work: %d unreadable, %d cut off.",
			percent(*f.FormShare), words.Count(f.Total, "failure"), f.Format, f.Truncated)
	}
	if p.Failures.Declined > 0 {
		say("Declined %s.", words.Count(p.Failures.Declined, "task"))
	}
	if p.EscalationRate != nil {
		last := p.Escalations[len(p.Escalations)-1]
		say("Passed up %s of the tasks offered on a ladder; %d of %d in the week of %s.", percent(*p.EscalationRate), last.Passed, last.Offered, last.Week)
	}
	if c := p.Stated; c != nil {
		say("Its stated confidence has a Brier score of %.3f over %s (0 is perfect; always 50%% gives 0.25).", c.Brier, words.Count(c.N, "attempt"))
	}
	if c := p.Estimated; c != nil {
		say("The calibrated estimate has a Brier score of %.3f over %s.", c.Brier, words.Count(c.N, "attempt"))
	}
	return lines
}

// Answer says in a few words whether paired exams show that a student has improved.
// lastSitting compares the last two exams, and is set only if no two are a week apart.
func Answer(d model.Difference, lastSitting *model.Difference) string {
	answer := "too close to call"
	switch {
	case lastSitting != nil:
		return fmt.Sprintf("last two exams: %s, %+.0f points", lastSitting.Verdict, 100*lastSitting.Effect)
	case d.N == 0:
		return "no exams to compare yet"
	case d.Verdict == model.Better:
		answer = "yes"
	case d.Verdict == model.Worse:
		answer = "no, worse"
	case d.N < growth.FewestPairs:
		return "too few tasks to tell"
	}
	return fmt.Sprintf("%s: %+.0f points, n = %d", answer, 100*d.Effect, d.N)
}
