package mutate

import (
	"slices"
	"strings"

	"agentschool/internal/text/lazy"
)

// span is the bytes from start to end.
type span struct{ start, end int }

var (
	word     = lazy.Regexp(`[\pL_][\pL\pN_]*`)
	keywords = strings.Fields(`and as assert async await break case catch chan class const continue def default defer del elif else except
		false finally fn for from func function go goto if import in interface is lambda let map match mut new nil None not null or pass
		raise range return select struct switch this throw True False true try type typeof undefined var while with yield _`)
)

// closing returns the offset after the bracket that closes the one at open, or -1.
func closing(code string, open int) int {
	depth := 0
	for at := open; at < len(code); at++ {
		switch code[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return -1
}

// values finds each name that begins in a part of masked code, with every chain of fields, calls and indexes that it
// starts: a, a.b(c) and a.b(c)[d].
func values(code string, part span) (found []span) {
	for _, at := range word().FindAllStringIndex(code[part.start:part.end], -1) {
		start, end := part.start+at[0], part.start+at[1]
		if start > 0 && strings.ContainsRune(".0123456789", rune(code[start-1])) || slices.Contains(keywords, code[start:end]) {
			continue
		}
		for end > 0 {
			next := code[min(end, len(code)-1)]
			if next != '(' && next != '"' {
				found = append(found, span{start, end})
			}
			switch field := word().FindStringIndex(code[min(end+1, part.end):part.end]); {
			case end == len(code):
				end = -1
			case next == '(' || next == '[':
				end = closing(code, end)
			case next == '.' && field != nil && field[0] == 0:
				end += 1 + field[1]
			default:
				end = -1
			}
		}
	}
	return found
}

// whole keeps the values that no longer chain continues.
func whole(code string, all []span) []span {
	return slices.DeleteFunc(slices.Clone(all), func(v span) bool { return v.end < len(code) && strings.ContainsRune(".[", rune(code[v.end])) })
}

// split cuts masked code at each separator that is outside brackets, and trims the pieces.
func split(code string, part span, separators ...string) (pieces []span) {
	start := part.start
	add := func(end int) {
		text := code[start:end]
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			from := start + strings.Index(text, trimmed)
			pieces = append(pieces, span{from, from + len(trimmed)})
		}
	}
	for at := part.start; at < part.end; at++ {
		if strings.ContainsRune("([{", rune(code[at])) {
			at = max(at, min(closing(code, at), part.end)-1)
		} else if i := slices.IndexFunc(separators, func(s string) bool { return strings.HasPrefix(code[at:part.end], s) }); i >= 0 {
			add(at)
			start = at + len(separators[i])
			at = start - 1
		}
	}
	add(part.end)
	return pieces
}

// lists returns the items between each pair of brackets that opens in a part of masked code.
func lists(code string, part span, separators ...string) (found [][]span) {
	for at := part.start; at < part.end; at++ {
		if code[at] == '(' || code[at] == '[' {
			if end := closing(code, at); end > 0 {
				found = append(found, split(code, span{at + 1, end - 1}, separators...))
			}
		}
	}
	return found
}
