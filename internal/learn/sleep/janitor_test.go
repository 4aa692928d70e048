package sleep

import (
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/llm/llmtest"
	"agentschool/model"
)

func TestTheJanitorReadsTheFailedWorkButNoHiddenTest(t *testing.T) {
	m := llmtest.NewToolUser(t, "ollama",
		llmtest.Step{Calls: []llmtest.Call{{Name: "search", Arguments: map[string]any{"pattern": "range|canary"}}}},
		llmtest.Step{Text: fix("range stops one short", "return sum(range(n + 1))")})
	n := newNight(t, nil)
	n.Janitor = &Janitor{Model: llm.NewPool().Client(llm.Endpoint{Provider: m.Provider, Model: "critic", BaseURL: m.BaseURL}), Steps: 3}
	found, err := n.analyse(t.Context(), []Trace{wrongTotal(1)})
	if err != nil || len(found) != 1 || found[0].Basis != model.Shown || strings.Join(m.Results(), "") != "f.py:2: return sum(range(n))" {
		t.Errorf("got %+v, %v, after %q", found, err, m.Results())
	}
}
