package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/report/words"
	"agentschool/model"
)

func (c *cli) attempts() *cobra.Command {
	var filter model.AttemptFilter
	var level int
	cmd := &cobra.Command{
		Use: "attempts", Short: "List past attempts, newest first", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			if level > 0 {
				filter.Level = &level
			}
			return c.listAttempts(ctx, a, filter)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&filter.Student, "student", "", "only this `STUDENT`'s")
	flags.StringVar(&filter.Course, "course", "", "only in this `COURSE`")
	flags.StringVar(&filter.Task, "task", "", "only on this `TASK`")
	flags.StringVar(&filter.Domain, "domain", "", "only in this `DOMAIN`")
	flags.Var(count{&level}, "level", "only at this level")
	flags.StringVar(&filter.Signature, "signature", "", "only failures with this error `SIGNATURE`")
	flags.Var(count{&filter.Limit}, "limit", "at most this many")
	return cmd
}

func (c *cli) listAttempts(ctx context.Context, a *app.App, filter model.AttemptFilter) error {
	listed := false
	for page, err := range a.AttemptPages(ctx, filter) {
		if err = cmp.Or(err, c.out.err); err != nil {
			return err
		}
		listed = true
		list(c.out, page, "", "ATTEMPT WHEN COURSE TASK STUDENT OUTCOME NOTE", func(a model.Attempt) []any {
			return []any{a.ID, a.At.Format(time.DateTime), a.Course, a.TaskInfo.ID, a.Student, a.Outcome, cmp.Or(words.Caveat(a), a.Signature)}
		})
	}
	if !listed {
		c.out.note("No attempts found. Start some with `school run --course starter --limit 3`.")
	}
	return nil
}

func (c *cli) show() *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use: "show ATTEMPT", Short: "Show an attempt: its briefs, tries, diff, tests, reviews and decision", Args: exactArgs("ATTEMPT"),
		RunE: c.onID("attempt", func(ctx context.Context, a *app.App, id int64, _ []string) error {
			t, plan, err := a.TranscriptAndPlan(ctx, id)
			return c.out.report(err, struct {
				model.Attempt
				model.Transcript
			}{t.Attempt, t}, "%s", describeTranscript(t, plan, full))
		}),
	}
	cmd.Flags().BoolVar(&full, "full", false, "also show each prompt and reply")
	return cmd
}

func describeTranscript(t model.Transcript, plan model.Plan, full bool) string {
	a := t.Attempt
	sections := []string{
		fmt.Sprintf("Attempt %d: %s/%s by %s\n  %s; tries %d, %.1f s, tokens in %s, out %s",
			a.ID, a.Course, a.TaskInfo.ID, a.Student, a.Outcome, a.Tries, a.Seconds, number(a.InputTokens), number(a.OutputTokens)),
		"Task\n" + indent(t.Statement),
	}
	if a.Plan == 0 {
		sections[1] = "This result was imported, so it has no transcript."
	} else if plan.Action != model.ReviewAction {
		sections[0] += "\n" + words.Decision(a, len(words.Doubts(conductor.Case(plan, t.Records).Panel))).Text
	}
	if t.Hint != "" {
		sections = append(sections, "Hint, so this attempt is left out of the student's record\n"+indent(t.Hint))
	}
	if t.Pruned {
		sections = append(sections, "This attempt was pruned: its prompts, replies and the text of its briefs are gone.")
	}
	for _, r := range t.Records {
		if s := words.Record(r, words.Detail{Replies: full}); s.Title != "" {
			sections = append(sections, sectionText(s))
		}
	}
	return strings.Join(sections, "\n\n")
}

func sectionText(s words.Section) string {
	return strings.TrimSpace(s.Title + "\n" + indent(linesText(s.Lines)))
}

// linesText lays lines out as plain text, with their labels in a column.
func linesText(lines []words.Line) string {
	width := len("flagged")
	for _, l := range lines {
		width = max(width, len(l.Label))
	}
	texts := make([]string, len(lines))
	for i, l := range lines {
		switch {
		case l.Label != "":
			texts[i] = fmt.Sprintf("%-*s  %s", width, l.Label, l.Text)
		case l.Kind == words.Note || l.Kind == words.Quote:
			texts[i] = indent(l.Text)
		default:
			texts[i] = strings.TrimRight(l.Text, "\n")
		}
	}
	return strings.Join(texts, "\n")
}
