package words

import (
	"fmt"
	"strings"

	"agentschool/model"
)

// mostTold is how many failures or differences a hook's message lists. The rest are counted.
const mostTold = 3

// SentBack tells an agent why it may not stop yet.
func SentBack(failures []model.Failure) string {
	return "school ran checks on your changes, and they fail:\n" + Failures(failures) +
		"\nFix the cause, and do not delete, skip or weaken a test to pass. If the user asked for this result, say so and stop."
}

// StillFailing tells the user that an agent has stopped with failures left.
func StillFailing(failures []model.Failure, attempt int64) string {
	return fmt.Sprintf("the agent stopped, and its work still fails (`school show %d`):\n%s", attempt, Failures(failures))
}

// LeftFailing tells the user of tests that an earlier turn broke, and that the latest work has not fixed.
func LeftFailing(tests []string, attempt int64) string {
	return fmt.Sprintf("tests that failed on the agent's earlier work (`school show %d`) still fail: %s", attempt, firstFew(tests))
}

// LeftOut tells the user of such tests that the latest work has removed.
func LeftOut(tests []string, attempt int64) string {
	return fmt.Sprintf("tests that failed on the agent's earlier work (`school show %d`) are now removed, renamed or skipped: %s", attempt, firstFew(tests))
}

// Failures lists the first few failures in short, each with the command that shows it.
func Failures(failures []model.Failure) string {
	var items []string
	for _, f := range failures {
		item := strings.ReplaceAll(shortened(f.What), "\n", "\n  ")
		if f.Command != "" {
			item += "\n  To see it, from the repository's top: " + f.Command
		}
		items = append(items, item)
	}
	return bulleted(items)
}

// WorthALook tells the user what a review saw that fails nothing. It is empty if there is nothing.
func WorthALook(r model.ChangeReview, suspicions []model.Failure) string {
	var items []string
	for _, f := range suspicions {
		items = append(items, shortened(f.What))
	}
	if len(r.RemovedTests) > 0 {
		items = append(items, "removed, renamed or skipped: "+firstFew(r.RemovedTests))
	}
	var calls []string // these come last, so that many of them cannot hide a changed test
	for _, d := range r.Differences {
		say := func(form string) string {
			return shortened(strings.Join(strings.Fields(fmt.Sprintf(form, d.Call, d.Before, d.After)), " "))
		}
		if d.Kind == model.ChangedExpectation {
			items = append(items, say("the test %s had `%s`, and now has `%s`"))
		} else {
			calls = append(calls, say("%s gave %s, and now gives %s"))
		}
	}
	items = append(items, calls...)
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf("check that you meant these changes (`school show %d`):\n%s", r.ID, bulleted(items))
}

// Piece says what became of a piece of everyday work.
func Piece(p model.Piece) Line {
	caught := ""
	if len(p.Caught) > 0 {
		caught, _, _ = strings.Cut(strings.TrimSpace(p.Caught[0].What), "\n")
		caught = strings.TrimSuffix(caught, ":")
	}
	line := map[model.PieceOutcome]Line{
		model.Held:      {Tone: Good, Text: "nothing was seen to fail"},
		model.Caught:    {Tone: Bad, Text: caught},
		model.Fixed:     {Tone: Warn, Text: caught},
		model.Unchecked: {Tone: Faint, Text: p.Why},
	}[p.Outcome]
	line.Kind, line.Label = Item, string(p.Outcome)
	return line
}

func bulleted(items []string) string {
	if more := len(items) - mostTold; more > 0 {
		items = append(items[:mostTold:mostTold], fmt.Sprintf("and %d more", more))
	}
	return "- " + strings.Join(items, "\n- ")
}

// shortened keeps the start and the end of a long text, since a runner names the test first and the error last.
func shortened(text string) string {
	const each = 200
	runes := []rune(strings.TrimSpace(text))
	if len(runes) <= 2*each {
		return string(runes)
	}
	return string(runes[:each]) + " ... " + string(runes[len(runes)-each:])
}
