package tui

import (
	"fmt"
	"strings"

	"agentschool/tui/internal/look"
)

// Limits on the bytes drawn of one text, so that a huge reply cannot stall a frame.
const (
	longestText   = 32 << 10
	longestStream = 8 << 10
	longestOutput = 2 << 10 // of one test, finding or notice among many
)

func clip(text string) string { return clipTo(text, longestText) }

// clipTo leaves room for its own remark, so that clipping twice changes nothing.
func clipTo(text string, longest int) string {
	const remark = 100
	if len(text) <= longest {
		return text
	}
	return fmt.Sprintf("%s\n… %d more bytes; `school show --full` prints an attempt whole", text[:longest-remark], len(text)-longest+remark)
}

// firstLines is the start of a text, for a form that has little room.
func firstLines(text string, n int) string {
	lines := strings.SplitN(strings.TrimSpace(text), "\n", n+1)
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.76s", line)
	}
	if len(lines) > n {
		lines[n] = "…"
	}
	return strings.Join(lines, "\n")
}

// drawing keeps drawn text until the width changes. Its zero value holds none.
type drawing struct {
	text  string
	width int
}

func (d *drawing) at(width int, draw func(*look.Page)) string {
	if d.width != width {
		p := &look.Page{Width: width}
		draw(p)
		*d = drawing{p.String(), width}
	}
	return d.text
}
