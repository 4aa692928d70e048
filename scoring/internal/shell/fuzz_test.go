package shell

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzSplit checks that steps are parts of the script, and that any word survives Join.
func FuzzSplit(f *testing.F) {
	f.Add("export A=1; cd 'my app' && cross-env B=\"$A\" uv run --with x pytest -k 'a b' tests/{a,b} | tee log")
	f.Add("for d in a b; do (cd $d && make test) || exit 1; done\nsh ./run.sh <<EOF\n$(date)\nEOF\n")
	f.Add("uv run")
	f.Add("npx -p jest")
	f.Add("diff <(gofmt -l .) /dev/null")
	f.Add("echo {1..999999999} {a,b}{1..9999}{1..9999}")
	f.Fuzz(func(t *testing.T, script string) {
		for _, step := range slices.Concat(Split(script), Recipe(script)) {
			if !strings.Contains(script, step.Line) {
				t.Errorf("%q is not in the script", step.Line)
			}
		}
		if programs := Programs(script); strings.Contains(strings.Join(programs, ""), Unknown) {
			t.Errorf("the programs are %q", programs)
		}
		if words := []string{"echo", script}; utf8.ValidString(script) && !strings.ContainsAny(script, "\x00\r") {
			if steps := Recipe(Join(words)); len(steps) != 1 || !slices.Equal(steps[0].Argv, words) {
				t.Errorf("%s is read as %q", Join(words), steps)
			}
		}
	})
}
