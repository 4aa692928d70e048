package connect

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func setUp(t *testing.T, agent string) (c Connection, hooks, servers string) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("CODEX_HOME", "")
	c = Connection{Agent: agent, Program: "/opt/it's here/school", Home: "/my school", MaxTime: time.Minute, Receipt: filepath.Join(t.TempDir(), "receipt")}
	files := must(c.files())
	return c, files[0].path, files[1].path
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(path, text string) { must(0, writeFile(path, text)) }
func read(path string) string { return string(must(os.ReadFile(path))) }

// asSaved returns a text as several editors save it.
func asSaved(text string) []string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return []string{text, crlf, bom + crlf, strings.TrimRight(text, "\n"), strings.TrimRight(crlf, "\r\n"), strings.ReplaceAll(text, "  ", "\t"), text + "\n\n"}
}

func roundTrip(t *testing.T, c Connection, path, text string) {
	t.Helper()
	write(path, text)
	must(c.Install(false))
	connected := read(path)
	if connected == text || strings.Contains(text, "\r\n") && strings.Count(connected, "\n") != strings.Count(connected, "\r\n") {
		t.Errorf("connecting %q gave %q", text, connected)
	}
	if again := must(c.Install(false)); len(again) > 0 {
		t.Errorf("connecting %q again changes %v", text, again)
	}
	must(c.Remove(false))
	if got := read(path); got != text {
		t.Errorf("%q came back as %q", text, got)
	}
}

func TestJSONComesBackByteForByte(t *testing.T) {
	for _, sample := range []string{
		"", "{}\n", "{\n}\n", `{"z":1.0,"a":"\u00e9<","hooks":{},"mcpServers":{ }}`, `{"hooks": null, "mcpServers": null}`,
		"{\n  \"hooks\": {\n    \"Stop\": []\n  }\n}\n", `{"hooks": {"Stop": [{"hooks": []}]}, "hooks": {"Other": 12345678901234567890}}`,
		"{\n  \"model\": \"opus\",\n  \"hooks\": {\n    \"Stop\": [\n      {\"matcher\": \"\", \"hooks\": [{\"type\": \"command\", \"command\": \"say }]\"}]}\n    ]\n  },\n" +
			"  \"mcpServers\": {\"other\": {\"args\": [\"mcp\"]}},\n  \"projects\": {\"/a\": {\"mcpServers\": {\"school\": {}}}}\n}\n",
	} {
		for _, text := range asSaved(sample) {
			c, hooks, servers := setUp(t, Claude)
			roundTrip(t, c, hooks, text)
			roundTrip(t, c, servers, text)
		}
	}
}

func TestTOMLComesBackByteForByte(t *testing.T) {
	for _, sample := range []string{
		"", "# only a comment\n", "mcp_servers.other.command = 'x'\n",
		"# mine\nmodel = \"gpt\" # why\nnote = '''\n[mcp_servers.school]\n'''\n\n[mcp_servers.\"a b\"]\nargs = [\n  \"mcp\", # last\n]\n[[list]]\n# the end\n",
	} {
		for _, text := range asSaved(sample) {
			c, _, config := setUp(t, Codex)
			roundTrip(t, c, config, text)
		}
	}
}

func TestWhatWasAddedSinceStays(t *testing.T) {
	c, hooks, config := setUp(t, Codex)
	write(config, "model = 'a'\n")
	must(c.Install(false))
	const later = "\n# about the next\n[projects.\"/p\"]\ntrust_level = 'trusted'\n"
	write(config, read(config)+"\n[mcp_servers.school.tools.delegate]\napproval_mode = 'approve'\n"+later)
	f := must(parseJSON("", read(hooks)))
	stop, _ := f.find("hooks", "Stop")
	f.add(stop, "", json.RawMessage(`{"hooks": [{"command": "mine"}]}`))
	write(hooks, f.text)

	must(c.Remove(false))
	if got := read(config); got != "model = 'a'\n"+later {
		t.Errorf("config.toml is %q", got)
	}
	// The user's hook keeps its position, and so its approval.
	if got := strings.Join(strings.Fields(read(hooks)), ""); got != `{"hooks":{"Stop":[{"hooks":[]},{"hooks":[{"command":"mine"}]}]}}` {
		t.Errorf("hooks.json is %s", got)
	}
}

func TestAMovedProgramReplacesItsEntries(t *testing.T) {
	for _, agent := range Agents() {
		c, hooks, servers := setUp(t, agent)
		must(c.Install(false))
		c.Program = "/new/school"
		must(c.Install(false))
		if both := read(hooks) + read(servers); strings.Count(both, c.Program) != 3 || strings.Contains(both, "here") {
			t.Errorf("%s has:\n%s", agent, both)
		}
		must(c.Remove(false))
		for _, path := range []string{hooks, servers} {
			if _, err := os.Stat(path); err == nil {
				t.Errorf("%s was not there before, and holds %q", path, read(path))
			}
		}
	}
}

func TestALinkAndPermissionsStay(t *testing.T) {
	c, hooks, _ := setUp(t, Claude)
	target := filepath.Join(os.Getenv("HOME"), "dotfiles", "claude.json")
	write(target, "{}")
	must(0, os.Chmod(target, 0o664))
	must(0, os.MkdirAll(filepath.Dir(hooks), 0o700))
	must(0, os.Symlink("../dotfiles/claude.json", hooks))
	must(c.Install(false))
	if must(os.Readlink(hooks)) == "" || !strings.Contains(read(target), "hook stop") || must(os.Stat(target)).Mode().Perm() != 0o664 {
		t.Errorf("the link's target holds %q", read(target))
	}
}

func TestABadFileChangesNothing(t *testing.T) {
	for _, bad := range []struct{ agent, text, says string }{
		{Claude, "{\n// mine\n}", ".claude.json:2: this is not JSON"},
		{Claude, "[]", "not hold a JSON object"},
		{Claude, `{"mcpServers": []}`, "mcpServers should look like {}"},
		{Claude, `{"mcpServers": {"school": {"url": "x"}}}`, "another MCP server"},
		{Claude, "\xff\xfe{\x00}\x00", "UTF-8"},
		{Codex, "a = 1\nb = \n", "config.toml:2"},
		{Codex, "mcp_servers = {a = {command = 'x'}}\n", "[mcp_servers.NAME]"},
		{Codex, "[mcp_servers.school]\nurl = 'x'\n", "another MCP server"},
	} {
		c, hooks, servers := setUp(t, bad.agent)
		write(servers, bad.text)
		_, err := c.Install(false)
		if _, missing := os.Stat(hooks); err == nil || !strings.Contains(err.Error(), bad.says) || missing == nil || read(servers) != bad.text {
			t.Errorf("%q: %v", bad.text, err)
		}
	}
}

func TestAnOversizedFileIsRefused(t *testing.T) {
	for agent, says := range map[string]string{Claude: ".claude.json is over the limit of 64 MiB", Codex: "config.toml is over the limit of 1 MiB"} {
		c, _, servers := setUp(t, agent)
		write(servers, "")
		must(0, os.Truncate(servers, 300e6))
		if _, err := c.Install(true); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", agent, err)
		}
	}
}
