package connect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"agentschool/internal/text/textfile"
)

// codexServer is the server in Codex's TOML.
type codexServer struct {
	Launch
	// Forward names the variables that Codex must pass on. It gives a server almost none by itself.
	Forward []string `toml:"env_vars"`
	// Timeout is in seconds. Codex's default of one minute is too short for a test suite.
	Timeout int `toml:"tool_timeout_sec"`
}

func (s codexServer) String() string {
	return s.Launch.String() + ", which is passed these variables: " + strings.Join(s.Forward, " ")
}

// installed returns the server that has our name, if there is one.
func (codexServer) installed(name, text string) (old codexServer, found bool, err error) {
	text = strings.TrimPrefix(text, bom)
	if err := textfile.Check(name, 1, []byte(text)); err != nil {
		return old, false, err
	}
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			name = fmt.Sprint(name, ":", line)
		}
		return old, false, fmt.Errorf("%s: %w; correct the file", name, err)
	}
	table, found := config.Servers[serverName]
	if data, err := toml.Marshal(table); found && err == nil {
		_ = toml.Unmarshal(data, &old) // one that does not fit is not ours
	}
	return old, found, nil
}

func (s codexServer) put(name, text string, was blanks) (string, error) {
	old, found, err := s.installed(name, text)
	missing := func(variable string) bool { return !slices.Contains(old.Forward, variable) }
	switch {
	case err != nil:
		return "", err
	case found && !old.ours():
		return "", errNameTaken(name)
	case found && old.same(s.Launch) && !slices.ContainsFunc(s.Forward, missing):
		return text, nil
	case found:
		s.Env, s.Forward = s.envWith(old.Launch), slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Forward, old.Forward))))
		if text, err = s.take(name, text, was); err != nil {
			return "", err
		}
	}
	keys, err := toml.Marshal(s)
	if err != nil {
		return "", err
	}
	eol := lineEnd(text)
	table := strings.ReplaceAll("[mcp_servers."+serverName+"]\n"+strings.TrimSpace(string(keys)), "\n", eol)
	switch {
	case strings.TrimPrefix(text, bom) == "":
		text += table + eol
	case strings.HasSuffix(text, "\n"):
		text += eol + table + eol
	default:
		text += eol + eol + table
	}
	if _, _, err := s.installed(name, text); err != nil {
		return "", errInline(name)
	}
	return text, nil
}

func errInline(name string) error {
	return fmt.Errorf("%s does not write its MCP servers as tables; give each a [mcp_servers.NAME] heading", name)
}

func (s codexServer) take(name, text string, _ blanks) (string, error) {
	if old, found, err := s.installed(name, text); err != nil || !found || !old.ours() {
		return text, err
	}
	body := strings.TrimPrefix(text, bom)
	mark := text[:len(text)-len(body)]
	for _, table := range slices.Backward(ourTables(body)) {
		before, own := body[:table[0]], body[table[0]:table[1]]
		// The blank lines after the table stay, and the one that put wrote before it goes.
		end := len(strings.TrimRight(own, " \t\r\n"))
		_, after, ended := strings.Cut(body[table[0]+end:], "\n")
		if eol := lineEnd(body); strings.HasSuffix(before, "\n"+eol) || before == eol {
			before = strings.TrimSuffix(before, eol)
			if !ended {
				before = strings.TrimSuffix(before, eol)
			}
		}
		body = before + after
	}
	if _, found, err := s.installed(name, body); err != nil || found {
		return "", errInline(name)
	}
	return mark + body, nil
}

// ourTables returns where our table and its sub-tables start and end. A comment after a table's last key belongs to what follows.
func ourTables(text string) (tables [][2]int) {
	p := unstable.Parser{KeepComments: true}
	p.Reset([]byte(text))
	inside, open := false, false // open: the last table has not met the line that ends it
	for p.NextExpression() {
		e := p.Expression()
		offset, path := e.Raw.Offset, []string(nil)
		if e.Kind != unstable.Comment {
			for key := e.Key(); key.Next(); {
				if path = append(path, string(key.Node().Data)); len(path) == 1 {
					offset = key.Node().Raw.Offset
				}
			}
		}
		line := strings.LastIndexByte(text[:offset], '\n') + 1
		if open {
			tables[len(tables)-1][1], open = line, false
		}
		if e.Kind == unstable.Table || e.Kind == unstable.ArrayTable {
			if inside = len(path) >= 2 && path[0] == "mcp_servers" && path[1] == serverName; inside {
				tables = append(tables, [2]int{line})
			}
		}
		if inside && e.Kind != unstable.Comment {
			tables[len(tables)-1][1], open = len(text), true
		}
	}
	return tables
}
