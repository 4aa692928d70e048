package card

import (
	"fmt"
	"math"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/scoring/trust"
)

// Advice is the ladder to use, with the evidence for it.
type Advice struct {
	trust.Advice
	Covers string `json:"covers"`
	// FalsePass is the share of wrong answers that the tests are taken to accept. Checker is nil if the user gave it.
	FalsePass float64        `json:"false_pass"`
	Checker   *trust.Checker `json:"checker"`
	// Unknown names the ladder's students that have results but cannot be run here.
	Unknown []string `json:"not_configured"`
	// InForce is set if the config held this ladder already, and Applied once it has been written there.
	InForce bool `json:"in_force"`
	Applied bool `json:"applied"`
}

// fewTasks is the number of shared tasks under which the advice comes with a warning.
const fewTasks = 20

// points writes a difference in solve rate, with no sign on zero.
func points(share float64) string {
	if n := int(math.Round(100 * share)); n != 0 {
		return fmt.Sprintf("%+d", n)
	}
	return "0"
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
		say("It saves %s of the %s (95%% interval %d to %s), and changes the solve rate by %s percentage points (%s to %s).",
			percent(a.Saving.Value), measure, int(math.Round(100*a.Saving.Low)), percent(a.Saving.High), points(a.Gain.Value), points(a.Gain.Low), points(a.Gain.High))
	case len(a.Students) == 1:
		say("It solves %s. A ladder takes a second student with results on the same tasks.", figures(a.Figures))
	case a.Measure == "":
		say("It solves most: %s. Its cost and time are unknown, so no ladder could be weighed; give it a `price`, or import a cost_usd column.", figures(a.Figures))
	case len(a.unweighed()) == len(a.Students)-1:
		say("It solves most: %s.", figures(a.Figures))
	case a.Students[1].SolveRate == a.SolveRate:
		say("It solves %s, as does %s. No ladder clearly solves as much for less %s.", figures(a.Figures), a.Students[1].Student, measure)
	default:
		say("It solves most: %s. No ladder clearly solves as much for less %s.", figures(a.Figures), measure)
	}
	if names := a.unweighed(); len(names) > 0 && a.Against.SolveRate > 0 {
		fix := map[string]string{trust.Dollars: "Set a `price` and assess again, or import a cost_usd column", trust.Seconds: "Import a seconds column"}[a.Measure]
		say("No ladder with %s was weighed, because the %s is unknown. %s.", strings.Join(names, " or "), measure, fix)
	}
	planted := ""
	if a.Planted > 0 {
		planted = fmt.Sprintf(", %d of them planted bugs", a.Planted)
	}
	say("This rests on %s from %s%s.", words.Count(a.Tasks, "shared task"), a.Covers, planted)
	if len(a.Students) > 1 && a.Against.SolveRate > 0 {
		if a.Tasks < fewTasks {
			say("That is few, so the advice may change; `school assess --all` gathers more.")
		}
		say("%s", a.checker())
	}
	if len(a.LeftOut) > 0 {
		say("Left out, with too few shared tasks: %s.", strings.Join(a.LeftOut, ", "))
	}
	if len(a.SetAside) > 0 {
		say("Set aside, with fewer tasks and no place in the ladder: %s.", strings.Join(a.SetAside, ", "))
	}
	return lines
}

// unweighed names the students that can be in no ladder, because the measure of cost is unknown for them.
func (a Advice) unweighed() (names []string) {
	for _, s := range a.Students {
		if a.Measure == trust.Dollars && s.CostUSD == nil || a.Measure == trust.Seconds && s.Seconds == nil {
			names = append(names, s.Student)
		}
	}
	return names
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
	add(a.Checker.Review, "%d of %d passed the tests but not the review")
	add(a.Checker.Planted, "the tests missed %d of %d planted bugs")
	if len(evidence) == 0 {
		return "It assumes that the tests accept no wrong answer, since nothing here has measured that."
	}
	return opening + ": " + strings.Join(evidence, "; ") + "."
}
