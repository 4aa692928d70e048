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

func TestRepairsDrawOnTheFileAndTheFailure(t *testing.T) {
	const text = `def load(self, name, strict, **more):
    self.count = 0
    try:
        entry = self.table[name]
    except KeyError:
        entry = self.read_file(name)
    if entry.kind in ('a', 'b') and parts[at]:
        raise Bad("no such entry: " + name)
    return entry.size


def store(self, name):
    if name is MISSING:
        self.warn(name)
    self.count = 0
    self.read_folder()
    parts = name.split()
    return round(entry.size, 2)
`
	r := NewRepairer("f.py", text, `TypeError: 'c': "no such entry: x" != "no such key: x"; name 'parts' is not defined`)
	var all []string
	for line := 1; line <= 9; line++ {
		for _, e := range r.Repairs(model.Span{From: 1, To: 9}, line) {
			all = append(all, e.Apply(text))
		}
	}
	for _, fix := range [][2]string{
		{"table[name]", "table.get(name)"}, {"KeyError", "(KeyError, TypeError)"}, {"read_file", "read_folder"}, {"'b')", "'b', 'c')"},
		{"file(name)", "file(name, strict=strict)"}, {"file(name)", "file(name, **more)"}, {"such entry", "such key"},
		{"    if entry", "    parts = name.split()\n    if entry"}, {"if entry", "if at < len(parts) and entry"}, {"entry.size", "round(entry.size, 2)"},
		{"    self.count", "    if name is MISSING:\n        self.warn(name)\n    self.count"}, {"= 0\n", "= 0\n    self.read_folder()\n"},
	} {
		if !slices.Contains(all, strings.Replace(text, fix[0], fix[1], 1)) {
			t.Errorf("no repair turns %q into %q", fix[0], fix[1])
		}
	}
}

func TestNoRepairSettlesACondition(t *testing.T) {
	all := strings.Join(repaired("f.go", "func f() {\n\tif len(a) == 0 || b != \"\" {\n\t\tg()\n\t}\n}\n", ""), "")
	for edit, want := range map[string]bool{"len(a) > 0 || b": true, "len(a) < 0": false, "len(a) >= 0": false, "len(a) == -1": false, `b >= ""`: false} {
		if strings.Contains(all, edit) != want {
			t.Errorf("%s: want %v", edit, want)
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
			made += len(repaired(path, text.String(), `KeyError "é1x" "é2x"`))
		}
	}
	if made == 0 {
		t.Error("no text had a repair")
	}
}
