package look

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestDiffLosesNoChangedText(t *testing.T) {
	const diff = "--- a/q.go\n+++ b/q.go\n@@ -1,3 +1,2 @@\n return\n--- a comment\n+++ counter\n+0123456789abcdefghij\n"
	got := Diff(diff, 20, Note{Quote: "a comment", Mark: "①"})
	for _, want := range []string{Bold("q.go"), Violet("return"), Bad("-- a comment"), Good("++ counter"), "①"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
	if !strings.HasSuffix(ansi.Strip(got), " 3 + 0123456789abcde\n     fghij") {
		t.Errorf("the long line is not wrapped: %q", got)
	}
}
