package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"agentschool/internal/agent/connect"
	"agentschool/internal/app"
	"agentschool/internal/app/everyday"
)

func (c *cli) connect() *cobra.Command {
	var r everyday.ConnectRequest
	var yes bool
	cmd := &cobra.Command{
		Use: "connect AGENT", Short: `Have Claude Code or Codex checked whenever it says "done"`, Args: exactArgs("AGENT"), ValidArgs: connect.Agents(),
		Long: "Add two hooks and an MCP server to the settings of claude or codex, for all your projects, and check that they work.\n" +
			"On a terminal it shows the changes and asks first.",
		Example: "  school connect claude\n  school connect codex --max-time 15m",
		RunE: c.open(func(ctx context.Context, a *app.App, args []string) error {
			r.Agent = args[0]
			asks := interactive() && !yes && !r.DryRun
			if asks {
				preview, err := a.Connect(ctx, everyday.ConnectRequest{Agent: r.Agent, MaxTime: r.MaxTime, DryRun: true})
				if err != nil {
					return err
				}
				if len(preview.Edits) > 0 && !c.confirm(ctx, preview.Connecting()+"\n\nGo on?") {
					return errors.New("nothing was changed")
				}
			}
			done, err := a.Connect(ctx, r)
			if err == nil && asks && len(done.Edits) > 0 {
				c.out.result(done, "%s", done.Checked())
			} else if err = c.out.report(err, done, "%s", done.Connecting()); err != nil {
				return err
			}
			if done.Broken() {
				return errors.New("the settings are in place, but a check failed; correct that and run this again, or run `school disconnect " + r.Agent + "`")
			}
			return nil
		}),
	}
	cmd.Flags().DurationVar(&r.MaxTime, "max-time", 0, "the longest `TIME` that the agent waits for a review (default 5m)")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "only show what would change")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

func (c *cli) disconnect() *cobra.Command {
	var r everyday.ConnectRequest
	cmd := &cobra.Command{
		Use: "disconnect [AGENT]", Short: "Remove what connect added, from one agent or all", Args: cobra.MaximumNArgs(1), ValidArgs: connect.Agents(),
		RunE: c.open(func(_ context.Context, a *app.App, agents []string) (failed error) {
			if len(agents) == 0 {
				agents = connect.Agents()
			}
			for _, r.Agent = range agents {
				done, err := a.Disconnect(r)
				failed = errors.Join(failed, c.out.report(err, done, "%s", done.Disconnecting()))
			}
			return failed
		}),
	}
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "only show what would change")
	return cmd
}
