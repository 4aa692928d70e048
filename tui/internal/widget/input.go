package widget

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"agentschool/internal/text/plain"
)

// Input is one line of typed text.
type Input struct{ line textinput.Model }

// NewInput returns an input that holds text, with the cursor at its end.
func NewInput(text string) *Input {
	line := textinput.New()
	line.Prompt = ""
	line.SetStyles(textinput.Styles{Cursor: textinput.CursorStyle{Color: lipgloss.NoColor{}}})
	line.SetValue(text)
	line.Focus()
	return &Input{line}
}

// Type takes a key or a paste.
func (in *Input) Type(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: plain.Line(paste.Content)}
	}
	in.line, _ = in.line.Update(msg) // the commands only blink the cursor and read the desktop's clipboard
}

// Value returns the text.
func (in *Input) Value() string { return in.line.Value() }

// View draws the text and its cursor.
func (in *Input) View(width int) string {
	in.line.SetWidth(max(width-1, 1))
	in.line.SetCursor(in.line.Position()) // scrolls the cursor into the new width
	return in.line.View()
}

// pressed names the key of a message, and is empty for a paste.
func pressed(msg tea.Msg) string {
	if press, ok := msg.(tea.KeyPressMsg); ok {
		return press.String()
	}
	return ""
}
