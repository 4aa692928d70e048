package mutate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// Repairer lists small edits that may repair a line. It goes by the look of the code, so many edits do not compile.
type Repairer struct {
	dialect
	text, code string
	// starts holds the offset of each line, from 1, and then the text's length.
	starts []int
	// clues are the constants in the failure.
	clues []string
}

var (
	constant   = lazy.Regexp(`"+|\b\d[\d.]*\b|\b(?:None|nil|null|True|False|true|false)\b`)
	quotedClue = lazy.Regexp(`"[^"\n\\]{1,20}"|'[^'\n\\]{1,20}'`)
	condition  = lazy.Regexp(`^\s*(?:\} *)?(?:if|elif|else if|while|for)\s+(?:.*; )?(.*?)\s*[:{]\s*$`)
	assigned   = lazy.Regexp(`^\s*(?:return |yield |[^=(]*[^=!<>] ?= )(.*?);?\s*$`)
	plusOne    = lazy.Regexp(` ?[-+] ?1\b`)
	binary     = lazy.Regexp(`^ ?(?:[-+/%]|//|<<|>>|\*\*|in) ?$`)
)

// NewRepairer reads a file. failure is what the failing test reported.
func NewRepairer(path, text, failure string) *Repairer {
	r := &Repairer{dialect: dialectOf(path), text: text, code: source.Code(path, text), starts: []int{0, 0}, clues: quotedClue().FindAllString(failure, 6)}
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
	// names, fields and constants are those of the function, the nearest to the line first.
	names, fields, constants []string
	edits                    []Edit
}

// Repairs lists the edits to one line of a function, or of another declaration.
func (r *Repairer) Repairs(function model.Span, line int) []Edit {
	if function.To = min(function.To, len(r.starts)-2); !function.Contains(line) {
		return nil
	}
	s := &site{Repairer: r, number: line, at: r.line(line), function: function}
	s.gather()
	s.tokens()
	s.operands()
	s.conditions()
	s.statements()
	return s.edits
}

func (s *site) add(op Operator, at span, with string) {
	if with != s.of(at) {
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
					s.everywhere(at, with)
				}
			}
		}
		if n, err := strconv.Atoi(old); err == nil {
			s.add(Shift, at, strconv.Itoa(n+1))
			if n > 0 || !strings.Contains(code[:found[0]], "len(") { // no length is -1
				s.add(Shift, at, strconv.Itoa(n-1))
			}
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
		for _, with := range slices.Concat([]string{"0", "1", `""`}, s.clues, s.constants, s.names[:min(len(s.names), 4)]) {
			s.add(Literal, at, with)
			s.everywhere(at, with)
		}
	}
}

// everywhere replaces a token in each of the few lines of the function that hold it, since a mistake is often copied.
func (s *site) everywhere(at span, with string) {
	const few = 3
	old, rest := s.of(at), span{at.start, s.line(s.function.To).end}
	if n := strings.Count(s.of(rest), old); len(old) > 1 && n > 1 && n <= few {
		rest.end = rest.start + strings.LastIndex(s.of(rest), old) + len(old)
		s.add(Literal, rest, strings.ReplaceAll(s.of(rest), old, with))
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

func (s *site) swap(a, b span) {
	s.add(Swap, span{a.start, b.end}, s.of(b)+s.text[a.end:b.start]+s.of(a))
}

// conditions negates, drops or adds one part of a condition.
func (s *site) conditions() {
	code := s.code[s.at.start:s.at.end]
	match := condition().FindStringSubmatchIndex(code)
	if match == nil {
		if match = assigned().FindStringSubmatchIndex(code); match == nil || !strings.Contains(code, s.and) && !strings.Contains(code, s.or) {
			return
		}
	}
	all := span{s.at.start + match[2], s.at.start + match[3]}
	if s.code[min(all.start, len(s.code)-1)] == '(' && closing(s.code, all.start) == all.end {
		all = span{all.start + 1, all.end - 1}
	}
	parts := split(s.code, all, " "+s.and+" ", " "+s.or+" ")
	for i, part := range parts {
		s.add(Condition, part, fill(s.not, s.of(part)))
		if i > 0 {
			s.add(Condition, span{parts[i-1].end, part.end}, "")
			s.add(Condition, span{parts[i-1].start, part.start}, "")
		}
		if bare := strings.TrimPrefix(strings.TrimPrefix(s.of(part), "not "), "!"); !strings.Contains(bare, " ") {
			for _, pattern := range s.truthy {
				s.add(Condition, part, fill(pattern, bare))
			}
		}
	}
	for _, value := range s.subjects(all) {
		for _, pattern := range s.empty {
			s.add(Condition, span{all.start, all.start}, fill(pattern, value)+" "+s.or+" ")
		}
		for _, pattern := range s.present {
			s.add(Condition, span{all.start, all.start}, fill(pattern, value)+" "+s.and+" ")
		}
	}
}

// subjects lists what is worth testing before some code runs: its own values, and then the nearest names.
func (s *site) subjects(code span) (list []string) {
	const most = 6
	for _, v := range values(s.code, code) {
		if text := s.of(v); !strings.ContainsAny(text, "([") && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	for _, name := range s.names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list[:min(len(list), most)]
}

// statements drops or moves a one-line statement, or adds one before it.
func (s *site) statements() {
	indent := s.text[s.at.start : s.at.end-len(strings.TrimLeft(s.code[s.at.start:s.at.end], " \t"))]
	if indent == "" || s.number == s.function.From {
		return
	}
	newline, step := "\n", "\t"
	if strings.HasSuffix(s.text[:s.at.start], "\r\n") {
		newline = "\r\n"
	}
	if !strings.Contains(indent, "\t") {
		step = "    "
	}
	layout := strings.NewReplacer("\n\t", newline+indent+step, "\n", newline+indent)
	before, own := span{s.at.start, s.at.start}, span{s.at.start + len(indent), s.at.end}
	simple := statement.MatchString(s.code[s.at.start:s.at.end])
	if simple {
		s.add(Drop, own, s.nothing)
	}
	exits := slices.Clone(s.exits)
	for n := s.function.From + 1; n <= s.function.To; n++ {
		other := s.line(n)
		code := s.code[other.start:other.end]
		text := strings.TrimSpace(s.of(other))
		if strings.HasPrefix(text, "return ") && source.Opened(code) == 0 && len(exits) < len(s.exits)+2 {
			exits = append(exits, strings.TrimSuffix(text, ";"))
		}
		if n == s.number || !statement.MatchString(code) {
			continue
		}
		s.add(Add, before, indent+text+newline)
		if next := s.starts[n+1]; n > s.number {
			s.add(Move, span{s.at.start, next}, indent+text+newline+s.text[s.at.start:other.start])
		} else if strings.HasPrefix(code, indent) {
			s.add(Move, span{other.start, s.starts[s.number+1]}, s.text[next:s.starts[s.number+1]]+indent+text+newline)
		}
	}
	for _, value := range s.subjects(s.at)[:min(len(s.subjects(s.at)), 3)] {
		for _, exit := range exits {
			for _, pattern := range s.empty {
				s.add(Add, before, indent+layout.Replace(fmt.Sprintf(s.guard, fill(pattern, value), exit))+newline)
			}
		}
		for _, pattern := range s.present {
			if simple {
				s.add(Add, own, layout.Replace(fmt.Sprintf(s.guard, fill(pattern, value), strings.TrimSuffix(s.of(own), ";"))))
			}
		}
	}
}
