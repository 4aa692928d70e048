package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
	"agentschool/model"
)

type studentLine struct {
	Student  string           `json:"student"`
	Kind     model.WorkerKind `json:"kind"`
	Model    string           `json:"model"`
	Family   string           `json:"family"`
	Default  bool             `json:"default"`
	Attempts int              `json:"attempts"`
	Ability  *float64         `json:"ability"`
}

func (c *cli) students() *cobra.Command {
	return &cobra.Command{
		Use: "students", Short: "List the students, the default first", Args: named(),
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
			students, err := a.Students(ctx)
			if err != nil {
				return err
			}
			lines := make([]studentLine, len(students))
			for i, s := range students {
				lines[i] = studentLine{s.Name, s.Kind, s.Model, s.Family, s.Default, s.Attempts, s.Ability}
			}
			list(c.out, lines, "There are no students.", "STUDENT MODEL FAMILY ATTEMPTS", func(s studentLine) []any {
				if s.Kind == model.Baseline {
					s.Model = "not a model"
				}
				return []any{s.Student, cmp.Or(s.Model, string(s.Kind)), cmp.Or(s.Family, "unknown"), s.Attempts}
			})
			return nil
		}),
	}
}

func (c *cli) profile() *cobra.Command {
	return &cobra.Command{
		Use: "profile STUDENT", Short: "Show a student's results by level, domain and day", Args: named("STUDENT"),
		RunE: c.open(func(ctx context.Context, a *app.App, args []string) error {
			p, err := a.Profile(ctx, args[0])
			if err != nil {
				return err
			}
			c.out.result(p, "%s", describeProfile(p))
			return nil
		}),
	}
}

func describeProfile(p model.Profile) string {
	if p.Attempted == 0 {
		return fmt.Sprintf("%s has no graded attempts. Start some with `school run --course starter --student %[1]s`.", p.Student)
	}
	row := func(t model.Tally) []any {
		return []any{t.Group, t.Attempted, t.Solved, fmt.Sprintf("%.0f", t.MeanScore)}
	}
	const columns = " ATTEMPTED SOLVED MEAN-SCORE"
	return strings.Join([]string{
		fmt.Sprintf("%s solved %d of %d, with a mean score of %.0f.", p.Student, p.Solved, p.Attempted, p.MeanScore),
		table(p.ByLevel, "LEVEL"+columns, row), table(p.ByDomain, "DOMAIN"+columns, row), table(p.ByDay, "DAY"+columns, row),
	}, "\n\n")
}
