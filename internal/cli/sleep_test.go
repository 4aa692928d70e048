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

	"agentschool/internal/llm/llmtest"
	"agentschool/internal/sandbox/sandboxtest"
	"agentschool/internal/testenv"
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

var sleepTaskName = regexp.MustCompile(`Task ([a-z]+)(\d+):`)

// forgetful is a student who forgets to import math on root tasks, and caps its answer on
// cap tasks, which only a hidden test sees. As the janitor it finds that cap.
func forgetful(prompt string) string {
	switch {
	case strings.Contains(prompt, "same or different"):
		return "Same."
	case strings.Contains(prompt, "Draft rule:") && strings.Contains(prompt, "imports"):
		return "Do not write bad code until you have thought about it."
	case strings.Contains(prompt, "Draft rule:"):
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
	}{{"practice", "root", 3}, {"practice", "cap", 3}, {"quiz", "quiz", 10}} {
		for i := 1; i <= group.count; i++ {
			file := filepath.Join(course, fmt.Sprint(group.sort, i, ".txtar"))
			if err := os.WriteFile(file, fmt.Appendf(nil, sleepTask, group.split, group.sort, i), 0o644); err != nil {
				t.Fatal(err)
			}
		}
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
	must("run", "--course", "roots", "--student", "ollama/qwen3", "--tries", "1", "--no-review")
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
	for _, stage := range []struct {
		name, prompt string
		skip, unread int
	}{
		{"analysis", "Find the one mistake", 1, 6},
		{"clustering", "same or different", 0, 6},
		{"phrasing", "Draft rule:", 1, 6},
		{"choice of form", "Task cap", 1, 6},
		{"trial", "Task quiz", 7, 0},
	} {
		reached, killed := make(chan struct{}), make(chan struct{})
		var seen atomic.Int32
		trap.Store(new(func(prompt string) {
			if strings.Contains(prompt, stage.prompt) && int(seen.Add(1)) == stage.skip+1 {
				close(reached)
				<-killed
			}
		}))
		cmd, ended := school(sleep...), make(chan error, 1)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		go func() { ended <- cmd.Wait() }()
		select {
		case <-reached:
		case err := <-ended:
			t.Fatalf("the sleep ended before its %s: %v", stage.name, err)
		}
		if out, err := school(sleep...).CombinedOutput(); err == nil || !strings.Contains(string(out), "running already") {
			t.Errorf("a second sleep beside the %s: %v\n%s", stage.name, err, out)
		}
		if err := cmd.Process.Kill(); err != nil {
			t.Error(err)
		}
		<-ended
		close(killed)
		episodes, unread, rules := state()
		if episodes != 6 || unread != stage.unread || slices.ContainsFunc(rules, func(r model.Rule) bool { return r.State == model.Active || r.Text == "" }) {
			t.Fatalf("killed in the %s: %d episodes, %d unread, rules %+v", stage.name, episodes, unread, rules)
		}
	}

	trap.Store(nil)
	out := must(sleep...)
	episodes, unread, rules := state()
	var got []string
	for _, r := range rules {
		got = append(got, fmt.Sprint(r.State, " ", r.Basis, " ", r.Form(), " ", len(r.Sources), " ", r.Text))
	}
	want := []string{"active stated mend 3 Do not use math until the file imports it.", "active shown words 3 Do not cap a number until the task gives a limit."}
	if episodes != 6 || unread != 0 || !slices.Equal(got, want) {
		t.Errorf("%d episodes, %d unread, rules %q\n%s", episodes, unread, got, out)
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
