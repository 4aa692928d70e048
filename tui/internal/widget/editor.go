package widget

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"agentschool/internal/text/plain"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

// Editor is a body in which several lines are typed, with history and completion.
type Editor struct {
	Placeholder string
	// Send is called on enter, and Leave on esc, which keeps the text. Outside is called to open the text in the user's editor.
	Send, Leave, Outside func()
	// Complete lists what the word at the end of the last line could be.
	Complete func(line string) []Choice
	// History holds earlier texts, the latest first.
	History []string

	area            textarea.Model
	recalled, offer int // recalled counts back in History from 1
	draft           string
	offers          []Choice
}

const mostLines, mostOffers = 8, 5

// NewEditor returns an empty editor.
func NewEditor() *Editor {
	area := textarea.New()
	area.ShowLineNumbers, area.MaxWidth = false, 0
	area.DynamicHeight, area.MaxHeight, area.MaxContentHeight = true, mostLines, math.MaxInt32
	area.SetPromptFunc(2, func(p textarea.PromptInfo) string { return look.If(p.LineNumber == 0, look.Key("› ")) })
	area.KeyMap.InsertNewline.SetKeys("ctrl+j", "alt+enter", "shift+enter")
	area.SetStyles(textarea.Styles{Cursor: textarea.CursorStyle{Color: lipgloss.NoColor{}}})
	return &Editor{area: area}
}

// Value returns the text.
func (e *Editor) Value() string { return e.area.Value() }

// Set replaces the text.
func (e *Editor) Set(text string) {
	e.area.SetValue(plain.Text(text))
	e.offers = nil
}

// Take returns the text, and moves it into the history.
func (e *Editor) Take() string {
	text := e.Value()
	e.History, e.recalled = slices.Insert(e.History, 0, text), 0
	e.Set("")
	return text
}

// Type takes a key or a paste, and reports whether it was the editor's to take.
func (e *Editor) Type(msg tea.Msg) bool {
	e.area.Focus()
	offering := len(e.offers) > 0
	switch name := pressed(msg); {
	case offering && (name == "tab" || name == "enter"):
		text := e.Value()
		e.Set(text[:strings.LastIndexAny(text, " \n")+1] + e.offers[e.offer].Value + " ")
		e.complete()
	case offering && (name == "up" || name == "down"):
		e.offer = map[string]Motion{"up": Up, "down": Down}[name].From(e.offer, 0, len(e.offers)-1)
	case offering && name == "esc":
		e.offers = nil
	case name == "tab", name == "shift+tab", name == "ctrl+c", name == "ctrl+p":
		return false
	case name == "esc":
		e.Leave()
	case name == "enter":
		e.Send()
	case name == "ctrl+e":
		e.Outside()
	case name == "up" && e.area.Line() == 0 && e.area.LineInfo().RowOffset == 0:
		e.recall(1)
	case name == "down" && e.recalled > 0 && e.area.Line() == e.area.LineCount()-1:
		e.recall(-1)
	default:
		paste, pasted := msg.(tea.PasteMsg)
		if pasted {
			msg = tea.PasteMsg{Content: plain.Text(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste.Content))}
		}
		if e.area, _ = e.area.Update(msg); !pasted {
			e.complete()
		}
	}
	return true
}

func (e *Editor) complete() {
	text := e.Value()
	line := text[strings.LastIndex(text, "\n")+1:]
	e.offers, e.offer = nil, 0
	if e.area.Line() < e.area.LineCount()-1 || e.area.Column() < utf8.RuneCountInString(line) {
		return
	}
	offers := e.Complete(line)
	if !slices.ContainsFunc(offers, func(c Choice) bool { return strings.HasSuffix(" "+line, " "+c.Value) }) { // it is typed in full
		e.offers = offers
	}
}

func (e *Editor) recall(by int) {
	if e.recalled == 0 {
		e.draft = e.Value()
	}
	if to := e.recalled + by; to <= len(e.History) {
		e.recalled = to
		e.Set(append([]string{e.draft}, e.History...)[to])
	}
}

// Height is the height of the pane that the editor needs, at a pane's width.
func (e *Editor) Height(width int) int {
	e.resize(width - 4)
	return e.area.Height() + min(len(e.offers), mostOffers) + 2
}

func (e *Editor) resize(width int) {
	if e.area.Width() != width-2 {
		e.area.SetWidth(width)
	}
}

// View implements Body.
func (e *Editor) View(width, _ int, focused bool) (drawn, place string) {
	if e.Value() == "" {
		return look.Key("› ") + look.If(focused, look.Chosen(" ")) + look.Faint.Line(e.Placeholder), ""
	}
	if e.area.Focus(); !focused {
		e.area.Blur()
		e.offers = nil
	}
	e.resize(width)
	lines := []string{e.area.View()}
	first := max(e.offer-mostOffers+1, 0)
	for i, c := range e.offers[first:min(first+mostOffers, len(e.offers))] {
		lines = append(lines, cmp.Or(look.If(first+i == e.offer, Cursor(true)), "  ")+look.Accent.Line(c.Value)+"  "+look.Faint.Line(c.Note))
	}
	return strings.Join(lines, "\n"), look.If(len(e.offers) > 0, "tab completes")
}

// Move implements Body.
func (*Editor) Move(Motion) {}

// Click implements Body.
func (*Editor) Click(_, _ int) {}

// Actions implements Body.
func (*Editor) Actions() []keys.Action { return nil }
