package look

import "strings"

// Page builds up drawn text of one width.
type Page struct {
	Width  int
	lines  []string
	height int
}

// Add appends text that is already drawn.
func (p *Page) Add(drawn ...string) {
	for _, text := range drawn {
		p.lines, p.height = append(p.lines, text), p.height+strings.Count(text, "\n")+1
	}
}

// Height counts the lines so far.
func (p *Page) Height() int { return p.height }

// Text appends outside text, wrapped. Empty text adds nothing.
func (p *Page) Text(s Style, indent int, text string) {
	if strings.TrimSpace(text) != "" {
		p.Add(s.Block(text, indent, p.Width))
	}
}

// Item appends outside text that hangs from a mark one cell wide.
func (p *Page) Item(mark string, s Style, text string) {
	p.Add(mark + s.Block(text, 2, p.Width)[1:])
}

// Section starts a titled part of the page.
func (p *Page) Section(title string) {
	if len(p.lines) > 0 {
		p.Add("")
	}
	p.Add(Heading(title, p.Width))
}

func (p *Page) String() string { return strings.Join(p.lines, "\n") }

// Empty draws a state with nothing to list: what is so, and the next step.
func Empty(title, next string, width int) string {
	width = min(width, 76)
	return "\n" + Bold.Block(title, 2, width) + "\n\n" + Plain.Block(next, 2, width)
}
