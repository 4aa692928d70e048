package widget

import (
	"slices"
	"strings"

	"agentschool/tui/internal/look"
)

// Sheet scrolls a page on which some figures are links. The selection follows a link's id.
type Sheet struct {
	links             []link
	id                string
	top, last, height int
	sought            bool // the selection is to be scrolled into sight
}

// link is a figure that opens something. It covers the lines from first to last.
type link struct {
	id                  string
	column, first, last int
	open                func()
}

// Figures is a page with links. It leaves a margin of two cells for the selection's mark.
type Figures struct {
	look.Page
	links []link
}

// NewFigures returns a page that fills width cells, its margin included.
func NewFigures(width int) *Figures { return &Figures{Page: look.Page{Width: width - 2}} }

// Link appends drawn text that can be selected and opened.
func (f *Figures) Link(id, drawn string, open func()) {
	first := f.Height()
	f.Add(drawn)
	f.links = append(f.links, link{id, 0, first, f.Height() - 1, open})
}

// Beside appends two pages side by side, after an empty line. Each is as wide as Half says.
func (f *Figures) Beside(left, right *Figures) {
	height := max(left.Height(), right.Height())
	if height == 0 {
		return
	}
	if f.Height() > 0 {
		f.Add("")
	}
	for side, page := range []*Figures{left, right} {
		for _, l := range page.links {
			f.links = append(f.links, link{l.id, side * (left.Width + 3), l.first + f.Height(), l.last + f.Height(), l.open})
		}
	}
	others := look.Box(right.String(), right.Width, height)
	for i, line := range look.Box(left.String(), left.Width, height) {
		f.Add(line + "   " + others[i])
	}
}

// Half returns an empty page for one side of Beside.
func (f *Figures) Half() *Figures { return &Figures{Page: look.Page{Width: (f.Width - 3) / 2}} }

// Preview draws the page with nothing selected.
func (f *Figures) Preview() string { return "  " + strings.ReplaceAll(f.String(), "\n", "\n  ") }

func (s *Sheet) at() int {
	return max(slices.IndexFunc(s.links, func(l link) bool { return l.id == s.id }), 0)
}

// CanOpen reports whether a link is selected.
func (s *Sheet) CanOpen() bool { return len(s.links) > 0 }

// CanGoBack is false: a sheet has one level.
func (*Sheet) CanGoBack() bool { return false }

// CanFilter is false.
func (*Sheet) CanFilter() bool { return false }

// Filter is always empty.
func (*Sheet) Filter() string { return "" }

// SetFilter does nothing.
func (*Sheet) SetFilter(string) {}

// Move goes from link to link. Where the next is far off, or there is none, it scrolls, so that all text can be read.
func (s *Sheet) Move(m Motion) {
	at := s.at()
	to := m.from(at, 0, len(s.links)-1)
	switch {
	case len(s.links) == 0:
		s.top = m.from(s.top, s.height, s.last)
	case m == In:
		s.links[at].open()
	case (m == Up || m == Down) && to != at && s.near(s.links[to]):
		s.id, s.sought = s.links[to].id, true
	default:
		s.top = m.from(s.top, s.height, s.last)
		if m != Top && m != Bottom && !s.shows(s.links[to]) {
			to = slices.IndexFunc(s.links, s.shows)
		}
		if to >= 0 {
			s.id = s.links[to].id
		}
	}
}

func (s *Sheet) shows(l link) bool { return l.first >= s.top && l.first < s.top+s.height }

// near reports whether scrolling to a link would skip no line.
func (s *Sheet) near(l link) bool { return l.first >= s.top-s.height && l.last < s.top+2*s.height }

// View draws the visible part of a page.
func (s *Sheet) View(f *Figures, height int) string {
	lines := strings.Split(f.Preview(), "\n")
	s.links, s.height = f.links, height
	if len(lines) > height {
		s.height = max(height-1, 1)
	}
	if len(s.links) > 0 {
		l := s.links[s.at()]
		lines[l.first] = look.Overlay(lines[l.first], look.Key("> "), l.column)
		if s.sought { // with the heading above it
			s.top, s.sought = min(max(s.top, l.last+1-s.height), l.first-1), false
		}
	}
	s.last = max(len(lines)-s.height, 0)
	s.top = max(min(s.top, s.last), 0)
	return window(lines, s.top, s.height, f.Width+2)
}
