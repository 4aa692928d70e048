package mutate

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// Repairer lists small edits that may repair a line. It goes by the look of the code, so many edits do not compile.
type Repairer struct {
	dialect
	path, text, code string
	// starts holds the offset of each line, from 1, and then the text's length.
	starts []int
	clues  clues
	// These are worked out when they are first needed.
	vocabulary func() vocabulary
	namesWith  func() map[string][]string
}

var (
	constant  = lazy.Regexp(`"+|\b\d[\d.]*\b|\b(?:None|nil|null|True|False|true|false)\b`)
	condition = lazy.Regexp(`^\s*(?:\} *)?(?:if|elif|else if|while|for)\s+(?:.*; )?(.*?)\s*[:{]\s*$`)
	assigned  = lazy.Regexp(`^\s*(?:return |yield |[^=(]*[^=!<>] ?= )(.*?);?\s*$`)
	settled   = lazy.Regexp(`(?:\blen\([^()]*\)|\.length) ?(?:(?:<|>=) ?0\b|[<>=!]=* ?-\d)|(?:<|>=) ?""`)
	plusOne   = lazy.Regexp(` ?[-+] ?1\b`)
	binary    = lazy.Regexp(`^ ?(?:[-+/%]|//|<<|>>|\*\*|in) ?$`)
)

// NewRepairer reads a file. failure is what the failing test reported.
func NewRepairer(path, text, failure string) *Repairer {
	r := &Repairer{dialect: dialectOf(path), path: path, text: text, code: source.Code(path, text), starts: []int{0, 0}, clues: readClues(failure)}
	r.vocabulary, r.namesWith = sync.OnceValue(r.readVocabulary), sync.OnceValue(r.indexNames)
	for line := range strings.Lines(r.code) {
		r.starts = append(r.starts, r.starts[len(r.starts)-1]+len(line))
	}
	return r
}

// line returns a line without its line end.
func (r *Repairer) line(n int) span {
	s := span{r.starts[n], r.starts[n+1]}
	return span{s.start, s.start + len(strings.TrimRight(r.code[s.start:s.end], " \t\r\n"))}
}

func (r *Repairer) of(s span) string { return r.text[s.start:s.end] }

// site is a line to repair, within its function.
type site struct {
	*Repairer
	number   int
	at       span
	function model.Span
	newline  string
	// names, fields and constants are those of the function, the nearest to the line first.
	names, fields, constants []string
	edits                    []Edit
}

// Repairs lists the edits to one line of a function, or of another declaration.
func (r *Repairer) Repairs(function model.Span, line int) []Edit {
	if function.To = min(function.To, len(r.starts)-2); !function.Contains(line) {
		return nil
	}
	s := &site{Repairer: r, number: line, at: r.line(line), function: function, newline: "\n"}
	if strings.HasSuffix(r.text[:s.at.start], "\r\n") {
		s.newline = "\r\n"
	}
	s.gather()
	s.tokens()
	s.operands()
	s.conditions()
	s.statements()
	s.relatives()
	s.borrow()
	s.quoted()
	s.catches()
	s.defines()
	return s.edits
}

func (s *site) add(op Operator, at span, with string) {
	// Making a test always true, or always false, often passes the tests and is never the fix.
	around := span{max(at.start-40, 0), min(at.end+8, len(s.text))}
	vacuous := len(settled().FindAllString(s.text[around.start:at.start]+with+s.text[at.end:around.end], -1)) > len(settled().FindAllString(s.of(around), -1))
	if with != s.of(at) && !vacuous {
		s.edits = append(s.edits, Edit{op, at.start, at.end, with, s.number})
	}
}

func (s *site) gather() {
	const most = 16
	keep := func(list *[]string, item string) {
		if len(*list) < most && !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
	for distance := 0; distance <= s.function.To-s.function.From; distance++ {
		for _, n := range []int{s.number - distance, s.number + distance} {
			if !s.function.Contains(n) {
				continue
			}
			line := s.line(n)
			code := s.code[line.start:line.end]
			for _, at := range word().FindAllStringIndex(code, -1) {
				switch name := code[at[0]:at[1]]; {
				case strings.HasSuffix(code[:at[0]], "."):
					keep(&s.fields, name)
				case !slices.Contains(keywords, name) && !strings.HasPrefix(code[at[1]:], "(") && !strings.HasPrefix(code[at[1]:], `"`):
					keep(&s.names, name)
				}
			}
			for _, at := range constant().FindAllStringIndex(code, -1) {
				if text := s.of(span{line.start + at[0], line.start + at[1]}); len(text) < 30 {
					keep(&s.constants, text)
				}
			}
		}
	}
}

// tokens replaces one operator, name or constant.
func (s *site) tokens() {
	code := s.code[s.at.start:s.at.end]
	for _, found := range token.FindAllStringIndex(code, -1) {
		at, old := span{s.at.start + found[0], s.at.start + found[1]}, code[found[0]:found[1]]
		for _, with := range flips[old] {
			s.add(Flip, at, with)
		}
		for _, group := range slices.Concat(commonlyAlike, s.alike) {
			if members := strings.Fields(group); slices.Contains(members, old) {
				for _, with := range members {
					s.add(Flip, at, with)
					s.everywhere(Flip, at, with)
				}
			}
		}
		if n, err := strconv.Atoi(old); err == nil {
			s.add(Shift, at, strconv.Itoa(n+1))
			s.add(Shift, at, strconv.Itoa(n-1))
		}
		others := s.names
		if strings.HasSuffix(code[:found[0]], ".") {
			others = s.fields
		}
		if slices.Contains(others, old) {
			for _, with := range others {
				s.add(Rename, at, with)
			}
		}
	}
	for _, found := range constant().FindAllStringIndex(code, -1) {
		at := span{s.at.start + found[0], s.at.start + found[1]}
		quotes := s.clues.quotes
		if strings.Contains(code[max(found[0]-3, 0):found[0]], "==") { // comparing with the test's own data would only fit that test
			quotes = nil
		}
		for _, with := range slices.Concat([]string{"0", "1", `""`}, quotes, s.constants, s.names[:min(len(s.names), 4)]) {
			s.add(Literal, at, with)
			s.everywhere(Literal, at, with)
		}
	}
}

// everywhere replaces a token in each of the few lines of the function that hold it, since a mistake is often copied.
func (s *site) everywhere(op Operator, at span, with string) {
	const few = 3
	old, rest := s.of(at), span{at.start, s.line(s.function.To).end}
	if n := strings.Count(s.of(rest), old); len(old) > 1 && n > 1 && n <= few {
		rest.end = rest.start + strings.LastIndex(s.of(rest), old) + len(old)
		s.add(op, rest, strings.ReplaceAll(s.of(rest), old, with))
	}
}

// operands changes, wraps or swaps the values that a line computes with.
func (s *site) operands() {
	code := s.code[s.at.start:s.at.end]
	for _, found := range plusOne().FindAllStringIndex(code, -1) {
		s.add(OffByOne, span{s.at.start + found[0], s.at.start + found[1]}, "")
	}
	all := values(s.code, s.at)
	operands := whole(s.code, all)
	for i, v := range operands {
		if after := strings.TrimLeft(s.code[v.end:max(v.end, s.at.end)], " "); strings.HasPrefix(after, "= ") || strings.HasPrefix(after, ":=") {
			continue
		}
		s.add(OffByOne, v, s.of(v)+" + 1")
		s.add(OffByOne, v, s.of(v)+" - 1")
		for _, wrap := range s.wraps {
			s.add(Wrap, v, fill(wrap, s.of(v)))
		}
		if open := strings.LastIndexByte(s.code[v.start:v.end], '['); s.lookup != "" && open > 0 && closing(s.code, v.start+open) == v.end {
			s.add(Wrap, span{v.start + open, v.end}, fill(s.lookup, s.text[v.start+open+1:v.end-1]))
		}
		if s.code[v.end-1] == ')' {
			s.passOn(v)
		}
		for _, part := range all {
			if part != v && part.start >= v.start && part.end <= v.end {
				s.add(Wrap, v, s.of(part))
			}
		}
		for _, next := range operands[i+1:] {
			if next.start > v.end && binary().MatchString(s.code[v.end:next.start]) {
				s.swap(v, next)
				s.add(Wrap, span{v.start, next.end}, s.of(v))
				s.add(Wrap, span{v.start, next.end}, s.of(next))
			}
		}
	}
	for _, items := range lists(s.code, s.at, ",") {
		for i := 1; i < len(items); i++ {
			s.swap(items[i-1], items[i])
			s.add(Wrap, span{items[i-1].end, items[i].end}, "")
		}
	}
}

// passOn gives a call one more of the function's own parameters, since forgetting to hand one on is a common mistake.
func (s *site) passOn(call span) {
	const most = 8
	heading := s.function.From
	for heading < s.function.To && strings.HasPrefix(strings.TrimSpace(s.of(s.line(heading))), "@") {
		heading++
	}
	parameters, comma := slices.Concat(lists(s.code, s.line(heading), ",")...), ", "
	if s.argument == "" || heading == s.number {
		return
	} else if s.code[call.end-2] == '(' {
		comma = ""
	}
	for _, p := range parameters[:min(len(parameters), most)] {
		if name := word().FindString(s.code[p.start:p.end]); name != "" && name != "self" && !slices.Contains(word().FindAllString(s.of(call), -1), name) {
			with := fill(s.argument, name)
			if stars := strings.Count(s.code[p.start:min(p.start+2, p.end)], "*"); stars > 0 {
				with = strings.Repeat("*", stars) + name
			}
			s.add(Wrap, span{call.end - 1, call.end - 1}, comma+with)
		}
	}
}

func (s *site) swap(a, b span) {
	s.add(Swap, span{a.start, b.end}, s.of(b)+s.text[a.end:b.start]+s.of(a))
}
