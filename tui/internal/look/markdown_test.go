package look

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestMarkdownIsRenderedAndOtherTextIsKept(t *testing.T) {
	for source, want := range map[string]string{
		"Use **this** and `that`.":               "Use this and that.",
		"# Plan\n\n1. one\n2. two":               "Plan\n\n1. one\n2. two",
		"see __init__ in List<T>\nnext line":     "see __init__ in List<T>\nnext line",
		"```go\nx := 1":                          "▏ x := 1", // as while it streams
		"safe\x1b[2J\x1b]52;c;ZXZpbA==\x07 text": "safe text",
		"&#27;[2J":                               "&#27;[2J",
	} {
		if got := ansi.Strip(Markdown(source, 40)); got != want {
			t.Errorf("%q is drawn as %q, want %q", source, got, want)
		}
	}
}

func TestMarkdownFitsItsWidth(t *testing.T) {
	text := "- " + strings.Repeat("wide 世界 ", 20) + "\n\n> " + strings.Repeat("x", 90) + "\n\n```\n" + strings.Repeat("y", 90)
	for line := range strings.SplitSeq(Markdown(text, 30), "\n") {
		if Width(line) > 30 {
			t.Errorf("%q is too wide", line)
		}
	}
}
