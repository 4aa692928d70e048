package script

import (
	"slices"
	"strconv"
	"strings"
)

// Script is a list of statements. The last one is the call whose result is observed.
type Script struct {
	Dialect
	Text       string
	Statements []*Node
}

// Parse reads a script. It closes any bracket that is left open.
func (d Dialect) Parse(text string) Script {
	r := reader{text: text, tokens: d.Tokens(text)}
	s := Script{Dialect: d, Text: text}
	for len(r.tokens) > 0 {
		s.Statements = append(s.Statements, r.list(";\n")...)
	}
	return s
}

type reader struct {
	text   string
	tokens []*Node
	end    int // of the last token read
}

// list reads expressions up to a closing bracket.
func (r *reader) list(separators string) []*Node {
	var items, parts []*Node
	flush := func() {
		if len(parts) > 0 {
			items, parts = append(items, r.span(parts)), nil
		}
	}
	for len(r.tokens) > 0 {
		t := r.tokens[0]
		r.tokens, r.end = r.tokens[1:], t.To
		switch {
		case t.Kind != Mark:
			parts = append(parts, t)
		case strings.Contains(separators, t.Text):
			flush()
		case strings.ContainsAny(t.Text, "([{"):
			kids := r.list(",")
			parts = append(parts, &Node{Kind: Group, Text: r.text[t.From:r.end], From: t.From, To: r.end, Kids: kids})
		case strings.ContainsAny(t.Text, ")]}"):
			flush()
			return items
		case t.Text != "\n":
			parts = append(parts, t)
		}
	}
	flush()
	return items
}

func (r *reader) span(parts []*Node) *Node {
	from, to := parts[0].From, parts[len(parts)-1].To
	return &Node{Kind: Expr, Text: r.text[from:to], From: from, To: to, Kids: parts}
}

// Replace returns the script's text with one node replaced.
func (s Script) Replace(n *Node, text string) string { return s.Text[:n.From] + text + s.Text[n.To:] }

// IsBlank reports whether text has no statement.
func IsBlank(text string) bool { return strings.Trim(text, " \t\r\n;)]}") == "" }

// Texts returns the text of each node.
func Texts(nodes []*Node) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = n.Text
	}
	return texts
}

// Join makes a script of statements.
func Join(statements ...string) string { return strings.Join(statements, "; ") }

// Last returns an expression's last part.
func (n *Node) Last() *Node { return n.Kids[len(n.Kids)-1] }

// With returns a group's text with other items.
func (n *Node) With(items ...string) string {
	text := strings.Join(items, ", ")
	if len(items) == 1 && n.Text[0] == '(' && (len(n.Kids) != 1 || strings.HasSuffix(n.Text, ",)")) {
		text += "," // keeps a tuple a tuple
	}
	return n.Text[:1] + text + n.Text[len(n.Text)-1:]
}

// Entry splits "key: value", "key=value" or a declaration. The key is empty if there is none.
func (n *Node) Entry() (key string, value *Node) {
	at := slices.IndexFunc(n.Kids, func(k *Node) bool {
		return k.Kind == Mark && (k.Text == ":" || k.Text == "=" || k.Text == ":=" || k.Text == "?") || k.Text == "lambda"
	})
	if at < 1 || at == len(n.Kids)-1 || n.Kids[at].Kind != Mark || n.Kids[at].Text == "?" {
		return "", n
	}
	from := n.Kids[at+1].From
	return n.Text[:n.Kids[at-1].To-n.From], &Node{Kind: Expr, Text: n.Text[from-n.From:], From: from, To: n.To, Kids: n.Kids[at+1:]}
}

// Call is the last call in an expression.
type Call struct {
	Name *Node // nil if what is called has no name
	Args *Node
}

// Call returns the call that ends the script, if any.
func (s Script) Call() (Call, bool) {
	if len(s.Statements) == 0 {
		return Call{}, false
	}
	parts := s.Statements[len(s.Statements)-1].Kids
	last := len(parts) - 1
	if last < 1 || parts[last].Kind != Group || parts[last].Text[0] != '(' {
		return Call{}, false
	}
	if parts[last-1].Kind != Word {
		return Call{Args: parts[last]}, true
	}
	return Call{parts[last-1], parts[last]}, true
}

// Callee returns the name of the function or method that the script ends by calling, or "".
func (s Script) Callee() string {
	if call, ok := s.Call(); ok && call.Name != nil {
		return call.Name.Text
	}
	return ""
}

// IsVariable reports whether a word is one of the names v1, v2 and so on, which hold a script's objects.
func IsVariable(word string) bool {
	return len(word) > 1 && word[0] == 'v' && strings.Trim(word[1:], "0123456789") == ""
}

// Variables returns each mention of a variable in text.
func (d Dialect) Variables(text string) []*Node {
	if !strings.Contains(text, "v") {
		return nil
	}
	return slices.DeleteFunc(d.Tokens(text), func(t *Node) bool { return t.Kind != Word || !IsVariable(t.Text) })
}

// Renumber names text's variables in their order of appearance.
func (d Dialect) Renumber(text string) string {
	var out strings.Builder
	names, at := map[string]int{}, 0
	for _, v := range d.Variables(text) {
		if names[v.Text] == 0 {
			names[v.Text] = len(names) + 1
		}
		out.WriteString(text[at:v.From] + "v" + strconv.Itoa(names[v.Text]))
		at = v.To
	}
	return out.String() + text[at:]
}
