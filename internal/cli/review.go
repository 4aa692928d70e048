package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/runs"
	"agentschool/internal/report/pullrequest"
	"agentschool/internal/report/words"
	"agentschool/model"
)

func (c *cli) review() *cobra.Command {
	var run runs.ReviewRun
	var format string
	cmd := &cobra.Command{
		Use: "review [PATCH | - | BASE..TIP | COMMIT]", Short: "Show what a change does: your uncommitted work, a patch or commits", Args: cobra.MaximumNArgs(1),
		Long: "Run the tests on a change, compare old and new behaviour, and have the critics attack it.\n" +
			"With no argument, the change is all uncommitted work, or what is staged when git's pre-commit hook runs it.\n" +
			"It exits 3 if something was seen to fail, and 1 if a critic or the tests could not be run, or time ran out.",
		Example: "  school review\n  school review HEAD --same-behaviour\n  school review origin/main..HEAD --critic ollama/gemma3:4b --family anthropic",
		RunE: c.open(func(ctx context.Context, a *app.App, args []string) (err error) {
			if !slices.Contains([]string{"text", "markdown", "github"}, format) || c.out.json && format != "text" {
				return core.Usagef("--format takes text, markdown or github, and does not go with --json")
			}
			if format == "github" {
				c.out.stderr = workflowLog{c.out.stderr}
			}
			var r runs.Reviewed
			w := newWatcher(c.out)
			if err = run.SetChange(strings.Join(args, ""), os.Stdin); err == nil {
				r, err = a.ReviewChange(ctx, run, c.attended(ctx, func(e model.Event) {
					if e.Kind != model.AttemptDone {
						w.show(e)
					}
				}))
			}
			if errors.Is(err, runs.ErrNoChange) {
				c.out.note("Nothing to do: %v.", err)
				return nil
			} else if err != nil {
				return err
			}
			return errors.Join(r.Check(), c.writeReview(model.ChangeReview(r), format))
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&run.Staged, "staged", false, "review only what is staged")
	flags.BoolVar(&run.SameBehaviour, "same-behaviour", false, "fail on any difference in behaviour, as for a refactoring")
	flags.Func("max-time", "stop after this `DURATION`, and say what was not checked (default 15m)", func(text string) (err error) {
		if run.MaxTime, err = time.ParseDuration(text); err != nil || run.MaxTime <= 0 {
			return errors.New("give a time such as 90s or 20m")
		}
		return nil
	})
	flags.StringVar(&format, "format", "text", "the `FORMAT` of the result: text, markdown, or github for annotations and a job summary")
	flags.StringArrayVar(&run.Critics, "critic", nil, "a `CRITIC` to join prober: a name or PROVIDER/MODEL; may be repeated")
	flags.StringVar(&run.Statement, "statement", "", "`TEXT` that says what the change is for (default: its commits' messages)")
	flags.StringVar(&run.Family, "family", "", "the `FAMILY` of the model that wrote it, which no critic may share")
	flags.StringVar(&run.Author, "author", "", `the name to file the attempt under (default "author")`)
	lensFlag(cmd, &run.Lens)
	invariantFlags(cmd, &run.PlanInvariants)
	flags.BoolVar(&run.TestGaps, "test-gaps", false, "also note changed lines that no test runs, and mutants that the tests miss")
	flags.BoolVar(&run.Strict, "strict", false, "also fail on a review that is not passed, or on a flag")
	return cmd
}

func (c *cli) writeReview(r model.ChangeReview, format string) error {
	verdict := words.ChangeVerdict(r)
	switch format {
	case "markdown":
		c.out.result(r, "%s", pullrequest.Markdown(r))
	case "github":
		c.out.result(r, "%s", strings.Join(append(pullrequest.Annotations(r), verdict.Text), "\n"))
		if name := os.Getenv("GITHUB_STEP_SUMMARY"); name != "" {
			summary, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(summary, pullrequest.Markdown(r))
			return errors.Join(err, summary.Close())
		}
	default:
		var sections []string
		for _, section := range words.Change(r) {
			sections = append(sections, sectionText(section))
		}
		if verdict.Tone == words.Good { // any other ending is the command's error
			sections = append(sections, fmt.Sprintf("%s `school show %d` says what was run.", verdict.Text, r.ID))
		}
		c.out.result(r, "%s", strings.Join(sections, "\n\n"))
	}
	return nil
}

// workflowLog keeps GitHub's runner from taking text of the change as a command. Each write must be whole lines.
type workflowLog struct{ io.Writer }

func (w workflowLog) Write(lines []byte) (int, error) {
	_, err := io.WriteString(w.Writer, pullrequest.Log(string(lines)))
	return len(lines), err
}

func (c *cli) keepTest() *cobra.Command {
	var before bool
	cmd := &cobra.Command{
		Use: "keep-test ATTEMPT NUMBER", Short: "Keep a review's difference or confirmed finding as a test", Args: exactArgs("ATTEMPT", "NUMBER"),
		Long: "Write a new test file in the project's own style. The review, and `school show`, give the numbers.\n" +
			"The test asks for a finding's correct result, and for a difference's new result.",
		RunE: c.onID("attempt", func(ctx context.Context, a *app.App, id int64, rest []string) error {
			number, err := strconv.Atoi(rest[0])
			if err != nil {
				return core.WithAdvice(core.Usagef("%q is not the number of a difference or a finding", rest[0]), model.ReadAttempt, id)
			}
			kept, err := a.KeepTest(ctx, id, number, before)
			return c.out.report(err, kept, "%s", kept.Summary())
		}),
	}
	cmd.Flags().BoolVar(&before, "before", false, "ask for a difference's old result")
	return cmd
}
