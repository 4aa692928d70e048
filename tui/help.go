package tui

import (
	"slices"
	"strings"

	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// palette offers every command, and then what only this screen has.
func (r *root) palette() widget.Dialog {
	var here, keyed, all []widget.Option
	for _, a := range r.actions() {
		if a.Key == nil && a.Why == "" {
			here = append(here, widget.Option{Name: a.Name, Do: a.Do})
		} else if a.Why == "" && !slices.ContainsFunc(r.Commands, func(c shell.Command) bool { return c.Key == a.Key }) {
			keyed = append(keyed, widget.Option{Name: strings.ToUpper(a.Name[:1]) + a.Name[1:], Words: a.Key.Help().Desc, Key: look.Key(a.Key.Label()), Do: func() { r.do(a.Key) }})
		}
	}
	for _, c := range r.Commands {
		o := widget.Option{Name: c.Name, Note: c.About, Words: c.ID, Do: func() { r.Begin(c, nil) }}
		if c.Key != nil {
			o.Key = look.Key(c.Key.Label())
		}
		all = append(all, o)
	}
	return widget.NewPicker("Commands", slices.Concat(all, here, keyed))
}

// boxKeys are the keys of a text box.
var boxKeys = [][2]string{
	{"enter", "Send"}, {"ctrl+j", "New line; also alt+enter"}, {"ctrl+e", "Write it in your editor"}, {"up", "Recall what you sent before"},
	{"@", "Name a file of the project"}, {"/", "Set an option, such as /student or /tries, on a line of its own"}, {"esc", "Leave the box; the text stays"},
}

func keyLines(all []*keys.Key) (lines [][2]string) {
	for _, k := range all {
		lines = append(lines, [2]string{k.Label(), k.Help().Desc})
	}
	return lines
}

func (r *root) help() widget.Dialog {
	terms := r.Current.Terms()
	return &widget.Message{Title: "Keys and words", Draw: func(p *look.Page) {
		for i, lines := range [][][2]string{terms, keyLines(keys.Doing), keyLines(keys.Around), boxKeys} {
			if len(lines) > 0 {
				p.Section([]string{"Words on this screen", "Doing", "Getting around", "In a text box"}[i])
			}
			for _, line := range lines {
				p.Labelled(look.Key(line[0]), 17, look.Plain, line[1])
			}
		}
	}}
}
