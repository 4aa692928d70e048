package cli

import "github.com/spf13/cobra"

func (c *cli) resultsCommands() []*cobra.Command { return nil }
