package look

import (
	"slices"
	"strings"
)

// Note is a mark to draw beside the line of a diff that a remark is about.
type Note struct {
	// Quote finds the line. Path and Line, which count in the new file, choose among equals or stand in for it.
	Path, Quote string
	Line        int
	Mark        string // drawn
}

// place hangs the note on the line that fits it best.
func (n Note) place(lines []diffLine) {
	quote, _, _ := strings.Cut(strings.TrimSpace(n.Quote), "\n")
	quote = squeeze(strings.TrimPrefix(quote, "+"))
	best, at := 0, -1
	for i, l := range lines {
		if l.sign == 0 || n.Path != "" && !strings.HasSuffix("/"+l.path, "/"+n.Path) {
			continue
		}
		fit := 0
		if quote != "" && strings.Contains(squeeze(l.text[1:]), quote) {
			fit += 8
		}
		if n.Line > 0 && n.Line == l.number && (fit > 0 || n.Path != "") {
			fit += 4
		}
		if fit > 0 {
			fit += slices.Index([]byte("- +"), l.sign)
		}
		if fit > best {
			best, at = fit, i
		}
	}
	if at >= 0 {
		lines[at].marks += n.Mark + " "
	}
}

// squeeze drops white space, which critics seldom quote exactly.
func squeeze(code string) string { return strings.Join(strings.Fields(code), "") }
