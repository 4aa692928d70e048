package student

import (
	"context"
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/internal/task/library"
	"agentschool/model"
)

type scripted func(prompt string) (llm.Reply, error)

func (s scripted) Chat(_ context.Context, r llm.Request, _ func(string)) (llm.Reply, error) {
	return s(r.Messages[0].Text)
}

const fixed = "I return two now.\n```python\ndef f():\n    return 2\n```"

func try(t *testing.T, m scripted, rules ...model.Guardrail) model.Work {
	t.Helper()
	ws := model.Workspace{Files: model.TextFiles(map[string]string{"a.py": "def f():\n    return 1\n"})}
	e := model.Envelope{Brief: model.Brief{Rules: rules, Excerpts: []model.Excerpt{{Path: "a.py", Text: "def f"}, {Path: "test_a.py", Text: "LONG", Test: true}}}}
	w, _, err := Chat{Model: m}.Try(t.Context(), e, ws, nil)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAPromptThatOverflowsIsShrunk(t *testing.T) {
	w := try(t, func(prompt string) (llm.Reply, error) {
		if strings.Contains(prompt, "LONG") {
			return llm.Reply{}, llm.ErrOverflow
		}
		return llm.Reply{Text: fixed}, nil
	})
	if !strings.Contains(w.Diff, "+    return 2") || !strings.Contains(w.Prompt, "Not shown: test_a.py") || w.Summary != "I return two now." {
		t.Errorf("got %+v", w)
	}
}

func TestACutOffReplyIsRefused(t *testing.T) {
	w := try(t, func(string) (llm.Reply, error) { return llm.Reply{Text: fixed, Truncated: true}, nil })
	if w.Files != nil || !strings.Contains(w.Refusal, "cut off") {
		t.Errorf("got %+v", w)
	}
}

func TestAMendTakesTheBlocksThatClosedBeforeTheCut(t *testing.T) {
	rule := model.Guardrail{Rule: 3, Text: "Do not ramble.", Autofix: "closed-blocks"}
	cut := func(text string) model.Work {
		return try(t, func(string) (llm.Reply, error) { return llm.Reply{Text: text, Truncated: true}, nil }, rule)
	}
	w := cut(fixed + "\nOr, better:\n```python\ndef f():\n    return 3")
	if !strings.Contains(w.Diff, "+    return 2") || len(w.Autofixes) != 1 || w.Autofixes[0].Rule != 3 || strings.Contains(w.Prompt, "ramble") {
		t.Errorf("got %+v", w)
	}
	if w := cut("```python\ndef f():\n    return 3"); w.Files != nil || w.Autofixes != nil || !strings.Contains(w.Refusal, "cut off") {
		t.Errorf("with no closed block, got %+v", w)
	}
}

func TestOurOwnWordsStayUnderAThousandCharacters(t *testing.T) {
	role := studentRole(t)
	large := strings.Repeat("x", wholeFileLimit+1)
	prompt, err := workPrompt(model.Envelope{Feedback: "f", Brief: model.Brief{
		Excerpts: []model.Excerpt{{Path: "a.go", Text: large, Cut: true}, {Path: "b.go"}, {Path: "a_test.go", Test: true}}, Omitted: make([]string, 500),
	}})
	own := len(role.Body) + len(prompt) - len(large)
	t.Logf("%d characters", own)
	if err != nil || own >= 1000 {
		t.Errorf("got %d characters, %v", own, err)
	}
}

func studentRole(t *testing.T) model.Role {
	t.Helper()
	builtIn, err := library.Load()
	if err != nil {
		t.Fatal(err)
	}
	role, err := builtIn.Role(library.Student)
	if err != nil {
		t.Fatal(err)
	}
	return role.Role
}
