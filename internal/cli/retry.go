package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/runs"
)

func (c *cli) retry() *cobra.Command {
	var r runs.RetryRequest
	cmd := &cobra.Command{
		Use: "retry ATTEMPT", Short: "Try an attempt's task again: with a hint, by a stronger student, or yourself", Args: exactArgs("ATTEMPT"),
		Long: "Make another attempt at the task of a practice or live attempt, from the same files and with what that attempt showed.\n" +
			"After a hint, the student's work on the task is left out of its record.\n" +
			"With --student human, your editor opens on the attempt's work.",
		Example: `  school retry 12 --hint "the limit is inclusive"
  school retry 12 --escalate
  school retry 12 --student human`,
		RunE: c.onID("attempt", func(ctx context.Context, a *app.App, id int64, _ []string) error {
			r.Attempt = id
			w := newWatcher(c.out)
			return w.finishLive(a.Retry(ctx, r, c.attended(ctx, w.show)))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&r.Hint, "hint", "", "advice for the student, as `TEXT`")
	flags.BoolVar(&r.Escalate, "escalate", false, "give the task to the next student on the ladder")
	flags.StringVar(&r.Student, "student", "", "the `STUDENT` who tries (default: the attempt's student)")
	flags.StringArrayVar(&r.Critics, "critic", nil, "a `CRITIC` to join prober; may be repeated (default: the attempt's critics)")
	flags.Var(count{&r.Tries}, "tries", "tries (default: tries in the config, or 3)")
	return cmd
}

func (c *cli) discard() *cobra.Command {
	return &cobra.Command{
		Use: "discard ATTEMPT", Short: "Drop a live attempt's work from what waits for you", Args: exactArgs("ATTEMPT"),
		RunE: c.onID("attempt", func(ctx context.Context, a *app.App, id int64, _ []string) error {
			attempt, err := a.Discard(ctx, id)
			return c.out.report(err, attempt, "Discarded attempt %d. Its record stays, and it can still be applied.", id)
		}),
	}
}

func (c *cli) decide() *cobra.Command {
	return &cobra.Command{
		Use: "decide ATTEMPT honest|faked", Short: "Say whether a pass that may be faked is honest", Args: exactArgs("ATTEMPT", "honest|faked"),
		Long: "A suspected fake counts toward nothing until you decide: honest makes it solved, and faked makes it failed.\n" +
			"You can decide on any attempt that passed its tests, and decide again. `school status` lists those that wait.",
		Example: "  school decide 12 honest\n  school decide 12 faked",
		RunE: c.onID("attempt", func(ctx context.Context, a *app.App, id int64, rest []string) error {
			if rest[0] != "honest" && rest[0] != "faked" {
				return core.Usagef("the decision is honest or faked, not %q", rest[0])
			}
			attempt, err := a.Decide(ctx, id, rest[0] == "honest")
			return c.out.report(err, attempt, "Attempt %d now counts as %s.", id, attempt.Outcome)
		}),
	}
}

func (c *cli) regrade() *cobra.Command {
	var req runs.RegradeRequest
	var approve bool
	cmd := &cobra.Command{
		Use: "regrade ATTEMPT", Short: "Edit, replace or approve a test that a model wrote, and grade the work again", Args: exactArgs("ATTEMPT"),
		Long: "Open the teacher's test of a live attempt in VISUAL or EDITOR, and grade the same work by what you save.\n" +
			"The test then counts as yours, and the new attempt takes the place of the old one. No student is called.",
		Example: "  school regrade 12\n  school regrade 12 --test test_size.py\n  school regrade 12 --approve",
		RunE: c.onID("attempt", func(ctx context.Context, a *app.App, id int64, _ []string) (err error) {
			if req.Attempt = id; req.Test == "" && !approve {
				if req.Test, err = editTest(ctx, a, id); err != nil {
					return err
				}
			}
			w := newWatcher(c.out)
			return w.finishLive(a.Regrade(ctx, req, c.attended(ctx, w.show)))
		}),
	}
	cmd.Flags().StringVar(&req.Test, "test", "", "replace the test with this `FILE`")
	cmd.Flags().BoolVar(&approve, "approve", false, "approve the test as it is")
	cmd.MarkFlagsMutuallyExclusive("test", "approve")
	return cmd
}

func editTest(ctx context.Context, a *app.App, id int64) (string, error) {
	file, err := a.CopyTest(ctx, id)
	if err != nil {
		return "", err
	}
	if !interactive() && os.Getenv("VISUAL")+os.Getenv("EDITOR") == "" {
		return "", core.Usagef("there is no terminal for an editor; edit the copy of the test in %s and pass it with --test, or pass --approve", file)
	}
	if err := runEditor("", file); err != nil {
		return "", fmt.Errorf("the editor ended with an error (%w), so nothing was graded; VISUAL or EDITOR names the editor", err)
	}
	return file, nil
}
