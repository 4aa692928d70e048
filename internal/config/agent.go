package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentschool/internal/text/spell"
)

const defaultAgentTimeout = 20 * time.Minute

// IsAgent reports whether the student, as Lookup returns it, is a command.
func (s Student) IsAgent() bool { return len(s.Command) > 0 }

// withPreset fills in a command student from its preset. A student named after a preset uses that preset, unless it is
// a model or runs another program.
func (s Student) withPreset(name string) Student {
	if _, known := Presets[name]; known && s.Model == "" && (!s.IsAgent() || filepath.Base(s.Command[0]) == name) {
		s.Preset = cmp.Or(s.Preset, name)
	}
	preset := Presets[s.Preset]
	if !s.IsAgent() {
		s.Command = preset.Command
	}
	if s.IsAgent() {
		s.Command, s.Read, s.Login = slices.Concat(s.Command, s.Args), slices.Concat(preset.Read, s.Read), slices.Concat(preset.Login, s.Login)
		s.Env = slices.Concat(preset.Env, s.Env)
		s.Family, s.Timeout = cmp.Or(s.Family, preset.Family), cmp.Or(s.Timeout, defaultAgentTimeout)
	}
	return s
}

func presetNames() []string { return slices.Sorted(maps.Keys(Presets)) }

func (s Student) agentProblem() *problem {
	if _, known := Presets[s.Preset]; s.Preset != "" && !known {
		return at(fmt.Sprintf("there is no preset %q; %s", s.Preset, spell.Hint(s.Preset, presetNames())), "preset")
	}
	switch {
	case !s.IsAgent() && (len(s.Args)+len(s.Env)+len(s.Read)+len(s.Login)+len(s.Instructions) > 0 || s.Timeout != 0 || s.Unconfined):
		return at("args, env, read, login, instructions, timeout and unconfined are for a student with a command or a preset")
	case !s.IsAgent():
		return nil
	case s.APIKeyEnv != "" || s.BaseURL != "":
		return at("api_key_env and base_url are for a model; pass a variable to a command with `env: [NAME]`")
	case s.Timeout < time.Second:
		return at(badTimeout, "timeout")
	case slices.ContainsFunc(s.Env, badEnvEntry):
		return at(badEnv, "env")
	}
	for key, paths := range map[string][]string{"read": s.Read, "login": s.Login} {
		for _, path := range paths {
			if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
				return at(fmt.Sprintf("%q must start with / or ~/", path), key)
			}
		}
	}
	return nil
}
