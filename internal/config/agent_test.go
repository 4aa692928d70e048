package config

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestPresetIsOverridden(t *testing.T) {
	c, err := parse("c", "students:\n  codex: {args: [--model, o3], timeout: 90s}\n  claude: {model: anthropic/x}\n  mine: {preset: gemini, command: [g]}\n")
	if err != nil {
		t.Fatal(err)
	}
	codex, _ := c.Lookup("codex")
	claude, _ := c.Lookup("claude")
	mine, _ := c.Lookup("mine")
	if !slices.Contains(codex.Command, "exec") || !slices.Contains(codex.Command, "o3") || codex.Timeout != 90*time.Second ||
		claude.IsAgent() || len(mine.Command) != 1 || mine.Family != "google" {
		t.Errorf("got %+v, %+v and %+v", codex, claude, mine)
	}
}

func TestBadAgentIsRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"preset: aidr": "aider", "command: [a], env: [sk-1]": "NAME=value", "command: [a], read: [notes]": "must start with",
		"model: ollama/a, env: [A]": "are for a student with a command", "command: [a], timeout: -1s": "at least a second",
	} {
		if _, err := parse("c", "students:\n  a: {"+settings+"}\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", settings, err)
		}
	}
}
