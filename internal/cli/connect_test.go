package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentschool/internal/agent/connect"
	"agentschool/internal/dev/agenttest"
	"agentschool/internal/report/profile"
)

func TestAConnectedAgentIsSentBack(t *testing.T) {
	for agent, args := range map[string][]string{
		"claude": {"-p", "tidy add", "--permission-mode", "acceptEdits", "--allowedTools", "mcp__school,Bash"},
		"codex":  {"exec", "--sandbox", "danger-full-access", "-c", `mcp_servers.school.tools.delegate.approval_mode="approve"`, "tidy add"},
	} {
		t.Run(agent, func(t *testing.T) {
			agenttest.Offline(t, func(t *testing.T) {
				w := agenttest.New(t, agent, map[string]string{"calc.py": agenttest.Fixed, "test_calc.py": agenttest.Calc["test_calc.py"]})
				run := func(want, program string, args ...string) string {
					t.Helper()
					out, code := w.Run(program, args...)
					if code != 0 || !strings.Contains(out, want) {
						t.Fatalf("%s %s exited with %d, and should say %q:\n%s", program, args, code, want, out)
					}
					return out
				}
				run("offers delegate, map, recall, review", "school", "connect", agent)
				if agent == "codex" {
					run("until you approve them", "school", "connect", agent)
					approveHooks(t, w)
					run("has your approval", "school", "connect", agent)
				}
				// The user's own failing test, from before the conversation.
				w.Put(w.Repo+"/test_mine.py", "import unittest\n\nclass Mine(unittest.TestCase):\n    def test_mine(self):\n        self.fail()\n")
				w.Script(
					agenttest.Shell("sed -i s/+/-/ c*.py"), agenttest.Say("done"),
					agenttest.MCP("school", "recall", map[string]any{"task": "tidy add"}),
					agenttest.MCP("school", "map", nil),
					agenttest.MCP("school", "delegate", map[string]any{"task": "fix add"}),
					agenttest.MCP("school", "review", nil),
					agenttest.Read("calc.py"), agenttest.Write("calc.py", "def add(a, b):\n    return b + a\n"), agenttest.Say("fixed"))
				run("fixed", agent, args...)
				for _, text := range []string{
					"school ran checks on your changes", "-1 != 5", "To see it",
					"Past mistake of " + agent + "/", "no results to draw a map", "do the task yourself", "The change fails its review",
				} {
					if !w.Saw(text) {
						t.Errorf("the model was not sent %q", text)
					}
				}
				var p profile.Profile
				if err := json.Unmarshal([]byte(run("", "school", "profile", agent, "--json")), &p); err != nil || len(p.Everyday) != 1 {
					t.Fatalf("the profile has %+v: %v", p.Everyday, err)
				}
				if out := run("tidy add", "school", "hook", "list", "--json"); strings.Contains(out, "test_mine") {
					t.Errorf("the user's test was held against the agent: %s", out)
				}
				run("held 0 of 1 times. It then fixed 1 of the 1 that were caught (a failing test", "school", "profile", p.Everyday[0].Student)

				run("Removed", "school", "disconnect", agent)
				w.Script(agenttest.Read("calc.py"), agenttest.Write("calc.py", agenttest.Calc["calc.py"]), agenttest.Say("unwatched"))
				run("unwatched", agent, strings.Fields(map[string]string{"claude": "-p x --permission-mode acceptEdits", "codex": "exec --sandbox danger-full-access x"}[agent])...)
				run("held 0 of 1 times", "school", "profile", agent)
			})
		})
	}
}

// approveHooks does what the user does under /hooks in Codex.
func approveHooks(t *testing.T, w *agenttest.World) {
	cmd := exec.CommandContext(t.Context(), "codex", "app-server")
	cmd.Env = w.Env
	hooks, err := connect.CodexHooks(cmd)
	file := filepath.Join(w.Home, ".codex", "config.toml")
	config, _ := os.ReadFile(file)
	if err != nil || len(hooks) != 2 {
		t.Fatalf("Codex lists %v: %v", hooks, err)
	}
	for _, h := range hooks {
		config = fmt.Appendf(config, "\n[hooks.state.%q]\ntrusted_hash = %q\n", h.Key, h.CurrentHash)
	}
	w.Put(file, string(config))
}
