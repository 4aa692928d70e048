package vary

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/text/lazy"
)

var (
	piece = lazy.Regexp(`(?s)[\pL_]+|\d+|.`)

	awkwardText = []string{
		" ", "  ", "\n", "\t", "\r\n", ",", ".", "..", "-", "--", "+", "_", "/", "//", `\`, ":", ";", "=", "*", "**", "?", "#", "%", "%20", "&", "@", "$", "!", "|", "~",
		`"`, "'", "`", "(", ")", "()", "[", "]", "[]", "{", "}", "{}", "<", ">", "a", "A", "z", "Z", "0", "1", "9", "é", "ß", "İ", "世", "😀", "\u00a0", "\x00", "\ufeff",
		"true", "null", "None", "nan", "inf", "__proto__", "constructor",
	}
	awkwardDigits = []string{"0", "00", "1", "-1", "+1", "01", "08", "010", "10", "1.0", "1.5", ".5", "1.", "1e3", "1_000", "1,000", "0x10", "255", "256", "2147483648", "9223372036854775808", "18446744073709551615"}
	smallNumbers  = []float64{0, 1, -1, 2, 3, 4, 5, 7, 9, 10, 11, -2, -10, 99, 100, 101}
	largeNumbers  = []string{"255", "256", "999", "1000", "1024", "65536", "999999", "1000000", "2147483648", "9007199254740993", "9223372036854775807", "-9223372036854775808"}
)

// pieces cuts text into words, numbers and single other characters.
func pieces(text string) []string { return piece().FindAllString(text, -1) }

// constant draws from the changed lines' constants, those of the code around them, or the known calls'.
func (m *Mutator) constant(kind func(*constants) *bag) (string, bool) {
	for i := range m.constants {
		if items := kind(&m.constants[i]).items; len(items) > 0 && (m.chance(2) || i == len(m.constants)-1) {
			return pick(m, items), true
		}
	}
	return "", false
}

func numbersOf(c *constants) *bag { return &c.numbers }
func stringsOf(c *constants) *bag { return &c.strings }
func namesOf(c *constants) *bag   { return &c.names }

func (m *Mutator) leaf(leaf *script.Node) string {
	switch {
	case leaf.Kind == script.Number:
		return m.number(leaf.Text)
	case leaf.Kind != script.String:
		return m.Bool(strings.ToLower(leaf.Text) == "false")
	case m.Dialect == script.Go && leaf.Text[0] == '\'':
		return strconv.QuoteRune([]rune(pick(m, awkwardText))[0])
	}
	prefix, text := script.Unquote(leaf.Text)
	return prefix + m.Quote(m.text(text))
}

func (m *Mutator) number(text string) string {
	n, _ := strconv.ParseFloat(text, 64)
	known, _ := m.constant(numbersOf)
	c, err := strconv.ParseFloat(known, 64)
	switch choice := m.random.IntN(10); {
	case choice < 4 && known != "" && (!m.Careful || math.Abs(c) <= 1000):
		if err != nil || math.Abs(c) > 1e15 || choice == 0 && strings.Contains(known, ".") == strings.Contains(text, ".") {
			return known
		}
		n = pick(m, []float64{c, c - 1, c + 1, -c, c * n, c*n - 1, c + n, c * c, c - 0.01, c / 2})
	case choice < 6:
		n = pick(m, smallNumbers)
	case choice == 6 && !m.Careful && m.chance(2):
		return pick(m, largeNumbers)
	case choice == 7:
		n = m.random.Float64() * (2*n + 10)
	default:
		n = pick(m, []float64{-n, n + 1, n - 1, 2 * n, n / 2, 10 * n, n / 10, n + 0.5, n - 0.001})
	}
	if m.Careful && math.Abs(n) > 1000 {
		n = math.Mod(n, 1000)
	}
	if !strings.Contains(text, ".") && (m.Dialect != script.JavaScript || !m.chance(4)) {
		n = math.Trunc(n)
	}
	return numberLike(m.Dialect, text, n)
}

// fragment returns a short string to put into another.
func (m *Mutator) fragment(own []string) string {
	known, ok := m.constant(stringsOf)
	switch choice := m.random.IntN(8); {
	case choice < 4 && ok:
		if parts := pieces(known); len(parts) > 1 && (len(known) > 24 || choice == 0) {
			at := m.random.IntN(len(parts))
			return strings.Join(parts[at:min(at+1+m.random.IntN(4), len(parts))], "")
		}
		return known
	case len(own) > 0 && choice == 4:
		return pick(m, own)
	}
	return pick(m, awkwardText)
}

func (m *Mutator) text(text string) string {
	parts := pieces(text)
	if m.chance(4) {
		parts = strings.Split(text, "")
	}
	if len(parts) == 0 {
		return m.fragment(nil)
	}
	at := m.random.IntN(len(parts))
	end := min(at+1+m.random.IntN(3), len(parts))
	switch m.random.IntN(16) {
	case 0:
		return pick(m, stringEdges(text, m.chance(2)))
	case 1:
		if known, ok := m.constant(stringsOf); ok {
			return known
		}
	case 2:
		return text + m.fragment(parts)
	case 3:
		return m.fragment(parts) + text
	case 4:
		parts = slices.Insert(parts, at, m.fragment(parts))
	case 5: // as a word of its own, if the text has words
		at += max(slices.Index(parts[at:], " "), 0)
		parts = slices.Insert(parts, at, strings.Repeat(" ", strings.Count(parts[at], " "))+m.fragment(parts))
	case 6, 7:
		parts[at] = m.fragment(parts)
	case 8:
		parts = slices.Delete(parts, at, end)
	case 9:
		parts = slices.Insert(parts, at, slices.Clone(parts[at:end])...)
	case 10:
		parts = pick(m, [][]string{parts[:at], parts[end:]})
	case 11:
		parts[at] = pick(m, []func(string) string{strings.ToUpper, strings.ToLower})(parts[at])
	case 12:
		other := pieces(pick(m, append([]string{text}, m.constants[known].strings.items...)))
		parts = append(parts[:at], other[m.random.IntN(len(other)+1):]...)
	case 13:
		return strings.ReplaceAll(text, parts[at], m.fragment(parts))
	default:
		m.digits(parts, at)
	}
	return strings.Join(parts, "")
}

// digits replaces the first number at or after a piece, or else the piece itself, with another number.
func (m *Mutator) digits(parts []string, at int) {
	at += max(slices.IndexFunc(parts[at:], func(p string) bool { return p[0] >= '0' && p[0] <= '9' }), 0)
	if m.chance(2) && !m.Careful {
		parts[at] = pick(m, awkwardDigits)
	} else {
		parts[at] = m.number(parts[at])
	}
}
