package vary

import (
	"math/rand/v2"
	"regexp/syntax"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/text/lazy"
)

// bag is a set that can be drawn from.
type bag struct {
	items []string
	has   map[string]bool
}

const maxBag = 1000

func (b *bag) add(item string) {
	if b.has == nil {
		b.has = map[string]bool{}
	}
	if !b.has[item] && len(b.items) < maxBag {
		b.has[item], b.items = true, append(b.items, item)
	}
}

type bags map[string]*bag

func (b bags) add(key, item string) {
	if b[key] == nil {
		b[key] = &bag{}
	}
	b[key].add(item)
}

func (b bags) of(key string) []string {
	if b[key] == nil {
		return nil
	}
	return b[key].items
}

// constants are values that some code or some calls mention.
type constants struct{ numbers, strings, names bag }

// limits are the values that names of limits stand for.
var limits = map[string]string{
	"MaxInt8": "127", "MaxUint8": "255", "MaxInt16": "32767", "MaxUint16": "65535", "MaxInt32": "2147483647", "MinInt32": "-2147483648",
	"MaxUint32": "4294967295", "MaxInt": "9223372036854775807", "MaxInt64": "9223372036854775807", "MinInt64": "-9223372036854775808",
	"MinInt": "-9223372036854775808", "MaxUint64": "18446744073709551615", "MAX_SAFE_INTEGER": "9007199254740991", "maxsize": "9223372036854775807",
}

var (
	// lookaround matches the starts of groups that Go's syntax lacks. What they look for is worth trying too.
	lookaround = lazy.Regexp(`\(\?(?:<?[=!]|P?<\w+>)`)
	codePoint  = lazy.Regexp(`\\u([\da-fA-F]{4})`)
)

// read adds the constants in source code.
func (c *constants) read(d script.Dialect, code string, random *rand.Rand) {
	tokens := d.Tokens(code)
	for i, t := range tokens {
		switch t.Kind {
		case script.Number:
			c.numbers.add(t.Text)
		case script.Word:
			if limit := limits[t.Text]; limit != "" {
				c.numbers.add(limit)
			} else if i > 0 && tokens[i-1].Text == "." && (i+1 == len(tokens) || tokens[i+1].Text != "(") {
				c.names.add(t.Text)
			}
		case script.Regexp:
			c.readPattern(t.Text[1:strings.LastIndexByte(t.Text, '/')], random)
		case script.String:
			_, text := script.Unquote(t.Text)
			if strings.ContainsAny(text, `\[(|`) && len(text) > 3 {
				c.readPattern(text, random)
			}
			if len(text) <= 40 {
				c.strings.add(text)
			}
		default:
		}
	}
}

// readPattern adds strings that a regular expression and its parts match.
func (c *constants) readPattern(pattern string, random *rand.Rand) {
	pattern = codePoint().ReplaceAllString(lookaround().ReplaceAllString(pattern, "(?:"), `\x{$1}`)
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return
	}
	for range 6 {
		c.strings.add(sample(parsed, random))
	}
	for i, part := range parsed.Sub {
		c.strings.add(sample(part, random))
		c.strings.add(sample(&syntax.Regexp{Op: syntax.OpConcat, Sub: parsed.Sub[i:]}, random))
	}
}

func sample(re *syntax.Regexp, random *rand.Rand) string {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		if len(re.Rune) == 0 {
			return ""
		}
		at := 2 * random.IntN(len(re.Rune)/2)
		low := min(max(re.Rune[at], ' '), re.Rune[at+1])
		return string(low + random.Int32N(min(re.Rune[at+1]-low, 64)+1))
	case syntax.OpAlternate:
		return sample(re.Sub[random.IntN(len(re.Sub))], random)
	case syntax.OpStar, syntax.OpQuest:
		times = random.IntN(2)
	case syntax.OpPlus:
		times += random.IntN(2)
	case syntax.OpRepeat:
		times = min([]int{re.Min, max(re.Max, re.Min)}[random.IntN(2)], 40)
	default:
	}
	var text strings.Builder
	for range times {
		for _, part := range re.Sub {
			text.WriteString(sample(part, random))
		}
	}
	return text.String()
}
