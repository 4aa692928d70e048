package repair

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// window is the lines of a suspect that a model is asked to write again. It leaves out comments and blank lines, since
// most of a weak model's time goes on writing lines that do not change.
type window struct {
	model.Suspect
	file *file
	// lines are the numbers of its lines. whole is set if they are all the code of the suspect.
	lines []int
	whole bool
	// chance is that of the fault being in these lines.
	chance float64
}

// file is a source file cut into lines, counted from 1.
type file struct {
	path, text  string
	lines, code []string
	// starts holds the offset of each line, and then the file's length.
	starts []int
}

func newFile(path, text string) *file {
	f := &file{path: path, text: text, starts: []int{0, 0}}
	for line := range strings.Lines(text) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	text = "\n" + strings.ReplaceAll(text, "\r\n", "\n")
	f.lines, f.code = strings.Split(text, "\n"), strings.Split(source.Code(path, text), "\n")
	return f
}

// newline returns how a line ends, since a file may mix both kinds. The last line may have no end, and goes by the one before.
func (f *file) newline(n int) string {
	if strings.HasSuffix(f.text[:strings.LastIndexByte(f.text[:f.starts[n+1]], '\n')+1], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// codeLines lists the lines of a span that are not blank, comments or docstrings.
func (f *file) codeLines(s model.Span) (lines []int) {
	for n := s.From; n <= min(s.To, len(f.starts)-2, len(f.code)-1); n++ {
		if strings.Trim(f.code[n], "\" \t") != "" && strings.TrimSpace(strings.ReplaceAll(f.code[n], `"`, "")) != "r" {
			lines = append(lines, n)
		}
	}
	return lines
}

func (f *file) join(lines []int) string {
	var text strings.Builder
	for _, n := range lines {
		text.WriteString(f.lines[n] + "\n")
	}
	return text.String()
}

// windows covers a suspect's likeliest lines with windows of at most size lines, the likeliest first.
func windows(f *file, s model.Suspect, rank, size int) (found []window) {
	code, chances := f.codeLines(s.Span), lineChances(s, rank)
	for len(found) < 3 && len(code) > 0 {
		best := window{Suspect: s, file: f, whole: len(code) <= size}
		for from := range max(len(code)-size+1, 1) {
			lines, sum := code[from:min(from+size, len(code))], 0.0
			for i, n := range lines {
				// A line at the edge lacks the code around it.
				if sum += chances[n]; !best.whole && (i < 2 || i >= len(lines)-2) {
					sum -= chances[n] / 2
				}
			}
			if sum > best.chance {
				best.lines, best.chance = lines, sum
			}
		}
		if best.chance == 0 {
			break
		}
		found = append(found, best)
		maps.DeleteFunc(chances, func(line int, _ float64) bool { return slices.Contains(best.lines, line) })
	}
	return found
}

// text returns the window's code, without the indent that all its lines share.
func (w window) text() string {
	var text strings.Builder
	for _, n := range w.lines {
		text.WriteString(strings.TrimPrefix(w.file.lines[n], w.indent()) + "\n")
	}
	return text.String()
}

func (w window) indent() string {
	return indentOf(w.file.lines[slices.MinFunc(w.lines, func(a, b int) int {
		return cmp.Compare(len(indentOf(w.file.lines[a])), len(indentOf(w.file.lines[b])))
	})])
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// hunk replaces the window's lines from index from up to index to.
type hunk struct {
	from, to int
	with     []string
}

// mostHunks is the number of separate changes above which a reply is taken only whole.
const mostHunks = 6

// candidates turns a rewrite of the window into edits. A weak model often makes the right change along with wrong ones, so
// each change is also tried alone, and left out.
func (w window) candidates(code string, cutOff bool, from *Result) (found []candidate) {
	hunks := w.hunks(code)
	if cutOff && len(hunks) > 0 && hunks[len(hunks)-1].to == len(w.lines) {
		hunks = hunks[:len(hunks)-1]
	}
	subsets := [][]hunk{hunks}
	for i := range hunks {
		if len(hunks) > 1 && len(hunks) <= mostHunks {
			subsets = append(subsets, hunks[i:i+1], slices.Delete(slices.Clone(hunks), i, i+1), hunks[i:min(i+2, len(hunks))])
		}
		// A change of several lines into as many is probably several changes.
		if h := hunks[i]; h.to-h.from == len(h.with) && len(h.with) > 1 && len(h.with) <= mostHunks {
			for j := range h.with {
				subsets = append(subsets, []hunk{{h.from + j, h.from + j + 1, h.with[j : j+1]}})
			}
		}
	}
	for _, subset := range subsets {
		// A model that stops early, or shows only what it changed, did not mean to delete the rest.
		if slices.ContainsFunc(subset, func(h hunk) bool { return len(h.with) > 0 }) || len(hunks) == 1 && hunks[0].to-hunks[0].from == 1 {
			found = append(found, w.apply(subset, from))
		}
	}
	return found
}

// candidatesAt takes some code as the replacement of one of the window's lines, or of as many lines as it has from there on.
func (w window) candidatesAt(line int, code string, cutOff bool, from *Result) (found []candidate) {
	if i := slices.Index(w.lines, line); i >= 0 {
		for _, n := range []int{1, max(strings.Count(code, "\n"), 1)} {
			part := w
			part.lines = w.lines[i:min(i+n, len(w.lines))]
			found = append(found, part.candidates(code, cutOff, from)...)
		}
	}
	return found
}

// hunks compares a rewrite with the window, ignoring comments and spacing.
func (w window) hunks(code string) (hunks []hunk) {
	reply := newFile(w.Path, code)
	lines := reply.codeLines(model.Span{From: 1, To: len(reply.lines)})
	written := w.reindented(reply, lines)
	key := func(line string) string {
		masked := source.Code(w.Path, line)
		text := strings.Join(strings.Fields(line[:len(strings.TrimRight(masked, " \t"))]), "")
		if source.LineComment(w.Path) == "#" {
			return indentOf(line) + text
		}
		return text
	}
	var before, after []string
	for _, n := range w.lines {
		before = append(before, key(w.file.lines[n]))
	}
	for _, line := range written {
		after = append(after, key(line))
	}
	for _, d := range lcs.DiffLines(before, after) {
		hunks = append(hunks, hunk{d.Start, d.End, written[d.ReplStart:d.ReplEnd]})
	}
	return hunks
}

// reindented returns a reply's lines with the file's kind of indent, moved to line up with the first line that both have.
func (w window) reindented(reply *file, lines []int) []string {
	const tab = "    "
	width := func(line string) int { return len(strings.ReplaceAll(indentOf(line), "\t", tab)) }
	shift := width(w.indent())
	for _, n := range slices.Backward(lines) {
		same := func(own int) bool { return strings.TrimSpace(w.file.lines[own]) == strings.TrimSpace(reply.lines[n]) }
		if i := slices.IndexFunc(w.lines, same); i >= 0 && len(strings.TrimSpace(reply.lines[n])) > 1 {
			shift = width(w.file.lines[w.lines[i]]) - width(reply.lines[n])
		}
	}
	tabs := strings.Contains(w.file.join(w.lines), "\t")
	var written []string
	for _, n := range lines {
		indent := strings.Repeat(" ", max(width(reply.lines[n])+shift, 0))
		if tabs {
			indent = strings.ReplaceAll(indent, tab, "\t")
		}
		written = append(written, indent+strings.TrimSpace(reply.lines[n]))
	}
	return written
}

// apply makes one edit of some hunks. The comments between the lines that stay are kept.
func (w window) apply(hunks []hunk, from *Result) candidate {
	f := w.file
	first, last := w.lines[0], w.lines[len(w.lines)-1]
	replaced := map[int][]string{}
	for n := first; n <= last; n++ {
		replaced[n] = []string{f.lines[n]}
	}
	for _, h := range hunks {
		for _, n := range w.lines[h.from:h.to] {
			replaced[n] = nil
		}
		if h.from < h.to || h.from < len(w.lines) && h.from <= 1 { // below a function's first line is its docstring
			replaced[w.lines[h.from]] = slices.Concat(h.with, replaced[w.lines[h.from]])
		} else {
			replaced[w.lines[h.from-1]] = slices.Concat(replaced[w.lines[h.from-1]], h.with)
		}
	}
	var text strings.Builder
	for n := first; n <= last; n++ {
		for _, line := range replaced[n] {
			text.WriteString(line + f.newline(n))
		}
	}
	return candidate{w.Path, f.starts[first], f.starts[last+1], text.String(), from, 0}
}
