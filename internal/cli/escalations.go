package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/records"
	"agentschool/model"
	"agentschool/store"
)

func (c *cli) escalations() *cobra.Command {
	var filter store.EscalationFilter
	var summary bool
	cmd := &cobra.Command{
		Use: "escalations", Short: "Show the tasks that went up a ladder, the rate by week, and the cost", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			e, err := a.Escalations(ctx, filter)
			if err != nil {
				return err
			}
			empty := "No task has gone up. Give a student an `escalate_to` in config.yaml, and run live work or `school run --course C --escalate`."
			if len(e.Weeks)+len(e.Ladders) > 0 {
				empty = "No task has gone up."
			}
			if filter.Waiting {
				empty = "Nothing waits in your queue."
			}
			if !summary {
				list(c.out, e.Log, empty, "ID WHEN TASK FROM TO REASON ESTIMATE RESULT", func(e model.Escalation) []any {
					return []any{e.ID, e.At.Format("2006-01-02 15:04"), e.Task, e.From, e.To, e.Reason, fmt.Sprintf("%.0f%%", 100*e.Estimate), e.Result}
				})
			}
			if summary || !c.out.json && !filter.Waiting && len(e.Weeks)+len(e.Ladders) > 0 {
				c.out.result(e, "\n%s", describeEscalations(e))
			}
			if e.Waiting > 0 {
				c.out.note("Your queue holds %d. `school escalations take ID` opens one in your editor, and `dismiss ID` drops it.", e.Waiting)
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&filter.Student, "student", "", "only tasks that this `STUDENT` passed up")
	cmd.Flags().BoolVar(&filter.Waiting, "queue", false, "only tasks that wait for you")
	cmd.Flags().BoolVar(&summary, "summary", false, "only the rate by week and the cost of each ladder")
	cmd.Flags().Var(count{&filter.Limit}, "limit", "at most this many")
	cmd.AddCommand(c.take(), &cobra.Command{
		Use: "dismiss ID", Short: "Drop a task from your queue", Args: exactArgs("ID"),
		RunE: c.onID("escalation", func(ctx context.Context, a *app.App, id int64, _ []string) error {
			e, err := a.Dismiss(ctx, id)
			return c.out.report(err, e, "%s has left your queue.", e.Task)
		}),
	})
	return cmd
}

func (c *cli) take() *cobra.Command {
	var options core.RunOptions
	cmd := &cobra.Command{
		Use: "take ID", Short: "Solve a task in your queue, or give it to another student", Args: exactArgs("ID"),
		RunE: c.onID("escalation", func(ctx context.Context, a *app.App, id int64, _ []string) error {
			w := newWatcher(c.out)
			return w.finishLive(a.Take(ctx, id, options, c.attended(ctx, w.show)))
		}),
	}
	cmd.Flags().StringVar(&options.Student, "student", "", "the `STUDENT` who takes it (default: you, in your editor)")
	cmd.Flags().Var(count{&options.Tries}, "tries", "tries (default: tries in the config, or 3)")
	return cmd
}

func describeEscalations(e records.Escalations) string {
	var parts []string
	if len(e.Weeks) > 0 || len(e.Ladders) == 0 {
		parts = append(parts, table(e.Weeks, "WEEK OFFERED PASSED-UP RATE", func(r model.EscalationRate) []any {
			return []any{r.Week, r.Offered, r.Passed, fmt.Sprint(100*r.Passed/r.Offered, "%")}
		}))
	}
	for _, ladder := range e.Ladders {
		parts = append(parts, ladder.String())
	}
	return strings.Join(parts, "\n\n")
}
