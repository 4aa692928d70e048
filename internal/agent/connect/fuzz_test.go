package connect

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// putAndTake checks that an entry can be added once and taken out again, and returns the text with it.
func putAndTake(t *testing.T, e entry, text string) (with string) {
	was := blanks{}
	text, err := e.take("f", text, blanks{})
	if err == nil {
		with, err = e.put("f", text, was)
	}
	if err != nil {
		if !strings.HasPrefix(err.Error(), "f") {
			t.Errorf("%q does not name the file", err)
		}
		t.SkipNow()
	}
	if again, err := e.put("f", with, was); with == text || again != with {
		t.Fatalf("%q became %q, and then %q, %v", text, with, again, err)
	}
	if without, err := e.take("f", with, was); without != text && strings.TrimSpace(strings.TrimPrefix(text, bom)) != "" {
		t.Fatalf("%q came back as %q, %v", text, without, err)
	}
	return strings.TrimPrefix(with, bom)
}

var fuzzedServer = Launch{Command: "/bin/school", Args: []string{"mcp"}, Env: map[string]string{homeVar: "/h"}}

// FuzzJSON checks that another parser finds our entries, and that removing them restores every byte.
func FuzzJSON(f *testing.F) {
	f.Add("{\n  \"model\": \"opus\",\n  \"hooks\": {\n    \"Stop\": [{\"matcher\": \"\", \"hooks\": [{\"command\": \"say }]\"}]}]\n  }\n}\n")
	f.Add(bom + "{\r\n\t\"hooks\": null, \"mcpServers\": { }\r\n}")
	f.Add("\v")
	f.Add(`{"mcpServers":{"a":1e999,"school":{"args":["mcp"]}},"hooks":{"Stop":[{"hooks":[{"command":"s hook stop --agent codex"}]},{}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		at := func(text string, path ...string) string {
			for _, key := range path {
				var object map[string]json.RawMessage
				if err := json.Unmarshal([]byte(text), &object); err != nil {
					t.Fatalf("%q: %v", text, err)
				}
				text = string(object[key])
			}
			return text
		}
		hook := hookEntry{"Stop", newHandler("school hook stop --agent claude", time.Minute), len(text)%2 == 0}
		if with := putAndTake(t, hook, text); !strings.HasPrefix(at(with, "hooks", "Stop"), "[") || !strings.Contains(at(with, "hooks", "Stop"), hook.Command) {
			t.Errorf("the hook is not in %q", with)
		}
		if with := putAndTake(t, claudeServer{"stdio", fuzzedServer}, text); at(with, "mcpServers", serverName, "command") != `"/bin/school"` {
			t.Errorf("the server is not in %q", with)
		}
	})
}

// FuzzTOML checks that removing our table restores every byte, and that the other settings keep their values.
func FuzzTOML(f *testing.F) {
	f.Add("# mine\nmodel = \"gpt\" # why\nnote = '''\n[mcp_servers.school]\n'''\n\n[mcp_servers.\"a b\"]\nargs = [\n  \"mcp\", # last\n]\n[[list]]\n")
	f.Add(bom + "a = 1\r\n\r\n[mcp_servers.school]\r\nargs = ['mcp']\r\n# next\r\n[b]\r\nc = 2\r\n[mcp_servers.school.env]\r\nA = 'b'")
	f.Add("mcp_servers.other.command = 'x'\n")
	f.Fuzz(func(t *testing.T, text string) {
		others := func(text string) string {
			config := map[string]any{}
			err := toml.Unmarshal([]byte(strings.TrimPrefix(text, bom)), &config)
			servers, _ := config["mcp_servers"].(map[string]any)
			delete(servers, serverName)
			delete(config, "mcp_servers")
			return fmt.Sprint(config, servers, err)
		}
		if with := putAndTake(t, codexServer{fuzzedServer, []string{"A"}, 1}, text); others(with) != others(text) {
			t.Errorf("%q became %q", text, with)
		}
	})
}
