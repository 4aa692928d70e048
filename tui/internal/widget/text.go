package widget

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/viewport"

	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

// Text is a body that scrolls drawn text.
type Text struct {
	Draw func(width int) string
	// Follow keeps the end of the text in sight, until the user scrolls away from it.
	Follow bool

	port  viewport.Model
	shown string
	held  bool
}

// Rewind goes back to the start, or to the end if the text is followed.
func (t *Text) Rewind() { t.port, t.shown, t.held = viewport.Model{}, "", false }

// View implements Body.
func (t *Text) View(width, height int, _ bool) (drawn, place string) {
	if t.port.Width() == 0 {
		t.port = viewport.New()
	}
	t.port.SetWidth(width)
	t.port.SetHeight(height)
	if text := t.Draw(width); text != t.shown {
		t.shown = text
		t.port.SetContent(text)
	}
	if t.Follow && !t.held || t.port.PastBottom() {
		t.port.GotoBottom()
	}
	return t.port.View(), placeOf(t.port.YOffset(), height, t.port.TotalLineCount())
}

// Move implements Body.
func (t *Text) Move(m Motion) {
	t.port.SetYOffset(m.From(t.port.YOffset(), max(t.port.Height()-1, 1), t.port.TotalLineCount()))
	t.held = !t.port.AtBottom()
}

// Click implements Body.
func (*Text) Click(_, _ int) {}

// Actions implements Body.
func (*Text) Actions() []keys.Action { return nil }

// placeOf says how many lines are out of sight on each side.
func placeOf(top, height, lines int) string {
	below := lines - top - height
	return strings.TrimSpace(look.If(top > 0, fmt.Sprint("↑ ", top, " ")) + look.If(below > 0, fmt.Sprint("↓ ", below, " more")))
}
