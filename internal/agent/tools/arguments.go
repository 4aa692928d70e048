package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// arguments are a call's values by the names of our parameters. Numbers and booleans are in their JSON form.
type arguments map[string]string

// otherNames are the names that models know from other programs, in lower case and without underscores.
var otherNames = map[string][]string{
	"path":    {"file", "filename", "filepath", "dir", "directory", "folder"},
	"pattern": {"query", "regex"},
	"symbol":  {"name", "function"},
	"from":    {"offset", "line", "startline", "linestart"},
	"command": {"cmd"},
	"old":     {"oldstring", "oldstr", "oldtext", "search"},
	"new":     {"newstring", "newstr", "newtext", "replace"},
	"all":     {"replaceall"},
	"content": {"contents", "text", "filetext", "code"},
}

func readArguments(text string, t tool) (arguments, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &given) != nil {
		return nil, errors.New("the arguments are not a JSON object")
	}
	args := arguments{}
	for _, p := range t.parameters {
		for _, name := range slices.Sorted(maps.Keys(given)) { // of two other names, the same one always counts
			raw := given[name]
			plainName := strings.ToLower(strings.ReplaceAll(name, "_", ""))
			_, exact := given[p.name]
			if name != p.name && (exact || plainName != p.name && !slices.Contains(otherNames[p.name], plainName)) || string(raw) == "null" {
				continue
			}
			value := string(raw)
			if json.Unmarshal(raw, &value) != nil && p.kind == "string" {
				return args, fmt.Errorf("%s must be a string", p.name)
			}
			args[p.name] = value
		}
		if _, ok := args[p.name]; !ok && !p.optional {
			return args, fmt.Errorf("%s needs the argument %s", t.name, p.name)
		}
	}
	return args, nil
}
