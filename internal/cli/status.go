package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/status"
	"agentschool/internal/report/profile"
	"agentschool/internal/text/plain"
	"agentschool/model"
)

func (c *cli) status() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show how the students stand, what runs, what waits for you and what to do next", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			s, err := a.Status(ctx)
			return c.out.report(err, s, "%s", statusText(s))
		}),
	}
}

func statusText(s status.Status) string {
	parts := []string{"No student has a graded attempt yet."}
	if len(s.Students) > 0 {
		footnote := ""
		parts[0] = table(s.Students, "STUDENT SOLVED CHANCE BETTER-THAN-LAST-WEEK?", func(s status.StudentStatus) []any {
			ability := profile.Figure(s.Interval)
			if s.WeaklyLinked {
				ability, footnote = ability+" *", "\n* "+profile.WeakLink
			}
			return []any{s.Student, fmt.Sprintf("%d/%d", s.Solved, s.Attempted), ability, profile.Answer(s.GrowthDetail, s.LastSitting)}
		})
		parts[0] += "\n" + profile.ChanceNote + footnote
	}
	if len(s.Running) > 0 {
		parts = append(parts, table(s.Running, "RUNNING STUDENT COURSE DONE", func(r status.Running) []any {
			return []any{r.Purpose, r.Student, r.Course, strings.TrimSuffix(fmt.Sprintf("%d/%d", r.Done, r.Total), "/0")} // a trial has no total
		}))
	}
	if len(s.Waiting) > 0 {
		parts = append(parts, table(s.Waiting, "WAITING STUDENT WHAT COMMAND", func(t status.Todo) []any {
			return []any{t.Kind, t.Student, fmt.Sprintf("%.50s", t.Text), t.Command}
		}))
	}
	return strings.Join(append(parts, "Next: "+plain.Line(s.Next.Text)+"\n"+indent(s.Next.Command)), "\n\n")
}

type studentLine struct {
	Student      string           `json:"student"`
	Kind         model.WorkerKind `json:"kind"`
	Model        string           `json:"model"`
	Family       string           `json:"family"`
	Default      bool             `json:"default"`
	Attempts     int              `json:"attempts"`
	Ability      *float64         `json:"ability"`
	Interval     *model.Estimate  `json:"ability_interval"`
	WeaklyLinked bool             `json:"weakly_linked"`
}

func (c *cli) students() *cobra.Command {
	return &cobra.Command{
		Use: "students", Short: "List the students and their abilities, the default first", Args: exactArgs(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			students, err := a.Students(ctx)
			if err != nil {
				return err
			}
			lines := make([]studentLine, len(students))
			for i, s := range students {
				lines[i] = studentLine{s.Name, s.Kind, s.Model, s.Family, s.Default, s.Attempts, nil, s.Ability, s.WeaklyLinked}
				if s.Ability != nil {
					lines[i].Ability = &s.Ability.Value
				}
			}
			list(c.out, lines, "There are no students.", "STUDENT MODEL FAMILY ATTEMPTS CHANCE", func(s studentLine) []any {
				if s.Kind == model.Baseline {
					s.Model = "not a model"
				}
				ability := profile.Figure(s.Interval)
				if s.WeaklyLinked {
					ability += " *"
				}
				return []any{s.Student, cmp.Or(s.Model, string(s.Kind)), cmp.Or(s.Family, "unknown"), s.Attempts, ability}
			})
			if !c.out.json && slices.ContainsFunc(lines, func(s studentLine) bool { return s.Ability != nil }) {
				c.out.result(nil, "\n%s", profile.ChanceNote)
			}
			if !c.out.json && slices.ContainsFunc(lines, func(s studentLine) bool { return s.WeaklyLinked }) {
				c.out.result(nil, "* %s", profile.WeakLink)
			}
			return nil
		}),
	}
}

func (c *cli) profile() *cobra.Command {
	var date string
	var markdown bool
	cmd := &cobra.Command{
		Use: "profile STUDENT", Short: "Show a student's chance of solving, growth, strengths and recurring errors", Args: exactArgs("STUDENT"),
		Example: "  school profile junior --since 2026-03-01\n  school profile junior --markdown > report-card.md",
		RunE: c.open(func(ctx context.Context, a *app.App, args []string) error {
			if markdown && c.out.json {
				return core.Usagef("give --markdown or --json, not both")
			}
			since, err := profile.ParseSince(date, time.Now())
			if err != nil {
				return core.Usagef("--since: %w", err)
			}
			debug.SetGCPercent(400) // the process is brief, and most of its heap stays in use
			p, err := a.Profile(ctx, args[0], since)
			if err != nil {
				return err
			}
			describe := describeProfile
			if markdown {
				describe = profile.Markdown
			}
			c.out.result(p, "%s", describe(p))
			return nil
		}),
	}
	cmd.Flags().StringVar(&date, "since", "", "judge growth from this `DATE`, as in 2026-03-01 (default: 7 days ago)")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write a report card in Markdown")
	return cmd
}

func describeProfile(p profile.Profile) string {
	var parts []string
	for _, s := range profile.Report(p) {
		if len(s.Lines) > 0 {
			parts = append(parts, strings.Join(s.Lines, "\n"))
		}
		if len(s.Rows) > 0 {
			header := strings.ToUpper(strings.NewReplacer(" ", "-", "\t", " ").Replace(strings.Join(s.Columns, "\t")))
			parts = append(parts, table(s.Rows, header, func(row []any) []any { return row }))
		}
	}
	return strings.Join(parts, "\n\n")
}
