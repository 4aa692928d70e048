package look

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/x/ansi"
)

// These keep a minified line or a long listing from stalling a frame in the lexer.
const longestLexed, mostLexed, mostRemembered = 400, 120, 4096

// lexed remembers lexers, since to find one takes milliseconds, and lines, since a reply is drawn again as it streams.
var lexed = struct {
	sync.Mutex
	lexers map[string]chroma.Lexer
	lines  map[[2]string]string
}{lexers: map[string]chroma.Lexer{}, lines: map[[2]string]string{}}

// lexerFor finds the lexer for a file's name or a language's, or returns nil.
func lexerFor(name string) chroma.Lexer {
	name = cmp.Or(strings.TrimPrefix(filepath.Ext(name), "."), filepath.Base(name))
	lexed.Lock()
	defer lexed.Unlock()
	lexer, known := lexed.lexers[name]
	if !known {
		lexer = lexers.Get(name)
		lexed.lexers[name] = lexer
	}
	return lexer
}

// highlight draws the nth line of a listing.
func highlight(lexer chroma.Lexer, code string, n int) string {
	if lexer == nil || len(code) > longestLexed || n > mostLexed {
		return Plain(code)
	}
	lexed.Lock()
	defer lexed.Unlock()
	id := [2]string{lexer.Config().Name, code}
	if drawn, known := lexed.lines[id]; known {
		return drawn
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, code+"\n")
	if err != nil {
		return Plain(code)
	}
	var b strings.Builder
	for _, token := range tokens {
		s := Plain
		switch token.Type.Category() {
		case chroma.Keyword:
			s = Violet
		case chroma.Literal:
			s = Accent
		case chroma.Comment:
			s = Italic
		}
		b.WriteString(s(strings.TrimSuffix(token.Value, "\n")))
	}
	if len(lexed.lines) >= mostRemembered {
		clear(lexed.lines)
	}
	lexed.lines[id] = b.String()
	return b.String()
}

// wrapCode breaks a drawn line of code at width, keeping its spaces and styles.
func wrapCode(code string, width int) (parts []string) {
	for total, at := Width(code), 0; at == 0 || at < total; at += width {
		parts = append(parts, ansi.Cut(code, at, at+width))
	}
	return parts
}
