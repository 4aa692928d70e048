package look

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/report/words"
)

// Tone returns the symbol and the style of a tone.
func Tone(t words.Tone) (mark string, s Style) {
	switch t {
	case words.Faint:
		return "-", Faint
	case words.Strong:
		return "-", Bold
	case words.Good:
		return "✓", Good
	case words.Warn:
		return "◐", Warn
	case words.Bad:
		return "✗", Bad
	}
	return "-", Plain
}

// Mark draws the symbol of a tone.
func Mark(t words.Tone) string {
	mark, s := Tone(t)
	return s(mark)
}

// Toned draws one line of outside text after the symbol of a tone, both in its colour.
func Toned(t words.Tone, text string) string {
	mark, s := Tone(t)
	return s.Line(mark + " " + text)
}

// Sections appends the wording that the front ends share.
func (p *Page) Sections(sections ...words.Section) {
	for _, s := range sections {
		if s.Title != "" {
			p.Section(s.Title)
		}
		p.Lines(s.Lines...)
	}
}

// Lines appends the lines of a section.
func (p *Page) Lines(lines ...words.Line) {
	for _, l := range lines {
		_, s := Tone(l.Tone)
		switch l.Kind {
		case words.Item:
			p.Item(Mark(l.Tone), Plain, If(l.Label != "" && l.Tone != words.Good, l.Label+": ")+Clip(l.Text, Long)) // a tick needs no label
		case words.Note:
			p.Text(Plain, 2, Clip(l.Text, Short))
		case words.Quote:
			p.Text(Plain, 2, Clip(l.Text, Long))
		case words.Diff:
			p.Add(Diff(l.Text, p.Width))
		default:
			p.Text(s, 0, Clip(l.Text, Long))
		}
	}
}

// Frame draws a border around a body, heavy and lit if it has the focus. The title and the drawn
// note are in its top, and place in its bottom. The body has width-4 by height-2 cells.
func Frame(title, note, place, body string, width, height int, focused bool) []string {
	b, s, heading := lipgloss.RoundedBorder(), Faint, Bold
	if focused {
		b, s, heading = lipgloss.ThickBorder(), Accent, Key
	}
	edge := func(left, label, remark, right string) string {
		if Width(label)+Width(remark)+8 > width && Width(remark) > width/2 {
			remark = strings.TrimRight(Pad(remark, width/2), " ")
		}
		remark = If(remark != "", " "+remark+" ")
		label = If(label != "", " "+ansi.Truncate(label, max(width-Width(remark)-6, 0), "…")+" ")
		return s(left+b.Top) + label + s(strings.Repeat(b.Top, max(width-4-Width(label)-Width(remark), 0))) + remark + s(b.Top+right)
	}
	if height < 3 { // folded to its title
		return Box(edge(b.Top, heading.Line(title), note, b.Top), width, height)
	}
	lines, side := []string{edge(b.TopLeft, heading.Line(title), note, b.TopRight)}, s(b.Left)
	for _, line := range Box(body, width-4, height-2) {
		lines = append(lines, side+" "+line+" "+side)
	}
	return append(lines, edge(b.BottomLeft, "", Faint(place), b.BottomRight))
}
