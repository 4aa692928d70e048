package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/model"
)

func (c *cli) sleep() *cobra.Command {
	var student string
	cmd := &cobra.Command{
		Use: "sleep", Short: "Group recent failures by their error, and store the summary", Args: named(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			sleeps, err := a.Sleep(ctx, app.SleepRun{Student: student}, func(model.Event) {})
			for _, s := range sleeps {
				text := fmt.Sprintf("%s failed %d of its last %d practice attempts.", s.Student, s.Failures, s.Attempts)
				if len(s.Clusters) > 0 {
					text += "\n" + indent(table(s.Clusters, "FAILURES ERROR TASKS", func(c model.Cluster) []any {
						return []any{len(c.Attempts), c.Signature, strings.Join(c.Tasks, ", ")}
					}))
				}
				c.out.result(s, "%s", text)
			}
			if err == nil && len(sleeps) == 0 {
				c.out.note("There is nothing to sleep on yet. Practise first, with `school run --course starter`.")
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&student, "student", "", "only this student (default: all that have practised)")
	return cmd
}
