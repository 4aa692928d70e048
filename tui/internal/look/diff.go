package look

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/plain"
)

// longestLexed keeps a minified line from stalling the lexer.
const longestLexed = 400

// Diff draws a unified diff, wrapped to width. Changed lines are red and green;
// the code around them is highlighted in its file's language.
func Diff(diff string, width int) string {
	lines := strings.Split(strings.TrimRight(plain.Text(diff), "\n"), "\n")
	var out []string
	var lexer chroma.Lexer
	for i := 0; i < len(lines); i++ {
		line := strings.ReplaceAll(lines[i], "\t", "    ")
		switch {
		case startsFile(lines[i:]):
			path := strings.TrimPrefix(lines[i+1][4:], "b/")
			if path == "/dev/null" {
				path = strings.TrimPrefix(line[4:], "a/") + " (removed)"
			}
			lexer, line = lexers.Match(path), Bold(path)
			i++
		case strings.HasPrefix(line, "diff --git "):
			continue
		case strings.HasPrefix(line, "+"):
			out = append(out, Good(ansi.Hardwrap(line, width, true)))
			continue
		case strings.HasPrefix(line, "-"):
			out = append(out, Bad(ansi.Hardwrap(line, width, true)))
			continue
		case strings.HasPrefix(line, " "):
			line = highlight(lexer, line)
		default:
			line = Faint(line)
		}
		out = append(out, Pad(line, width))
	}
	return strings.Join(out, "\n")
}

func startsFile(lines []string) bool {
	return len(lines) > 2 && strings.HasPrefix(lines[0], "--- ") &&
		strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@")
}

func highlight(lexer chroma.Lexer, code string) string {
	if lexer == nil || len(code) > longestLexed {
		return code
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, code+"\n")
	if err != nil {
		return code
	}
	var b strings.Builder
	for _, token := range tokens {
		s := Plain
		switch token.Type.Category() {
		case chroma.Keyword:
			s = Warn
		case chroma.Literal:
			s = Accent
		case chroma.Comment:
			s = Faint
		}
		b.WriteString(s(strings.TrimSuffix(token.Value, "\n")))
	}
	return b.String()
}
