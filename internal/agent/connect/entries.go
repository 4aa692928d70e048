package connect

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// serverName is the MCP server's name in an agent's settings.
const serverName = "school"

// entry is something of ours in a settings file.
type entry interface {
	// put adds the entry to a file's text, or brings it up to date.
	put(name, text string, was blanks) (string, error)
	// take removes it, if it is there.
	take(name, text string, was blanks) (string, error)
	// String is the entry as a preview shows it. The rest of the file may hold keys, so it is never shown.
	String() string
}

// hookEntry is a command that runs on an event. Both agents use one format.
type hookEntry struct {
	event string
	handler
	// keepPlaces is for Codex, which remembers an approval by the hook's position in its list.
	keepPlaces bool
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func newHandler(command string, timeout time.Duration) handler {
	return handler{"command", command, int(timeout.Seconds())}
}

// ourHook matches our commands, whatever the program's path.
var ourHook = regexp.MustCompile(` hook (?:start|stop) --agent (?:claude|codex)\b`)

func (h hookEntry) String() string { return fmt.Sprintf("%s hook: %s", h.event, h.Command) }

// locate finds our handler, with the group and the group's list that hold it.
func (h hookEntry) locate(f *jsonFile) (group, list, ours value, found bool) {
	groups, _ := f.find("hooks", h.event)
	for _, group := range f.items(groups) {
		for _, list := range f.items(group) {
			for _, v := range f.items(list) {
				var other struct{ Command string }
				if list.key == "hooks" && json.Unmarshal([]byte(f.raw(v)), &other) == nil && ourHook.MatchString(other.Command) {
					return group, list, v, true
				}
			}
		}
	}
	return group, list, ours, false
}

func (h hookEntry) put(name, text string, was blanks) (string, error) {
	f, err := parseJSON(name, text)
	if err != nil {
		return "", err
	}
	if _, _, ours, found := h.locate(f); found {
		var old handler
		if json.Unmarshal([]byte(f.raw(ours)), &old) != nil || old != h.handler {
			f.replace(ours, h.handler)
		}
		return f.text, nil
	}
	groups, err := f.container(name, was, "[]", "hooks", h.event)
	if err != nil {
		return "", err
	}
	f.add(groups, "", map[string][]handler{"hooks": {h.handler}})
	return f.text, nil
}

func (h hookEntry) take(name, text string, was blanks) (string, error) {
	f, err := parseJSON(name, text)
	if err != nil {
		return "", err
	}
	for {
		group, list, ours, found := h.locate(f)
		if !found {
			return text, nil
		}
		groups, _ := f.find("hooks", h.event)
		if all := f.items(groups); len(f.items(list)) > 1 || h.keepPlaces && all[len(all)-1] != group {
			f.remove(list, ours)
		} else {
			f.remove(groups, group)
			f.prune(was, "hooks", h.event)
		}
		text = f.text
	}
}

// Launch is how an agent starts our MCP server. It is exported so that the TOML library fills it where it is embedded.
type Launch struct {
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env" toml:"env,inline,omitempty"`
}

func (s Launch) String() string {
	return fmt.Sprintf("MCP server %q: %s", serverName, shellCommand(s.Env, s.Command, s.Args...))
}

func (s Launch) ours() bool { return slices.Equal(s.Args, []string{"mcp"}) }

func (s Launch) same(other Launch) bool {
	return s.Command == other.Command && s.Env[homeVar] == other.Env[homeVar]
}

func errNameTaken(name string) error {
	return fmt.Errorf("%s has another MCP server called %q; rename that one", name, serverName)
}

// claudeServer is the server in Claude Code's JSON.
type claudeServer struct {
	Type string `json:"type"`
	Launch
}

func (s claudeServer) locate(f *jsonFile) (v value, old Launch, found bool) {
	if v, found = f.find("mcpServers", serverName); found {
		_ = json.Unmarshal([]byte(f.raw(v)), &old) // one that does not fit is not ours
	}
	return v, old, found
}

func (s claudeServer) put(name, text string, was blanks) (string, error) {
	f, err := parseJSON(name, text)
	if err != nil {
		return "", err
	}
	switch v, old, found := s.locate(f); {
	case !found:
		servers, err := f.container(name, was, "{}", "mcpServers")
		if err != nil {
			return "", err
		}
		f.add(servers, serverName, s)
	case !old.ours():
		return "", errNameTaken(name)
	case !old.same(s.Launch):
		s.Env = s.envWith(old)
		f.replace(v, s)
	}
	return f.text, nil
}

// envWith keeps the variables that the user added to an earlier entry.
func (s Launch) envWith(old Launch) map[string]string {
	env := map[string]string{}
	for name, value := range old.Env {
		if name != homeVar {
			env[name] = value
		}
	}
	if home := s.Env[homeVar]; home != "" {
		env[homeVar] = home
	}
	return env
}

func (s claudeServer) take(name, text string, was blanks) (string, error) {
	f, err := parseJSON(name, text)
	if err != nil {
		return "", err
	}
	v, old, found := s.locate(f)
	if !found || !old.ours() {
		return text, nil
	}
	servers, _ := f.find("mcpServers")
	f.remove(servers, v)
	f.prune(was, "mcpServers")
	return f.text, nil
}

// shellCommand writes a command for sh, bash, zsh or fish.
func shellCommand(env map[string]string, program string, args ...string) string {
	var words []string
	if home := env[homeVar]; home != "" {
		words = append(words, homeVar+"="+quote(home))
	}
	return strings.Join(slices.Concat(words, []string{quote(program)}, args), " ")
}

var plainWord = regexp.MustCompile(`^[\w/.+-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
