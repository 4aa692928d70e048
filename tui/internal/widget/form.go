package widget

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentschool/tui/internal/look"
)

// Choice is one value that a field offers, with a note on it. Label is shown in place of the value, if it is set.
type Choice struct{ Value, Label, Note string }

func (c Choice) name() string { return cmp.Or(c.Label, c.Value) }

// Field describes one line of a form: typed text, or one of some choices.
type Field struct {
	Label, Hint string
	// Choices are followed by those that Load finds. With Free, a value that is none of them may be typed too.
	Choices []Choice
	Load    func(context.Context) ([]Choice, error)
	Free    bool
	// Check says what is wrong with a value.
	Check func(string) error
}

// Values are a form's answers, by label.
type Values map[string]string

// Form is a dialog that asks for a few values. It opens on its first field.
type Form struct {
	Title, Intro, Verb string
	// Submit gets values that have passed their checks. Keep gets them whenever the form closes.
	Submit, Keep func(Values)
	// Err is shown until the next key.
	Err error

	entries []*entry
	at      int
}

// entry is a field with what has been typed into it. In a field of choices, typed text finds one.
type entry struct {
	Field
	input  *Input
	chosen string
}

// NewForm returns a form that holds some values.
func NewForm(fields []Field, values Values) *Form {
	f := &Form{}
	for _, field := range fields {
		e := &entry{Field: field, input: NewInput(values[field.Label])}
		if e.picks() {
			e.input, e.chosen = NewInput(""), values[field.Label]
		}
		f.entries = append(f.entries, e)
	}
	return f
}

// Offer adds the choices that the nth field's Load has found.
func (f *Form) Offer(n int, choices []Choice) {
	e := f.entries[n]
	e.Choices, e.Load = slices.Concat(e.Choices, choices), nil
}

func (e *entry) picks() bool { return e.Load != nil || len(e.Choices) > 0 }

// index finds the choice that is what was typed, else one that begins so, else one that holds it. With none it returns -1.
func (e *entry) index() int {
	typed := strings.ToLower(strings.TrimSpace(e.input.Value()))
	if typed == "" {
		at := slices.IndexFunc(e.Choices, func(c Choice) bool { return c.Value == e.chosen })
		if at < 0 && len(e.Choices) > 0 && (e.chosen == "" || !e.Free && e.Load == nil) {
			return 0
		}
		return at
	}
	for _, has := range []func(string, string) bool{strings.EqualFold, strings.HasPrefix, strings.Contains} {
		if at := slices.IndexFunc(e.Choices, func(c Choice) bool { return has(strings.ToLower(c.name()), typed) }); at >= 0 {
			return at
		}
	}
	return -1
}

func (e *entry) value() string {
	if at := e.index(); at >= 0 {
		return e.Choices[at].Value
	}
	return cmp.Or(strings.TrimSpace(e.input.Value()), e.chosen)
}

func (e *entry) check() error {
	if len(e.Choices) > 0 && e.Load == nil && !e.Free && e.index() < 0 {
		return fmt.Errorf("no choice matches %q; left and right show the choices", e.value())
	}
	if e.Check != nil {
		return e.Check(e.value())
	}
	return nil
}

// Type implements Dialog.
func (f *Form) Type(msg tea.Msg) (closed bool, then func()) {
	e, n := f.entries[f.at], len(f.entries)
	step := map[string]int{"tab": 1, "down": 1, "right": 1, "shift+tab": -1, "up": -1, "left": -1}
	f.Err = nil
	switch name := pressed(msg); {
	case name == "esc":
		f.Keep(f.values())
		return true, nil
	case name == "enter":
		return f.send()
	case len(e.Choices) > 0 && (name == "left" || name == "right"):
		e.chosen, e.input = e.Choices[(max(e.index(), 0)+step[name]+len(e.Choices))%len(e.Choices)].Value, NewInput("")
	case step[name] != 0 && name != "left" && name != "right":
		if e.picks() && e.check() == nil {
			e.chosen, e.input = e.value(), NewInput("")
		}
		f.at = (f.at + step[name] + n) % n
	default:
		e.input.Type(msg)
	}
	return false, nil
}

func (f *Form) send() (closed bool, then func()) {
	for i, e := range f.entries {
		if err := e.check(); err != nil {
			f.at, f.Err = i, fmt.Errorf("%s: %w", e.Label, err)
			return false, nil
		}
	}
	f.Keep(f.values())
	return true, func() { f.Submit(f.values()) }
}

func (f *Form) values() Values {
	values := Values{}
	for _, e := range f.entries {
		values[e.Label] = e.value()
	}
	return values
}

// View implements Dialog. With too little room, the introduction goes first, and then the fields far from the focus.
func (f *Form) View(width, height int) (title, drawn, footer string) {
	labels, e := 0, f.entries[f.at]
	for _, e := range f.entries {
		labels = max(labels, len(e.Label)+2)
	}
	below := &look.Page{Width: width}
	if below.Add(look.Rule(width)); f.Err != nil {
		below.Item(look.Bad("✗"), look.Plain, look.Clip(f.Err.Error(), 600))
	} else {
		below.Add(look.Box(e.help(width), width, 2)...)
	}
	p, room := &look.Page{Width: width}, max(height-below.Height(), 1)
	if intro := look.Plain.Block(f.Intro, 0, width); f.Intro != "" && strings.Count(intro, "\n")+2+len(f.entries) <= room {
		p.Add(intro, "")
	}
	for i := max(f.at-room+1, 0); i < len(f.entries) && p.Height() < room; i++ {
		label := "  " + look.Plain.Cell(f.entries[i].Label, labels)
		if i == f.at {
			label = Cursor(true) + look.Bold.Cell(e.Label, labels)
		}
		p.Add(label + f.entries[i].view(i == f.at, width-labels-2))
	}
	footer = look.Hint("enter", f.Verb) + "  " + look.If(len(f.entries) > 1, look.Hint("tab", "next field")+"  ") +
		look.If(e.picks(), look.Hint("←→", "choose")+"  ") + look.Hint("esc", "close")
	return f.Title, p.String() + "\n" + below.String(), footer
}

// help draws the field's hint, or its choices from the one before the chosen one on.
func (e *entry) help(width int) string {
	if !e.picks() {
		return look.Plain.Block(e.Hint, 0, width)
	}
	var names []string
	at, note := e.index(), e.Hint
	for i := max(at-2, 0); i < min(at+20, len(e.Choices)); i++ {
		if names = append(names, look.Faint.Line(e.Choices[i].name())); i == at {
			names[len(names)-1], note = look.Key.Line(e.Choices[i].name()), cmp.Or(e.Choices[i].Note, note)
		}
	}
	return strings.Join(names, "  ") + "\n" + look.Plain.Line(note)
}

func (e *entry) view(focused bool, width int) string {
	at, typed := e.index(), e.input.Value()
	switch {
	case focused && (!e.picks() || typed != "" && at < 0):
		return e.input.View(width)
	case at < 0 && e.value() == "":
		return look.Faint(cmp.Or(look.If(e.Load != nil, "…"), e.Hint))
	case at < 0:
		return look.Plain.Line(e.value())
	case focused:
		return look.Spread(look.Key.Line("‹ "+e.Choices[at].name()+" ›"), look.Faint.Line(look.Facts(typed, fmt.Sprintf("%d of %d", at+1, len(e.Choices)))), width)
	}
	return look.Plain.Line(e.Choices[at].name()) + "  " + look.Faint.Line(e.Choices[at].Note)
}
