package rules_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/app/apptest"
	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/runs"
	"agentschool/internal/config"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/internal/loop/batch"
	"agentschool/model"
)

func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The student mends the project only when it has the rule, and the project's course has no quiz.
func TestATrialPlantsItsQuizAndGoesOnAfterItsBudget(t *testing.T) {
	sandboxtest.New(t)
	testenv.Need(t, "python3", "--version")
	code, tests := "", "import unittest, calc, other\nclass T(unittest.TestCase):\n"
	for i := range 36 {
		code += fmt.Sprintf("def f%d(n):\n    return n * 2\n", i)
		tests += fmt.Sprintf("    def test_%d(self):\n        self.assertEqual((calc.f%[1]d(3), other.f%[1]d(3)), (6, 6))\n", i)
	}
	project := repotest.New(t)
	project.Write(map[string]string{"calc.py": code, "other.py": code, "test_calc.py": tests})
	t.Chdir(project.Root)
	server := llmtest.New(t, func(prompt string) string {
		if !strings.Contains(prompt, "Do not guess") {
			return "I have no idea."
		}
		return fmt.Sprintf("calc.py\n```python\n%s```\nother.py\n```python\n%[1]s```\n", code)
	})
	ctx, home := t.Context(), t.TempDir()
	settings := fmt.Sprintf("students: {s: {model: openai/qwen3, base_url: %q, temperature: 0}}\ntries: 1\nrules: {approval: true}\n", server.URL+"/v1")
	if err := os.WriteFile(config.PlacesUnder(home).ConfigFile(), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	a := apptest.Open(t, home)
	ok(a.Mutate(ctx, courses.GenerateRequest{Name: "c", Limit: 1}, func(core.Progress) {}))
	seed := ok(a.Tasks(ctx, "c"))[0]
	if err := a.RunCourse(ctx, runs.CourseRun{RunOptions: core.RunOptions{Student: "s", NoReview: true}, Course: "c", Tasks: []string{seed.ID}}, quiet); err != nil {
		t.Fatal(err)
	}
	source, episodes := ok(a.Store.Attempt(ctx, 1)), len(ok(a.Store.Episodes(ctx, model.EpisodeFilter{Student: "s"})))
	ok(a.Store.ProposeRule(ctx, &model.Rule{Student: "s", Project: source.Project, Sources: []int64{1}, Guardrail: model.Guardrail{Text: "Do not guess."}}))
	attempts := func() int {
		return len(ok(a.Store.Attempts(ctx, model.AttemptFilter{Purposes: []model.Purpose{model.Trial}})))
	}

	if _, err := rules.TryRules(a.RuleService, ctx, "s", rules.TrialOptions{Budget: batch.Budget{Tokens: 1}, Jobs: 2}, quiet); !errors.Is(err, batch.ErrBudget) || attempts() > 2 {
		t.Fatalf("%v after %d attempts", err, attempts())
	}
	results := ok(rules.TryRules(a.RuleService, ctx, "s", rules.TrialOptions{}, quiet))
	if r := results[0]; r.Verdict != model.Won || r.Pairs != 7 || attempts() != 2*7 {
		t.Fatalf("%+v after %d attempts", r, attempts())
	}
	file, _, _ := strings.Cut(seed.Siblings, ":")
	functions := map[string]bool{}
	for _, task := range ok(a.Tasks(ctx, "c")) {
		if functions[task.Siblings] || !strings.HasPrefix(task.Siblings, file) || task.ID != seed.ID && task.Split != model.QuizSplit {
			t.Errorf("planted %+v for a mistake in %s", task, file)
		}
		functions[task.Siblings] = true
	}
	if r := ok(a.Rule(ctx, 1)); !r.Awaiting || r.State != model.OnTrial || r.Before.Attempts != 1 {
		t.Errorf("%+v", r)
	}
	if after := len(ok(a.Store.Episodes(ctx, model.EpisodeFilter{Student: "s"}))); after != episodes {
		t.Errorf("%d episodes became %d", episodes, after)
	}
}
