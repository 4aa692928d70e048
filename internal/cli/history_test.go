package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"agentschool/internal/dev/agenttest"
	"agentschool/model"
)

func TestRealAgentsTranscriptsBecomeEpisodesAndATask(t *testing.T) {
	const request, correction = "Make add return the sum of its two arguments", "No, never mock the calculator; DB_PASSWORD=swordfish"
	agenttest.Offline(t, func(t *testing.T) {
		for agent, commands := range map[string][2]string{
			"claude": {"--allowedTools Bash --permission-mode acceptEdits -p", "--continue -p"},
			"codex":  {"exec --sandbox danger-full-access", "exec resume --last"},
		} {
			t.Run(agent, func(t *testing.T) {
				t.Parallel()
				w := agenttest.New(t, agent, map[string]string{"calc.py": agenttest.Calc["calc.py"], ".gitignore": "__pycache__\n"})
				school := func(code int, want string, args ...string) string {
					t.Helper()
					out, got := w.Run("school", args...)
					if got != code || !strings.Contains(out, want) {
						t.Fatalf("school %v exited with %d, and did not say %q:\n%s", args, got, want, out)
					}
					return out
				}
				school(1, "no Claude Code or Codex transcript", "history", "import", "--yes")
				tests := agenttest.Shell("python3 -B -m unittest")
				w.Script(append([]agenttest.Step{agenttest.Write("test_calc.py", agenttest.Calc["test_calc.py"]), tests}, fixCalc(tests)...)...)
				w.Run(agent, append(strings.Fields(commands[0]), request)...)
				w.Put(w.Home+"/.codex/sessions/other.jsonl", fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"content":"another project"}}`, w.Home))

				school(2, "add --yes", "history", "import")
				school(0, "There are none", "history", "list")
				school(0, "1 episode added", "history", "import", "--yes")
				w.Run(agent, append(strings.Fields(commands[1]), correction)...)
				w.Run("sh", "-c", "git add -A && git commit -qm wip")
				school(0, "1 episode added", "history", "import", "--yes", "--no-tasks")
				school(0, "repo-history: 1 added", "history", "import", "--yes")
				if out := school(0, "0 episodes added, 0 updated", "history", "import", "--yes"); strings.Contains(out, "led to") {
					t.Errorf("the commit was offered again:\n%s", out)
				}
				school(0, "", "course", "export", "repo-history", w.Home+"/tasks")
				if out, code := w.Run("grep", "-r", request, w.Home+"/tasks"); code != 0 {
					t.Errorf("the task is not in the user's words: %s", out)
				}
				school(0, "imported episode", "memory", "search", "calculator")

				var newer, older model.HistoryEpisode
				lines := json.NewDecoder(strings.NewReader(school(0, "", "history", "list", "--json")))
				if lines.Decode(&newer) != nil || lines.Decode(&older) != nil || lines.More() {
					t.Fatal("want two episodes")
				}
				if !newer.Correction || newer.Before != "Done." || strings.Contains(newer.Request, "swordfish") || *newer.InputTokens != agenttest.InputTokens {
					t.Errorf("got %+v", newer)
				}
				got := fmt.Sprint(older.Request, older.Edits, len(older.Tests), *older.InputTokens, older.CostUSD != nil)
				if want := fmt.Sprint(request, []string{"test_calc.py", "calc.py"}, 2, 6*agenttest.InputTokens, agent == "claude"); got != want {
					t.Fatalf("got %s, want %s", got, want)
				}
				if older.Tests[0].Result != "failed" || !strings.Contains(older.Tests[0].Output, "-1 != 5") || older.Tests[1].Result != "passed" {
					t.Errorf("got %+v", older.Tests)
				}
				school(0, "Deleted 2 episodes", "history", "remove", "--yes")
			})
		}
	})
}
