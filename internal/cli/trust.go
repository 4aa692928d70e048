package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"agentschool/internal/app"
)

func (c *cli) trust() *cobra.Command {
	return &cobra.Command{
		Use: "trust", Short: "Trust this project's .school settings as they are now", Args: named(),
		Long: "A repository may set its test command, roles, lenses and anchors in .school/. Anyone may have written\n" +
			"them, so no work earns auto until you have read and trusted them. Any change to them ends the trust.\n" +
			"The back ends in your config, such as Serena, also run only on a project that you have trusted.",
		RunE: c.open(func(ctx context.Context, a *app.App, _ []string) error {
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
}
