package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/report/words"
	"agentschool/model"
)

func (c *cli) history() *cobra.Command {
	return group("history", "Read your conversations with Claude Code and Codex", c.historyImport(), c.historyList(), c.historyRemove())
}

func (c *cli) historyImport() *cobra.Command {
	var yes, noTasks bool
	var req courses.GenerateRequest
	cmd := &cobra.Command{
		Use: "import [PATH]", Short: "Read this project's transcripts into episodes, and offer tasks from them", Args: cobra.MaximumNArgs(1),
		Long: "Read this project's Claude Code and Codex transcripts, or those at PATH, into episodes: requests, test runs,\n" +
			"edits, cost and your corrections. Where a conversation led to a commit with tests, offer it as a task.\n" +
			"It asks first, removes secrets, sends nothing anywhere, and adds nothing twice.",
		RunE: c.open(func(ctx context.Context, a *app.App, args []string) error {
			agrees := func(question string) bool { return yes || interactive() && c.confirm(ctx, question) }
			found, err := a.FindHistory(ctx, strings.Join(args, ""))
			if err != nil {
				return err
			}
			c.out.note("%s", found)
			if !yes && !interactive() {
				return core.Usagef("nothing was imported, as there is no terminal to ask on; add --yes to agree")
			} else if !agrees("Import them?") {
				c.out.note("Nothing was imported.")
				return ctx.Err()
			}
			done, err := a.ImportHistory(ctx, found, c.generateProgress())
			if err := c.out.report(err, done, "%s", done); err != nil || len(done.Offers) == 0 {
				return err
			}
			if c.out.note("%s", words.HistoryOffers(done.Offers)); noTasks || !agrees(words.HistoryOfferQuestion) {
				c.out.note("No task was made. The next import offers them again.")
				return ctx.Err()
			}
			made, err := a.AcceptOffers(ctx, done.Offers, req, c.generateProgress())
			if err == nil && made.Added == 0 {
				c.out.result(made, "%s", strings.Join(append([]string{"None of them makes a task."}, made.Reasons()...), "\n"))
				c.out.notes(made.Notes)
				return nil
			}
			return c.reportGenerated(made, err, "commits")
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "import, and make the offered tasks, without asking")
	cmd.Flags().BoolVar(&noTasks, "no-tasks", false, "only list the commits that could become tasks")
	cmd.Flags().StringVar(&req.Name, "name", "", "the `COURSE` to add the tasks to (default: the folder's name and -history)")
	cmd.Flags().Var(count{&req.Limit}, "limit", "stop after this many new tasks")
	jobsFlag(cmd, &req.Jobs)
	return cmd
}

func (c *cli) historyList() *cobra.Command {
	var filter model.HistoryFilter
	cmd := &cobra.Command{
		Use: "list", Short: "List this project's imported episodes, newest first", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			episodes, err := a.History(ctx, filter)
			for _, e := range episodes {
				c.out.result(e, "%s  %s\n%s", e.At.Format("2006-01-02 15:04"), e.Student(), indent(words.HistoryEpisode(e)))
			}
			if err == nil && len(episodes) == 0 {
				c.out.note("There are none. `school history import` reads this project's transcripts.")
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&filter.Corrections, "corrections", false, "only the requests that corrected the agent")
	cmd.Flags().Var(count{&filter.Limit}, "limit", "list at most this many")
	return cmd
}

func (c *cli) historyRemove() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "remove", Short: "Delete this project's imported episodes; transcripts and tasks stay", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			if !yes && (!interactive() || !c.confirm(ctx, "Delete them? Those whose transcript is gone cannot be imported again.")) {
				return core.Usagef("nothing was deleted; add --yes to agree")
			}
			removed, err := a.RemoveHistory(ctx)
			return c.out.report(err, map[string]int{"removed": removed}, "Deleted %s.", words.Count(removed, "episode"))
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "delete without asking")
	return cmd
}
