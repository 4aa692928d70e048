// Package widget holds the parts that screens are made of. Widgets know
// motions, not keys, and do no I/O.
package widget

import (
	"fmt"
	"strings"

	"agentschool/tui/internal/look"
)

// Motion is a way to move in a widget.
type Motion int

// The motions.
const (
	Up Motion = iota
	Down
	PageUp
	PageDown
	Top
	Bottom
	In
	Out
)

// from returns where the motion leads from at, within 0 to last.
func (m Motion) from(at, page, last int) int {
	steps := map[Motion]int{Up: -1, Down: 1, PageUp: -page, PageDown: page, Top: -at, Bottom: last}
	return max(min(at+steps[m], last), 0)
}

// Pane scrolls drawn text.
type Pane struct {
	top, last, height int
	held              bool // the user scrolled away from the end
	following         bool // it has shown growing text
}

// Move scrolls the pane.
func (p *Pane) Move(m Motion) {
	p.top = m.from(p.top, max(p.height-1, 1), p.last)
	p.held = p.top < p.last
}

// View draws the visible part of text. Growing text is shown from its end, and
// from its top again once it is whole, unless the user has scrolled up.
func (p *Pane) View(text string, growing bool, width, height int) string {
	if p.following && !growing && !p.held {
		p.top = 0
	}
	p.following = growing
	lines := strings.Split(text, "\n")
	if len(lines) <= height || height < 2 {
		p.top, p.last = 0, 0
		return text
	}
	p.height = height - 1
	p.last = len(lines) - p.height
	if growing && !p.held || p.top > p.last {
		p.top = p.last
	}
	return window(lines, p.top, p.height, width)
}

// window draws height lines from top on, and below them their place if there are more.
func window(lines []string, top, height, width int) string {
	if len(lines) <= height {
		return strings.Join(lines, "\n")
	}
	place := look.Faint(fmt.Sprintf("lines %d-%d of %d", top+1, top+height, len(lines)))
	return strings.Join(lines[top:top+height], "\n") + "\n" + look.Spread("", place, width)
}
