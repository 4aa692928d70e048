package repair_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/repair"
	"agentschool/internal/code/cover"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

const (
	fixed = `package p

// Clamp keeps n below top.
func Clamp(n, top int) int {
	if n >= top {
		// The top itself is out.
		return top - 1
	}
	return n
}

func Twice(n int) int {
	return n * 2
}
`
	tests = `package p

import "testing"

func TestClamp(t *testing.T) {
	for _, c := range [][3]int{{1, 5, 1}, {9, 5, 4}, {5, 5, 4}, {-2, 5, -2}, {4, 5, 4}} {
		if got := Clamp(c[0], c[1]); got != c[2] {
			t.Errorf("Clamp(%d, %d) = %d", c[0], c[1], got)
		}
	}
}

func TestTwice(t *testing.T) {
	if Twice(3) != 6 || Twice(5) != 10 {
		t.Error("wrong")
	}
}
`
)

// problem plants bugs, given as pairs of old and new text, and locates them.
func problem(t *testing.T, bugs ...string) repair.Problem {
	t.Helper()
	return located(t, map[string]string{"go.mod": "module p\n\ngo 1.22\n", "p.go": strings.NewReplacer(bugs...).Replace(fixed), "p_test.go": tests})
}

func located(t *testing.T, files map[string]string) repair.Problem {
	t.Helper()
	grader, ws := scoring.New(sandboxtest.New(t)), model.Workspace{Files: model.TextFiles(files)}
	checks, err := grader.Aim(t.Context(), ws, model.Task{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	task := model.Task{Statement: "Fix it.", Checks: checks}
	coverage, err := grader.Cover(t.Context(), ws, task)
	if err != nil {
		t.Fatal(err)
	}
	return repair.Problem{Grader: grader, Start: ws, Task: task, Suspects: cover.Suspects(ws, coverage, nil), Say: t.Logf}
}

func TestSearchCombinesEdits(t *testing.T) {
	t.Parallel()
	found, err := repair.Search(t.Context(), problem(t, ">=", ">", "n * 2", "n * 3"))
	if err != nil || !found.Passed || string(found.Files["p.go"].Data) != fixed {
		t.Errorf("got %v, %q:\n%s", err, found.Summary, found.Files["p.go"].Data)
	}
}

func TestSearchPrefersTheLikelierOfTwoEqualEdits(t *testing.T) {
	t.Parallel()
	p := problem(t, "return n * 2", "if n < 0 {\n\t\treturn n * 2\n\t}\n\treturn 0") // "-n < 0" passes too
	if found, err := repair.Search(t.Context(), p); err != nil || !strings.Contains(string(found.Files["p.go"].Data), "if n > 0 {") {
		t.Errorf("got %v, %q", err, found.Summary)
	}
}

func TestSearchDoesNotSwitchABranchOff(t *testing.T) {
	t.Parallel()
	p := problem(t, "return n * 2", "if n > 2 && n != 0 {\n\t\treturn 1 << 20\n\t}\n\treturn n * 2")
	p.Start = p.Start.With(model.TextFiles(map[string]string{"more_test.go": "package p\n\nimport \"testing\"\n\nfunc TestLarge(t *testing.T) { Twice(9) }\n"}))
	found, err := repair.Search(t.Context(), p)
	if text := string(found.Files["p.go"].Data); err != nil || found.Passed {
		t.Errorf("got %v, %q:\n%s", err, found.Summary, text)
	}
}

func TestSearchGetsPastManyEditsThatBreakOneDistantTest(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3", "--version")
	const test = "import unittest\nfrom p import f\nclass T(unittest.TestCase):\n    def test_f(self):\n        self.assertEqual(f(%s), %s)\n"
	p := located(t, map[string]string{
		"p.py":      "def f(text, n):\n    if n == 1 and text == 'A' and n > 0:\n        return 'yes'\n    return 'no'\n\ndef g(text):\n    return text.upper() == 'A'\n",
		"test_a.py": fmt.Sprintf(test, "'a', 1", "'yes'"), "test_b.py": fmt.Sprintf(test, "'b', 1", "'no'"), "test_c.py": fmt.Sprintf(test, "'A', 1", "'yes'"),
	})
	if found, err := repair.Search(t.Context(), p); err != nil || !found.Passed || !strings.Contains(found.Summary, "upper") {
		t.Errorf("got %v, %q", err, found.Summary)
	}
}

// scripted gives the same replies to every prompt of one kind.
type scripted struct {
	llm.Sampler
	rewrites, fills []string
	prompts         []llm.Request
}

func (s *scripted) Traits(context.Context) llm.Traits { return llm.Traits{Fills: s.fills != nil} }

func (s *scripted) Sample(_ context.Context, r llm.Request, _ int, each func(llm.Reply) bool) (model.Usage, error) {
	replies := s.rewrites
	if s.prompts = append(s.prompts, r); r.Fill != nil {
		replies = s.fills
	}
	for _, text := range replies {
		each(llm.Reply{Text: text})
	}
	return model.Usage{}, nil
}

func sample(t *testing.T, p repair.Problem, s *scripted) repair.Result {
	t.Helper()
	found, err := repair.Sample(t.Context(), p, repair.Student{Model: s, Try: 1, Frame: func(prompt string) (string, error) { return prompt, nil }})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestSampleKeepsOnlyTheChangeThatIsNeeded(t *testing.T) {
	t.Parallel()
	// It fixes the fault, and also breaks the last line, drops the comments and indents with spaces.
	s := &scripted{rewrites: []string{"Here:\n```go\nfunc Clamp(n, top int) int {\n    if n >= top {\n        return top - 1\n    }\n    return 0\n}\n"}}
	found := sample(t, problem(t, ">=", ">"), s)
	if !found.Passed || string(found.Files["p.go"].Data) != fixed || found.Tactic != model.Candidates {
		t.Errorf("got %+v", found)
	}
	if prompt := s.prompts[0].Messages[0].Text; len(s.prompts) != 1 || len(prompt) > 600 || !strings.Contains(prompt, "Clamp(5, 5) = 5") || strings.Contains(prompt, "Twice") {
		t.Errorf("asked %d times:\n%s", len(s.prompts), prompt)
	}
}

func TestSampleFirstAsksForTheLineThatCrashedAndEndsWithTheHint(t *testing.T) {
	t.Parallel()
	p, s := problem(t, "return top - 1", "return top / (n - n)"), &scripted{rewrites: []string{"```go\nreturn top - 1\n```"}}
	p.Task.Statement += model.HintMark + "Subtract."
	found := sample(t, p, s)
	_, end, _ := strings.Cut(s.prompts[0].Messages[0].Text, "This line is wrong")
	if !found.Passed || string(found.Files["p.go"].Data) != fixed || len(s.prompts) != 1 || !strings.Contains(end, "n - n") || !strings.Contains(end, "Subtract.") {
		t.Errorf("got %+v", found)
	}
}

func TestSampleKeepsMixedLineEnds(t *testing.T) {
	t.Parallel()
	ends := []string{"package p\n", "package p\r\n", "\treturn n\n", "\treturn n\r\n"}
	s := &scripted{rewrites: []string{"func Clamp(n, top int) int {\n\tif n >= top {\n\t\treturn top - 1\n\t}\n\treturn n\n}\n"}}
	if got := sample(t, problem(t, append(ends, ">=", ">")...), s).Files["p.go"].Data; string(got) != strings.NewReplacer(ends...).Replace(fixed) {
		t.Errorf("got %q", got)
	}
}

func TestSampleTrimsAFillThatRunsOn(t *testing.T) {
	t.Parallel()
	found := sample(t, problem(t, "n * 2", "n"), &scripted{fills: []string{"\treturn n * 2\n}\n\nfunc More() {"}})
	if !found.Passed || string(found.Files["p.go"].Data) != fixed || found.Tactic != model.Infill {
		t.Errorf("got %+v", found)
	}
}

func TestSampleReturnsItsClosestMissAndAddsImports(t *testing.T) {
	t.Parallel()
	found := sample(t, problem(t, "n * 2", "n"), &scripted{rewrites: []string{"not code (", "func Twice(n int) int {\n\treturn int(math.Sqrt(9)) * n\n}"}})
	if text := string(found.Files["p.go"].Data); found.Passed || !strings.Contains(text, "math.Sqrt") || !strings.Contains(text, `"math"`) {
		t.Errorf("got %+v\n%s", found, text)
	}
}
