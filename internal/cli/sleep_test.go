package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/store"
)

const sleepTask = `---
split: %s
---
Task %s%d: make f return %[3]d more than the whole square root of n.
-- repo/f.py --
def f(n):
    raise NotImplementedError
-- repo/test_f.py --
import unittest
from f import f
class Shown(unittest.TestCase):
    def test_four(self):
        self.assertEqual(f(4), 2 + %[3]d)
-- hidden/test_more.py --
import unittest
from f import f
class Sealed(unittest.TestCase):
    def test_canary(self):
        self.assertEqual(f(1000000), 1000 + %[3]d, "canary")
-- solution/f.py --
def f(n):
    return int(n ** 0.5) + %[3]d
`

const promotion = "promotion"

var sleepTaskName = regexp.MustCompile(`Task ([a-z]+)(\d+):`)

// forgetful is a student who forgets to import math on root tasks, and caps its answer on
// cap tasks, which only a hidden test sees. As the janitor it finds that cap.
func forgetful(prompt string) string {
	switch {
	case strings.Contains(prompt, "same or different"):
		return "Same."
	case strings.Contains(prompt, "Write a check"):
		return "None"
	case strings.Contains(prompt, "Write the rule"):
		return "Do not cap a number until the task gives a limit."
	}
	task := sleepTaskName.FindAllStringSubmatch(prompt, -1)
	sort, more := task[len(task)-1][1], task[len(task)-1][2]
	block := func(expression string) string {
		return "f.py\n```python\ndef f(n):\n    return " + expression + " + " + more + "\n```"
	}
	switch {
	case strings.Contains(prompt, "Find the one mistake") && more == "1":
		return "Mistake: caps the number\n" + block("int(n ** 0.5)")
	case strings.Contains(prompt, "Find the one mistake"):
		return "Mistake: puts an arbitrary cap on large input\n" + block("int(n ** 0.5)")
	case sort == "cap":
		return block("min(int(n ** 0.5), 99)")
	}
	return block("math.isqrt(n)")
}

func TestASleepKilledAtAnyStageLosesNothing(t *testing.T) {
	sandboxtest.New(t)
	testenv.Need(t, "python3", "--version")
	t.Parallel()
	home, course := t.TempDir(), t.TempDir()
	for _, group := range []struct {
		split, sort string
		count       int
	}{{"practice", "root", 3}, {"practice", "cap", 3}, {"quiz", "quiz", 12}} {
		for i := 1; i <= group.count; i++ {
			file := filepath.Join(course, fmt.Sprint(group.sort, i, ".txtar"))
			if err := os.WriteFile(file, fmt.Appendf(nil, sleepTask, group.split, group.sort, i), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte("students: {junior: {model: ollama/qwen3, temperature: 0}}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var trap atomic.Pointer[func(prompt string)]
	server := llmtest.New(t, func(prompt string) string {
		if spring := trap.Load(); spring != nil {
			(*spring)(prompt)
		}
		return forgetful(prompt)
	})
	school := func(args ...string) *exec.Cmd {
		cmd := exec.Command("school", args...)
		cmd.Dir, cmd.Env = home, append(os.Environ(), "SCHOOL_HOME="+home, "SCHOOL_SERVERS=", "OLLAMA_HOST="+server.URL)
		return cmd
	}
	must := func(args ...string) string {
		out, err := school(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("school %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	must("course", "import", course, "--name", "roots")
	must("run", "--course", "roots", "--student", "junior", "--tries", "1", "--no-review")
	st, err := store.Open(t.Context(), filepath.Join(home, "school.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	state := func() (episodes, unread int, rules []model.Rule) {
		all, err := st.Episodes(t.Context(), model.EpisodeFilter{})
		if err == nil {
			rules, err = st.Rules(t.Context(), model.RuleFilter{})
		}
		if err != nil {
			t.Fatal(err)
		}
		return len(all), len(slices.DeleteFunc(all, func(e model.Episode) bool { return e.Consolidated })), rules
	}

	sleep := []string{"sleep", "--tries", "1", "--jobs", "1"}
	// kill starts a sleep, and ends it with SIGKILL once reached says so.
	kill := func(stage string, reached func() bool) {
		cmd, ended := school(sleep...), make(chan error, 1)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		go func() { ended <- cmd.Wait() }()
		for !reached() {
			select {
			case err := <-ended:
				t.Fatalf("the sleep ended before its %s: %v", stage, err)
			case <-time.After(10 * time.Millisecond):
			}
		}
		if stage != promotion { // which holds the database
			if out, err := school(sleep...).CombinedOutput(); err == nil || !strings.Contains(string(out), "running already") {
				t.Errorf("a second sleep beside the %s: %v\n%s", stage, err, out)
			}
		}
		if err := cmd.Process.Kill(); err != nil {
			t.Error(err)
		}
		<-ended
	}
	killAt := func(stage, marker string, skip int) {
		var seen atomic.Int32
		killed := make(chan struct{})
		trap.Store(new(func(prompt string) {
			if strings.Contains(prompt, marker) && int(seen.Add(1)) == skip+1 {
				<-killed
			}
		}))
		kill(stage, func() bool { return int(seen.Load()) > skip })
		close(killed)
		trap.Store(nil)
	}
	expect := func(stage string, wantUnread, wantActive int) {
		t.Helper()
		episodes, unread, rules := state()
		active := slices.DeleteFunc(slices.Clone(rules), func(r model.Rule) bool { return r.State != model.Active })
		trials, err := st.Trials(t.Context(), "junior")
		won := slices.DeleteFunc(trials, func(t model.RuleTrial) bool { return t.Kind != model.Promotion || t.Verdict != model.Won })
		if err != nil || episodes != 6 || unread != wantUnread || len(active) != wantActive || len(won) != wantActive ||
			slices.ContainsFunc(rules, func(r model.Rule) bool { return r.Text == "" }) {
			t.Fatalf("after the %s: %v, %d episodes, %d unread, %d trials won, rules %+v", stage, err, episodes, unread, len(won), rules)
		}
	}
	for _, stage := range []struct {
		name, prompt string
		skip, unread int
	}{
		{"analysis", "Find the one mistake", 1, 6},
		{"clustering", "same or different", 0, 6},
		{"phrasing", "Write the rule", 0, 6},
		{"choice of form", "Task cap", 1, 6},
		{"trial", "Task quiz", 7, 0},
	} {
		killAt(stage.name, stage.prompt, stage.skip)
		expect(stage.name, stage.unread, 0)
	}

	// A trigger that never ends holds the promotion after the rule has changed, and before its trial has.
	sql := func(statement string) error {
		return exec.Command("python3", "-c", "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=1).executescript(sys.argv[2])",
			filepath.Join(home, "school.db"), statement).Run()
	}
	if err := sql(`CREATE TRIGGER stall BEFORE UPDATE ON trials WHEN new.verdict = 'won' BEGIN
		SELECT count(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n); END`); err != nil {
		t.Fatal(err)
	}
	kill(promotion, func() bool {
		trials, err := st.Trials(t.Context(), "junior")
		return err == nil && len(trials) > 0 && len(trials[0].Pairs) == 7 && sql("BEGIN IMMEDIATE; ROLLBACK") != nil
	})
	expect(promotion, 0, 0)
	if err := sql("DROP TRIGGER stall"); err != nil {
		t.Fatal(err)
	}

	// The other rule's trial follows at once. Rejecting it leaves the re-test alone at the next sleep.
	killAt("second trial", "Task quiz", 0)
	expect("second trial", 0, 1)
	must("rules", "reject", "2")
	if err := sql(`UPDATE rules SET setup = 'an earlier one'`); err != nil {
		t.Fatal(err)
	}
	killAt("re-test", "Task quiz", 3)
	expect("re-test", 0, 1)

	out := must(sleep...)
	expect("last sleep", 0, 1)
	_, _, rules := state()
	var got []string
	for _, r := range rules {
		got = append(got, fmt.Sprint(r.State, " ", r.Basis, " ", r.Form(), " ", len(r.Sources), " ", r.Text))
	}
	want := []string{"active stated mend 3 Add `import math` to every file that needs it.", "rejected shown words 3 Do not cap a number until the task gives a limit."}
	if !slices.Equal(got, want) || !strings.Contains(out, "passed a re-test") {
		t.Errorf("rules %q\n%s", got, out)
	}
	asked := server.Prompts()
	if analyses := strings.Count(strings.Join(asked, "\n"), "Find the one mistake"); analyses != 4 {
		t.Errorf("%d analyses, want one for each of 3 failures and the one that was killed", analyses)
	}
	hidden := regexp.MustCompile(`.*(?:canary|\b1000000\b).*`) // as a whole number, since the summary holds long fractions
	if leak := hidden.FindString(strings.Join(asked, "\n") + must("sleep", "--no-trials", "--json")); leak != "" {
		t.Errorf("a hidden test reached a prompt or a summary: %s", leak)
	}
	if again := len(server.Prompts()) - len(asked); again != 0 {
		t.Errorf("a sleep with nothing new made %d model calls", again)
	}
}
