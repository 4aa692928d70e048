package profile

import (
	"fmt"
	"math"

	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/scoring/growth"
)

// OwnDifficulty is the difficulty of a task like those that a student has had: the one at which its mean ability gives the
// share that it has solved. Half a task is added to each side, so that a perfect or an empty record has a finite answer.
func OwnDifficulty(trajectory []model.AbilityPoint, t model.Tally) float64 {
	mean := 0.0
	for _, p := range trajectory {
		mean += p.Value / float64(len(trajectory))
	}
	return mean - math.Log((float64(t.Solved)+0.5)/(float64(t.Attempted-t.Solved)+0.5))
}

// Solves says how often a student solves a task, as in "solves about 6 in 10".
func Solves(t model.Tally) string {
	tenths := int(math.Round(10 * float64(t.Solved) / float64(max(t.Attempted, 1))))
	switch {
	case t.Attempted < 10:
		return fmt.Sprintf("has solved %d of %d, too few to say more", t.Solved, t.Attempted)
	case tenths == 0:
		return "solves almost none"
	case tenths == 10:
		return "solves almost all"
	}
	return fmt.Sprintf("solves about %d in 10", tenths)
}

// Grew says whether a student has improved on the same exam tasks, and then how sure that is. lastSitting is as for Answer.
func Grew(d model.Difference, lastSitting *model.Difference) (answer words.Line, certainty string) {
	if lastSitting != nil {
		d = *lastSitting
	}
	if d.N == 0 {
		return words.Line{Text: "Too early to say whether it grew."}, "That takes two exams on the same tasks."
	}
	return Gap(d, "before")
}

// Gap puts a paired difference in tasks solved into words. other is what the student is compared with.
func Gap(d model.Difference, other string) (answer words.Line, certainty string) {
	points, tasks := math.Abs(100*d.Effect), words.Count(d.N, "task")
	switch {
	case d.N == 0:
		return words.Line{Text: "No task in common with " + other + "."}, "Give both the same exam to compare them."
	case d.Verdict == model.Better:
		return words.Line{Tone: words.Good, Text: fmt.Sprintf("Better than %s: %.0f points more on the same %s.", other, points, tasks)},
			fmt.Sprintf("Luck is unlikely: the true gain is probably from %.0f to %.0f points.", 100*d.Low, 100*d.High)
	case d.Verdict == model.Worse:
		return words.Line{Tone: words.Bad, Text: fmt.Sprintf("Worse than %s: %.0f points fewer on the same %s.", other, points, tasks)},
			fmt.Sprintf("Luck is unlikely: the true loss is probably from %.0f to %.0f points.", -100*d.High, -100*d.Low)
	case d.N < growth.FewestPairs:
		return words.Line{Text: fmt.Sprintf("Too few to say: only %s in common with %s.", tasks, other)}, "A longer exam would tell."
	}
	return words.Line{Text: fmt.Sprintf("No clear difference from %s, on the same %s.", other, tasks)},
		fmt.Sprintf("The true difference is probably from %+.0f to %+.0f points.", 100*d.Low, 100*d.High)
}
