package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agentschool/internal/agent/hook"
	"agentschool/internal/app"
	"agentschool/internal/app/everyday"
	"agentschool/internal/config"
	"agentschool/internal/host/sandbox"
	"agentschool/internal/report/words"
	"agentschool/model"
)

func (c *cli) hook() *cobra.Command {
	start := c.hookCommand("start", "Note the files as they are at a prompt", "the start of this turn was not noted",
		func(ctx context.Context, places config.Places, e hook.Event, _ *hook.Reply) error {
			return everyday.Watch(places).Start(ctx, e)
		})
	var maxTime time.Duration
	stop := c.hookCommand("stop", "Review what the agent changed, and send it back if something fails", "this work was not checked",
		func(ctx context.Context, places config.Places, e hook.Event, reply *hook.Reply) error {
			return judgeStop(ctx, places, e, maxTime, reply)
		})
	stop.Flags().DurationVar(&maxTime, "max-time", everyday.DefaultMaxTime, "let the agent stop after this `TIME`, and say what was not checked")
	return group("hook", "List connected agents' work; the commands that they run", c.hookList(), start, stop)
}

func (c *cli) hookList() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "list", Short: "List connected agents' work in this project, newest first", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			pieces, err := a.EverydayWork(ctx, limit)
			return reportList(c.out, err, pieces, "No agent's work has been reviewed here. `school connect claude` or `school connect codex` starts that.",
				"WHEN STUDENT OUTCOME ATTEMPTS REQUEST DETAIL", func(p model.Piece) []any {
					return []any{p.At.Format(time.DateTime), p.Student, p.Outcome, strings.Trim(fmt.Sprint(p.Attempts), "[]"),
						fmt.Sprintf("%.40s", p.Request), fmt.Sprintf("%.80s", words.Piece(p).Text)}
				})
		}),
	}
	cmd.Flags().Var(count{&limit}, "limit", "at most this many")
	return cmd
}

// hookCommand reads an agent's event, and writes the reply. Whatever goes wrong, it tells the user and exits with 0.
func (c *cli) hookCommand(use, short, failure string, act func(context.Context, config.Places, hook.Event, *hook.Reply) error) *cobra.Command {
	var agent string
	run := func(ctx context.Context, reply *hook.Reply) error {
		if term.IsTerminal(os.Stdin.Fd()) {
			return errors.New("this command is for an agent to run; `school review` reviews your work")
		}
		e, err := hook.ReadEvent(os.Stdin, agent)
		if err != nil {
			return err
		}
		if isStudent() {
			return nil
		}
		places, err := config.FindPlaces()
		if err != nil {
			return err
		}
		return act(ctx, places, e, reply)
	}
	cmd := &cobra.Command{Use: use, Short: short, Args: exactArgs(), RunE: func(cmd *cobra.Command, _ []string) error {
		c.started = true
		var reply hook.Reply
		if err := run(cmd.Context(), &reply); err != nil {
			reply.Tell(fmt.Sprintf("%s: %v", failure, err))
			c.out.note("school: %s: %v", failure, err)
		}
		if reply == (hook.Reply{}) {
			return nil
		}
		encoder := json.NewEncoder(c.out.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(reply)
	}}
	cmd.Flags().StringVar(&agent, "agent", "", "the `NAME` to record the work under (default: claude or codex, going by the event)")
	return cmd
}

// isStudent reports whether school itself runs the agent. It then has the user's settings, but must get no help and leave no record.
func isStudent() bool { return os.Getenv(sandbox.AgentVariable) != "" }

// judgeStop opens the application only if there is work to review.
func judgeStop(ctx context.Context, places config.Places, e hook.Event, maxTime time.Duration, reply *hook.Reply) (err error) {
	deadline := time.Now().Add(maxTime)
	var turns []*hook.Turn
	if turns, *reply, err = everyday.Watch(places).Stop(ctx, e); err != nil || len(turns) == 0 {
		return err
	}
	a, err := app.Open(ctx, places)
	if err != nil {
		return err
	}
	for _, t := range turns {
		a.WorkingDir = t.Root
		err = errors.Join(err, a.JudgeTurn(ctx, e, t, max(time.Until(deadline), time.Millisecond), reply))
	}
	return errors.Join(err, a.Close())
}
