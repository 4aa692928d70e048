package everyday

import (
	"fmt"
	"strings"
)

// Connecting describes the result of Connect.
func (c Connected) Connecting() string {
	text := c.edits("Connecting "+c.Agent+" will add, for all your projects:", "Added, for all your projects:", c.Agent+" has our entries already.")
	return strings.TrimSpace(text + "\n\n" + c.Checked())
}

// Disconnecting describes the result of Disconnect.
func (c Connected) Disconnecting() string {
	return c.edits("Disconnecting "+c.Agent+" will remove:", "Removed:", c.Agent+" is not connected.")
}

func (c Connected) edits(planned, made, none string) string {
	if len(c.Edits) == 0 {
		return none
	}
	lines := []string{made}
	if c.DryRun {
		lines[0] = planned
	}
	for _, e := range c.Edits {
		lines = append(lines, "  "+e.Path, "    "+strings.Join(e.Entries, "\n    "))
	}
	return strings.Join(lines, "\n")
}

// Checked describes the checks, one on each line.
func (c Connected) Checked() string {
	var lines []string
	for _, check := range c.Checks {
		status := "FAIL"
		if check.OK {
			status = "ok"
		} else if check.Waiting {
			status = "to do"
		}
		lines = append(lines, fmt.Sprintf("%-6s %s: %s", status, check.Name, check.Detail))
	}
	return strings.Join(lines, "\n")
}
