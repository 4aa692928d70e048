package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/internal/app/assess"
	"agentschool/internal/report/card"
	"agentschool/internal/text/plain"
	"agentschool/scoring/trust"
)

func scopeFlag(cmd *cobra.Command, course *string) {
	cmd.Flags().StringVar(course, "course", "", "only results on this `COURSE` (default: this repository's, or all if it has none)")
}

func (c *cli) trustMap() *cobra.Command {
	var course string
	cmd := &cobra.Command{
		Use: "map", Short: "Show who can be trusted with what, and at what cost", Args: exactArgs(),
		Long: "Show each student against each kind of work. It reads stored results, and runs nothing.\n" + card.Legend,
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			debug.SetGCPercent(400) // the process is brief, and most of its heap stays in use
			m, err := a.Map(ctx, course)
			if err == nil {
				c.showMap(m)
			}
			return err
		}),
	}
	scopeFlag(cmd, &course)
	return cmd
}

func (c *cli) showMap(m card.Map) {
	cells := slices.Concat(m.Cells...)
	if c.out.json || len(cells) == 0 {
		list(c.out, cells, "There are no results to draw a map from. `school assess` gathers some in a repository, and `school results import` reads yours.", "", nil)
		return
	}
	cells = slices.DeleteFunc(cells, func(cell trust.Cell) bool { return cell.Chance == nil && cell.Work != m.Rows[0].Work })
	previous := ""
	rows := table(cells, "WORK STUDENT TRUST SOLVED CHANCE A-SOLVED-TASK", func(cell trust.Cell) []any {
		work := cell.Work
		if work == previous {
			work = "\u2800" // an empty cell would be drawn as a dash
		}
		previous = cell.Work
		return []any{work, cell.Student, cell.Trust, fmt.Sprintf("%d/%d", cell.Solved, cell.Attempted), card.Chance(cell), card.Expense(cell.CostUSD, cell.Seconds)}
	})
	c.out.result(nil, "Who can be trusted with what, from %s:\n\n%s\n\n%s", plain.Line(m.Covers),
		strings.ReplaceAll(rows, "\u2800", " "), strings.Join(append([]string{card.Legend}, m.Notes()...), "\n"))
}

func (c *cli) advise() *cobra.Command {
	var req assess.AdviceRequest
	var apply bool
	cmd := &cobra.Command{
		Use: "advise", Short: "Find the cheapest ladder of students that solves as much as the best one", Args: exactArgs(),
		Long: "Replay every ladder of up to three students on the tasks that they share, and name the cheapest that solves as much\n" +
			"as the best student alone. It reads stored results, and runs nothing.",
		Example: "  school advise --apply\n  school advise --course imported --false-pass 15%",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			advice, err := a.Advise(ctx, req)
			if err != nil {
				return err
			}
			if apply {
				err = a.ApplyAdvice(ctx, &advice)
			}
			if c.showAdvice(advice); err == nil {
				c.offerAdvice(advice)
			}
			return err
		}),
	}
	scopeFlag(cmd, &req.Course)
	cmd.Flags().BoolVar(&apply, "apply", false, "write the ladder to config.yaml, for live work to follow")
	cmd.Flags().StringArrayVar(&req.Students, "student", nil, "choose only among these; a `STUDENT` may be given several times")
	cmd.Flags().Func("false-pass", "the `SHARE` of wrong answers that the tests accept, as in 15% or 0.15 (default: as measured)", func(text string) error {
		digits, percent := strings.CutSuffix(text, "%")
		share, err := strconv.ParseFloat(digits, 64)
		if percent || share > 1 {
			share /= 100
		}
		if req.FalsePass = &share; err != nil || !(share >= 0 && share <= 1) {
			return errors.New("give a share such as 15% or 0.15")
		}
		return nil
	})
	return cmd
}

func (c *cli) showAdvice(a card.Advice) {
	lines := append([]string{a.Headline()}, a.Reasons()...)
	for i := range lines {
		lines[i] = plain.Line(lines[i])
	}
	if len(a.Students) > 1 {
		lines = append(lines, "", table(a.Students, "ALONE SOLVES A-TASK", func(s trust.Alone) []any {
			return []any{s.Student, fmt.Sprintf("%.0f%%", 100*s.SolveRate), card.Expense(s.CostUSD, s.Seconds)}
		}))
	}
	c.out.result(a, "%s", strings.Join(lines, "\n"))
}

// offerAdvice says whether live work follows the advice, or how to have it do so.
func (c *cli) offerAdvice(a card.Advice) {
	switch {
	case a.Applied:
		c.out.note("\nWritten to config.yaml: live work now starts with %s.", a.Ladder[0])
	case c.out.json || a.Against.SolveRate == 0:
	case len(a.Unknown) > 0:
		c.out.note("\nTo have live work follow this, add %s under `students` in config.yaml, then run `school advise --apply`.", strings.Join(a.Unknown, " and "))
	case a.InForce:
		c.out.note("\nLive work follows this already.")
	default:
		c.out.note("\n`school advise --apply` has live work follow this.")
	}
}
