// Package script reads calls written as source text. Go, Python and JavaScript write literals, brackets and calls so
// much alike that one lenient reader serves all three. It only finds their parts: a worker decides what is valid.
package script

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// Dialect is model.Go, model.Python or model.JavaScript.
type Dialect string

// The dialects.
const (
	Go         Dialect = model.Go
	Python     Dialect = model.Python
	JavaScript Dialect = model.JavaScript
)

// Kind is what a Node is.
type Kind int

// The kinds of node. The first five are tokens.
const (
	Mark Kind = iota
	Word
	Number
	String
	Regexp
	Group // brackets; its Kids are the Exprs between commas
	Expr  // a run of tokens and groups
)

// Node is a part of a script. From and To are offsets in the script's text.
type Node struct {
	Kind     Kind
	Text     string
	From, To int
	Kids     []*Node
}

var (
	number  = lazy.Regexp(`^-?(?:0[xXbBoO][\da-fA-F_]+|(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)`)
	pattern = lazy.Regexp(`^/(?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\\\n*])(?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\\\n])*/[a-z]*`)
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// Tokens cuts any text into tokens. A quote that never closes is a Mark.
func (d Dialect) Tokens(text string) []*Node {
	var tokens []*Node
	afterValue := false
	for at := 0; at < len(text); {
		if c := text[at]; c == ' ' || c == '\t' || c == '\r' {
			at++
			continue
		}
		kind, length := d.token(text[at:], afterValue)
		token := &Node{Kind: kind, Text: text[at : at+length], From: at, To: at + length}
		tokens, at = append(tokens, token), token.To
		afterValue = kind != Mark && token.Text != "return" || kind == Mark && strings.ContainsAny(token.Text, ")]}")
	}
	return tokens
}

func (d Dialect) token(text string, afterValue bool) (Kind, int) {
	word := 0
	for word < len(text) && inWord(text[word]) {
		word++
	}
	if word == 0 || d == Python && word <= 2 && strings.Trim(text[:word], "rbfu") == "" {
		if length := quoted(text[word:]); length > 0 {
			return String, word + length
		}
	}
	switch c := text[0]; {
	case isDigit(c), !afterValue && (c == '-' || c == '.'):
		if found := number().FindString(text); found != "" {
			return Number, len(found)
		}
	case c == '/' && d == JavaScript && !afterValue:
		if found := pattern().FindString(text); found != "" {
			return Regexp, len(found)
		}
	case word > 0:
		return Word, word
	case len(text) > 1 && (text[1] == '=' && strings.IndexByte(":=!<>", c) >= 0 || text[:2] == "=>"):
		return Mark, 2
	}
	return Mark, 1
}

// quoted returns the length of the string literal that starts text, or 0.
func quoted(text string) int {
	if text == "" || strings.IndexByte("\"'`", text[0]) < 0 {
		return 0
	}
	for i := 1; i < len(text) && (text[i] != '\n' || text[0] == '`'); i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if text[i] == '\\' && text[0] != '`' {
			i++
		}
	}
	return 0
}

// Unquote returns a String token's prefix, such as Python's b, and its value. An unknown escape stays as it is.
func Unquote(literal string) (prefix, value string) {
	start := strings.IndexAny(literal, "\"'`")
	prefix, body := literal[:start], literal[start+1:len(literal)-1]
	if literal[start] == '`' || strings.Contains(prefix, "r") || !strings.Contains(body, `\`) {
		return strings.Trim(prefix, "rfu"), body
	}
	var text strings.Builder
	for body != "" {
		r, _, rest, err := strconv.UnquoteChar(body, literal[start])
		if err != nil {
			r, rest = rune(body[0]), body[1:]
		}
		text.WriteRune(r)
		body = rest
	}
	return strings.Trim(prefix, "fu"), text.String()
}

// Quote writes a string literal.
func (d Dialect) Quote(value string) string {
	text := strconv.Quote(strings.ToValidUTF8(value, "?"))
	if d == JavaScript && strings.ContainsRune(value, '\a') {
		return d.Quote(strings.ReplaceAll(value, "\a", "\x01")) // JavaScript has no \a
	}
	if d == Python && !strings.ContainsAny(value, `'"`) {
		return "'" + text[1:len(text)-1] + "'"
	}
	return text
}

// Bool writes a truth value.
func (d Dialect) Bool(value bool) string {
	text := strconv.FormatBool(value)
	if d == Python {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// Declare writes a statement that names a value. A Go call may have more results, which are dropped.
func (d Dialect) Declare(name, value string, results int) string {
	switch d {
	case Go:
		return name + strings.Repeat(", _", max(results-1, 0)) + " := " + value
	case JavaScript:
		return "const " + name + " = " + value
	}
	return name + " = " + value
}
