// Package mutate finds small edits to source code: a flipped operator, a
// shifted constant, a dropped line.
package mutate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/code/source"
)

// Operator is a kind of edit. Lower values change less.
type Operator int

// The operators. Find uses the first three, and Repairs all.
const (
	Flip Operator = iota
	Shift
	Drop
	Swap      // two operands or arguments
	OffByOne  // add or remove "+ 1" or "- 1"
	Rename    // use another name from the same code
	Condition // negate, shorten or extend a condition
	Wrap      // add or remove a call around a value
	Literal   // use a constant from the same code or from the failure
	Move      // a statement
	Add       // a statement
	Borrow    // part of a similar line, or the statement beside it
	Reported  // the text or the exception that the failure reports
)

// Edit replaces the bytes from Start to End.
type Edit struct {
	Operator   Operator
	Start, End int
	New        string
	Line       int // from 1
}

// Apply returns the source with the edit made.
func (e Edit) Apply(text string) string { return text[:e.Start] + e.New + text[e.End:] }

var flips = map[string][]string{
	"<": {"<=", ">"}, "<=": {"<", ">="}, ">": {">=", "<"}, ">=": {">", "<="},
	"==": {"!="}, "!=": {"=="}, "===": {"!=="}, "!==": {"==="},
	"+": {"-"}, "-": {"+"}, "*": {"/", "+"}, "/": {"*", "%"}, "%": {"/"}, "//": {"%", "/"},
	"+=": {"-=", "="}, "-=": {"+="}, "*=": {"+="}, "++": {"--"}, "--": {"++"},
	"&&": {"||"}, "||": {"&&"}, "and": {"or"}, "or": {"and"}, "!": {""}, "not": {""},
	"true": {"false"}, "false": {"true"}, "True": {"False"}, "False": {"True"},
	"min": {"max"}, "max": {"min"}, "break": {"continue"}, "continue": {"break"},
}

var (
	token = regexp.MustCompile(`[\pL_][\pL\pN_]*|\d[\w.]*|[-+*/%<>=!&|]+`)
	// directive is a line for C's preprocessor or a Rust attribute. Neither is run.
	directive = regexp.MustCompile(`(?m)^[ \t]*#(?:!?\[| *(?:include|define|if|elif|pragma)).*`)
	// statement matches a statement that can be deleted: one that fits on one line and declares nothing.
	statement = regexp.MustCompile(`(?m)^[ \t]+((?:[\pL_*][\w.\[\]]*(?: ?[-+*/|]?= .*[^\s{(\[,:\\]|\+\+;?|--;?|\(.*\);?)|break;?|continue;?))[ \t\r]*$`)
)

// Find lists the edits to a file, the smallest kinds first. A file that is not source code has none.
func Find(path, text string) []Edit {
	code := directive.ReplaceAllStringFunc(source.Code(path, text), func(line string) string { return strings.Repeat(" ", len(line)) })
	var edits []Edit
	add := func(op Operator, start, end int, with string) {
		edits = append(edits, Edit{op, start, end, with, 1 + strings.Count(text[:start], "\n")})
	}
	for _, at := range token.FindAllStringIndex(code, -1) {
		word := code[at[0]:at[1]]
		if word == "*" && (at[0] == 0 || at[1] == len(code) || (code[at[0]-1] == ' ') != (code[at[1]] == ' ') || strings.ContainsRune("([]\t", rune(code[at[0]-1]))) {
			continue // this * is a pointer or unpacking, not multiplication
		}
		for _, flipped := range flips[word] {
			add(Flip, at[0], at[1], flipped)
		}
		if n, err := strconv.Atoi(word); err == nil {
			add(Shift, at[0], at[1], strconv.Itoa(n+1))
			add(Shift, at[0], at[1], strconv.Itoa(n-1))
		}
	}
	nothing := ""
	if strings.HasSuffix(path, ".py") {
		nothing = "pass"
	}
	for _, at := range statement.FindAllStringSubmatchIndex(code, -1) {
		add(Drop, at[2], at[3], nothing)
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return int(a.Operator - b.Operator) })
	return edits
}
