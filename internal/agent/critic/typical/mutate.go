package typical

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

type mutator struct{ *rand.Rand }

func pick[T any](m mutator, from []T) T { return from[m.IntN(len(from))] }

// vary returns a value with one small edit.
func (m mutator) vary(d *domain, v value) value {
	known := d.alike(v)
	if len(known) == 0 {
		return v
	}
	other := pick(m, known)
	switch v.kind {
	case integer, float:
		v.number = m.number(v, other.number)
	case text:
		v.text = m.text(v.text, other.text)
	case list:
		if len(v.items) == 0 || m.IntN(3) > 0 {
			v.items = sequence(m, v.items, other.items)
			break
		}
		fallthrough
	case tuple:
		if v.items = slices.Clone(v.items); len(v.items) > 0 {
			i := m.IntN(len(v.items))
			if twin := pick(m, v.items); twin.kind == v.items[i].kind && m.IntN(5) == 0 {
				v.items[i] = twin
			}
			v.items[i] = m.vary(d.at(v, i), v.items[i])
		}
	case opaque:
		return other
	}
	return v
}

func (m mutator) number(v value, other float64) float64 {
	n, sign := v.number, math.Copysign(1, other)
	choices := []float64{other, n + 1, n - 1, -n, 0, 1, sign, sign * float64(m.IntN(13)), sign * float64(m.IntN(13)), n * m.Float64(), other * m.Float64(), sign * math.Pow10(m.IntN(4))}
	if v.kind == float {
		return math.Round(100*pick(m, append(choices, math.Round(n), math.Floor(n)+0.5, n+other, n-other))) / 100
	}
	return math.Trunc(pick(m, choices))
}

var piece = regexp.MustCompile(`\pL+|\d+|(?s:.)`)

// text edits a string's characters, its words, or its runs of letters and of digits.
func (m mutator) text(s, other string) string {
	switch m.IntN(4) {
	case 0:
		return strings.Join(sequence(m, strings.Split(s, " "), strings.Split(other, " ")), " ")
	case 1:
		return strings.Join(sequence(m, piece.FindAllString(s, -1), piece.FindAllString(other, -1)), "")
	case 2:
		runes := []rune(s)
		if len(runes) == 0 {
			return other
		}
		i := m.IntN(len(runes))
		if same := slices.DeleteFunc([]rune(s+other), func(r rune) bool { return class(r) != class(runes[i]) }); len(same) > 0 {
			runes[i] = pick(m, same)
		}
		return string(runes)
	}
	return string(sequence(m, []rune(s), []rune(other)))
}

// sequence cuts, reorders or repeats items, or mixes in some of other.
func sequence[T any](m mutator, items, other []T) []T {
	if len(items) == 0 || len(other) == 0 {
		return slices.Clone(other)
	}
	items = slices.Clone(items)
	i, j, extra := m.IntN(len(items)), m.IntN(len(items)), pick(m, other)
	switch m.IntN(10) {
	case 0:
		return items[min(i, j) : max(i, j)+1]
	case 1:
		return items[i:min(len(items), i+m.IntN(3))]
	case 2:
		return slices.Delete(items, i, i+1)
	case 3:
		return slices.Insert(items, i, items[j])
	case 4:
		return slices.Insert(items, m.IntN(len(items)+1), extra)
	case 5:
		items[i] = extra
	case 6:
		items[i], items[j] = items[j], items[i]
	case 7:
		slices.Reverse(items)
	case 8:
		return append(items, other...)
	default:
		return slices.Repeat(items[i:i+1], 2+m.IntN(2))
	}
	return items
}
