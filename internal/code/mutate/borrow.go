package mutate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
)

// Most small fixes repeat code that the same file already has. The edits here take it from the lines and names most like the faulty one.

var (
	piece    = lazy.Regexp(`[\pL\pN_]+|"+|[-+*/%<>=!&|:]+|\S`)
	nameWord = lazy.Regexp(`\p{Lu}?\p{Ll}{3,}|\p{Lu}{3,}`)
)

// vocabulary is a file cut into pieces: names, strings, operators and punctuation.
type vocabulary struct {
	// pieces holds those of each line, from 1.
	pieces [][]span
	// lines lists the lines that hold a piece.
	lines map[string][]int
}

func (r *Repairer) readVocabulary() vocabulary {
	v := vocabulary{pieces: make([][]span, len(r.starts)-1), lines: map[string][]int{}}
	for n := 1; n < len(v.pieces); n++ {
		line := r.line(n)
		for _, at := range piece().FindAllStringIndex(r.code[line.start:line.end], -1) {
			p := span{line.start + at[0], line.start + at[1]}
			if v.pieces[n] = append(v.pieces[n], p); !slices.Contains(v.lines[r.of(p)][max(len(v.lines[r.of(p)])-1, 0):], n) {
				v.lines[r.of(p)] = append(v.lines[r.of(p)], n)
			}
		}
	}
	return v
}

func (r *Repairer) texts(pieces []span) []string {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = r.of(p)
	}
	return texts
}

// best returns the keys with the highest scores, at most n of them.
func best[K cmp.Ordered](scores map[K]float64, n int) []K {
	keys := slices.SortedFunc(maps.Keys(scores), func(a, b K) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return keys[:min(len(keys), n)]
}

// similarLines returns the lines that share the most pieces with the site, counting rare pieces for more.
func (s *site) similarLines() []int {
	const most, common, longest = 6, 300, 80
	v, scores := s.vocabulary(), map[int]float64{}
	own := s.texts(v.pieces[s.number])
	for _, text := range slices.Compact(slices.Sorted(slices.Values(own))) {
		if lines := v.lines[text]; len(lines) <= common {
			for _, n := range lines {
				scores[n] += 1 / float64(len(lines)+3) / float64(len(own)+len(v.pieces[n]))
			}
		}
	}
	maps.DeleteFunc(scores, func(n int, _ float64) bool { return n == s.number || max(len(own), len(v.pieces[n])) > longest })
	return best(scores, most)
}

// borrow makes the line more like each similar one, and adds the statements that stand beside that one.
func (s *site) borrow() {
	own := s.vocabulary().pieces[s.number]
	for _, n := range s.similarLines() {
		other := s.vocabulary().pieces[n]
		var added []Edit
		take := func(at span, with string) {
			if source.Opened(source.Code(s.path, with)) == source.Opened(s.code[at.start:at.end]) {
				s.add(Borrow, at, with)
			}
		}
		// With the space around them, so that pieces do not run together.
		between := func(pieces []span, from, to int) span {
			at := span{pieces[0].start, pieces[len(pieces)-1].end}
			if from > 0 {
				at.start = pieces[from-1].end
			}
			if to < len(pieces) {
				at.end = pieces[to].start
			}
			return at
		}
		for _, d := range lcs.DiffLines(s.texts(own), s.texts(other)) {
			at, with := between(own, d.Start, d.End), s.of(between(other, d.ReplStart, d.ReplEnd))
			take(at, with)
			take(between(own, d.Start, len(own)), s.of(between(other, d.ReplStart, len(other))))
			if d.Start == d.End {
				added = append(added, Edit{Start: at.start, End: at.end, New: with})
			}
		}
		if len(added) > 1 { // such as a call around a value
			text := s.of(s.at)
			for _, e := range slices.Backward(added) {
				text = text[:e.Start-s.at.start] + e.New + text[e.End-s.at.start:]
			}
			take(s.at, text)
		}
		if s.indent(s.number) != "" && s.number != s.function.From {
			s.add(Borrow, span{s.at.start, s.at.start}, s.statementBefore(n))
			if next := s.starts[s.number+1]; n+1 < len(s.starts)-1 && s.isSimple(n+1) && s.isSimple(s.number) {
				s.add(Borrow, span{next, next}, s.moved(n+1, n+1))
			}
		}
	}
}

// statementBefore returns the short statement that ends just above a line, indented for the site, or "".
func (s *site) statementBefore(n int) string {
	const longest = 5
	for from := n - 1; from >= max(n-longest, 1); from-- {
		switch code := strings.TrimSpace(s.code[s.starts[from]:s.starts[from+1]]); {
		case code == "" || code == "}" || len(s.indent(from)) > len(s.indent(n)):
		case s.indent(from) == s.indent(n) && source.Opened(s.code[s.starts[from]:s.starts[n]]) == 0:
			return s.moved(from, n-1)
		default:
			return ""
		}
	}
	return ""
}

// moved returns the lines of code from one line to another, indented for the site.
func (s *site) moved(from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		if line := s.of(s.line(n)); strings.TrimSpace(line) != "" {
			text.WriteString(s.indent(s.number) + strings.TrimPrefix(line, s.indent(from)) + s.newline)
		}
	}
	return text.String()
}

// relatives replaces each name on the line by the file's other names that share a word with it, as Flags by LocalFlags.
func (s *site) relatives() {
	const most = 5
	for _, at := range s.vocabulary().pieces[s.number] {
		if name := s.code[at.start:at.end]; !slices.Contains(keywords, name) {
			words, scores := nameWord().FindAllString(name, -1), map[string]float64{}
			for _, w := range words {
				for _, other := range s.namesWith()[strings.ToLower(w)] {
					scores[other] += 1 / float64(len(name)+len(other))
				}
			}
			delete(scores, name)
			for _, other := range best(scores, most) {
				s.add(Rename, at, other)
			}
		}
	}
}

// indexNames lists the file's names by each of their words, in lower case.
func (r *Repairer) indexNames() map[string][]string {
	names := map[string][]string{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(word().FindAllString(r.code, -1)))) {
		for _, w := range nameWord().FindAllString(name, -1) {
			if !slices.Contains(keywords, name) {
				names[strings.ToLower(w)] = append(names[strings.ToLower(w)], name)
			}
		}
	}
	return names
}
