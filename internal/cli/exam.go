package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/exams"
	"agentschool/model"
)

func (c *cli) exam() *cobra.Command {
	var run exams.ExamRun
	var yes, failIfWorse bool
	var failUnder float64
	cmd := &cobra.Command{
		Use: "exam", Short: "Have a student sit a course's exam split", Args: exactArgs(),
		Long: "Have a student sit a course's exam split, several times over, and compare that with its latest earlier results.\n" +
			"It first shows the time, the cost and the smallest gain that it could detect, and on a terminal asks whether to start.\n" +
			"After an interruption, the same command goes on where it stopped.\n" +
			"Both thresholds count every ungraded, hinted or skipped task as unsolved.",
		Example: `  school exam --course starter --student junior
  school exam --course mine --student junior --fail-under 60 --fail-if-worse --json`,
	}
	cmd.RunE = c.open(func(ctx context.Context, a *app.App, _ []string) error {
		if !(failUnder >= 0 && failUnder <= 100) {
			return core.Usagef("--fail-under is a percentage, from 0 to 100")
		}
		if failUnder < 1 {
			failUnder *= 100 // read 0.5 as half, not as half of one per cent
		}
		run.Confirm = interactive() && !yes
		w := newWatcher(c.out)
		report, err := a.Exam(ctx, run, c.attended(ctx, w.show))
		if run.DryRun {
			return c.out.report(err, report.Forecast, "%s", report.Forecast)
		}
		if err := w.finish(err); err != nil {
			return err
		}
		c.out.note("%s", report.Conclusion())
		return report.Check(failUnder, failIfWorse)
	})
	sittingFlags(cmd, &run, &yes)
	cmd.Flags().Float64Var(&failUnder, "fail-under", 0, "exit 3 if less than this `PERCENT` is solved; a number under 1 is a share")
	cmd.Flags().BoolVar(&failIfWorse, "fail-if-worse", false, "exit 3 if this exam is worse than the last one that was not itself worse")
	return cmd
}

// sittingFlags declares the flags that exams and ablations share.
func sittingFlags(cmd *cobra.Command, run *exams.ExamRun, yes *bool) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&run.Student, "student", "", "a `STUDENT`'s name, or PROVIDER/MODEL")
	flags.StringVar(&run.Course, "course", "", "the `COURSE` to take tasks from (default: that of the last exam, or starter)")
	flags.Var(count{&run.Repeats}, "repeats", "attempts at each task (default: 3, or 1 for baseline and human)")
	flags.Var(count{&run.Tries}, "tries", "tries in each attempt (default: tries in the config, or 3)")
	flags.Var(count{&run.Limit}, "limit", "take only this many tasks, the same ones every time")
	flags.StringArrayVar(&run.Critics, "critic", nil, "a `CRITIC` to join prober: a name or PROVIDER/MODEL; may be repeated")
	flags.BoolVar(&run.NoReview, "no-review", false, "grade without any review")
	jobsFlag(cmd, &run.Jobs)
	budgetFlags(cmd, &run.Budget)
	flags.BoolVar(&run.DryRun, "dry-run", false, "show the estimate and stop")
	flags.BoolVarP(yes, "yes", "y", false, "start without asking")
}

type comparisonLine struct {
	Student string `json:"student"`
	Other   string `json:"other,omitempty"`
	model.Comparison
}

func (c *cli) compare() *cobra.Command {
	var run exams.AblationRun
	var yes bool
	cmd := &cobra.Command{
		Use: "compare [A B]", Short: "Compare two students, two exams, or a student with and without something",
		Long: "Say whether A is better than B on the tasks that both did unaided: better, worse or unclear, with the effect, its interval, n and the cost.\n" +
			"With --student alone, compare that student's latest exam with the one before.\n" +
			"With --ablate, run the student with and without one thing. After an interruption, the same command goes on where it stopped.",
		Example: `  school compare junior senior
  school compare --student junior
  school compare --student claude --ablate AGENTS.md --course mine`,
	}
	cmd.RunE = c.open(func(ctx context.Context, a *app.App, args []string) (err error) {
		if run.Ablate != "" && len(args) == 0 {
			run.Confirm = interactive() && !yes
			return c.ablate(ctx, a, run)
		}
		cmd.LocalNonPersistentFlags().VisitAll(func(f *pflag.Flag) {
			if f.Changed && f.Name != "student" && f.Name != "ablate" {
				err = core.Usagef("--%s needs --ablate; without it, compare reads stored results and runs nothing", f.Name)
			}
		})
		line, against := comparisonLine{Student: run.Student}, "its exam before"
		switch {
		case err != nil:
		case len(args) == 2 && run.Student == "" && run.Ablate == "":
			line.Student, line.Other, against = args[0], args[1], args[1]
			line.Comparison, err = a.CompareStudents(ctx, args[0], args[1])
		case len(args) == 0 && run.Student != "":
			line.Comparison, err = a.CompareSittings(ctx, run.Student)
		default:
			err = core.Usagef("give either two students, as in `school compare A B`, or one with --student and perhaps --ablate")
		}
		if err == nil {
			c.out.result(line, "%s", describeComparison(line.Student+" against "+against, line.Comparison))
		}
		return err
	})
	cmd.Flags().StringVar(&run.Ablate, "ablate", "", "the `THING` to do without: rules, anchor:NAME, role:NAME, or an instruction file such as AGENTS.md")
	cmd.Flags().StringVar((*string)(&run.Split), "split", "", "a `SPLIT`: practice, quiz or exam (default: all three, or exam for rules)")
	sittingFlags(cmd, &run.ExamRun, &yes)
	return cmd
}

// ablate prints attempts as progress rather than as results, since its result is the comparison.
func (c *cli) ablate(ctx context.Context, a *app.App, run exams.AblationRun) error {
	w := newWatcher(&output{stdout: c.out.stderr, stderr: c.out.stderr})
	report, err := a.Ablate(ctx, run, c.attended(ctx, w.show))
	if run.DryRun {
		return c.out.report(err, report.Forecast, "%s", report.Forecast)
	}
	if err := w.finish(err); err != nil {
		return err
	}
	c.out.result(report, "%s", describeComparison(fmt.Sprintf("%s with %s against without", report.Student, report.Ablate), report.Comparison))
	return nil
}

func describeComparison(sides string, c model.Comparison) string {
	parts := []string{fmt.Sprintf("%s is %s.", sides, c.Summary())}
	if rows := exams.ComparisonRows(c); len(rows) > 0 {
		parts = append(parts, table(rows, "MEASURE MEAN AGAINST EFFECT 95%-INTERVAL N VERDICT", func(r exams.ComparisonRow) []any {
			return []any{r.Measure, r.Mean, r.Against, r.Effect, r.Interval, r.N, r.Verdict}
		}))
	}
	return strings.TrimSpace(strings.Join(append(parts, c.Advice), "\n\n"))
}
