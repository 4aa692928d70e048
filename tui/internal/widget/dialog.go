package widget

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

// Dialog covers the screen and takes every key until it closes.
type Dialog interface {
	// View draws the dialog's inside, in at most height lines, and the footer that goes with it.
	View(width, height int) (title, drawn, footer string)
	// Type takes a key or a paste. If the dialog closes, then is what to do next, or nil.
	Type(tea.Msg) (closed bool, then func())
}

// MotionOf returns the motion that a key stands for.
func MotionOf(name string) (m Motion, ok bool) {
	m, ok = map[string]Motion{
		"up": Up, "k": Up, "down": Down, "j": Down, "left": Left, "h": Left, "right": Right, "l": Right,
		"pgup": PageUp, "ctrl+u": PageUp, "pgdown": PageDown, "ctrl+d": PageDown, "g": Top, "home": Top, "G": Bottom, "end": Bottom,
	}[name]
	return m, ok
}

// Message is a dialog with text to read and, if Confirm is set, something to agree to.
type Message struct {
	Title string
	Draw  func(*look.Page)
	// Verb says what Confirm does.
	Verb    string
	Confirm func()

	drawn look.Drawing
	text  Text
}

// View implements Dialog.
func (m *Message) View(width, height int) (title, drawn, footer string) {
	all := m.drawn.At(width, 0, m.Draw)
	m.text.Draw = func(int) string { return all }
	drawn, place := m.text.View(width, min(height, strings.Count(all, "\n")+1), true)
	footer = look.Hint("esc", "close")
	if m.Confirm != nil {
		footer = look.Hint("enter", m.Verb) + "  " + look.Hint("esc", "go back")
	}
	return m.Title, drawn, footer + look.If(place != "", "  "+look.Faint(place))
}

// Type implements Dialog.
func (m *Message) Type(msg tea.Msg) (closed bool, then func()) {
	name := pressed(msg)
	if motion, ok := MotionOf(name); ok {
		m.text.Move(motion)
	}
	if name == "enter" {
		return true, m.Confirm
	}
	return name == "esc" || m.Confirm == nil && (name == "q" || name == "?"), nil
}

// Option is one line of a picker.
type Option struct {
	// Name and Note are outside text. Mark, which goes before them, and Key, which goes after, are drawn.
	Mark, Name, Note, Key string
	// Words is more for the search to find it by.
	Words string
	Do    func()
}

// Picker is a dialog that finds one of many options as a name is typed.
type Picker struct {
	title   string
	options []Option
	input   *Input
	list    List
}

// NewPicker returns a picker with the first option selected.
func NewPicker(title string, options []Option) *Picker {
	p := &Picker{title: title, options: options, input: NewInput("")}
	p.list.Empty = func(int) string { return "There is nothing to pick." }
	p.search()
	return p
}

// search lists the options that match, those with the typed text in their name first.
func (p *Picker) search() {
	typed, names := strings.ToLower(strings.TrimSpace(p.input.Value())), 0
	var ranked [3][]Item
	for i, o := range p.options {
		names = max(names, look.Width(o.Name)+2)
		rank := 2
		if at := strings.Index(strings.ToLower(o.Name), typed); at >= 0 {
			rank = min(at, 1)
		}
		ranked[rank] = append(ranked[rank], Item{
			ID: strconv.Itoa(i), Words: o.Name + " " + o.Note + " " + o.Words, Actions: []keys.Action{{Do: o.Do}},
			Draw: func(width int) string {
				name := look.Plain.Line(o.Name)
				if o.Note != "" {
					name = look.Pad(name, max(min(names, width*2/5), min(look.Width(name), width*2/3))) + " " + look.Faint.Line(o.Note)
				}
				return look.Spread(look.If(o.Mark != "", o.Mark+" ")+name, o.Key, width)
			},
		})
	}
	p.list = List{Empty: p.list.Empty, filter: typed}
	p.list.SetItems(slices.Concat(ranked[:]...))
}

// View implements Dialog.
func (p *Picker) View(width, height int) (title, drawn, footer string) {
	rows := max(min(height-2, len(p.options), 16), 1)
	drawn, place := p.list.View(width, rows, true)
	drawn = look.Key("› ") + p.input.View(width-2) + "\n" + look.Rule(width) + "\n" + strings.Join(look.Box(drawn, width, rows), "\n")
	return p.title, drawn, "type to search  " + look.Hint("↑↓", "move") + "  " + look.Hint("enter", "choose") + "  " + look.Hint("esc", "close") + "  " + look.Faint(place)
}

// Type implements Dialog.
func (p *Picker) Type(msg tea.Msg) (closed bool, then func()) {
	switch name := pressed(msg); name {
	case "esc":
		return true, nil
	case "enter":
		if chosen := p.list.Actions(); len(chosen) > 0 {
			return true, chosen[0].Do
		}
	case "up", "down", "pgup", "pgdown":
		m, _ := MotionOf(name)
		p.list.Move(m)
	default:
		p.input.Type(msg)
		p.search()
	}
	return false, nil
}
