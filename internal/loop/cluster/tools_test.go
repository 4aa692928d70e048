package cluster

import (
	"slices"
	"testing"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/agent/roster"
	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
)

func TestAWorkerRunsAModelsToolsOnItsOwnCopy(t *testing.T) {
	project, shared := repotest.New(t), folder(t.TempDir())
	project.Write(map[string]string{"a.txt": "old\n"})
	here := repo.NewTrees(t.TempDir(), t.TempDir())
	tree, err := here.Snapshot(t.Context(), repo.Project{Root: project.Root}, nil)
	check(t, err)
	check(t, here.Send(tree.Base, shared))

	m := llmtest.NewToolUser(t, "chat", llmtest.Step{Calls: []llmtest.Call{
		{Name: "edit", Arguments: map[string]any{"path": "a.txt", "old": "old", "new": "new"}},
		{Name: "run", Arguments: map[string]any{"command": "cat a.txt"}},
	}}, llmtest.Step{Text: "Changed."})
	c := config.Config{Students: map[string]config.Student{"s": {Model: m.Provider + "/student", BaseURL: m.BaseURL}}}
	worker := &jobRunner{
		Cluster: &Cluster{}, folder: shared, slots: make(chan struct{}, 1), sandbox: sandboxtest.New(t),
		roster: roster.New(c, config.PlacesUnder(t.TempDir())), trees: repo.NewTrees(t.TempDir(), t.TempDir()),
	}
	r, err := worker.perform(t.Context(), job{Envelope: model.Envelope{
		Step: model.Step{Try: 1, Phase: model.WorkPhase}, Worker: model.Worker{Name: "s", Kind: model.Chat},
		Task: model.Task{Tree: tree}, Limits: model.Limits{Steps: 2},
	}}, func(model.Event) {})
	check(t, err)
	w := r.Output.Work
	if w == nil || string(w.Files["a.txt"].Data) != "new\n" || len(model.ToolCalls(w.Turns)) != 2 || !slices.Contains(m.Results(), "new\nExit status 0") {
		t.Errorf("got %+v, with the results %q", r.Output, m.Results())
	}
}
