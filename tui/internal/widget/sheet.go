package widget

import (
	"slices"
	"strings"

	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

// Sheet is a body that scrolls a short page, on which some parts can be selected. The selection follows a part's id.
type Sheet struct {
	Draw func(*Figures)

	links             []link
	id                string
	top, last, height int
	moved             bool
	sought            bool // the selection is to be scrolled into sight
}

// link is a part that can be selected. It covers the lines from first to last.
type link struct {
	id          string
	first, last int
	actions     []keys.Action
}

// Figures is a page with links.
type Figures struct {
	look.Page
	// Room is the number of lines in sight.
	Room  int
	links []link
	kept  string
}

// Link appends drawn text that can be selected. It is moved two cells to the right, to leave room for the selection's mark.
func (f *Figures) Link(id, drawn string, actions ...keys.Action) {
	first := f.Height()
	f.Add(look.Indent(drawn, 2))
	f.links = append(f.links, link{id, first, f.Height() - 1, actions})
}

// Keep selects the latest link, until the user selects one.
func (f *Figures) Keep() { f.kept = f.links[len(f.links)-1].id }

// Select moves to the link with an id, now or once it is drawn.
func (s *Sheet) Select(id string) { s.id, s.sought = id, true }

func (s *Sheet) at() int {
	return max(slices.IndexFunc(s.links, func(l link) bool { return l.id == s.id }), 0)
}

// Actions implements Body.
func (s *Sheet) Actions() []keys.Action {
	if len(s.links) == 0 {
		return nil
	}
	return s.links[s.at()].actions
}

// Move goes from link to link. Where the next is far off, or there is none, it scrolls, so that all text can be read.
func (s *Sheet) Move(m Motion) {
	at := s.at()
	s.moved = true
	to := m.From(at, 0, len(s.links)-1)
	if (m == Up || m == Down) && to != at && s.near(s.links[to]) {
		s.Select(s.links[to].id)
		return
	}
	if s.top = m.From(s.top, s.height, s.last); len(s.links) == 0 {
		return
	}
	if m != Top && m != Bottom && !s.shows(s.links[to]) {
		to = slices.IndexFunc(s.links, s.shows)
	}
	if to >= 0 {
		s.id = s.links[to].id
	}
}

// Click implements Body.
func (s *Sheet) Click(_, y int) {
	if i := slices.IndexFunc(s.links, func(l link) bool { return l.first <= s.top+y && s.top+y <= l.last }); i >= 0 {
		s.id = s.links[i].id
	}
}

func (s *Sheet) shows(l link) bool { return l.first >= s.top && l.first < s.top+s.height }

// near reports whether scrolling to a link would skip no line.
func (s *Sheet) near(l link) bool { return l.first >= s.top-s.height && l.first <= s.top+s.height+1 }

// View implements Body.
func (s *Sheet) View(width, height int, focused bool) (drawn, place string) {
	f := &Figures{Page: look.Page{Width: width}, Room: height}
	s.Draw(f)
	lines := strings.Split(f.String(), "\n")
	if s.links, s.height = f.links, height; f.kept != "" && !s.moved {
		s.Select(f.kept)
	}
	if len(s.links) > 0 {
		l := s.links[s.at()]
		if focused {
			lines[l.first] = Cursor(focused) + lines[l.first][2:]
		}
		if s.sought && l.id == s.id {
			s.top, s.sought = min(max(s.top, l.last+1-height), l.first), false
		}
	}
	s.last = max(len(lines)-height, 0)
	s.top = max(min(s.top, s.last), 0)
	return strings.Join(lines[s.top:min(s.top+height, len(lines))], "\n"), placeOf(s.top, height, len(lines))
}

// Cursor draws the mark of a selection, two cells wide.
func Cursor(focused bool) string {
	if focused {
		return look.Key("▸ ")
	}
	return "▸ "
}
