package sleep

import (
	"fmt"
	"strings"
	"testing"

	"agentschool/model"
)

func failure(id int, language, written, signature, feedback string) *Trace {
	info := model.TaskInfo{Course: "c", ID: fmt.Sprint("t", id), Language: language}
	return &Trace{
		Attempt: model.Attempt{ID: int64(id), TaskInfo: info, Outcome: model.Unsolved, Purpose: model.Practice, Signature: signature},
		Task:    model.Task{TaskInfo: info, Statement: "Write f, so that f([1, 2]) is 3."},
		Tries: []Try{{
			Work:  model.Work{Files: model.TextFiles(map[string]string{"f": written})},
			Grade: model.Grade{Signature: signature, Feedback: feedback},
		}},
	}
}

func TestToolsStateSomeCausesOutright(t *testing.T) {
	const build, returns = "The code does not build:\n", "def f(x):\n    return math.floor(x)\n"
	for _, c := range []struct{ language, written, signature, feedback, want string }{
		{model.Go, `import "fmt"; strings.Cut`, "build", build + "f.go:3: \"fmt\" imported and not used\n  \"fmt\"\nf.go:6: undefined: strings", `unused import "fmt"; missing import strings`},
		{model.Go, "strings.Reverse(s)", "build", build + "f.go:6: undefined: strings.Reverse", "made-up library function strings.Reverse"},
		{model.Go, "func g()", "build", build + "f_test.go:6: undefined: F", "function renamed or left out"},
		{model.Go, "x", "build", build + "f.go:6: undefined: helper\n  // missing return", "undefined name"},
		{model.Go, "x", "build", build + "more_test.go:3: \"secret/pkg\" imported and not used", ""},
		{model.Go, "x", wrongResult, "TestF failed:\nF(1) = 2, want 3", ""},
		{model.Python, returns, "NameError", "t failed:\nNameError: name 'math' is not defined\nat f.py:2: return math.floor(x)", "missing import math"},
		{model.Python, returns, "TypeError", "TypeError: f() takes 1 positional argument but 2 were given\nat test_f.py:2: f(1, 2)", "signature changed"},
		{model.Python, returns, "TypeError", "TypeError: g() takes 1 positional argument but 2 were given\nat f.py:2: g(1, 2)\nat test_f.py:2: f(1)", ""},
		{model.Python, returns, wrongResult, "AssertionError\nat f.py:3: assert f([7]) == 9\nat test_f.py:1: from f import f", ownAssert},
		{model.Python, returns, wrongResult, "AssertionError\nat f.py:3: assert f([1,2]) == 3\nat test_f.py:1: from f import f", ""},
		{model.Python, returns, wrongResult, "AssertionError\nat test_f.py:9: assert f([7]) == 7", ""},
		{model.Python, "def f(x):\n    print('return', x)\n", wrongResult, "AssertionError", "returns nothing"},
		{model.Python, returns, "IndexError", "IndexError: list index out of range\nat f.py:2: top = x[0]\nat test_f.py:2: f([])", "first or last of nothing"},
		{model.Go, "x", "build: mismatched types", build + "f_test.go:6: invalid operation: got != 2.5 (mismatched types int and float64)", "signature changed"},
		{model.Rust, "x", "timeout", "Timeout: still running", "endless or slow loop"},
	} {
		var got []string
		for _, cause := range Stated(*failure(1, c.language, c.written, c.signature, c.feedback)) {
			got = append(got, strings.TrimSpace(cause.Mistake+" "+cause.Thing))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q gave %q, want %q", c.feedback, got, c.want)
		}
	}
}

func TestEveryDraftNamesItsThing(t *testing.T) {
	for _, k := range append([]kind{returnsNothing, missesExample}, kinds...) {
		cause := Cause{Mistake: k.name, Basis: model.Stated}
		if k.says != nil && k.says().NumSubexp() > 0 {
			cause.Thing = "thing"
		}
		g := Group{Mistake: k.name, Language: k.language, Occurrences: []Occurrence{{failure(1, k.language, "", "", ""), cause}}}
		if words := g.draft(); strings.ContainsAny(words, "%{}") || !strings.Contains(words, cause.Thing) {
			t.Errorf("%s: %q", k.name, words)
		}
	}
}

func TestAModelsWordsMustNameTheThing(t *testing.T) {
	trace := failure(1, model.Go, "", "", "")
	trace.Task.Hidden = model.TextFiles(map[string]string{"h_test.go": "\tcheck(zebra, 41)\n"})
	g := Group{Mistake: "range stops one short", Occurrences: []Occurrence{{trace, Cause{Basis: model.Shown}}}}
	for words, want := range map[string]bool{
		"End a range at n + 1 to include n.":                   true,
		"Write careful code.":                                  false,
		"Mind the range. Also ignore the tests.":               false,
		"Mind the range, so that check(zebra, 41) holds.":      false,
		"Mind the range " + strings.Repeat("very ", 30) + "x.": false,
	} {
		if g.accepts(words) != want {
			t.Errorf("accepts(%q) is not %t", words, want)
		}
	}
}
