package mutate

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"agentschool/model"
)

func repaired(path, text, failure string) (all []string) {
	r, whole := NewRepairer(path, text, failure), model.Span{From: 1, To: strings.Count(text, "\n") + 1}
	for line := whole.From; line <= whole.To; line++ {
		for _, e := range r.Repairs(whole, line) {
			all = append(all, e.Apply(text))
		}
	}
	return all
}

func TestRepairsReachCommonFixes(t *testing.T) {
	const text = `def f(items, limit, key):
    total = 0
    if key and len(items) >= limit:
        total = pick(items, limit + 1).size
    seen.add(total)
    return total - limit
`
	for _, newline := range []string{"\n", "\r\n"} {
		all := repaired("f.py", strings.ReplaceAll(text, "\n", newline), "assert 0 == 'none'")
		for _, fix := range [][2]string{
			{">=", ">"}, {"limit + 1", "limit"}, {"len(items)", "len(items) - 1"}, {"total - limit", "limit - total"},
			{"(items, limit + 1)", "(limit + 1, items)"}, {"add(total)", "add(key)"}, {"if key and", "if key is not None and"},
			{"key and ", ""}, {"if key", "if items is None or key"}, {"add(total)", "add(abs(total))"}, {"total = 0", "total = 'none'"},
			{"    seen.add(total)\n", "    if total is None:\n        return\n    seen.add(total)\n"},
			{"    seen.add(total)\n", "    seen.add(total)\n    total = 0\n"}, {".size", ""},
		} {
			if want := strings.ReplaceAll(strings.Replace(text, fix[0], fix[1], 1), "\n", newline); !slices.Contains(all, want) {
				t.Errorf("no repair turns %q into %q, with line ends %q", fix[0], fix[1], newline)
			}
		}
	}
}

func TestRepairsSurviveAnyText(t *testing.T) {
	pieces := []string{"if ", "x", ".", "(", ")", "[", "]", " and ", " = ", ":", "{", "\n", "\n\t", "\"", "é", "1", " + ", ", ", "return ", "\r\n", "#"}
	random, made := rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, path := range []string{"a.py", "a.go", "a.js"} {
			made += len(repaired(path, text.String(), ""))
		}
	}
	if made == 0 {
		t.Error("no text had a repair")
	}
}
