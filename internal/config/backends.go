package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"agentschool/internal/backend"
	"agentschool/internal/spell"
)

func (c Config) backendProblem() *problem {
	for _, name := range slices.Sorted(maps.Keys(c.Backends)) {
		switch s := c.Backends[name]; {
		case !slices.Contains(backend.Names(), name):
			return at(fmt.Sprintf("there is no back end %q; %s", name, spell.Hint(name, backend.Names())), "backends", name)
		case s.Timeout != 0 && s.Timeout < time.Second:
			return at(badTimeout, "backends", name, "timeout")
		case slices.ContainsFunc(s.Env, badEnvEntry):
			return at(badEnv, "backends", name, "env")
		}
	}
	return nil
}

const (
	badTimeout = "timeout is a time of at least a second, such as 90s or 20m"
	badEnv     = "each entry of env is NAME, to pass on your own value, or NAME=value"
)

func badEnvEntry(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return name == "" || !variableName.MatchString(name)
}
