package typical

import (
	"math"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
)

type kind int

const (
	opaque kind = iota // kept as written, such as a boolean or a map
	integer
	float
	text
	list
	tuple
)

// value is a literal argument.
type value struct {
	kind   kind
	number float64
	// text is a string's value, an opaque value's source, or a list's type and opening bracket.
	text  string
	items []value
}

// maxExact is below the size at which a float64 loses whole numbers.
const maxExact = 1e15

// read parses an argument. ok is false if it names a variable or calls something.
func read(d script.Dialect, expr *script.Node) (v value, ok bool) {
	last, alone := expr.Last(), len(expr.Kids) == 1
	number, err := strconv.ParseFloat(last.Text, 64)
	switch {
	case alone && last.Kind == script.Number && err == nil && math.Abs(number) < maxExact:
		if strings.ContainsAny(last.Text, ".eE") {
			return value{kind: float, number: number}, true
		}
		return value{kind: integer, number: number}, true
	case alone && last.Kind == script.String && (d != script.Go || last.Text[0] != '\''):
		if prefix, s := script.Unquote(last.Text); prefix == "" {
			return value{kind: text, text: s}, true
		}
	case last.Kind == script.Group && (alone && (last.Text[0] != '{' || d == script.Go) || d == script.Go && strings.HasPrefix(expr.Text, "[]")):
		v = value{kind: list, text: strings.TrimSuffix(expr.Text, last.Text[1:])}
		if last.Text[0] == '(' {
			v.kind = tuple
		}
		for _, kid := range last.Kids {
			item, ok := read(d, kid)
			if !ok {
				return value{}, false
			}
			v.items = append(v.items, item)
		}
		return v, true
	}
	_, ok = d.Literal(expr.Text)
	return value{text: expr.Text}, ok
}

func (v value) source(d script.Dialect) string {
	switch v.kind {
	case integer:
		return strconv.FormatInt(int64(v.number), 10)
	case float:
		s := strconv.FormatFloat(math.Round(v.number*1e9)/1e9, 'f', -1, 64)
		if !strings.Contains(s, ".") {
			s += ".0"
		}
		return s
	case text:
		return d.Quote(v.text)
	case opaque:
		return v.text
	}
	items := make([]string, len(v.items))
	for i, item := range v.items {
		items[i] = item.source(d)
	}
	inside := strings.Join(items, ", ")
	if v.kind == tuple && len(items) == 1 && d == script.Python {
		inside += ","
	}
	return v.text + inside + map[byte]string{'(': ")", '[': "]", '{': "}"}[v.text[len(v.text)-1]]
}

func (v value) isNumber() bool { return v.kind == integer || v.kind == float }

// size is a number's value, or the length of a string or a list.
func (v value) size() float64 {
	switch v.kind {
	case text:
		return float64(len([]rune(v.text)))
	case list, tuple:
		return float64(len(v.items))
	}
	return v.number
}
