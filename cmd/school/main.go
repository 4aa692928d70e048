// Command school tells you which model can be trusted with which work in your repository.
package main

import (
	"os"

	"agentschool/internal/cli"
)

func main() { os.Exit(cli.Main()) }
