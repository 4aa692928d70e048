// Package words turns records into text that the command line and the dashboard share. It returns
// plain text with a structure and a tone, and each front end adds only styling. The text may come from
// a model or a test, so a front end must make it safe to display.
package words

import (
	"fmt"
	"strings"
)

// Section is a titled group of lines.
type Section struct {
	Title string
	Lines []Line
}

// Line is one part of a section. Its text may have line breaks.
type Line struct {
	Kind Kind
	Tone Tone
	// Label is a word or two that classifies an Item, such as "failed". It may be empty.
	Label string
	Text  string
}

// Kind says how a line is laid out.
type Kind int

// The kinds of line.
const (
	Paragraph Kind = iota
	Item           // an entry of a list
	Note           // a short addition to the line before
	Quote          // a long text, such as a reply, under the line before
	Diff           // a unified diff
)

// Tone says how much attention a line deserves.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Faint
	Strong
	Good
	Warn
	Bad
)

// lines builds a section's lines, and drops those with no text.
type lines []Line

func (l *lines) add(kind Kind, tone Tone, text string) {
	if strings.TrimSpace(text) != "" {
		*l = append(*l, Line{Kind: kind, Tone: tone, Text: text})
	}
}

func (l *lines) item(tone Tone, label, text string) {
	*l = append(*l, Line{Kind: Item, Tone: tone, Label: label, Text: text})
}

// note adds the prefix and the text as a Note, unless the text is empty.
func (l *lines) note(prefix, text string) {
	if text != "" {
		l.add(Note, Faint, prefix+text)
	}
}

// quote adds a heading and the text under it, unless the text is empty.
func (l *lines) quote(heading, text string) {
	if text != "" {
		l.add(Paragraph, Strong, heading)
		l.add(Quote, Faint, text)
	}
}

// Count writes a number with its noun, in the plural unless the number is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
