package cli

import "github.com/spf13/cobra"

func (c *cli) examCommands() []*cobra.Command { return nil }
