package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentschool/internal/agent/llm/llmtest"
	"agentschool/internal/dev/agenttest"
	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/repo/repotest"
	"agentschool/internal/host/sandbox/sandboxtest"
)

func TestDelegateAsksTheCheapestTrustedStudent(t *testing.T) {
	t.Parallel()
	sandboxtest.New(t)
	testenv.Need(t, "python3", "--version")
	server := llmtest.New(t, func(string) string { return "calc.py\n```python\n" + agenttest.Fixed + "```" }, "dear", "cheap", "weak")
	project, home := repotest.New(t), repotest.New(t)
	project.Commit("start", agenttest.Calc)
	config, results := "students:\n", "student,task,solved,cost_usd\n"
	for name, cost := range map[string]float64{"dear": 1, "cheap": 0.1, "weak": 0.01} {
		config += fmt.Sprintf("  %s: {model: ollama/%[1]s}\n", name)
		for task := range 40 {
			results += fmt.Sprintf("%s,t%d,%t,%g\n", name, task, name != "weak" || task%2 == 0, cost)
		}
	}
	home.Write(map[string]string{"config.yaml": config, "results.csv": results})
	school := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "school", args...)
		cmd.Dir = home.Root
		cmd.Env = append(toolchainEnv(t), "PATH="+os.Getenv("PATH"), "HOME="+home.Root, "SCHOOL_HOME="+home.Root, "SCHOOL_SERVERS=", "OLLAMA_HOST="+server.URL)
		return cmd
	}
	if out, err := school("results", "import", "results.csv").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: school("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	call := func(tool, task, dir string, isError bool, want ...string) {
		t.Helper()
		args := map[string]string{"directory": dir}
		if tool == "delegate" || tool == "recall" {
			args["task"] = task
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		for _, part := range want {
			if result.IsError != isError || !strings.Contains(text, part) {
				t.Errorf("%s should say %q, and says (error: %t):\n%s", tool, part, result.IsError, text)
			}
		}
	}
	call("map", "", project.Root, false, "cheap", "trust")
	call("delegate", "fix add", project.Root, false, "cheap took the task", "the tests pass", "not applied", "+    return a + b")
	if got, _ := os.ReadFile(filepath.Join(project.Root, "calc.py")); string(got) != agenttest.Calc["calc.py"] {
		t.Errorf("calc.py was changed to %q", got)
	}
	call("recall", "add is wrong", project.Root, false, "Earlier try by cheap")
	call("review", "", project.Root, false, "no uncommitted work")
	call("delegate", " ", project.Root, true, "say what the task is")
	call("review", "", "nowhere", true, "there is no folder")
	const more = "import unittest\n\nclass More(unittest.TestCase):\n    def test_more(self):\n        self.assertTrue(1)\n"
	project.Commit("add a test", map[string]string{"calc.py": agenttest.Fixed, "test_more.py": more})
	project.Write(map[string]string{"test_more.py": strings.Replace(more, "test_more", "more", 1)})
	call("review", "", project.Root, false, "fails its review", "deletes or skips")
}
