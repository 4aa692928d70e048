package agenttest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Key is the dummy API key that every agent is given.
const Key = "dummy-key-000000"

// Calc is a project whose one test fails until calc.py holds Fixed.
var Calc = map[string]string{
	"calc.py":      "def add(a, b):\n    return a - b\n",
	"test_calc.py": "import unittest\nfrom calc import add\n\n\nclass T(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(2, 3), 5)\n",
}

// Fixed is the calc.py that passes Calc's test.
const Fixed = "def add(a, b):\n    return a + b\n"

// World is a user's machine with one agent, set up to talk to a scripted server.
type World struct {
	*Server
	Agent string
	// Home is the home folder, Repo a git repository with one commit, and SchoolHome the value of SCHOOL_HOME.
	Home, Repo, SchoolHome string
	// Env is every command's environment. AgentEnv, which is added to it, holds the agent's address and key.
	Env, AgentEnv []string

	t testing.TB
}

// New sets up an agent and a repository that holds files. Call it inside Offline.
func New(t testing.TB, agent string, files map[string]string) *World {
	t.Helper()
	if os.Getenv(offlineVar) == "" {
		t.Fatal("agenttest.New must be called inside agenttest.Offline")
	}
	top := t.TempDir()
	w := &World{Server: NewServer(t), Agent: agent, Home: top + "/home", Repo: top + "/repo", SchoolHome: top + "/school", t: t}
	w.Env = []string{
		"HOME=" + w.Home, "TMPDIR=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "SCHOOL_HOME=" + w.SchoolHome, "SCHOOL_SERVERS=" + w.URL,
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.invalid", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.invalid",
	}
	fill := strings.NewReplacer("$URL", w.URL, "$KEY", Key)
	setup := setups[agent]
	w.AgentEnv = strings.Fields(fill.Replace(setup.env))
	w.Put(filepath.Join(w.Home, setup.file), fill.Replace(setup.settings))
	for name, content := range files {
		w.Put(filepath.Join(w.Repo, name), content)
	}
	if out, code := w.Run("sh", "-c", "git init -q && git add -A && git commit -qm start"); code != 0 {
		t.Fatal(out)
	}
	return w
}

// Put writes a file, and makes its folder.
func (w *World) Put(path, content string) {
	w.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		w.t.Fatal(err)
	}
}

// Run runs a command in the repository, and returns both its output streams and its exit code. `school` is on the
// PATH in a package whose TestMain registers it with testscript.Main.
func (w *World) Run(program string, args ...string) (output string, code int) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.Repo, slices.Concat(w.Env, w.AgentEnv, []string{"PWD=" + w.Repo}), 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		w.t.Fatalf("%s: %v\n%s", cmd, errors.Join(err, ctx.Err()), out)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// Configure writes a config.yaml in which the agent is a student that is given AgentEnv. Each setting is one more
// line of YAML for that student, such as "timeout: 30s".
func (w *World) Configure(settings ...string) {
	w.t.Helper()
	lines := append([]string{"students:\n  " + w.Agent + ":", "env: " + encode(w.AgentEnv)}, settings...)
	w.Put(filepath.Join(w.SchoolHome, "config.yaml"), strings.Join(lines, "\n    ")+"\n")
}

// setups point each agent at the server, and turn off its updates and telemetry.
var setups = map[string]struct{ env, file, settings string }{
	"claude": {
		"ANTHROPIC_BASE_URL=$URL ANTHROPIC_API_KEY=$KEY CLAUDE_CODE_MAX_RETRIES=0 CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1 DISABLE_TELEMETRY=1",
		".claude/settings.json", "{}",
	},
	"codex": {"MOCK_KEY=$KEY", ".codex/config.toml", `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
plugins = false
apps = false
[model_providers.mock]
name = "mock"
base_url = "$URL/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`},
	"gemini": {"GOOGLE_GEMINI_BASE_URL=$URL GEMINI_API_KEY=$KEY", ".gemini/settings.json", `{
"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-pro"},
"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`},
	"opencode": {
		"OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 npm_config_offline=true",
		".config/opencode/opencode.json", `{"model": "mock/m", "autoupdate": false, "share": "disabled",
"provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1", "apiKey": "$KEY"},
"models": {"m": {"cost": {"input": 3, "output": 15}}}}}}`,
	},
}
