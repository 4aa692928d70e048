// Package vary makes new calls from known ones: simple edge cases, random variants, and shorter forms. It edits text,
// and knows no types, so a worker may find that a variant does not fit.
package vary

import (
	"slices"
	"strconv"
	"unicode"

	"agentschool/internal/agent/critic/behaviour/script"
)

// Bounds says which inputs a task's statement rules out.
type Bounds struct{ NoZero, NoNegative, NoEmpty bool }

// allow reports whether a value that was put into a call keeps to the bounds.
func (b Bounds) allow(d script.Dialect, value string) bool {
	if b == (Bounds{}) {
		return true
	}
	if end := value[max(len(value)-2, 0):]; b.NoEmpty && slices.Contains([]string{`""`, "''", "[]", "{}", "()"}, end) {
		return false
	}
	return !slices.ContainsFunc(d.Tokens(value), func(t *script.Node) bool {
		n, err := strconv.ParseFloat(t.Text, 64)
		return t.Kind == script.Number && err == nil && (n == 0 && b.NoZero || n < 0 && b.NoNegative)
	})
}

// list is a bracketed list that may be varied: a call's arguments, or a literal.
type list struct {
	*script.Node
	owner string // the name before the bracket
	call  bool
}

// with returns the list's text with other items.
func (l list) with(items ...string) string {
	text := l.With(items...)
	if end := len(text) - 2; l.call && text[end] == ',' {
		return text[:end] + ")"
	}
	return text
}

// slot is an argument, an element, or the value of an entry.
type slot struct {
	*script.Node
	in list
	// role is shared by slots that take like values: the key, or the called name and the position.
	role string
}

// sites are the places in a script that may be varied.
type sites struct {
	leaves []*script.Node
	lists  []list
	slots  []slot
}

func sitesOf(s script.Script) sites {
	var found sites
	for _, statement := range s.Statements {
		found.add(s.Dialect, statement, "")
	}
	return found
}

func (found *sites) add(d script.Dialect, expr *script.Node, role string) {
	for i, part := range expr.Kids {
		if part.Kind == script.Number || part.Kind == script.String || isBool(part.Text) {
			found.leaves = append(found.leaves, part)
		}
		if part.Kind != script.Group || d == script.Go && isOpaque(expr, i) {
			continue
		}
		if d == script.Go && part.Text[0] == '{' && slices.ContainsFunc(expr.Kids[:i], func(k *script.Node) bool { return k.Text == "func" }) {
			for _, statement := range part.Kids { // of a function's body, only the constants can be varied
				found.add(d, statement, role)
			}
			continue
		}
		// A number in an index mostly picks out one part of a result, and another would not exist.
		if i > 0 && part.Text[0] == '[' && expr.Kids[i-1].Kind != script.Mark && (d == script.Go || i < len(expr.Kids)-1) {
			continue
		}
		l := list{Node: part, owner: role + "[]", call: i > 0 && part.Text[0] == '(' && (expr.Kids[i-1].Kind != script.Mark || expr.Kids[i-1].Text == ">")}
		if i > 0 && expr.Kids[i-1].Kind == script.Word {
			l.owner = expr.Kids[i-1].Text
		}
		if l.call && script.IsVariable(l.owner) {
			l.owner = "()"
		}
		found.lists = append(found.lists, l)
		for position, item := range part.Kids {
			key, value := item.Entry()
			s := slot{value, l, key}
			if key == "" && l.call {
				s.role = l.owner + strconv.Itoa(position)
			} else if key == "" {
				s.role = l.owner
			}
			found.slots = append(found.slots, s)
			found.add(d, item, s.role)
		}
	}
}

func isBool(word string) bool {
	return word == "true" || word == "false" || word == "True" || word == "False"
}

// isOpaque reports whether a group of Go is part of a type, or sets private fields. No caller could vary those.
func isOpaque(expr *script.Node, at int) bool {
	group := expr.Kids[at]
	if at > 0 && slices.Contains([]string{"struct", "interface", "func", "new"}, expr.Kids[at-1].Text) || group.Text[0] == '[' && at < len(expr.Kids)-1 {
		return true
	}
	return slices.ContainsFunc(group.Kids, func(item *script.Node) bool {
		key, _ := item.Entry()
		return key != "" && unicode.IsLower(rune(key[0])) && !isBool(key)
	})
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
