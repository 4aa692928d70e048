package behaviour

import (
	"strings"

	"agentschool/internal/agent/critic/behaviour/vary"
	"agentschool/internal/text/lazy"
)

var (
	callStart = lazy.Regexp(`\b[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*\(`)
	connector = lazy.Regexp("^[ \t`;]*(?:(?:\n[ \t*]*)?(?:#|//)[ \t]*)?(?:[Oo]utput:|=+>|-+>|==?|➞|→|⇒|(?:should|must) (?:return|be|give|equal)|(?:will|would) return|returns?|gives|yields|equals|evaluates to|is)[ \t`]*")
	// Text before a call that shows it to be part of a larger expression, or a call on another call's result.
	operand = lazy.Regexp(`(?:[\w)\]] ?[-+*/%] ?|\bnot |[.!])$`)
	// These words mark a description of the bug, which is not an example of the correct behaviour.
	bugBefore = lazy.Regexp(`(?i)\b(?:currently|now|today|wrongly|incorrectly|bug|actual|got|moment|present)\b`)
	bugAfter  = lazy.Regexp(`(?i)\b(?:instead|but|rather|should|expected|want|wrong|now|today|currently)\b`)
	demand    = lazy.Regexp(`should|must`)
	refusal   = lazy.Regexp(`(?i)^[^\n]*\b(?:raise|panic|throw)|^\s*Traceback`)
	// The intermediate sum in "f(3) == 1 + 2 = 3".
	working = lazy.Regexp(`^[-+*/\d ().]+= *`)
	// What may follow a value. Anything else may continue an expression or a sentence.
	valueEnd   = lazy.Regexp("^[ \t]*(?:$|\r?\n|[#`;,.(|]|//|\"\"\"|'''|(?:and|because|since)\\b)")
	otherValue = lazy.Regexp(`^, *(?:["'\[\d-]|map\[|(?:true|false|nil|True|False|None)\b)`)

	// Some examples give arguments but no function name. They apply to the last function that the statement defines.
	definition = lazy.Regexp(`(?m)^def (\w+)\(`)
	unnamed    = []lazy.Pattern{
		lazy.Regexp(`\bFor (\w+ ?= ?.*?),? +the (?:output|result) should be +`),
		lazy.Regexp(`(?s)\bInput:\s*(.*?)\s*Output: *`),
	}
	argumentLine = lazy.Regexp(`(?m)^\s*(\w+) *[:=] *(.*?),?$`)

	positive = lazy.Regexp(`(?i)\bpositive (?:whole )?(?:integer|number|int)s?\b|\bnatural number` +
		`|\bassume \w+ > [01]\b|\b1 *(?:<=|≤) *[a-z]\w* *(?:<=|≤)`)
	nonNegative = lazy.Regexp(`(?i)\b(?:non-?|never )negative\b|\b0 *(?:<=|≤) *[a-z]`)
	nonEmpty    = lazy.Regexp(`(?i)\b(?:non-?|never )empty\b|\bat least (?:one|two) (?:element|item)|\b1 *(?:<=|≤) *(?:len\(|\w+\.length)`)
)

// Examples extracts the example calls in a statement, with their expected values. It is language-independent:
// text that is not a real call is dropped when the calls are run.
func Examples(statement string) []Case {
	var cases []Case
	for _, at := range callStart().FindAllStringIndex(statement, -1) {
		end := at[1] - 1 + bracketed(statement[at[1]-1:])
		before := statement[strings.LastIndexByte(statement[:at[0]], '\n')+1 : at[0]]
		if end < at[1] || refusal().MatchString(statement[end:]) {
			continue
		}
		cases = append(cases, Case{Call: statement[at[0]:end], Expect: expectedValue(before, statement[end:])})
	}
	defined := definition().FindAllStringSubmatch(statement, -1)
	if defined == nil {
		return cases
	}
	for _, form := range unnamed {
		for _, at := range form().FindAllStringSubmatchIndex(statement, -1) {
			args := strings.TrimSuffix(argumentLine().ReplaceAllString(statement[at[2]:at[3]], "$1=$2,"), ",")
			expect, _ := leadingValue(statement[at[1]:])
			cases = append(cases, Case{Call: defined[len(defined)-1][1] + "(" + args + ")", Expect: expect})
		}
	}
	return cases
}

// expectedValue returns the value that the text around a call says it should return, if any.
func expectedValue(before, after string) string {
	if operand().MatchString(before) {
		return ""
	}
	link := connector().FindString(after)
	if link == "" {
		rest, next, _ := strings.Cut(after, "\n")
		if rest = strings.TrimSpace(rest); strings.TrimSpace(before) != ">>>" || rest != "" && rest[0] != '#' {
			return ""
		}
		value, _ := leadingValue(strings.TrimLeft(next, " \t"))
		return value
	}
	value, rest := leadingValue(after[len(link):])
	rest, _, _ = strings.Cut(rest, "\n")
	if !demand().MatchString(link) && (bugBefore().MatchString(before) || bugAfter().MatchString(rest)) {
		return ""
	}
	return value
}

// leadingValue cuts a literal, or a comma-separated list of literals, from the start of text.
func leadingValue(text string) (value, rest string) {
	text = text[len(working().FindString(text)):]
	end := 0
	for end < len(text) && (strings.IndexByte(" \t\r\n,;#`", text[end]) < 0 || otherValue().MatchString(text[end:])) {
		switch text[end] {
		case '(', '[', '{', '"', '\'':
			length := bracketed(text[end:])
			if length == 0 {
				return "", ""
			}
			end += length
		case ',':
			end = len(text) - len(strings.TrimLeft(text[end+1:], " "))
		default:
			end++
		}
	}
	value = strings.TrimRight(text[:end], ".")
	if rest = text[len(value):]; !valueEnd().MatchString(rest) {
		return "", ""
	}
	return value, rest
}

// bracketed returns the length of the bracketed or quoted span that starts text, or 0 if it never closes.
func bracketed(text string) int {
	depth := 0
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\n':
			return 0
		case quote != 0 && quote != '`' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		if depth == 0 && quote == 0 {
			return i + 1
		}
	}
	return 0
}

// StatedBounds finds which inputs a statement rules out. The bounds apply to every argument, because missing
// an edge case costs less than a false alarm.
func StatedBounds(statement string) vary.Bounds {
	noZero := positive().MatchString(statement)
	return vary.Bounds{
		NoZero:     noZero,
		NoNegative: noZero || nonNegative().MatchString(statement),
		NoEmpty:    nonEmpty().MatchString(statement),
	}
}
