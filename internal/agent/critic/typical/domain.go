package typical

import (
	"cmp"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// domain holds the values that the known calls have in one place, such as the items of their second argument.
type domain struct {
	known []value
	// items is the domain of a list's items, and fields that of each position of a tuple or of the arguments.
	items  *domain
	fields []*domain
	// mayBeEmpty allows an empty string, though no known call has one.
	mayBeEmpty bool
}

func (d *domain) add(v value) {
	d.known = append(d.known, v)
	for i, item := range v.items {
		d.at(v, i).add(item)
	}
}

// at returns the domain of a value's item.
func (d *domain) at(v value, i int) *domain {
	if v.kind == list {
		d.items = cmp.Or(d.items, &domain{})
		return d.items
	}
	for len(d.fields) <= i {
		d.fields = append(d.fields, &domain{})
	}
	return d.fields[i]
}

// alike returns the known values of v's kind. Whole numbers and floats count as one kind.
func (d *domain) alike(v value) []value {
	return slices.DeleteFunc(slices.Clone(d.known), func(k value) bool { return k.kind != v.kind && (!k.isNumber() || !v.isNumber()) })
}

// contains reports whether v has every property that all the known values of its kind have.
func (d *domain) contains(v value) bool {
	known := d.alike(v)
	keeps := func(property func(value) bool) bool {
		return property(v) || slices.ContainsFunc(known, func(k value) bool { return !property(k) })
	}
	// Sentences that all have the same number of words follow a template.
	if v.kind == text && len(known) > 2 && len(strings.Fields(known[0].text)) > 2 &&
		!slices.ContainsFunc(known, func(k value) bool { return len(strings.Fields(k.text)) != len(strings.Fields(known[0].text)) }) {
		return slices.ContainsFunc(known, func(k value) bool { return withoutDigits(k.text) == withoutDigits(v.text) })
	}
	if v.kind == text && isFreeText(known) && (v.text != "" || d.mayBeEmpty) {
		return hasKnownLetters(strings.ReplaceAll(v.text, " ", ""), known)
	}
	if len(known) == 0 || !keeps(func(k value) bool { return k.size() > 0 }) || !keeps(func(k value) bool { return k.size() >= 0 }) ||
		!keeps(func(k value) bool { return k.size() > 1 }) {
		return false
	}
	switch v.kind {
	case integer, float:
		return slices.ContainsFunc(known, func(k value) bool { return math.Abs(k.number) >= math.Abs(v.number) })
	case text:
		return hasKnownLetters(v.text, known) && hasKnownWords(v.text, known) && !slices.ContainsFunc(textProperties, func(p func(string) bool) bool {
			return !keeps(func(k value) bool { return p(k.text) })
		})
	case list, tuple:
		for i, item := range v.items {
			if !d.at(v, i).contains(item) {
				return false
			}
		}
		if v.kind == tuple {
			return relationsHold(v, keeps)
		}
		return !slices.ContainsFunc(listProperties, func(p func(value) bool) bool { return !keeps(p) }) && keeps(func(k value) bool { return k.size() == known[0].size() })
	}
	return true
}

var listProperties = []func(value) bool{
	func(v value) bool { // in order
		return slices.IsSortedFunc(v.items, func(a, b value) int { return cmp.Compare(a.number, b.number) })
	},
	func(v value) bool { return distinct(v.items) },
	func(v value) bool { return len(v.items)%2 == 0 },
	func(v value) bool { // a grid
		return !slices.ContainsFunc(v.items, func(row value) bool { return len(row.items) != len(v.items[0].items) })
	},
	func(v value) bool { // a square
		return !slices.ContainsFunc(v.items, func(row value) bool { return row.kind == list && len(row.items) != len(v.items) })
	},
	func(v value) bool { // no cell twice
		var cells []value
		for _, row := range v.items {
			cells = append(cells, row.items...)
		}
		return distinct(cells)
	},
}

func distinct(values []value) bool {
	for i, v := range values {
		if slices.ContainsFunc(values[:i], func(other value) bool { return reflect.DeepEqual(v, other) }) {
			return false
		}
	}
	return true
}

// relationsHold checks how the sizes of each two fields compare, as for an index and its list.
func relationsHold(v value, keeps func(func(value) bool) bool) bool {
	for i := range v.items {
		for j := range v.items {
			for _, gap := range []float64{-1, 0, 1} {
				// Only lengths are commonly tied to within one of each other.
				if (gap == 0 || !v.items[i].isNumber() && !v.items[j].isNumber()) &&
					!keeps(func(k value) bool { return max(i, j) >= len(k.items) || k.items[i].size() <= k.items[j].size()+gap }) {
					return false
				}
			}
		}
	}
	return true
}

var textProperties = []func(string) bool{
	func(s string) bool { return strings.TrimSpace(s) == s },
	func(s string) bool { return !strings.Contains(s, "  ") },
	func(s string) bool { return len([]rune(s)) == 1 },
	func(s string) bool { return !strings.HasPrefix(s, "0") },
	func(s string) bool { return len(strings.Fields(s)) > 1 },
	func(s string) bool { // its brackets are balanced
		depth := 0
		for _, r := range s {
			if strings.ContainsRune("([{", r) {
				depth++
			} else if strings.ContainsRune(")]}", r) {
				depth--
			}
			if depth < 0 {
				return false
			}
		}
		return depth == 0
	},
}

// class is the same for all lower-case letters, for all capitals, and for all digits.
func class(r rune) rune {
	switch {
	case unicode.IsLower(r):
		return 'a'
	case unicode.IsUpper(r):
		return 'A'
	case unicode.IsDigit(r):
		return '9'
	}
	return r
}

func joined(known []value) string {
	var all strings.Builder
	for _, k := range known {
		all.WriteString(k.text)
	}
	return all.String()
}

func hasKnownLetters(s string, known []value) bool {
	all := joined(known)
	return !strings.ContainsFunc(s, func(r rune) bool { return !strings.ContainsRune(all, r) })
}

// hasKnownWords is false for a new word, if the known strings use the same few words again and again.
func hasKnownWords(s string, known []value) bool {
	words, uses := map[string]bool{}, 0
	for _, k := range known {
		for _, word := range strings.Fields(k.text) {
			words[word], uses = true, uses+1
		}
	}
	return uses < 3*len(words) || !slices.ContainsFunc(strings.Fields(s), func(word string) bool { return !words[word] })
}

// isFreeText reports whether strings use many letters and seldom repeat a word, and so seem to have no format.
func isFreeText(known []value) bool {
	const manyLetters = 8
	letters := slices.DeleteFunc([]rune(joined(known)), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(letters)
	return len(slices.Compact(letters)) >= manyLetters && hasKnownWords("\x00", known)
}

var digits = regexp.MustCompile(`\d+`)

func withoutDigits(s string) string { return digits.ReplaceAllString(s, "0") }
