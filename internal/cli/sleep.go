package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/status"
	"agentschool/model"
)

func (c *cli) sleep() *cobra.Command {
	var run rules.SleepRun
	var dryRun bool
	cmd := &cobra.Command{
		Use: "sleep", Short: "Turn mistakes that recur into rules, and put them on trial", Args: exactArgs(),
		Long: "Find the causes of recent practice and live failures, draft a rule for each that recurs, and judge it by replay or on quiz tasks.\n" +
			"It shows an estimate first, and its candidates before the trials. After an interruption, the same command goes on where it stopped.",
		Example: `  school sleep --student junior --max-time 20m
  school sleep --overnight --max-cost 2
  school sleep --if-due    # from cron`,
	}
	cmd.RunE = c.open(func(ctx context.Context, a *app.App, _ []string) error {
		const nothing = "There is nothing to sleep on yet. Practise first, with `school run --course starter`."
		if dryRun {
			if run.Overnight {
				c.out.note("The estimate leaves out the night's practice and exams, which only its budget limits.")
			}
			forecasts, err := a.SleepEstimate(ctx, run.Student)
			for _, f := range forecasts {
				c.out.result(f, "%s", f)
			}
			if err == nil && len(forecasts) == 0 {
				c.out.note(nothing)
			}
			return err
		}
		sleeps, err := a.Sleep(ctx, run, c.watchSleep)
		switch {
		case err != nil || len(sleeps) > 0:
		case run.IfDue:
			c.out.note("No sleep is due.")
		default:
			c.out.note(nothing)
		}
		return err
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&run.Student, "student", "", "only this `STUDENT` (default: all that have practised)")
	flags.BoolVar(&run.Overnight, "overnight", false, "practise first and sit the exam afterwards, all within one budget (default: 8 hours)")
	flags.StringVar(&run.Course, "course", "", "the `COURSE` for --overnight (default: that of the last exam or practice)")
	flags.BoolVar(&run.IfDue, "if-due", false, "sleep only if it is due, and spend no money unless the config allows")
	flags.BoolVar(&run.NoTrials, "no-trials", false, "stop once the candidates are stored")
	flags.BoolVar(&run.Placebo, "placebo", false, "also set each winner against filler of the same length")
	flags.Bool("singly", false, "has no effect, as every rule is tried alone")
	flags.Lookup("singly").Hidden = true
	flags.Var(count{&run.Tries}, "tries", "tries in each attempt of a trial")
	jobsFlag(cmd, &run.Jobs)
	budgetFlags(cmd, &run.Budget)
	flags.BoolVar(&dryRun, "dry-run", false, "show the estimate and stop")
	return cmd
}

var sleepStages = map[model.SleepStage]string{
	model.Analysing: "analysing", model.Clustering: "clustering", model.Phrasing: "phrasing", model.Trying: "trying the rules",
	model.Practising: "practising on", model.Examining: "sitting the exam on",
}

// watchSleep writes one result for each sleep, as it ends.
func (c *cli) watchSleep(e model.Event) {
	switch e.Kind {
	case model.Notice:
		c.out.note("%s", withAdvice(e.Text, e.Advice))
	case model.SleepProgress:
		if e.Text != "" && e.Total > 0 {
			c.out.note("[%d/%d] %s: %s", e.Position+1, e.Total, sleepStages[e.Stage], e.Text)
		} else {
			c.out.note("%s: %s", e.Student, strings.TrimSpace(sleepStages[e.Stage]+" "+e.Text))
		}
	case model.AttemptDone:
		c.out.note("  #%-4d %-8s  %s", e.Attempt.ID, e.Attempt.Outcome, e.Task)
		if e.Attempt.Outcome == model.Ungraded {
			c.out.note("        %s", e.Attempt.Feedback)
		}
	case model.TaskSkipped:
		c.out.note("  skipped %s: %s", e.Task, e.Text)
	case model.SleepSummarised:
		if len(e.Sleep.Clusters) > 0 {
			c.out.note("%s", clusterText(e.Sleep.Clusters))
		}
	case model.SleepEnded:
		c.out.result(e.Sleep, "%s", e.Sleep.Note)
	}
}

func clusterText(clusters []model.Cluster) string {
	text := table(clusters, "TASKS MISTAKE LANGUAGE BASIS RULE", func(c model.Cluster) []any {
		rule := "a note"
		if c.Rule != 0 {
			rule = fmt.Sprint(c.Rule)
		}
		return []any{len(c.Tasks), c.Mistake, c.Language, c.Basis, rule}
	})
	for _, c := range clusters {
		switch {
		case c.Rule != 0 && c.Why != "":
			text += fmt.Sprintf("\nRule %d, for %s: %s\n  Form: %s; %s.", c.Rule, c.Mistake, c.Text, c.Form, c.Why)
		case c.Why != "":
			text += fmt.Sprintf("\nNo rule for %q, which names no cause: %s.", c.Mistake, c.Why)
		}
	}
	return indent(text)
}

func (c *cli) wake() *cobra.Command {
	var student string
	var noResume, clearQueue bool
	cmd := &cobra.Command{
		Use: "wake", Short: "Show sleep's hand-off note, reload memory and resume queued tasks", Args: exactArgs(),
		Long: "Show the hand-off note of each student's last sleep, reload instructions, notes, the code index and the rules,\n" +
			"and go on with the runs and exams that were interrupted or stopped at their budget. Each gets its budget anew.",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			if clearQueue {
				cleared, err := a.ClearQueue(ctx, student)
				for _, q := range cleared {
					c.out.note("No longer queued: %s, by %s.", q.What, q.Student)
				}
				if err != nil {
					return err
				}
			}
			w := newWatcher(c.out)
			report, err := a.Wake(ctx, student, w.show)
			if err != nil {
				return err
			}
			if c.out.result(report, "%s", describeWake(report)); noResume {
				return nil
			}
			if err = a.Resume(ctx, student, c.attended(ctx, w.show)); w.Attempts == 0 {
				return err
			}
			return w.finish(err)
		}),
	}
	cmd.Flags().StringVar(&student, "student", "", "only this `STUDENT` (default: all)")
	cmd.Flags().BoolVar(&noResume, "no-resume", false, "list the queued tasks and leave them")
	cmd.Flags().BoolVar(&clearQueue, "clear-queue", false, "take the queued tasks off the queue")
	return cmd
}

func describeWake(w status.WakeReport) string {
	var parts []string
	if len(w.HandOffs) == 0 {
		parts = []string{"There is no hand-off note yet. `school sleep` leaves one."}
	}
	for _, s := range w.Sections() {
		parts = append(parts, sectionText(s))
	}
	return strings.Join(parts, "\n\n")
}
