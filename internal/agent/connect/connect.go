// Package connect puts our hooks and MCP server into a coding agent's settings, and takes them out again.
package connect

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"agentschool/internal/host/sandbox"
	"agentschool/internal/text/textfile"
)

// The agents that can be connected.
const (
	Claude = "claude"
	Codex  = "codex"
)

// Agents lists the agents that can be connected.
func Agents() []string { return []string{Claude, Codex} }

const (
	homeVar = "SCHOOL_HOME"
	// slack is how much longer the agent waits for a hook than the hook's own limit, so that the hook can say why it stopped.
	slack        = time.Minute
	toolsTimeout = 30 * time.Minute
)

// codexVariables are those that choose our folders, sandbox, model servers and toolchains.
var codexVariables = []string{
	sandbox.AgentVariable, homeVar, "SCHOOL_SANDBOX", "SCHOOL_SERVERS", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "OLLAMA_HOST", "OPENAI_BASE_URL",
	"CARGO_HOME", "GOCACHE", "GOMODCACHE", "GOPATH", "GRADLE_USER_HOME", "JAVA_HOME", "NVM_DIR", "PYENV_ROOT", "RUSTUP_HOME", "VIRTUAL_ENV",
}

// Connection is how one agent reaches this program. It applies to all of the user's projects.
type Connection struct {
	Agent string
	// Program is the absolute path of school. Home is SCHOOL_HOME, if that is set.
	Program, Home string
	// MaxTime limits one review.
	MaxTime time.Duration
	// KeyVariables name the variables that hold the students' keys.
	KeyVariables []string
	// Receipt is the file that remembers what the settings lacked before, so that Remove can leave them as they were.
	Receipt string
}

// settingsFile is one of an agent's files, with our entries in it.
type settingsFile struct {
	path    string
	entries []entry
}

// maxJSON leaves room for .claude.json, in which some versions of Claude Code keep pasted text and images.
const maxJSON = 64 << 20

// read returns the file's bytes as they are. TOML has a low limit, since its parser's time grows with the square of the tables.
func (f settingsFile) read() ([]byte, error) {
	limit := maxJSON
	if filepath.Ext(f.path) == ".toml" {
		limit = textfile.MaxSettings
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB; shorten it", f.path, limit>>20)
	}
	return data, err
}

func (c Connection) server() Launch {
	s := Launch{Command: c.Program, Args: []string{"mcp"}, Env: map[string]string{}}
	if c.Home != "" {
		s.Env[homeVar] = c.Home
	}
	return s
}

// hookCommand never exits with 2, even after a crash, because to an agent that status means "go on working".
func (c Connection) hookCommand(args ...string) string {
	return shellCommand(c.server().Env, c.Program, append([]string{"hook"}, args...)...) + " || exit 1"
}

func (c Connection) stopCommand() string {
	return c.hookCommand("stop", "--agent", c.Agent, "--max-time", c.MaxTime.String())
}

func (c Connection) files() ([]settingsFile, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	hooks := []entry{
		hookEntry{"UserPromptSubmit", newHandler(c.hookCommand("start", "--agent", c.Agent), slack), c.Agent == Codex},
		hookEntry{"Stop", newHandler(c.stopCommand(), c.MaxTime+slack), c.Agent == Codex},
	}
	switch c.Agent {
	case Claude:
		moved := os.Getenv("CLAUDE_CONFIG_DIR")
		return []settingsFile{
			{filepath.Join(cmp.Or(moved, filepath.Join(home, ".claude")), "settings.json"), hooks},
			{filepath.Join(cmp.Or(moved, home), ".claude.json"), []entry{claudeServer{"stdio", c.server()}}},
		}, nil
	case Codex:
		dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
		forward := slices.Compact(slices.Sorted(slices.Values(slices.Concat(codexVariables, c.KeyVariables))))
		return []settingsFile{
			{filepath.Join(dir, "hooks.json"), hooks},
			{filepath.Join(dir, "config.toml"), []entry{codexServer{c.server(), forward, int(toolsTimeout.Seconds())}}},
		}, nil
	}
	return nil, fmt.Errorf("unknown agent %q", c.Agent)
}

var maxTimeFlag = regexp.MustCompile(` hook stop --agent \w+ --max-time (\S+)`)

// InstalledMaxTime returns the limit of the Stop hook that is installed, or zero.
func (c Connection) InstalledMaxTime() (limit time.Duration) {
	if files, err := c.files(); err == nil {
		data, _ := files[0].read() // Install reports a file that cannot be read
		if match := maxTimeFlag.FindSubmatch(data); match != nil {
			limit, _ = time.ParseDuration(string(match[1]))
		}
	}
	return limit
}
