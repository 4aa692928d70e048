// Package cli holds the commands, with their plain and JSON output.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/upkeep"
	"agentschool/internal/cli/version"
	"agentschool/internal/config"
	"agentschool/internal/text/plain"
	"agentschool/tui"
)

// The exit codes.
const (
	exitDone      = 0
	exitFailed    = 1 // could not be done
	exitUsage     = 2
	exitShortfall = 3 // done, but the result falls short
)

// Main runs the program and returns its exit code.
func Main() int { return mainWith(nil) }

func mainWith(cluster Cluster) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl+C ends the program at once
	c := &cli{out: &output{stdout: os.Stdout, stderr: os.Stderr}, cluster: cluster}
	cmd, err := c.root().ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	code := exitFailed
	_, shortfall := errors.AsType[core.Shortfall](err)
	switch {
	case ctx.Err() != nil:
		err = errors.New("interrupted; finished work is stored, and the same command goes on from there")
	case !c.started:
		code, err = exitUsage, fmt.Errorf("%w\nRun `%s --help` for usage", err, cmd.CommandPath())
	case errors.Is(err, core.ErrUsage):
		code = exitUsage
	case shortfall:
		code = exitShortfall
	}
	fmt.Fprintln(c.out.stderr, "school:", plain.Text(withAdvice(err.Error(), core.AdviceOf(err))))
	return code
}

// Commands returns the tree of commands, from which the man page and the completions are made.
func Commands() *cobra.Command { return (&cli{out: &output{}}).root() }

type cli struct {
	out   *output
	stdin *bufio.Reader
	// started is set once the arguments have been accepted.
	started bool
	cluster Cluster // nil except in school-cluster
}

// action is a command's body.
type action func(ctx context.Context, a *app.App, args []string) error

// open runs an action on the opened application.
func (c *cli) open(act action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c.started = true
		places, err := config.FindPlaces()
		if err != nil {
			return err
		}
		a, err := app.Open(cmd.Context(), places)
		if err != nil {
			if cmd.Name() == "doctor" && c.out.json {
				c.out.result(upkeep.Diagnosis{Name: "start", Status: upkeep.Fail, Detail: err.Error()}, "")
			}
			return err
		}
		if c.cluster != nil {
			a.UseCluster(c.cluster)
		}
		if interactive() {
			a.Attend()
		}
		return errors.Join(act(cmd.Context(), a, args), c.out.err, a.Close())
	}
}

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "school",
		Short: "Find out which model can be trusted with which work",
		Long: "Agent School has a student attempt tasks, a critic attack the work, and tests grade it in a sandbox.\n" +
			"With no command it opens the dashboard.",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			if !interactive() || c.out.json {
				return core.Usagef("the dashboard needs a terminal; without one, try `school run --course starter --limit 3` or `school --help`")
			}
			return tui.Run(ctx, a)
		}),
	}
	root.PersistentFlags().BoolVar(&c.out.json, "json", false, "write JSON Lines to standard output")
	c.addCommands(root)
	c.addCluster(root)
	addCompletions(root)
	addCompletionCommand(root)
	return root
}

func interactive() bool { return term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) }

// group is a command that only holds others. Cobra alone would exit 0 on an unknown one.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: showHelp}
	cmd.AddCommand(commands...)
	return cmd
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// addCommands adds the commands under their headings in the help.
func (c *cli) addCommands(root *cobra.Command) {
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Getting started:", c.demo(), c.setup(), c.doctor(), c.trust())
	section("Whom to trust:", c.assess(), c.trustMap(), c.advise(), c.reportCard())
	section("Work:", c.status(), c.run(), c.show(), c.attempts(), c.apply(), c.undo(), c.retry(), c.regrade(),
		c.decide(), c.discard(), c.keep(), c.plan(), c.invariant(), c.escalations())
	section("With your coding agent:", c.connect(), c.disconnect(), c.hook(), c.mcp())
	section("Review:", c.review(), c.keepTest(), c.verdicts(), c.critic(), c.audit())
	section("Courses and growth:", c.course(), c.grade(), c.exam(), c.compare(), c.students(), c.profile(), c.results())
	section("Learning:", c.sleep(), c.wake(), c.rules(), c.memory(), c.history())
	section("Library:", c.roles(), c.lenses(), c.anchors(), c.actions(), c.edit())
	section("Your data:", c.backup(), c.prune())
	root.AddCommand(c.version())
}

func (c *cli) version() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Show which build this is", Args: exactArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.started = true
			build := struct {
				Version string `json:"version"`
				Go      string `json:"go"`
				OS      string `json:"os"`
				Arch    string `json:"arch"`
			}{cmd.Root().Version, runtime.Version(), runtime.GOOS, runtime.GOARCH}
			if c.cluster != nil {
				build.Version = c.cluster.Version()
			}
			c.out.result(build, "%s version %s (%s, %s/%s)", cmd.Root().Name(), build.Version, build.Go, build.OS, build.Arch)
			return c.out.err
		},
	}
}
