package student

import (
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/llm/llmtest"
	"agentschool/model"
)

func TestTheTeacherAndThePrincipalReadButCannotEdit(t *testing.T) {
	calls := llmtest.Step{Calls: []llmtest.Call{
		{Name: "read", Arguments: map[string]any{"path": "c.py"}}, {Name: "delete", Arguments: map[string]any{"path": "c.py"}},
	}}
	for file, answer := range map[string]string{"test_a_regression.py": "def test_c():\n    assert False", model.AnswerFile: "c is defined in c.py:1"} {
		m := llmtest.NewToolUser(t, "anthropic", calls, llmtest.Step{Text: answer})
		chat := Chat{Model: llm.NewPool().Client(llm.Endpoint{Provider: m.Provider, Model: "student", BaseURL: m.BaseURL})}
		e, do, line := withTools(3), chat.WriteTest, "\ndef c():"
		if file == model.AnswerFile {
			e.Task.Kind, do, line = model.Analysis, chat.Try, "\n1 def c():"
		}
		w, _, err := do(t.Context(), e, twoFiles, nil)
		if err != nil || strings.Join(w.Files.Paths(), " ") != file || len(w.Turns) != 1 {
			t.Fatalf("got %+v, %v", w, err)
		}
		if got := m.Results(); !strings.Contains(got[0], line) || !strings.Contains(got[1], "no tool") {
			t.Errorf("%s: the results were %q", file, got)
		}
	}
}
