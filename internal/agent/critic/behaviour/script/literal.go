package script

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Same reports whether two values are written alike, apart from the last digits of floats. Reordering a sum changes those.
func (d Dialect) Same(a, b string) bool {
	return a == b || strings.Contains(a+b, ".") && slices.EqualFunc(d.Tokens(a), d.Tokens(b), func(x, y *Node) bool {
		floats := x.Kind == Number && y.Kind == Number && (isFloat(x.Text) && isFloat(y.Text) || d != Python && isFloat(x.Text+y.Text))
		return x.Text == y.Text || floats && near(x.Text, y.Text, 1e-11, 1e-13)
	})
}

func isFloat(number string) bool {
	return strings.ContainsAny(number, ".e") && !strings.Contains(number, "x")
}

func near(a, b string, relative, absolute float64) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= absolute+relative*math.Abs(y)
}

// Literal is a value as a statement or a critic would write it, without the details that they get wrong: its type's
// name, its kind of brackets, and the order of a map or a set.
type Literal struct {
	kind  Kind // Number, String, Group, or Word for a null
	text  string
	Items []Literal
}

// Literal reads a value that has no names in it. Several values between commas are read as a list.
func (d Dialect) Literal(text string) (Literal, bool) {
	s := d.Parse("(" + text + ")")
	if len(s.Statements) != 1 || strings.TrimSpace(text) == "" {
		return Literal{}, false
	}
	return d.literal(s.Statements[0])
}

var words = map[string]Literal{
	"true": {kind: Number, text: "1"}, "false": {kind: Number, text: "0"},
	"none": {kind: Word}, "nil": {kind: Word}, "null": {kind: Word}, "undefined": {kind: Word},
}

func (d Dialect) literal(expr *Node) (Literal, bool) {
	if key, value := expr.Entry(); key != "" {
		name, known := d.Literal(key)
		if !known {
			name = Literal{kind: String, text: key}
		}
		item, ok := d.literal(value)
		return Literal{kind: Group, Items: []Literal{name, item}}, ok
	}
	last, alone := expr.Last(), len(expr.Kids) == 1
	switch {
	case last.Kind == Group && (alone || expr.Text == "set()" || d == Go && (last.Text[0] == '{' || isConversion(expr))):
		return d.collection(last)
	case !alone:
	case last.Kind == Number:
		if whole, ok := new(big.Int).SetString(last.Text, 0); ok {
			return Literal{kind: Number, text: whole.String()}, true
		}
		return Literal{kind: Number, text: last.Text}, true
	case last.Kind == String:
		_, text := Unquote(last.Text)
		if d == Go && last.Text[0] == '\'' && text != "" {
			return Literal{kind: Number, text: strconv.Itoa(int([]rune(text)[0]))}, true
		}
		return Literal{kind: String, text: text}, true
	}
	word, ok := words[strings.ToLower(expr.Text)]
	return word, ok
}

func isConversion(expr *Node) bool {
	name := strings.TrimRight(strings.TrimSuffix(expr.Text, expr.Last().Text), "123468")
	return expr.Last().Text == "(nil)" || slices.Contains([]string{"int", "uint", "float", "byte", "rune", "[]byte", "[]uint"}, name)
}

func (d Dialect) collection(group *Node) (Literal, bool) {
	list := Literal{kind: Group}
	for _, kid := range group.Kids {
		item, ok := d.literal(kid)
		if !ok {
			return Literal{}, false
		}
		list.Items = append(list.Items, item)
	}
	if len(list.Items) == 1 && group.Text[0] == '(' && !strings.HasSuffix(group.Text, ",)") {
		return list.Items[0], true
	}
	if group.Text[0] == '{' && len(group.Kids) > 0 {
		if key, _ := group.Kids[0].Entry(); key != "" || d != Go {
			slices.SortFunc(list.Items, func(a, b Literal) int { return strings.Compare(a.order(), b.order()) })
		}
	}
	return list, true
}

func (l Literal) order() string {
	text := l.text
	for _, item := range l.Items {
		text += item.order() + "\x00"
	}
	return text
}

// Comparable reports whether a function could return both, which in Go must be of one type.
func (d Dialect) Comparable(a, b Literal) bool {
	return d != Go || a.kind == b.kind || a.kind == Word || b.kind == Word
}

// Equal compares two literals leniently. Floats may be rounded, and Go's nil equals an empty slice or map.
func (d Dialect) Equal(got, want Literal) bool {
	empty := func(l Literal) bool { return l.kind == Word || l.kind == Group && len(l.Items) == 0 }
	switch {
	case d == Go && empty(got) && empty(want):
		return true
	case got.kind != want.kind:
		return false
	case got.kind == Number && isFloat(got.text+want.text):
		return got.text == want.text || near(got.text, want.text, 1e-6, 1e-9)
	}
	return got.text == want.text && slices.EqualFunc(got.Items, want.Items, d.Equal)
}
