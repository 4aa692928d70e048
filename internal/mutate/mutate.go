// Package mutate finds small edits to source code: a flipped operator, a
// shifted constant, a dropped line.
package mutate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Operator is a kind of edit. Lower values change less.
type Operator int

// The operators.
const (
	Flip Operator = iota
	Shift
	Drop
)

// Edit replaces the bytes from Start to End.
type Edit struct {
	Operator   Operator
	Start, End int
	New        string
	Line       int // from 1
}

// Apply returns the source with the edit made.
func (e Edit) Apply(source string) string { return source[:e.Start] + e.New + source[e.End:] }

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
	// A statement is dropped only if it is whole on its line and declares nothing.
	statement = regexp.MustCompile(`(?m)^[ \t]+((?:[\pL_*][\w.\[\]]*(?: ?[-+*/|]?= .*[^\s{(\[,:\\]|\+\+;?|--;?|\(.*\);?)|break;?|continue;?))[ \t\r]*$`)
)

// Find lists the edits to a file, the smallest kinds first. A file that is not source code has none.
func Find(path, source string) []Edit {
	code := Code(path, source)
	var edits []Edit
	add := func(op Operator, start, end int, text string) {
		edits = append(edits, Edit{op, start, end, text, 1 + strings.Count(source[:start], "\n")})
	}
	for _, at := range token.FindAllStringIndex(code, -1) {
		word := code[at[0]:at[1]]
		if word == "*" && (at[0] == 0 || at[1] == len(code) || (code[at[0]-1] == ' ') != (code[at[1]] == ' ') || strings.ContainsRune("([]\t", rune(code[at[0]-1]))) {
			continue // a pointer or an unpacking, not a product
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

// Code returns the source with its comments blanked and its strings filled with
// quotes, byte for byte, or "" if the path is not that of a programming language.
func Code(path, source string) string {
	lexer := lexers.Get(languages[path[strings.LastIndexByte(path, '.')+1:]])
	if lexer == nil || !IsSource(path) {
		return ""
	}
	tokens, err := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: "root"}, source)
	if err != nil {
		return ""
	}
	code := []byte(source)
	at := 0
	for _, t := range tokens {
		end := min(at+len(t.Value), len(code))
		for i := at; i < end; i++ {
			switch {
			case code[i] == '\n':
			case t.Type.InCategory(chroma.Comment):
				code[i] = ' '
			case t.Type.InSubCategory(chroma.LiteralString):
				code[i] = '"'
			}
		}
		at = end
	}
	return string(code)
}

// languages names lexers by extension, as matching every lexer's patterns takes milliseconds.
var languages = map[string]string{
	"go": "go", "py": "python", "rs": "rust", "js": "javascript", "mjs": "javascript", "cjs": "javascript", "jsx": "react",
	"ts": "typescript", "tsx": "typescript", "java": "java", "kt": "kotlin", "c": "c", "h": "c", "cc": "c++", "cpp": "c++",
	"cs": "c#", "rb": "ruby", "php": "php", "swift": "swift", "scala": "scala",
}

// IsSource reports whether a path is that of a programming language's file.
func IsSource(path string) bool {
	dot := strings.LastIndexByte(path, '.')
	return dot >= 0 && languages[path[dot+1:]] != ""
}
