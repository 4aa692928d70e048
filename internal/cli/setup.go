package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/agent/setup"
	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/upkeep"
	"agentschool/internal/text/plain"
	"agentschool/model"
	"agentschool/tui"
)

func (c *cli) demo() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Open the dashboard on a recording of real runs", Args: exactArgs(),
		Long: "Open the dashboard on a recording of real runs by small models: exams, escalations, reviews and a sleep.\n" +
			"It needs no model, and leaves your own data alone. Without a terminal it lists the recorded attempts.",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			c.started = true
			a, err := app.OpenDemo(cmd.Context())
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, c.out.err, a.Close()) }()
			if interactive() && !c.out.json {
				a.Attend()
				return tui.Run(cmd.Context(), a)
			}
			c.out.note("%s", a.Recording())
			return c.listAttempts(cmd.Context(), a, model.AttemptFilter{})
		},
	}
}

func (c *cli) setup() *cobra.Command {
	var servers, critics []string
	var choice int
	var student string
	var models bool
	cmd := &cobra.Command{
		Use: "setup", Short: "Find models, and choose a student and a critic", Args: exactArgs(),
		Long: "Ask running model servers, and the providers whose API key is set, for their models. Offer students with critics of another family.\n" +
			"Without a terminal it only lists the offers, unless --choose names one or --student names a model.",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) (err error) {
			if critics != nil && student == "" {
				return core.Usagef("--critic needs --student")
			}
			survey := a.Survey(ctx, servers)
			var offer setup.Offer
			switch {
			case models:
				c.listModels(survey)
				return nil
			case student != "":
				if offer, err = survey.Pick(student, critics...); err != nil {
					return core.Usagef("%v. `school setup --models` lists them", err)
				}
				c.out.result(offer, "%s", offer.Title)
			default:
				if offer, err = c.chooseOffer(ctx, survey, choice); err != nil || offer.Student == "" {
					return err
				}
			}
			bar := progressBar{out: c.out}
			err = a.Accept(ctx, offer, bar.show)
			bar.end()
			if err == nil {
				c.out.note("Wrote %s. Try `school run --course starter --limit 3`.", a.ConfigFile())
			}
			return err
		}),
	}
	cmd.Flags().StringArrayVar(&servers, "server", nil, "look at this `ADDRESS`, not at the usual ports; may be repeated")
	cmd.Flags().Var(count{&choice}, "choose", "take this offer without asking")
	cmd.Flags().BoolVar(&models, "models", false, "list every model that was found, and change nothing")
	cmd.Flags().StringVar(&student, "student", "", "take this listed `MODEL` as the student, in place of an offer")
	cmd.Flags().StringArrayVar(&critics, "critic", nil, "with --student, take this listed `MODEL` as a critic; may be repeated")
	cmd.MarkFlagsMutuallyExclusive("choose", "models", "student")
	return cmd
}

func (c *cli) listModels(survey setup.Survey) {
	for _, found := range survey.Found {
		c.out.note("%s", found)
	}
	for _, m := range survey.Models {
		c.out.result(m, "%-44s %s", m.Name, m.Note)
	}
	if len(survey.Models) == 0 {
		c.out.note("No model was found. Start a model server, or export a provider's API key.")
	}
}

// chooseOffer shows the offers, and returns the one that the user takes, if any.
func (c *cli) chooseOffer(ctx context.Context, survey setup.Survey, choice int) (setup.Offer, error) {
	c.out.result(survey, "%s", describeSurvey(survey))
	if len(survey.Models) > 1 {
		c.out.note("For another model, see `school setup --models`, then run `school setup --student MODEL --critic MODEL`.")
	}
	if choice == 0 && (!interactive() || c.out.json) {
		c.out.note("Nothing was changed. Take an offer with `school setup --choose 1`.")
		return setup.Offer{}, nil
	}
	if choice == 0 {
		answer, err := c.ask(ctx, "Which one? [1] ")
		if err != nil {
			return setup.Offer{}, err
		}
		choice, _ = strconv.Atoi(cmp.Or(answer, "1"))
	}
	if choice < 1 || choice > len(survey.Offers) {
		return setup.Offer{}, core.Usagef("there is no such offer; choose from 1 to %d", len(survey.Offers))
	}
	return survey.Offers[choice-1], nil
}

func describeSurvey(s setup.Survey) string {
	lines := s.Found
	if len(lines) == 0 {
		lines = []string{"No model server or API key was found."}
	}
	if s.Advice != "" {
		lines = append(lines, s.Advice)
	}
	lines = append(lines, "")
	for i, offer := range s.Offers {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, offer.Title))
	}
	return strings.Join(lines, "\n")
}

// progressBar redraws one line on a terminal, and elsewhere writes each stage once.
type progressBar struct {
	out    *output
	status string
}

func (b *progressBar) show(status string, done, total int64) {
	const width = 24
	switch {
	case interactive() && total > 0:
		filled := int(width * min(max(done, 0), total) / total)
		fmt.Fprintf(b.out.stderr, "\r\x1b[K[%-*s] %3d%% %.45s", width, strings.Repeat("#", filled), 100*done/total, plain.Line(status))
	case interactive():
		fmt.Fprintf(b.out.stderr, "\r\x1b[K%.75s", plain.Line(status))
	case status != b.status:
		b.out.note("%s", status)
	}
	b.status = status
}

func (b *progressBar) end() {
	if b.status != "" && interactive() {
		b.out.note("")
	}
}

func (c *cli) doctor() *cobra.Command {
	var offline, suite, yes bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the sandbox, toolchains and models, and show who receives your code", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) (err error) {
			report := a.Doctor(ctx, offline)
			for i, d := range report {
				if d.Untried == nil || offline {
					continue
				}
				if yes || !d.Untried.Paid || interactive() && !c.out.json && c.confirm(ctx, d.Untried.Question()) {
					c.out.note("Asking %s to edit a file...", d.Untried.Agent)
					report[i] = a.TryAgent(ctx, d)
				} else {
					report[i].Fix = strings.TrimSpace(d.Fix + "\nIt starts. `school doctor --yes` has it make a real edit, which may cost money.")
				}
			}
			if suite {
				c.out.note("Running the project's tests twice...")
				report = append(report, a.CompareSuites(ctx)...)
			}
			for _, d := range report {
				fix := ""
				if d.Fix != "" {
					fix = "\n" + indent(indent(indent(d.Fix)))
				}
				c.out.result(d, "%-4s  %s: %s%s", d.Status, d.Name, d.Detail, fix)
				if d.Status == upkeep.Fail {
					err = errors.New("a check failed; its line says what to do")
				}
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&offline, "offline", false, "call no model server")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "have each coding agent make a small edit without asking, even if that costs money")
	cmd.Flags().BoolVar(&suite, "suite", false, "also list this project's suites, run each in the sandbox and in your checkout, and compare them")
	return cmd
}

func (c *cli) trust() *cobra.Command {
	var share, unshare []string
	cmd := &cobra.Command{
		Use: "trust", Short: "Trust this project's .school settings as they are now", Args: exactArgs(),
		Long: "A repository may set its test command, roles, lenses and anchors in .school/. Anyone may have written\n" +
			"them, so no work earns auto until you have read and trusted them. Any change to them ends the trust.\n" +
			"The back ends in your config, such as Serena, also run only on a project that you have trusted.\n\n" +
			"With --share or --unshare it trusts nothing, and only sets what else its tests may read: a folder outside\n" +
			"the repository, or an ignored file in it. A model's code can then read that too, and put it in its feedback.",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			if len(share)+len(unshare) > 0 {
				return c.share(ctx, a, share, unshare)
			}
			t, err := a.Trust(ctx)
			switch {
			case err != nil:
			case len(t.Files) == 0:
				c.out.result(t, "%s has no .school settings. Back ends in your config may now run on it.", t.Project)
			default:
				c.out.result(t, "Trusted, until they change:\n%s", indent(strings.Join(t.Files, "\n")))
			}
			return err
		}),
	}
	cmd.Flags().StringArrayVar(&share, "share", nil, "let this project's tests read a `PATH`; may be repeated")
	cmd.Flags().StringArrayVar(&unshare, "unshare", nil, "stop sharing a `PATH`; may be repeated")
	return cmd
}

func (c *cli) share(ctx context.Context, a *app.App, share, unshare []string) (err error) {
	var now core.Sharing
	for i, folder := range slices.Concat(share, unshare) {
		if now, err = a.Share(ctx, folder, i < len(share)); err != nil {
			return err
		}
	}
	c.out.result(now, "%s", now)
	return nil
}
