package source

import (
	"slices"
	"strings"
)

// Insertion is text to add at a byte offset.
type Insertion struct {
	At   int
	Text string
}

// Insert makes all the insertions. Those at one offset keep their order.
func Insert(text string, insertions []Insertion) string {
	var out strings.Builder
	done := 0
	for _, in := range slices.SortedStableFunc(slices.Values(insertions), func(a, b Insertion) int { return a.At - b.At }) {
		out.WriteString(text[done:in.At])
		out.WriteString(in.Text)
		done = in.At
	}
	return out.String() + text[done:]
}
