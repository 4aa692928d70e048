package look

import "strings"

// Page builds up drawn text of one width.
type Page struct {
	Width  int
	lines  []string
	height int
	headed int // the height just after the latest heading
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
	p.Gap()
	p.Add(Heading(title, p.Width))
	p.headed = p.height
}

// Gap adds an empty line, unless the page is empty, or ends with one or with a heading.
func (p *Page) Gap() {
	if p.height > p.headed && p.lines[len(p.lines)-1] != "" {
		p.Add("")
	}
}

// Labelled appends outside text beside a drawn label, in a column that starts at indent.
func (p *Page) Labelled(label string, indent int, s Style, text string) {
	p.Add(Pad(label, indent) + s.Block(text, indent, p.Width)[indent:])
}

func (p *Page) String() string { return strings.Join(p.lines, "\n") }

// Drawing keeps drawn text until its width or its version changes. Its zero value holds none.
type Drawing struct {
	text           string
	width, version int
}

// At returns the text, drawing it again only if it must.
func (d *Drawing) At(width, version int, draw func(*Page)) string {
	if d.width != width || d.version != version {
		p := &Page{Width: width}
		draw(p)
		*d = Drawing{p.String(), width, version}
	}
	return d.text
}
