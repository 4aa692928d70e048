package widget

import (
	tea "charm.land/bubbletea/v2"

	"agentschool/tui/internal/look"
)

// Form asks for a few values. It keeps them, so it can be shown again after a failure.
type Form struct {
	Title, Intro string
	// Lead, if set, follows Intro. It is asked each time, so it may depend on the fields.
	Lead   func() string
	Fields []*Field
	// Submit acts on the values, or says what is wrong with them.
	Submit func() error

	at  int
	err error
}

// Step moves the focus by some fields.
func (f *Form) Step(by int) {
	if n := len(f.Fields); n > 0 {
		if field := f.Fields[f.at]; field.unknown() == nil {
			field.settle()
		}
		f.at = (f.at + by + n) % n
	}
}

// Type gives a key or a paste to the focused field.
func (f *Form) Type(msg tea.Msg) {
	if len(f.Fields) == 0 {
		return
	}
	f.err = nil
	if field := f.Fields[f.at]; field.Choices == nil {
		field.text().Type(msg)
	} else {
		field.pick(msg)
		f.err = field.unknown()
	}
}

// Send submits the form and reports whether it was taken.
func (f *Form) Send() bool {
	for i, field := range f.Fields {
		if f.err = field.unknown(); f.err != nil {
			f.at = i
			return false
		}
	}
	f.Close()
	f.err = f.Submit()
	return f.err == nil
}

// Close ends the typing in each field of choices. One whose name matches nothing goes back to its last choice.
func (f *Form) Close() {
	f.err = nil
	for _, field := range f.Fields {
		field.settle()
	}
}

// View draws the form.
func (f *Form) View(width int) string {
	const labelWidth = 10
	p := look.Page{Width: min(width, 100)}
	p.Section(f.Title)
	p.Text(look.Plain, 0, f.Intro)
	if f.Lead != nil {
		p.Text(look.Plain, 0, f.Lead())
	}
	p.Add("")
	for i, field := range f.Fields {
		label := "  " + look.Plain.Cell(field.Label, labelWidth)
		if i == f.at {
			label = look.Key("> ") + look.Bold.Cell(field.Label, labelWidth)
		}
		p.Add(label + field.view(i == f.at, p.Width-labelWidth-2))
	}
	p.Add("")
	if f.err != nil {
		p.Item(look.Bad("✗"), look.Bad, f.err.Error())
	} else if len(f.Fields) > 0 {
		p.Text(look.Faint, 2, f.Fields[f.at].Hint)
	}
	return p.String()
}
