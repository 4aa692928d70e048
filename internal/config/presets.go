package config

import (
	"regexp"
	"slices"
	"strings"
)

// Preset is how a well-known agent is run.
type Preset struct {
	Command []string
	// Permissions returns the arguments for {permissions} in Command. In our sandbox an agent may run any command, and its
	// own sandbox is off, since that cannot start there. Outside it, the agent keeps its own limits, but may run tests.
	// It could reach our MCP server there, which would help it in an exam, so that is turned off.
	Permissions func(confined bool, testCommand string) []string
	// Streams is set if Command prints a line of JSON for each reply of the model.
	Streams bool
	// PromptOnStdin is set for an agent that changes a prompt given as an argument.
	PromptOnStdin bool
	// Family is empty for an agent that can drive any maker's model.
	Family string
	// Read lists the agent's settings and instruction files. Login lists the credential files that it may refresh.
	Read, Login []string
	// LoginFields names the fields that hold a login, in JSON files that also hold what the agent must not see or change.
	LoginFields map[string][]string
	// Folders maps each variable that moves the agent's files to the folder that it replaces.
	Folders map[string][]string
	// Env lists the variables that are part of a login. Keys lists those that are billed by use, so are passed only on request.
	Env, Keys []string
	// SignIn tells the user what to do when the login has expired.
	SignIn string
}

// Presets are keyed by the name of their program.
var Presets = map[string]Preset{
	"claude": {
		Command: []string{"claude", "-p", "{prompt}", "{permissions}", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits"},
		Permissions: func(confined bool, test string) []string {
			if confined {
				return []string{"--allowedTools", "Bash", "--settings", `{"sandbox":{"enabled":false}}`}
			}
			return []string{"--allowedTools", allowTests("Bash(", ":*)", test), "--disallowedTools", "mcp__school"}
		},
		Streams:     true,
		Family:      "anthropic",
		Read:        []string{"~/.claude/settings.json", "~/.claude/CLAUDE.md"},
		Login:       []string{"~/.claude/.credentials.json"},
		LoginFields: map[string][]string{"~/.claude.json": {"primaryApiKey", "oauthAccount", "customApiKeyResponses", "hasCompletedOnboarding"}},
		Folders:     map[string][]string{"CLAUDE_CONFIG_DIR": {"~/.claude", "~"}},
		Env:         []string{"CLAUDE_CODE_OAUTH_TOKEN"},
		Keys:        []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
		SignIn:      "run `claude` and enter /login",
	},
	"codex": {
		Command: []string{"codex", "exec", "{permissions}", "--json", "{prompt}"},
		Permissions: func(confined bool, _ string) []string {
			if confined {
				return []string{"--sandbox", "danger-full-access"}
			}
			return []string{"--sandbox", "workspace-write", "--config", `mcp_servers.school={command="false",enabled=false}`}
		},
		Streams: true,
		Family:  "openai",
		Read:    []string{"~/.codex/config.toml", "~/.codex/AGENTS.md", "~/.codex/.env"},
		Login:   []string{"~/.codex/auth.json"},
		Folders: map[string][]string{"CODEX_HOME": {"~/.codex"}},
		Keys:    []string{"CODEX_API_KEY"},
		SignIn:  "run `codex login`",
	},
	"aider": {
		Command: []string{
			"aider", "{files}", "--message-file", "{prompt_file}", "--yes-always", "--no-auto-commits", "--no-gitignore", "--no-check-update",
			"--no-analytics", "--no-show-release-notes", "--no-show-model-warnings", "--no-detect-urls", "--no-pretty", "--no-fancy-input",
		},
		Read: []string{"~/.aider.conf.yml", "~/.aider.model.settings.yml", "~/.aider.model.metadata.json", "~/.aider/oauth-keys.env"},
	},
	"opencode": {
		// Only its log says that it is retrying a refused request.
		Command:       []string{"opencode", "run", "--format", "json", "--print-logs", "--log-level", "ERROR", "--dir", "."},
		Streams:       true,
		PromptOnStdin: true,
		Read: []string{
			"~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.config/opencode/config.json", "~/.config/opencode/AGENTS.md",
			"~/.local/state/opencode/model.json", // the model last picked in its own screen
		},
		Login:   []string{"~/.local/share/opencode/auth.json"},
		Folders: map[string][]string{"XDG_CONFIG_HOME": {"~/.config"}, "XDG_DATA_HOME": {"~/.local/share"}, "XDG_STATE_HOME": {"~/.local/state"}},
		Keys:    []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY"},
		SignIn:  "run `opencode auth login`",
	},
	"gemini": {
		Command: []string{"gemini", "-p", "{prompt}", "{permissions}", "--approval-mode", "auto_edit", "--output-format", "stream-json", "--skip-trust"},
		Permissions: func(confined bool, test string) []string {
			if confined {
				return []string{"--allowed-tools", "run_shell_command", "--sandbox=false"}
			}
			return []string{"--allowed-tools", allowTests("run_shell_command(", ")", test)}
		},
		Streams: true,
		Family:  "google",
		Read:    []string{"~/.gemini/settings.json", "~/.gemini/GEMINI.md", "~/.gemini/.env"},
		Login:   []string{"~/.gemini/oauth_creds.json", "~/.gemini/google_accounts.json", "~/.gemini/gemini-credentials.json"},
		Folders: map[string][]string{"GEMINI_CLI_HOME": {"~"}},
		Env:     []string{"GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"},
		Keys:    []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
		SignIn:  "run `gemini` and enter /auth",
	},
}

var usualTests = []string{
	"go test", "go vet", "go build", "pytest", "python -m pytest", "python3 -m pytest", "python -m unittest", "python3 -m unittest",
	"npm test", "node --test", "cargo test",
}

// plainCommand matches a command that cannot end its rule in a list of allowed tools and start another.
var plainCommand = regexp.MustCompile(`^[\w ./=:@+-]+$`)

// allowTests returns a list of rules that allow the usual test commands and the task's own.
func allowTests(before, after, own string) string {
	commands := slices.Clone(usualTests)
	for part := range strings.SplitSeq(own, "&&") {
		if part = strings.TrimSpace(part); plainCommand.MatchString(part) {
			commands = append(commands, part)
		}
	}
	return before + strings.Join(commands, after+","+before) + after
}
