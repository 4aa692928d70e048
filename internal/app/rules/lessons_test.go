package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/app/apptest"
	"agentschool/internal/app/core"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/runs"
	"agentschool/internal/config"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
)

const rootTask = `---
split: %s
---
Make f return the square root, part %d.
-- repo/f.py --
def f(x):
    pass
-- repo/test_f.py --
import unittest, f
class T(unittest.TestCase):
    def test_f(self):
        self.assertEqual(f.f(9), 3)
-- solution/f.py --
def f(x):
    return x ** 0.5
`

func quiet(model.Event) {}

func answer(expression string) string {
	return "f.py\n```python\ndef f(x):\n    return " + expression + "\n```"
}

// school opens a home with the scripted student s, and the course c, which has the given number of tasks in each split.
func school(t *testing.T, student func(prompt string) string, splits map[model.Split]int) apptest.App {
	sandboxtest.New(t)
	testenv.Need(t, "python3", "--version")
	home, course, n := t.TempDir(), t.TempDir(), 0
	files := map[string]string{config.PlacesUnder(home).ConfigFile(): fmt.Sprintf(
		"students: {s: {model: openai/qwen3, base_url: %q, temperature: 0}}\ntries: 1\nroles: {janitor: none}\nsleep: {reruns: 0}\n", llmtest.New(t, student).URL+"/v1")}
	for split, count := range splits {
		for range count {
			n++
			files[filepath.Join(course, fmt.Sprint(split, n, ".txtar"))] = fmt.Sprintf(rootTask, split, n)
		}
	}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a := apptest.Open(t, home)
	if n > 0 {
		ok(a.ImportCourse(t.Context(), course, "c"))
	}
	return a
}

func practise(t *testing.T, a apptest.App, run runs.CourseRun) (attempts []model.Attempt) {
	run.Course, run.Student, run.NoReview = "c", "s", true
	err := a.RunCourse(t.Context(), run, func(e model.Event) {
		if e.Kind == model.AttemptDone {
			attempts = append(attempts, *e.Attempt)
		}
	})
	return ok(attempts, err)
}

func TestAForgottenImportIsLearnedInOneNightWithNoQuiz(t *testing.T) {
	t.Chdir(t.TempDir())
	a := school(t, func(string) string { return answer("math.sqrt(x)") }, map[model.Split]int{model.PracticeSplit: 12, model.ExamSplit: 2})
	slept := ok(a.Sleep(t.Context(), rules.SleepRun{Student: "s", Overnight: true, Course: "c"}, quiet))[0]
	if len(slept.Trials) != 1 || slept.Trials[0].PairTally != (model.PairTally{Pairs: 7, Wins: 7, Replayed: 7}) {
		t.Fatalf("%+v", slept)
	}
	for _, pair := range ok(a.Trials(t.Context(), "s"))[0].Pairs {
		if slices.Contains(slept.Clusters[0].Tasks[:3], pair.Task) {
			t.Errorf("the rule was drawn from %s, and judged on it", pair.Task)
		}
	}
	if tried := ok(a.Store.Attempts(t.Context(), model.AttemptFilter{Purposes: []model.Purpose{model.Trial}})); len(tried) > 0 {
		t.Errorf("%d attempts in trials", len(tried))
	}
	lines := ok(a.Wake(t.Context(), "s", quiet)).HandOffs[0].Headlines
	if len(lines) != 5 || !strings.Contains(lines[1], "`import math`") || !strings.Contains(lines[2], "solved") || !strings.Contains(slept.Exam, " 6 of 6 solved") {
		t.Errorf("%q", lines)
	}
}

func TestACheckIsKeptByReplayAndBouncesATry(t *testing.T) {
	t.Chdir(t.TempDir())
	a := school(t, func(prompt string) string {
		if strings.Contains(prompt, "f.py:2 has return") {
			return answer("x ** 0.5")
		}
		return answer("float(input())")
	}, map[model.Split]int{model.PracticeSplit: 10, model.ExamSplit: 1})
	practise(t, a, runs.CourseRun{})
	ok(a.Sleep(t.Context(), rules.SleepRun{}, quiet))
	active := ok(a.Rules(t.Context(), model.RuleFilter{States: []model.RuleState{model.Active}}))
	if len(active) != 1 || active[0].Check == nil {
		t.Fatalf("%+v", ok(a.Rules(t.Context(), model.RuleFilter{})))
	}
	if got := practise(t, a, runs.CourseRun{Split: model.ExamSplit, RunOptions: core.RunOptions{Tries: 2}})[0]; got.Outcome != model.Solved || got.Tries != 2 {
		t.Errorf("%+v", got)
	}
}

func TestACorrectionFailsReviewsOnlyOnceApproved(t *testing.T) {
	project := repotest.New(t)
	project.Commit("start", map[string]string{"f.py": "import os\n\ndef f(x):\n    return os.getcwd()\n"})
	t.Chdir(project.Root)
	a, ctx := school(t, func(string) string { return "" }, nil), t.Context()
	id := ok(repo.Find(ctx, project.Root)).ID()
	var episodes []model.HistoryEpisode
	for _, name := range []string{"os.system", "os.getcwd"} {
		episodes = append(episodes, model.HistoryEpisode{Key: name, Project: id, Agent: "claude", Correction: true, Before: "I called " + name, Request: "No, don't use " + name})
	}
	if _, _, err := a.Store.PutHistory(ctx, id, episodes, nil); err != nil {
		t.Fatal(err)
	}
	ok(a.Sleep(ctx, rules.SleepRun{}, quiet))
	var waiting int64
	for _, r := range ok(a.Rules(ctx, model.RuleFilter{})) {
		if r.Awaiting != (r.Mistake == "uses os.system") || !r.Awaiting && !strings.Contains(r.Reason, "fires on accepted work: f.py") {
			t.Fatalf("%+v", r)
		} else if r.Awaiting {
			waiting = r.Rule.Rule
		}
	}
	project.Write(map[string]string{"g.py": "import os\n\nif __name__ == '__main__':\n    os.system('true')\n"})
	if r := ok(a.ReviewChange(ctx, runs.ReviewRun{}, quiet)); len(r.Failures) > 0 {
		t.Errorf("before approval: %+v", r.Failures)
	}
	ok(a.ApproveRules(ctx, waiting))
	if r := ok(a.ReviewChange(ctx, runs.ReviewRun{}, quiet)); len(r.Failures) != 1 || !strings.Contains(r.Failures[0].What, "g.py:4 has os.system") {
		t.Errorf("after approval: %+v", r)
	}
}

func TestATacticGoesOnTrialAndIsNotUsedUntilItWins(t *testing.T) {
	t.Chdir(t.TempDir())
	a := school(t, func(string) string { return answer("x") }, map[model.Split]int{model.PracticeSplit: 10, model.QuizSplit: 10})
	practise(t, a, runs.CourseRun{})
	ok(a.Sleep(t.Context(), rules.SleepRun{}, quiet))
	all := ok(a.Rules(t.Context(), model.RuleFilter{}))
	if len(all) != 1 || all[0].Approach == nil || all[0].State == model.Active || all[0].Evidence[0].Pairs == 0 {
		t.Fatalf("%+v", all)
	}
	pair := ok(a.Trials(t.Context(), "s"))[0].Pairs[0]
	student := func(arm model.ArmResult) model.Worker {
		return ok(a.Store.Plan(t.Context(), ok(a.Store.Attempt(t.Context(), arm.Attempt)).Plan)).Student
	}
	if with, without := student(pair.With), student(pair.Without); with.Tactic == without.Tactic && with.Temperature == nil {
		t.Errorf("both arms ran as %+v", with)
	}
}
