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

	input *Input
	// typed stands in for chosen while it matches a choice.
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
	if at = match(all, f.typed); at < 0 {
		at = max(slices.IndexFunc(all, func(c Choice) bool { return c.Value == f.chosen }), 0)
	}
	return all[at], at, all
}

// match finds the choice that is what was typed, else one that begins so, else one that holds it. With none it returns -1.
func match(all []Choice, typed string) int {
	if typed = strings.ToLower(strings.TrimSpace(typed)); typed == "" {
		return -1
	}
	for _, has := range []func(string, string) bool{strings.EqualFold, strings.HasPrefix, strings.Contains} {
		if i := slices.IndexFunc(all, func(c Choice) bool { return has(strings.ToLower(c.Value), typed) }); i >= 0 {
			return i
		}
	}
	return -1
}

// pick turns through the choices, or edits the name that is being typed.
func (f *Field) pick(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.typed = strings.Join(strings.Fields(msg.Content), " ")
	case tea.KeyPressMsg:
		switch key := msg.String(); {
		case key == "left":
			f.turn(-1)
		case key == "right", key == "space" && f.typed == "":
			f.turn(1)
		case key == "backspace":
			_, last := utf8.DecodeLastRuneInString(f.typed)
			f.typed = f.typed[:len(f.typed)-last]
		case key == "ctrl+u", key == "ctrl+w":
			f.typed = ""
		default:
			f.typed += msg.Text
		}
	}
}

func (f *Field) turn(by int) {
	if _, at, all := f.choice(); len(all) > 0 {
		f.Choose(all[(at+by+len(all))%len(all)].Value)
	}
}

// settle ends the typing of a name, and keeps the choice that it matches.
func (f *Field) settle() {
	if f.typed != "" {
		f.Choose(f.Value())
	}
}

// unknown is the error of a field whose typed text is none of its choices.
func (f *Field) unknown() error {
	if f.typed == "" || match(f.Choices(), f.typed) >= 0 {
		return nil
	}
	return fmt.Errorf("%s: no choice matches %q; press backspace, or left and right to see the choices", f.Label, f.typed)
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
