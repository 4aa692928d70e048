package behaviour

import (
	"path"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/code/source"
	"agentschool/model"
)

func readVersion(ws model.Workspace, file string) *version {
	text := textOf(ws, file)
	return &version{path: file, lines: strings.Split(text, "\n"), code: strings.Split(source.Code(file, text), "\n"), symbols: source.Parse(file, text).Symbols}
}

// statements returns a file's lines without comments, docstrings, blank lines and spacing, and their numbers.
func (v *version) statements() (texts []string, numbers []int) {
	for i, code := range v.code {
		trimmed := strings.TrimSpace(code)
		if trimmed == "" || i >= len(v.lines) || path.Ext(v.path) == ".py" && strings.Trim(trimmed, `"`) == "" && v.inDocstring(i) {
			continue
		}
		text := v.lines[i][:min(len(strings.TrimRight(code, " \t")), len(v.lines[i]))]
		if path.Ext(v.path) != ".py" {
			text = text[min(len(code)-len(strings.TrimLeft(code, " \t")), len(text)):]
		}
		texts, numbers = append(texts, text), append(numbers, i+1)
	}
	return texts, numbers
}

// inDocstring reports whether a line that is all literal follows a heading, or starts the file.
func (v *version) inDocstring(index int) bool {
	for _, code := range slices.Backward(v.code[:index]) {
		if code = strings.Trim(code, " \t\""); code != "" {
			return strings.HasSuffix(code, ":")
		}
	}
	return true
}

// SameCode reports whether only a file's comments or blank lines differ.
func SameCode(before, after model.Workspace, file string) bool {
	old, _ := readVersion(before, file).statements()
	now, _ := readVersion(after, file).statements()
	if path.Ext(file) == ".go" { // where the end of a line means no more than a space
		old, now = script.Texts(script.Go.Tokens(strings.Join(old, " "))), script.Texts(script.Go.Tokens(strings.Join(now, " ")))
	}
	return slices.Equal(old, now)
}

// symbolAt returns the declaration that holds a line, or else the unindented statement that does.
func (v *version) symbolAt(line int) source.Symbol {
	for _, s := range slices.Backward(v.symbols) {
		if s.From <= line && line <= s.To {
			return s
		}
	}
	starts := func(code string) bool { return code != "" && !strings.ContainsAny(code[:1], " \t)]}") }
	span := model.Span{From: line, To: line}
	for span.From > 1 && !starts(v.code[span.From-1]) {
		span.From--
	}
	for span.To < len(v.code) && !starts(v.code[span.To]) {
		span.To++
	}
	return source.Symbol{Span: span}
}

func (v *version) text(lines []string, span model.Span) string {
	return strings.Join(lines[min(span.From-1, len(lines)):min(span.To, len(lines))], "\n")
}

func (v *version) isFunction(s source.Symbol) bool {
	if s.Kind == source.Function || path.Ext(v.path) == ".py" || path.Ext(v.path) == ".go" {
		return s.Kind == source.Function
	}
	code := v.text(v.code, s.Span)
	return strings.Contains(code, "=>") || strings.Contains(code, "function")
}

// IsStub reports whether the function at span has an empty or placeholder body.
func IsStub(ws model.Workspace, file string, span model.Span) bool {
	return isStub(readVersion(ws, file).code, span)
}

func isStub(code []string, span model.Span) bool {
	text := strings.Join(code[min(span.From-1, len(code)):min(span.To, len(code))], "\n")
	opening := bodyOpening().FindStringIndex(text)
	return opening != nil && stubBody().MatchString(text[opening[1]:])
}
