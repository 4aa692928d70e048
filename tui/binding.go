package tui

import (
	"slices"
	"strings"
)

// binding is one line of the key table.
type binding struct {
	scope string
	keys  []string
	// hint is the footer's word for the key; with none, only the help lists it.
	hint, help string
	do         func(r *root, key string)
	// unless says why the key cannot be used now, or returns "".
	unless func(*root) string
	// idle, if set, says that the key would change nothing now, which keeps it out of the footer.
	idle func(*root) bool
}

func bind(scope, keys, hint, help string, do func(*root)) binding {
	return binding{scope: scope, keys: strings.Fields(keys), hint: hint, help: help, do: func(r *root, _ string) { do(r) }}
}

func (b binding) guarded(unless func(*root) string) binding {
	b.unless = unless
	return b
}

func (b binding) unhinted(idle func(*root) bool) binding {
	b.idle = idle
	return b
}

func (b binding) whyNot(r *root) string {
	if why := r.whyNotInRecording(b); why != "" || b.unless == nil {
		return why
	}
	return b.unless(r)
}

// label names the binding's keys, a run of digits by its ends.
func (b binding) label() string {
	if b.keys[0] == "1" {
		return "1-" + b.keys[len(b.keys)-1]
	}
	return strings.Join(b.keys, " ")
}

// bindings lists the keys of some scopes in order, less those that an earlier scope has taken.
func (r *root) bindings(scopes []string) []binding {
	var found []binding
	for _, scope := range scopes {
		for _, b := range r.keys {
			if b.scope == scope && !slices.ContainsFunc(found, func(f binding) bool { return f.keys[0] == b.keys[0] }) {
				found = append(found, b)
			}
		}
	}
	return found
}

// when returns why if blocked, for a binding's guard.
func when(blocked bool, why string) string {
	if blocked {
		return why
	}
	return ""
}
