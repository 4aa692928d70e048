package widget

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"agentschool/tui/internal/look"
)

// Choice is one value that a field offers, with a note on it.
type Choice struct{ Value, Note string }

// Field is one line of a form: typed text, or one of Choices.
type Field struct {
	Label string
	Hint  string
	// Choices is asked each time, so it may depend on other fields.
	Choices func() []Choice

	input         *Input
	chosen, typed string
}

// Value returns the field's text or choice.
func (f *Field) Value() string {
	if f.Choices == nil {
		return strings.TrimSpace(f.text().Value())
	}
	choice, _, _ := f.choice()
	return choice.Value
}

// Typed returns a text field's value with the spaces around it.
func (f *Field) Typed() string { return f.text().Value() }

// Choose selects a choice by its value.
func (f *Field) Choose(value string) { f.chosen, f.typed = value, "" }

func (f *Field) text() *Input {
	if f.input == nil {
		f.input = NewInput("")
	}
	return f.input
}

func (f *Field) choice() (choice Choice, at int, all []Choice) {
	if all = f.Choices(); len(all) == 0 {
		return Choice{}, 0, nil
	}
	at = max(slices.IndexFunc(all, func(c Choice) bool { return c.Value == f.chosen }), 0)
	return all[at], at, all
}

// pick turns through the choices, or jumps to the first that holds what is typed.
func (f *Field) pick(msg tea.Msg) {
	_, at, all := f.choice()
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.typed = strings.TrimSpace(msg.Content)
	case tea.KeyPressMsg:
		if step, ok := map[string]int{"left": -1, "right": 1, "space": 1}[msg.String()]; ok && len(all) > 0 {
			f.Choose(all[(at+step+len(all))%len(all)].Value)
		} else if msg.Code == tea.KeyBackspace {
			_, last := utf8.DecodeLastRuneInString(f.typed)
			f.typed = f.typed[:len(f.typed)-last]
		} else {
			f.typed += msg.Text
		}
	}
	if match, ok := f.match(); ok {
		f.chosen = match.Value
	}
}

// match prefers the choice that is what was typed, then one that begins so, then one that holds it.
func (f *Field) match() (Choice, bool) {
	if f.typed == "" {
		return Choice{}, false
	}
	all, typed := f.Choices(), strings.ToLower(f.typed)
	for _, has := range []func(string, string) bool{strings.EqualFold, strings.HasPrefix, strings.Contains} {
		if i := slices.IndexFunc(all, func(c Choice) bool { return has(strings.ToLower(c.Value), typed) }); i >= 0 {
			return all[i], true
		}
	}
	return Choice{}, false
}

// unknown is the error of a field whose typed text is none of its choices.
func (f *Field) unknown() error {
	if _, ok := f.match(); ok || f.typed == "" {
		return nil
	}
	return fmt.Errorf("no choice matches %q; press backspace, or left and right to see the choices", f.typed)
}

func (f *Field) view(focused bool, width int) string {
	switch {
	case f.Choices == nil && focused:
		return f.text().View(width)
	case f.Choices == nil && f.Value() == "":
		return look.Faint(f.Hint)
	case f.Choices == nil:
		return look.Plain.Line(f.Value())
	case f.unknown() != nil:
		return look.Bad.Cell(f.typed, width)
	}
	choice, at, all := f.choice()
	note := ""
	if choice.Note != "" {
		note = " " + look.Faint.Line("("+choice.Note+")")
	}
	if !focused {
		return look.Plain.Line(choice.Value) + note
	}
	return look.Spread(look.Key.Line("‹ "+choice.Value+" ›")+note, look.Faint(fmt.Sprintf("%d of %d", at+1, len(all))), width)
}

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
		f.at = (f.at + by + n) % n
		if field := f.Fields[f.at]; field.unknown() == nil {
			field.typed = ""
		}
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
	f.err = f.Submit()
	return f.err == nil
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
