// Package widget holds the parts that screens are made of. Widgets do no I/O.
package widget

import (
	"slices"
	"strings"

	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

// Motion is a way to move within a pane.
type Motion int

// The motions.
const (
	Up Motion = iota
	Down
	Left
	Right
	PageUp
	PageDown
	Top
	Bottom
)

// From returns where a vertical motion leads from at, within 0 to last.
func (m Motion) From(at, page, last int) int {
	steps := map[Motion]int{Up: -1, Down: 1, PageUp: -page, PageDown: page, Top: -at, Bottom: last}
	return max(min(at+steps[m], last), 0)
}

// Body is the inside of a pane.
type Body interface {
	// View draws the body. place says which part is in sight, if not all is.
	View(width, height int, focused bool) (drawn, place string)
	Move(Motion)
	// Click selects what is at a cell, counted from the body's top left.
	Click(x, y int)
	// Actions lists what can be done with the selection.
	Actions() []keys.Action
}

// Pane is a body with a border.
type Pane struct {
	// Title is outside text, and Note is drawn.
	Title, Note string
	Body        Body
}

// Box is a part of a layout: a pane, drawn text, or other boxes in a stack or a row.
type Box struct {
	pane   *Pane
	drawn  string
	parts  []Box
	across bool
	size   int
}

// Of returns a box that holds a pane.
func Of(p *Pane) Box { return Box{pane: p} }

// Drawn returns a box as high as some drawn text, with no border. Empty text takes no room.
func Drawn(text string) Box {
	if text == "" {
		return Box{size: -1}
	}
	return Box{drawn: text, size: strings.Count(text, "\n") + 1}
}

// Stack puts boxes one above the other.
func Stack(parts ...Box) Box { return Box{parts: parts} }

// Row puts boxes side by side.
func Row(parts ...Box) Box { return Box{parts: parts, across: true} }

// Sized fixes a box's height in a stack, or its width in a row. Other boxes share the rest. A pane one line high shows only its title.
func (b Box) Sized(cells int) Box {
	b.size = max(cells, 1)
	return b
}

// Deck lays out a screen's panes, and knows which has the focus.
type Deck struct {
	Focus    *Pane
	Enlarged bool
	placed   []placed
}

type placed struct {
	*Pane
	x, y, width, height int
}

// View draws a layout, or only the pane in focus if that is enlarged. The first pane has the focus until another is given it.
func (d *Deck) View(layout Box, width, height int) []string {
	panes := layout.panes()
	if !slices.Contains(panes, d.Focus) {
		d.Focus = panes[0]
	}
	d.placed = d.placed[:0]
	if d.Enlarged {
		for _, p := range panes {
			d.placed = append(d.placed, placed{Pane: p}) // tab still reaches it
		}
		layout = Of(d.Focus)
	}
	return d.draw(layout, 0, 0, width, height)
}

func (b Box) panes() (all []*Pane) {
	if b.pane != nil {
		return []*Pane{b.pane}
	}
	for _, part := range b.parts {
		all = append(all, part.panes()...)
	}
	return all
}

func (d *Deck) draw(b Box, x, y, width, height int) (lines []string) {
	if p := b.pane; p != nil {
		d.placed = append(d.placed, placed{p, x, y, width, height})
		body, place := p.Body.View(max(width-4, 1), max(height-2, 1), p == d.Focus)
		return look.Frame(p.Title, look.Facts(p.Note, look.If(height < 3, look.Faint("tab opens"))), place, body, width, height, p == d.Focus)
	}
	if b.parts == nil {
		return look.Box(b.drawn, width, height)
	}
	if !b.across {
		for i, size := range share(b.parts, height) {
			lines = append(lines, d.draw(b.parts[i], x, y+len(lines), width, size)...)
		}
		return lines
	}
	lines = make([]string, height)
	for i, size := range share(b.parts, width) {
		for j, line := range d.draw(b.parts[i], x, y, size, height) {
			lines[j] += line
		}
		x += size
	}
	return lines
}

// share divides room among boxes. Fixed sizes give way, the largest first, so that the others have a line inside their borders.
func share(parts []Box, room int) []int {
	const least = 3
	sizes, free := make([]int, len(parts)), 0
	for i, b := range parts {
		sizes[i] = max(b.size, 0)
		if room -= sizes[i]; b.size == 0 {
			free++
		}
	}
	for ; room < free*least && slices.Max(sizes) > 0; room++ {
		sizes[slices.Index(sizes, slices.Max(sizes))]--
	}
	for i, b := range parts {
		if b.size == 0 {
			sizes[i] = max(room, 0) / free
			room, free = room-sizes[i], free-1
		}
	}
	return sizes
}

// Turn moves the focus by some panes, in the order of the layout.
func (d *Deck) Turn(by int) {
	panes := d.placed
	if d.Enlarged && len(panes) > 1 {
		panes = panes[:len(panes)-1]
	}
	if n := len(panes); n > 0 {
		d.Focus = panes[(slices.IndexFunc(panes, func(p placed) bool { return p.Pane == d.Focus })+by+n)%n].Pane
	}
}

// At returns the pane at a cell, or nil, and the cell's place in its body.
func (d *Deck) At(x, y int) (p *Pane, column, line int) {
	for _, p := range d.placed {
		if x >= p.x && x < p.x+p.width && y >= p.y && y < p.y+p.height {
			return p.Pane, x - p.x - 2, y - p.y - 1
		}
	}
	return nil, 0, 0
}

// Folded stacks panes, of which only the one in focus, or else the first, shows more than its title.
func (d *Deck) Folded(panes ...*Pane) Box {
	open, boxes := max(slices.Index(panes, d.Focus), 0), make([]Box, len(panes))
	for i, p := range panes {
		if boxes[i] = Of(p); i != open {
			boxes[i] = boxes[i].Sized(1)
		}
	}
	return Stack(boxes...)
}

// Wide is the width from which a screen has room for panes side by side.
const Wide = 96
