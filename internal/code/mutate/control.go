package mutate

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/code/source"
)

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
	for _, inRange := range s.bounds() {
		s.add(Condition, span{all.start, all.start}, inRange+" "+s.and+" ")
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

// bounds lists the tests that each index on the line is within its list.
func (s *site) bounds() (tests []string) {
	for _, v := range values(s.code, s.at) {
		code := s.code[v.start:v.end]
		if open := strings.LastIndexByte(code, '['); open > 0 && closing(code, open) == len(code) && !strings.ContainsAny(code[open:], `:"`) {
			tests = append(tests, s.text[v.start+open+1:v.end-1]+" < "+fill(s.length, s.text[v.start:v.start+open]))
		}
	}
	return tests
}

func (r *Repairer) indent(n int) string {
	line := r.line(n)
	return r.text[line.start : line.end-len(strings.TrimLeft(r.code[line.start:line.end], " \t"))]
}

// isSimple reports whether a line is a whole statement that declares nothing.
func (r *Repairer) isSimple(n int) bool {
	return statement.MatchString(r.code[r.line(n).start:r.line(n).end])
}

// statement returns the site without its indent.
func (s *site) statement() span { return span{s.at.start + len(s.indent(s.number)), s.at.end} }

// laidOut fills in a pattern of several lines, and indents its later lines for the site.
func (s *site) laidOut(pattern string, parts ...any) string {
	indent, step := s.indent(s.number), "\t"
	if !strings.Contains(indent, "\t") {
		step = "    "
	}
	return strings.NewReplacer("\n\t", s.newline+indent+step, "\n", s.newline+indent).Replace(fmt.Sprintf(pattern, parts...))
}

// statements drops or moves a one-line statement, or adds one before it.
func (s *site) statements() {
	indent, newline := s.indent(s.number), s.newline
	if indent == "" || s.number == s.function.From {
		return
	}
	before, own, simple := span{s.at.start, s.at.start}, s.statement(), s.isSimple(s.number)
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
		if n == s.number || !s.isSimple(n) {
			continue
		}
		s.add(Add, before, indent+text+newline)
		if next := s.starts[n+1]; n > s.number {
			s.add(Move, span{s.at.start, next}, indent+text+newline+s.text[s.at.start:other.start])
		} else if strings.HasPrefix(code, indent) {
			s.add(Move, span{other.start, s.starts[s.number+1]}, s.text[next:s.starts[s.number+1]]+indent+text+newline)
		}
	}
	subjects := s.subjects(s.at)[:min(len(s.subjects(s.at)), 3)]
	if at := assigned().FindStringSubmatchIndex(s.code[s.at.start:s.at.end]); at != nil && simple {
		subjects = append(subjects, s.text[s.at.start+at[2]:s.at.start+at[3]])
	}
	for _, value := range subjects {
		for _, exit := range exits {
			for _, pattern := range s.empty {
				s.add(Add, before, indent+s.laidOut(s.guard, fill(pattern, value), exit)+newline)
			}
		}
		for _, pattern := range s.present {
			if simple {
				s.add(Add, own, s.laidOut(s.guard, fill(pattern, value), strings.TrimSuffix(s.of(own), ";")))
			}
		}
	}
}
