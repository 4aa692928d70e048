package config

import (
	"strings"
	"testing"
)

func TestBackEndsNeedOnlyAKnownName(t *testing.T) {
	if c, err := Load(write(t, "backends:\n  serena:\n  engram: {}\n")); err != nil || len(c.Backends) != 2 {
		t.Errorf("got %+v, %v", c.Backends, err)
	}
	for text, want := range map[string]string{
		"backends:\n  serina: {}\n":             `:2: there is no back end "serina"; did you mean "serena"?`,
		"backends:\n  serena: {timeout: 5ms}\n": ":2: timeout is",
		"backends:\n  serena: {env: [a b]}\n":   ":2: each entry of env",
		"backends:\n  serena: {command: uvx}\n": ":2: expected a list",
	} {
		if _, err := Load(write(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
