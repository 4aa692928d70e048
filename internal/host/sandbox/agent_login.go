package sandbox

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// Source returns where the user keeps the file that the agent finds at name.
func (a Agent) Source(name string) string {
	source, longest := ExpandHome(name), 0
	if !slices.Contains(a.Movable, name) {
		return source
	}
	for variable, folders := range a.Folders {
		for _, folder := range folders {
			if rest, ok := strings.CutPrefix(name, folder+"/"); ok && filepath.IsAbs(os.Getenv(variable)) && len(folder) > longest {
				source, longest = filepath.Join(os.Getenv(variable), rest), len(folder)
			}
		}
	}
	return source
}

// Credentials returns the present content of the agent's login files, which changes when the user logs in again.
func (a Agent) Credentials() (contents [][]byte) {
	for _, name := range a.Login {
		data, _ := os.ReadFile(a.Source(name)) // missing until the user logs in
		contents = append(contents, data)
	}
	for _, name := range slices.Sorted(maps.Keys(a.LoginFields)) {
		contents = append(contents, a.loginFields(name))
	}
	return contents
}

// loginFields returns a JSON file with only its login fields, or nil if it has none.
func (a Agent) loginFields(name string) []byte {
	data, _ := os.ReadFile(a.Source(name)) // missing until the user logs in
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &fields) // the agent could not read a damaged file either
	maps.DeleteFunc(fields, func(field string, _ json.RawMessage) bool { return !slices.Contains(a.LoginFields[name], field) })
	if len(fields) == 0 {
		return nil
	}
	data, _ = json.Marshal(fields) // they were valid JSON a moment ago
	return data
}

// asUser renames the sandbox's user to the real one. Gemini CLI encrypts its login with the names of the user and the machine.
func (v *view) asUser() {
	if me, err := user.Current(); err == nil && v.files["/etc/passwd"] != "" {
		v.files["/etc/passwd"] = strings.Replace(v.files["/etc/passwd"], "student:", me.Username+":", 1)
	}
}
