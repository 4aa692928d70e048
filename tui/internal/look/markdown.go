package look

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"

	"agentschool/internal/text/plain"
)

// Markdown draws outside text that may be Markdown. Text that is not, such as a stack trace, keeps its line breaks
// and anything that looks like HTML. Glamour would drop both, and its start-up cost would fall on every command.
func Markdown(text string, width int) string {
	m := markdown(plain.Text(Clip(text, Medium)))
	return m.blocks(goldmark.DefaultParser().Parse(mdtext.NewReader(m)), max(width, 8), "\n\n")
}

// markdown is a source text, which draws the nodes that were parsed from it.
type markdown []byte

func (m markdown) blocks(parent ast.Node, width int, gap string) string {
	var drawn []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		drawn = append(drawn, m.block(n, width))
	}
	return strings.Join(drawn, gap)
}

func (m markdown) block(node ast.Node, width int) string {
	switch n := node.(type) {
	case *ast.Heading:
		return wrap(m.inline(n, Bold), width)
	case *ast.FencedCodeBlock:
		return m.code(n, string(n.Language(m)), width)
	case *ast.CodeBlock, *ast.HTMLBlock:
		return m.code(n, "", width)
	case *ast.ThematicBreak:
		return Rule(width)
	case *ast.Blockquote:
		return Faint("│ ") + strings.ReplaceAll(m.blocks(n, max(width-2, 8), "\n"), "\n", "\n"+Faint("│ "))
	case *ast.List:
		var items []string
		for item := n.FirstChild(); item != nil; item = item.NextSibling() {
			mark := cmp.Or(If(n.IsOrdered(), fmt.Sprint(n.Start+len(items), ". ")), "- ")
			items = append(items, mark+Indent(m.blocks(item, max(width-len(mark), 8), "\n"), len(mark))[len(mark):])
		}
		return strings.Join(items, "\n")
	}
	return wrap(m.inline(node, Plain), width)
}

func (m markdown) code(n ast.Node, language string, width int) string {
	var lexer chroma.Lexer
	if language != "" {
		lexer = lexerFor(language)
	}
	var lines []string
	source := strings.TrimRight(strings.ReplaceAll(string(n.Lines().Value(m)), "\t", "    "), "\n")
	for i, line := range strings.Split(source, "\n") {
		lines = append(lines, wrapCode(highlight(lexer, line, i), width-2)...)
	}
	return Faint("▏ ") + strings.Join(lines, "\n"+Faint("▏ "))
}

func (m markdown) inline(parent ast.Node, s Style) string {
	var b strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			b.WriteString(s(string(n.Segment.Value(m))) + If(n.SoftLineBreak() || n.HardLineBreak(), "\n"))
		case *ast.CodeSpan:
			b.WriteString(m.inline(n, Accent))
		case *ast.Emphasis:
			if t, ok := n.FirstChild().(*ast.Text); ok && m[t.Segment.Start-1] == '_' { // more often __init__ than emphasis
				b.WriteString(s(strings.Repeat("_", n.Level)) + m.inline(n, s) + s(strings.Repeat("_", n.Level)))
			} else {
				b.WriteString(m.inline(n, []Style{Italic, Bold}[n.Level-1]))
			}
		case *ast.Link:
			b.WriteString(m.inline(n, s) + s(" ("+string(n.Destination)+")"))
		case *ast.AutoLink:
			b.WriteString(s(string(n.Label(m))))
		case *ast.RawHTML:
			b.WriteString(s(string(n.Segments.Value(m))))
		default:
			b.WriteString(m.inline(n, s))
		}
	}
	return b.String()
}

// wrap breaks drawn text at spaces, and carries its styles over the breaks.
func wrap(drawn string, width int) string {
	return lipgloss.Wrap(ansi.Hardwrap(ansi.Wrap(drawn, width, ""), width, true), width, "")
}
