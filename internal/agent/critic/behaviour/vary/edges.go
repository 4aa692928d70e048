package vary

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
)

// large is too much for an exponential algorithm, and nothing to any other.
const large = 50

// Edge is a call with one argument replaced by a simple edge case of its type.
type Edge struct {
	Call string
	// Garbled is set if a string changed, and so may have lost its format.
	Garbled bool
}

// Edges returns a call's edge cases: the few plainest, or with rich the next ones.
func Edges(s script.Script, bounds Bounds, rich bool) []Edge {
	call, ok := s.Call()
	if !ok {
		return nil
	}
	var found []Edge
	for i, arg := range call.Args.Kids {
		_, value := arg.Entry()
		texts := edges(s.Dialect, value, rich)
		for _, earlier := range call.Args.Kids[:i] {
			if _, tie := earlier.Entry(); rich && shape(tie) == shape(value) {
				texts = append(texts, tie.Text)
			}
		}
		for _, text := range texts {
			if text != value.Text && bounds.allow(s.Dialect, withoutKnown(s.Dialect, text, value.Text)) {
				garbled := slices.ContainsFunc(s.Tokens(text), func(t *script.Node) bool { return t.Kind == script.String && !strings.Contains(value.Text, t.Text) })
				found = append(found, Edge{s.Replace(value, text), garbled})
			}
		}
	}
	return found
}

// withoutKnown blanks the numbers that a value had before it was varied, since the bounds evidently allow those.
func withoutKnown(d script.Dialect, text, before string) string {
	known := script.Texts(d.Tokens(before))
	for _, t := range slices.Backward(d.Tokens(text)) {
		if t.Kind == script.Number && slices.Contains(known, t.Text) {
			text = text[:t.From] + "n" + text[t.To:]
		}
	}
	return text
}

// shape is alike for values of one type, as far as their text shows.
func shape(value *script.Node) string {
	switch last := value.Last(); {
	case last.Kind == script.Group:
		return strings.TrimSuffix(value.Text, last.Text[1:])
	case last.Kind == script.Number && strings.Contains(last.Text, "."):
		return "float"
	case isBool(value.Text):
		return "bool"
	case last.Kind == script.Word:
		return value.Text
	default:
		return strconv.Itoa(int(last.Kind))
	}
}

func edges(d script.Dialect, value *script.Node, rich bool) []string {
	var texts []string
	last := value.Last()
	switch {
	case isBool(last.Text) && !rich:
		texts = []string{d.Bool(strings.ToLower(last.Text) == "false")}
	case last.Kind == script.Number:
		n, _ := strconv.ParseFloat(last.Text, 64)
		for _, edge := range either(rich, []float64{2, 2 * n, large}, []float64{0, 1, -n, n - 1, n + 1}) {
			texts = append(texts, numberLike(d, last.Text, edge))
		}
	case last.Kind == script.String && (d != script.Go || last.Text[0] != '\''):
		prefix, text := script.Unquote(last.Text)
		for _, edge := range stringEdges(text, rich) {
			texts = append(texts, prefix+d.Quote(edge))
		}
	case last.Kind == script.Group && last.Text[0] == '(':
		if items := script.Texts(last.Kids); len(value.Kids) == 1 && !rich { // a tuple's length is usually part of its type
			slices.Reverse(items)
			texts = []string{last.With(items...)}
		}
	case last.Kind == script.Group && (len(value.Kids) == 1 || d == script.Go && !isOpaque(value, len(value.Kids)-1)):
		for _, items := range listEdges(d, value, rich) {
			texts = append(texts, last.With(items...))
		}
	}
	for i := range texts {
		texts[i] = strings.TrimSuffix(value.Text, last.Text) + texts[i]
	}
	return texts
}

// numberLike writes n as a float if like is one.
func numberLike(d script.Dialect, like string, n float64) string {
	if math.Abs(n) >= 1e18 || n != 0 && math.Abs(n) < 1e-9 {
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
	text := strconv.FormatFloat(math.Round(n*1e9)/1e9+0, 'f', -1, 64)
	if n == math.Trunc(n) {
		text = strconv.FormatInt(int64(n), 10)
	}
	if d != script.JavaScript && strings.Contains(like, ".") && !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func sequenceEdges[T any](items []T, rich bool) [][]T {
	n := len(items)
	if n == 0 {
		return nil
	}
	if rich {
		return [][]T{slices.Repeat(items[:1], n), items[:min(n, 2)], items[1:], items[:n-1], items[n-1:]}
	}
	reversed := slices.Clone(items)
	slices.Reverse(reversed)
	return [][]T{nil, items[:1], slices.Repeat(items, 2), reversed}
}

func stringEdges(text string, rich bool) []string {
	var texts []string
	for _, edge := range sequenceEdges([]rune(text), rich) {
		texts = append(texts, string(edge))
	}
	if runes := []rune(text); rich && text != "" {
		texts = append(texts, " "+text, text+" ", strings.ReplaceAll(text, " ", "  "), " ", strings.ToUpper(text), strings.ToLower(text),
			"a"+string(runes[1:]), string(runes[:len(runes)-1])+"a", text+"a")
	}
	return texts
}

func listEdges(d script.Dialect, value *script.Node, rich bool) [][]string {
	kids := value.Last().Kids
	if len(kids) == 0 {
		return nil
	}
	items := script.Texts(kids)
	lists := sequenceEdges(items, rich)
	if key, _ := kids[0].Entry(); key != "" {
		// A struct or an object needs its fields, unlike a map.
		if rich || d == script.JavaScript || d == script.Go && value.Kids[0].Text != "map" {
			return nil
		}
		return lists[:2]
	}
	if !rich {
		return lists
	}
	if !slices.ContainsFunc(kids, func(k *script.Node) bool { return len(k.Kids) > 1 || k.Last().Kind != script.Number }) {
		parse := func(text string) float64 { n, _ := strconv.ParseFloat(text, 64); return n }
		sorted := slices.SortedFunc(slices.Values(items), func(a, b string) int { return int(math.Copysign(1, parse(a)-parse(b))) })
		var negated, zeros []string
		for _, item := range items {
			negated, zeros = append(negated, numberLike(d, item, -parse(item))), append(zeros, numberLike(d, item, 0))
		}
		lists = append(lists, sorted, negated, zeros)
	}
	// Rows of one length are a grid, and stay one.
	if len(kids) > 1 && !slices.ContainsFunc(kids, func(k *script.Node) bool {
		return k.Last().Kind != script.Group || len(k.Last().Kids) != len(kids[0].Last().Kids)
	}) {
		return lists
	}
	for _, edge := range edges(d, kids[0], false) {
		lists = append(lists, append([]string{edge}, items[1:]...))
	}
	return lists
}

// InStep reports whether a call has several strings or lists as arguments, all of one length.
func InStep(s script.Script) bool {
	call, ok := s.Call()
	if !ok {
		return false
	}
	var lengths []int
	for _, arg := range call.Args.Kids {
		if last := arg.Last(); last.Kind == script.String {
			_, text := script.Unquote(last.Text)
			lengths = append(lengths, len(text))
		} else if last.Kind == script.Group && last.Text[0] != '(' {
			lengths = append(lengths, len(last.Kids))
		}
	}
	return len(lengths) > 1 && slices.Min(lengths) == slices.Max(lengths)
}
