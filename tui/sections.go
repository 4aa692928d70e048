package tui

import (
	"slices"

	"agentschool/tui/internal/look"
)

// sections are the parts of one screen, of which one is in sight.
type sections struct {
	names []string
	at    int
	// turned is called when another comes into sight.
	turned func()
}

func (s *sections) is(name string) bool { return s.names[s.at] == name }

func (s *sections) show(name string) {
	s.at = slices.Index(s.names, name)
	s.turned()
}

func (s *sections) keys(scope, hint string) []binding {
	turn := func(by int) func(*root) {
		return func(*root) { s.show(s.names[(s.at+by+len(s.names))%len(s.names)]) }
	}
	return []binding{
		bind(scope, "right ]", hint, "Go to the next section", turn(1)),
		bind(scope, "left [", "", "Go to the previous section", turn(-1)),
	}
}

// line names the sections, with a remark on the one in sight if there is room.
func (s *sections) line(remark string, width int) string {
	text := ""
	for i, name := range s.names {
		if i == s.at {
			text += look.Key("‹ " + name + " ›")
		} else {
			text += look.Faint("  " + name + "  ")
		}
	}
	return look.Pad(text+"  "+look.Faint.Line(remark), width)
}
