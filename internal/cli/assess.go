package cli

import (
	"context"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/assess"
	"agentschool/model"
)

func (c *cli) assess() *cobra.Command {
	var run assess.Run
	var yes bool
	cmd := &cobra.Command{
		Use: "assess", Short: "Test students on this repository, and end with the map and the advice", Args: exactArgs(),
		Long: "Make tasks from this repository's history and code, and have the students attempt them under one budget:\n" +
			"by default 20 minutes and $5. It first shows the cost, and on a terminal asks whether to start.\n" +
			"It never changes your files. The same command goes on where it stopped.",
		Example: "  school assess\n  school assess --student junior --student senior --max-time 1h --max-cost 2",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			run.Confirm = interactive() && !yes
			w := newWatcher(c.out)
			if !c.out.json { // to a reader, attempts are progress
				w = newWatcher(&output{stdout: c.out.stderr, stderr: c.out.stderr})
			}
			result, err := a.Assess(ctx, run, c.attended(ctx, func(e model.Event) {
				if e.Kind != model.ToolCalled && (e.Kind != model.StepStarted || e.Step.Phase == model.WorkPhase) {
					w.show(e)
				}
			}))
			if run.DryRun {
				return c.out.report(err, result.Forecast, "%s", result.Forecast)
			}
			if result.Ending != "" {
				c.showAssessment(result)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&run.Students, "student", nil, "a `STUDENT`'s name, or PROVIDER/MODEL; may be repeated (default: all in the config, or baseline)")
	flags.StringVar(&run.Course, "course", "", "the `COURSE` to use (default: this repository's, named after its folder)")
	budgetFlags(cmd, &run.Budget)
	flags.Var(count{&run.Tasks}, "tasks", "grow the repository's course to this many tasks (default: 100)")
	flags.BoolVar(&run.All, "all", false, "attempt every task, even once the map is settled")
	flags.Var(count{&run.Tries}, "tries", "tries in each attempt (default: tries in the config, or 3)")
	jobsFlag(cmd, &run.Jobs)
	flags.BoolVar(&run.DryRun, "dry-run", false, "show the cost and stop")
	flags.BoolVarP(&yes, "yes", "y", false, "start without asking")
	return cmd
}

func (c *cli) showAssessment(result assess.Assessment) {
	c.out.note("%s\n", result.Ending)
	c.showMap(result.Map)
	if !c.out.json {
		c.out.result(nil, "")
	}
	if result.Advice == nil {
		c.out.note("%s", result.NoAdvice)
		return
	}
	c.showAdvice(*result.Advice)
	c.offerAdvice(*result.Advice)
}

func (c *cli) reportCard() *cobra.Command {
	var req assess.CardRequest
	cmd := &cobra.Command{
		Use: "report FILE", Short: "Write the map, growth and advice as one HTML file, to share", Args: exactArgs("FILE"),
		Long:    "Write a report card that needs no network and no other file. It holds names and figures, and no code or prompts.",
		Example: "  school report report-card.html",
		RunE: c.open(func(ctx context.Context, a *app.App, args []string) error {
			req.Path = args[0]
			return c.out.report(a.WriteHTMLCard(ctx, req), map[string]string{"file": req.Path}, "Wrote %s.", req.Path)
		}),
	}
	scopeFlag(cmd, &req.Course)
	cmd.Flags().BoolVar(&req.Replace, "force", false, "replace the file if it exists")
	return cmd
}
