package card

import (
	"fmt"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/scoring/trust"
)

// Advice is the ladder to use, with the evidence for it.
type Advice struct {
	trust.Choice
	Covers string `json:"covers"`
	// Tasks counts the tasks that the students share, and Planted the planted bugs among them.
	Tasks   int `json:"tasks"`
	Planted int `json:"planted"`
	// FalsePass is the share of wrong answers that the tests are taken to accept. Checker is nil if the user gave it.
	FalsePass float64        `json:"false_pass"`
	Checker   *trust.Checker `json:"checker"`
	// LeftOut names the students that share too few tasks with the others.
	LeftOut []string `json:"left_out"`
	Applied bool     `json:"applied"`
}

// Headline says what to do.
func (a Advice) Headline() string {
	switch {
	case a.Against.SolveRate == 0:
		return "No student solved any shared task, so none can be advised. Try a stronger one."
	case len(a.Ladder) == 1:
		return fmt.Sprintf("Use %s alone.", a.Ladder[0])
	}
	return fmt.Sprintf("Try %s first, then %s.", a.Ladder[0], strings.Join(a.Ladder[1:], ", then "))
}

// Reasons gives the figures behind the headline, and their caveats.
func (a Advice) Reasons() []string {
	figures := func(f trust.Figures) string {
		if expense := Expense(f.CostUSD, f.Seconds); expense != "" {
			return fmt.Sprintf("%s (a task: %s)", percent(f.SolveRate), expense)
		}
		return percent(f.SolveRate)
	}
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	measure := map[string]string{trust.Dollars: "cost", trust.Seconds: "time"}[a.Measure]
	switch {
	case a.Against.SolveRate == 0:
	case len(a.Ladder) > 1:
		say("That solves %s, against %s for %s alone.", figures(a.Figures), figures(a.Against.Figures), a.Against.Student)
		say("It saves %s of the %s (95%% interval %.0f to %s), and changes the solve rate by %+.0f points (%+.0f to %+.0f).",
			percent(a.Saving.Value), measure, 100*a.Saving.Low, percent(a.Saving.High), 100*a.Gain.Value, 100*a.Gain.Low, 100*a.Gain.High)
	case len(a.Students) == 1:
		say("It solves %s. A ladder takes a second student with results on the same tasks.", figures(a.Figures))
	case a.Measure == "":
		say("It solves most: %s. Its cost and time are unknown, so no ladder could be weighed; give it a `price`, or import a cost_usd column.", figures(a.Figures))
	default:
		say("It solves most: %s. No ladder clearly solves as much for less %s.", figures(a.Figures), measure)
	}
	planted := ""
	if a.Planted > 0 {
		planted = fmt.Sprintf(", %d of them planted bugs", a.Planted)
	}
	say("This rests on %s from %s%s.", words.Count(a.Tasks, "shared task"), a.Covers, planted)
	if len(a.Students) > 1 && a.Against.SolveRate > 0 {
		say("%s", a.checker())
	}
	if len(a.LeftOut) > 0 {
		say("Left out, with too few shared tasks: %s.", strings.Join(a.LeftOut, ", "))
	}
	return lines
}

func (a Advice) checker() string {
	opening := fmt.Sprintf("It allows for tests that accept %s of wrong answers", percent(a.FalsePass))
	if a.Checker == nil {
		return opening + ", as you said."
	}
	var evidence []string
	add := func(c trust.Count, format string) {
		if c.Of > 0 {
			evidence = append(evidence, fmt.Sprintf(format, c.Events, c.Of))
		}
	}
	add(a.Checker.Hidden, "%d of %d passed all but the hidden tests")
	add(a.Checker.Review, "%d of %d were caught only by review")
	add(a.Checker.Planted, "the tests missed %d of %d planted bugs")
	if len(evidence) == 0 {
		return "It assumes that the tests accept no wrong answer, since nothing here has measured that."
	}
	return opening + ": " + strings.Join(evidence, "; ") + "."
}
