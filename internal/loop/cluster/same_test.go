package cluster

import (
	"encoding/json"
	"slices"
	"testing"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/agent/roster"
	"agentschool/internal/config"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/internal/loop/executor"
	"agentschool/model"
	"agentschool/scoring"
)

func TestAWorkerGivesTheSameResultsAsOneMachine(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	const right = "def positive(n):\n    return n > 0\n"
	project, shared, box := repotest.New(t), folder(t.TempDir()), sandboxtest.New(t)
	project.Write(map[string]string{"f.py": "def positive(n):\n    return n < 0\n", "test_f.py": "import unittest\nfrom f import positive\n" +
		"class T(unittest.TestCase):\n    def test_it(self):\n        self.assertTrue(positive(1))\n        self.assertTrue(positive(9))\n"})
	here := repo.NewTrees(t.TempDir(), t.TempDir())
	tree, err := here.Snapshot(t.Context(), repo.Project{Root: project.Root}, nil)
	check(t, err)
	check(t, here.Send(tree.Base, shared))
	m := llmtest.New(t, func(string) string { return "```python\n" + right + "```" })
	students := roster.New(config.Config{Students: map[string]config.Student{"s": {Model: "openai/s", BaseURL: m.URL + "/v1"}}}, config.PlacesUnder(t.TempDir()))
	local := &executor.Executor{Roster: students, Trees: here, Sandbox: box, Grader: scoring.New(box)}
	worker := &jobRunner{
		Cluster: &Cluster{}, folder: shared, slots: make(chan struct{}, 1), sandbox: box, grader: scoring.New(box),
		roster: students, trees: repo.NewTrees(t.TempDir(), t.TempDir()),
	}
	quiet := func(model.Event) {}
	e := model.Envelope{Task: model.Task{
		TaskInfo: model.TaskInfo{Course: "c", Kind: model.Code, Language: model.Python, WorkType: model.FixWork}, Statement: "Fix positive.",
		Tree: tree, Solution: model.TextFiles(map[string]string{"f.py": right}),
	}}
	both := func(phase model.Phase, part func(model.Output) any) model.Output {
		t.Helper()
		e.Step = model.Step{Try: 1, Phase: phase}
		want, err := local.Execute(t.Context(), e, quiet)
		check(t, err)
		hash, err := shared.store(job{Envelope: e})
		check(t, err)
		var sent job
		check(t, shared.load(hash, &sent))
		got, err := worker.perform(t.Context(), sent, quiet)
		check(t, err)
		if want.Fault+got.Output.Fault != "" {
			t.Fatalf("%s: %s %s", phase, want.Fault, got.Output.Fault)
		}
		there, _ := json.Marshal(part(got.Output))
		if alone, _ := json.Marshal(part(want)); string(there) != string(alone) {
			t.Errorf("%s on a worker:\n%s\nalone:\n%s", phase, there, alone)
		}
		return got.Output
	}

	e.Task.Checks = *both(model.ValidatePhase, func(o model.Output) any { return o.Checks.All }).Checks
	e.Brief.Suspects = both(model.LocatePhase, func(o model.Output) any { return o.Located }).Located.Suspects
	e.Worker = model.Worker{Name: "s", Kind: model.Chat, Tactic: model.Candidates}
	e.Work = *both(model.WorkPhase, func(o model.Output) any { return o.Work }).Work
	if e.Work.Tactic != model.Candidates {
		t.Errorf("the tactic was %s", e.Work.Tactic)
	}
	e.Worker = model.Worker{Name: string(model.Prober), Kind: model.Prober}
	e.Work.Files = model.TextFiles(map[string]string{"f.py": "def positive(n):\n    return n % 8 == 1\n"})
	whole := func(o model.Output) any { return o.Review }
	e.Review, e.AgainstReference = both(model.ReviewPhase, whole).Review, true
	if review := both(model.ProvePhase, whole).Review; !slices.ContainsFunc(review.Findings, func(f model.Finding) bool { return f.ByReference }) {
		t.Errorf("no difference from the reference was found: %+v", review)
	}
	if grade := both(model.ReplayPhase, func(o model.Output) any { return o.Grade }).Grade; !grade.Passed {
		t.Errorf("the replay gave %+v", grade)
	}
}
