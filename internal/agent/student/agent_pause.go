package student

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"agentschool/internal/config"
	"agentschool/model"
)

func (a *Agent) loginState() string { return model.Hash(a.Spec.Credentials()) }

// note records why a run paused the agent, if it did, and returns that reason as an error.
func (a *Agent) note(p *pause, login string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pause = p; p == nil {
		return nil
	}
	p.login = login
	a.stops++
	return fmt.Errorf("%s. It said: %s", a.describe(p), p.said)
}

func (a *Agent) describe(p *pause) string {
	preset, when := config.Presets[a.Preset], p.until.Local().Format("15:04 on 2 Jan")
	switch p.cause {
	case usageLimit:
		return fmt.Sprintf("%s has met its usage limit, and can be tried again at %s", a.Name, when)
	case outage:
		return fmt.Sprintf("%s gets no answer from its provider, and can be tried again at %s", a.Name, when)
	}
	step := cmp.Or(preset.SignIn, "log in to it, or pass its key with `env` in config.yaml")
	for _, key := range preset.Keys {
		if os.Getenv(key) != "" && !slices.ContainsFunc(a.Spec.Env, func(entry string) bool { return strings.HasPrefix(entry, key) }) {
			step += fmt.Sprintf(", or pass your key with `env: [%s]` under students.%s in config.yaml", key, a.Name)
			break
		}
	}
	return fmt.Sprintf("%s is not logged in; %s", a.Name, step)
}

func (a *Agent) paused() *pause {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.pause
}

// Paused reports whether the agent's last run hit a usage limit, an outage or an expired login.
func (a *Agent) Paused() bool { return a.paused() != nil }

// Stops counts the runs that hit a usage limit, an outage or an expired login.
func (a *Agent) Stops() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.stops
}

// Wait blocks until a paused agent is worth retrying: its retry time has passed, or its login files have changed.
func (a *Agent) Wait(ctx context.Context, notify func(string)) error {
	p := a.paused()
	if p == nil {
		return nil
	}
	notify("Paused: " + a.describe(p) + ". The queue goes on by itself. You can also cancel it, and resume with the same request.")
	// Round(0) compares by the wall clock, which keeps running while the machine sleeps.
	for a.Paused() && time.Now().Before(p.until.Round(0)) && a.loginState() == p.login {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second / 4):
		}
	}
	return nil
}
