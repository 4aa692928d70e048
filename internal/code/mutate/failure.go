package mutate

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"agentschool/internal/text/lazy"
)

// clues are what a failing test's report offers to a repair.
type clues struct {
	// quotes are its short strings, with their quotation marks.
	quotes []string
	// respellings turn one of its strings into a similar one, as a wrong message into the one that is wanted.
	respellings [][2]string
	exceptions  []string
	// undefined is a name that was used before it had a value.
	undefined string
}

var (
	quotation = lazy.Regexp(`"[^"\n]{1,200}"|'[^'\n]{1,200}'`)
	exception = lazy.Regexp(`\b(?:[A-Z]\w*Error|StopIteration)\b`)
	unbound   = lazy.Regexp(`(?:name|variable) '(\w+)' (?:is not defined|referenced before|where it is not)|(\w+) is not defined`)
	caught    = lazy.Regexp(`^\s*except ([\w., ()]+?)(?: as \w+)?:`)
)

func readClues(failure string) (c clues) {
	const most, short = 6, 22
	var all []string
	for _, quote := range quotation().FindAllString(failure, 4*most) {
		if slices.Contains(all, quote) {
			continue
		}
		if all = append(all, quote); len(quote) <= short && len(c.quotes) < most && !strings.Contains(quote, `\`) {
			c.quotes = append(c.quotes, quote)
		}
	}
	for i := 1; i < len(all); i++ {
		a, b := all[i-1][1:len(all[i-1])-1], all[i][1:len(all[i])-1]
		c.respellings = slices.Concat(c.respellings, respellings(a, b), respellings(b, a))
	}
	for _, name := range exception().FindAllString(failure, most) {
		if name != "AssertionError" && !slices.Contains(c.exceptions, name) {
			c.exceptions = append(c.exceptions, name)
		}
	}
	if match := unbound().FindStringSubmatch(failure); match != nil {
		c.undefined = match[1] + match[2]
	}
	return c
}

// defines gives the undefined name a value before the line that first uses it, in each way that the file does elsewhere.
func (s *site) defines() {
	const most = 8
	name := s.clues.undefined
	uses := s.vocabulary().lines[name]
	if first := slices.IndexFunc(uses, s.function.Contains); first < 0 || uses[first] != s.number || s.number == s.function.From {
		return
	}
	before, found := span{s.at.start, s.at.start}, 0
	s.add(Reported, before, s.indent(s.number)+name+" = self."+name+s.newline)
	for _, n := range uses {
		if target, _, assigns := strings.Cut(s.of(s.line(n)), " = "); assigns && found < most && slices.Contains(word().FindAllString(target, -1), name) {
			s.add(Reported, before, s.moved(n, n))
			found++
		}
	}
}

// respellings returns the part of a that differs from b, and what b has there, with a little of the text on either side.
func respellings(a, b string) (found [][2]string) {
	edits := udiff.Strings(a, b)
	if len(edits) == 0 {
		return nil
	}
	from, rest := edits[0].Start, len(a)-edits[len(edits)-1].End
	if 3*(from+rest) < len(a) {
		return nil
	}
	const context = 3
	for _, around := range [][2]int{{context, 0}, {0, context}, {0, 0}} {
		from, rest := max(from-around[0], 0), max(rest-around[1], 0)
		if old := a[from : len(a)-rest]; old != "" {
			found = append(found, [2]string{old, b[from : len(b)-rest]})
		}
	}
	return found
}

// quoted corrects the text of each string on the line, and adds the failure's strings to a list of them.
func (s *site) quoted() {
	for _, at := range s.vocabulary().pieces[s.number] {
		if s.code[at.start] != '"' || at.end-at.start < 3 {
			continue
		}
		inside := span{at.start + 1, at.end - 1}
		s.add(Literal, inside, s.of(inside)+" ")
		s.add(Literal, inside, strings.TrimSpace(s.of(inside)))
		for _, r := range s.clues.respellings {
			if i := strings.LastIndex(s.of(inside), r[0]); i >= 0 {
				s.add(Reported, span{inside.start + i, inside.start + i + len(r[0])}, r[1])
			}
		}
		if rest := strings.TrimSpace(s.code[at.end:max(at.end, s.at.end)]); rest == "," || strings.IndexAny(rest, ")]}:") == 0 {
			for _, quote := range s.clues.quotes {
				s.add(Literal, span{at.end, at.end}, ", "+quote)
			}
		}
	}
}

// catches adds the exception that the failure names to a handler. A new handler would pass most tests by hiding the fault.
func (s *site) catches() {
	code := s.code[s.at.start:s.at.end]
	at := caught().FindStringSubmatchIndex(code)
	if at == nil {
		return
	}
	for _, name := range s.clues.exceptions {
		s.add(Reported, span{s.at.start + at[2], s.at.start + at[3]}, "("+strings.Trim(code[at[2]:at[3]], "()")+", "+name+")")
	}
}
