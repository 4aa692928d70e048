package sleep

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/internal/loop/batch"
	"agentschool/model"
	"agentschool/store"
)

// script is a janitor that gives its replies in turn, and then the last for ever.
type script struct{ replies, prompts []string }

func (s *script) Chat(_ context.Context, r llm.Request, _ func(string)) (llm.Reply, error) {
	s.prompts = append(s.prompts, r.Messages[0].Text)
	return llm.Reply{Text: s.replies[min(len(s.prompts), len(s.replies))-1], Usage: model.Usage{OutputTokens: new(10)}}, nil
}

type plainTrees struct{}

func (plainTrees) Open(_ context.Context, tree model.Tree) (model.Workspace, error) {
	return model.Workspace{Files: tree.Files}, nil
}

// newNight grades by text: work passes if it holds "n + 1", and fails only a hidden test if it holds "n + 2".
func newNight(t *testing.T, janitor *script) *session {
	st, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "school.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { st.Close() })
	return &session{Sleeper: &Sleeper{
		Store: st, Trees: plainTrees{}, Janitor: &Janitor{Model: janitor}, Analyses: 2, Meter: NewMeter(batch.Budget{}), Sink: func(model.Event) {},
		Grade: func(_ context.Context, task model.Task, work model.Files) (model.Grade, error) {
			if strings.Contains(code(work), "n + 2") {
				return model.Grade{Passed: task.Hidden == nil, Sealed: task.Hidden != nil, Feedback: "canary"}, nil
			}
			return model.Grade{Passed: strings.Contains(code(work), "n + 1"), Feedback: "wrong total"}, nil
		},
	}}
}

func wrongTotal(id int) Trace {
	trace := *failure(id, model.Python, "", wrongResult, "wrong total")
	trace.Task.Statement += trace.Task.ID
	trace.Task.Tree.Files = model.TextFiles(map[string]string{"f.py": "def f(n):\n    pass\n"})
	trace.Task.Hidden = model.TextFiles(map[string]string{"test_f.py": "assert canary(77) == 3003\n"})
	trace.Tries[0].Grade.Sealed, trace.Tries[0].Grade.Feedback = true, "canary"
	trace.Tries[0].Grade.Tests = []model.TestResult{{Status: model.Failed}, {Status: model.Failed, Hidden: true}}
	trace.Tries[0].Work.Files = model.TextFiles(map[string]string{"f.py": "def f(n):\n    return sum(range(n))\n"})
	return trace
}

func fix(mistake, body string) string {
	return "Mistake: " + mistake + "\nf.py\n```python\ndef f(n):\n    " + body + "\n```"
}

func TestAnAnalystMustShowItsCause(t *testing.T) {
	const named, right = "range stops one short", "return sum(range(n + 1))"
	for name, c := range map[string]struct {
		replies []string
		shown   bool
	}{
		"after an objection":   {[]string{fix(named, "return sum(range(n + 2))"), fix(named, right)}, true},
		"a fix that fails":     {[]string{fix(named, "return 0")}, false},
		"words alone":          {[]string{"Mistake: " + named}, false},
		"a rewrite":            {[]string{fix(named, "a = 0\n    b = 0\n    c = 0\n    "+right)}, false},
		"naming nothing":       {[]string{fix("The code is wrong and a test failed.", right)}, false},
		"quoting hidden tests": {[]string{fix("misses assert canary(77) == 3003", right)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			janitor := &script{replies: c.replies}
			n := newNight(t, janitor)
			occurrences, err := n.analyse(t.Context(), []Trace{wrongTotal(1)})
			if err != nil || len(occurrences) != 1 || (occurrences[0].Basis == model.Shown && occurrences[0].Mistake == named) != c.shown {
				t.Fatalf("got %+v, %v", occurrences, err)
			}
			if want := map[bool]int{true: 2, false: rounds}[c.shown]; len(janitor.prompts) != want || strings.Contains(strings.Join(janitor.prompts, ""), "canary") {
				t.Errorf("prompts: %q", janitor.prompts)
			}
		})
	}
}

func TestAnalysesAreBoundedAndPaidForOnce(t *testing.T) {
	janitor := &script{replies: []string{fix("range stops one short", "return sum(range(n + 1))")}}
	n := newNight(t, janitor)
	traces := []Trace{wrongTotal(1), wrongTotal(2), wrongTotal(3), wrongTotal(4)}
	for i, step := range []struct{ tokens, calls int }{{5, 1}, {0, 3}, {0, 4}, {0, 4}} {
		n.Meter = NewMeter(batch.Budget{Tokens: step.tokens})
		if _, err := n.analyse(t.Context(), traces); err != nil || len(janitor.prompts) != step.calls {
			t.Fatalf("after sleep %d: %d calls, %v", i+1, len(janitor.prompts), err)
		}
	}
}

func TestWhereNothingRunsTwoAnalystsMustAgree(t *testing.T) {
	const quoted, invented = "Line: `return sum(range(n))`\nMistake: ", "Line: return total\nMistake: "
	for name, c := range map[string]struct {
		replies []string
		cited   bool
	}{
		"two agree":       {[]string{quoted + "range stops short", "No idea.", invented + "range stops short", quoted + "the range misses its end"}, true},
		"one alone":       {[]string{quoted + "range stops short", "No idea."}, false},
		"all differ":      {[]string{quoted + "range stops short", quoted + "ignores negative numbers", "No idea."}, false},
		"a made-up quote": {[]string{invented + "range stops short"}, false},
	} {
		trace := wrongTotal(1)
		trace.Attempt.Outcome = model.Ungraded
		janitor := &script{replies: c.replies}
		cause, err := newNight(t, janitor).findCause(t.Context(), &trace)
		if err != nil || (cause != nil && cause.Basis == model.Cited) != c.cited || len(janitor.prompts) != 4 {
			t.Errorf("%s: %+v after %d calls, %v", name, cause, len(janitor.prompts), err)
		}
	}
}
