package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/host/sandbox"
	"agentschool/internal/text/spell"
	"agentschool/model"
)

// problem is an invalid value in valid YAML, with the path of keys that leads to it.
type problem struct {
	text string
	keys []any
}

func at(text string, keys ...any) *problem { return &problem{text, keys} }

var builtIn = []string{string(model.Baseline), string(model.Prober), "human"}

// BuiltIn reports whether a name is that of a student or critic that needs no config.
func BuiltIn(name string) bool { return slices.Contains(builtIn, name) }

func (c Config) problem() *problem {
	switch {
	case c.Tries < 1:
		return at("tries must be at least 1", "tries")
	case c.Reads != nil && *c.Reads < 0:
		return at("reads cannot be negative", "reads")
	case c.Steps < 0:
		return at("steps cannot be negative", "steps")
	case c.Jobs < 1:
		return at("jobs must be at least 1", "jobs")
	case c.Context < 500:
		return at("context counts characters and must be at least 500", "context")
	case c.Sandbox != "" && !slices.Contains(sandbox.Levels(), c.Sandbox):
		return at(fmt.Sprintf("there is no sandbox level %q; %s", c.Sandbox, spell.Hint(c.Sandbox, sandbox.Levels())), "sandbox")
	case !(c.Gate.MinConfidence >= 0 && c.Gate.MinConfidence <= 1):
		return at("min_confidence must be from 0 to 1", "gate", "min_confidence")
	case !(min(c.Escalation.Threshold, c.Escalation.Explore) >= 0 && max(c.Escalation.Threshold, c.Escalation.Explore) <= 1):
		return at("threshold and explore must each be from 0 to 1", "escalation")
	case c.Escalation.DailyCap < 0:
		return at("daily_cap cannot be negative; 0 allows no paid escalation", "escalation", "daily_cap")
	}
	if p := cmp.Or(c.backendProblem(), c.sleepProblem()); p != nil {
		return p
	}
	w := c.Weights
	if weights := []float64{w.Minor, w.Major, w.Critical, w.Proven, w.Reproduced, w.Quoted}; !(slices.Min(weights) >= 0 && slices.Max(weights) <= 1) {
		return at("each weight must be from 0 to 1", "weights")
	}
	for _, name := range c.Names() {
		if p := c.studentProblem(name); p != nil {
			p.text = fmt.Sprintf("student %q: %s", name, p.text)
			p.keys = append([]any{"students", name}, p.keys...)
			return p
		}
	}
	if err := c.checkName(c.Student); c.Student != "" && err != nil {
		return at(err.Error(), "student")
	}
	if _, err := c.Lookup(c.Roles.Teacher); c.Roles.Teacher != "" && err != nil {
		return at(err.Error(), "roles", "teacher")
	}
	if _, err := c.Lookup(c.Roles.Principal); c.Roles.Principal != "" && err != nil {
		return at(err.Error(), "roles", "principal")
	}
	for _, name := range c.Critics {
		if err := c.checkName(name); err != nil {
			return at(err.Error(), "critics")
		}
	}
	return nil
}

// Names lists the configured students in order.
func (c Config) Names() []string { return slices.Sorted(maps.Keys(c.Students)) }

var variableName = regexp.MustCompile(`^([A-Za-z_][A-Za-z0-9_]*)?$`)

func (c Config) studentProblem(name string) *problem {
	s := c.Students[name].withPreset(name)
	if p := s.agentProblem(); p != nil {
		return p
	}
	switch {
	case BuiltIn(name) || name == model.Queue:
		return at("that name is built in; choose another")
	case (s.Model == "") == (len(s.Command) == 0):
		return at("give it either a model, such as ollama/qwen2.5-coder:1.5b, or a command or a preset")
	case !variableName.MatchString(s.APIKeyEnv):
		return at("api_key_env is the name of the variable that holds the key, not the key", "api_key_env")
	case s.Window < 0 || s.MaxTokens < 0 || s.Concurrency < 0:
		return at("window, max_tokens and concurrency cannot be negative")
	case s.Price != nil && !(min(s.Price.Input, s.Price.Output) >= 0):
		return at("a price cannot be negative", "price")
	}
	if _, err := ParseModel(s.Model); s.Model != "" && err != nil {
		return at(err.Error(), "model")
	}
	ladder := []string{name}
	for next := s.EscalateTo; next != ""; next = c.Students[next].EscalateTo {
		if err := c.checkName(next); err != nil {
			return at(err.Error(), "escalate_to")
		}
		if slices.Contains(ladder, next) {
			return at("escalate_to runs in a circle: "+strings.Join(append(ladder, next), " -> "), "escalate_to")
		}
		ladder = append(ladder, next)
	}
	return nil
}

func (c Config) checkName(name string) error {
	if BuiltIn(name) {
		return nil
	}
	_, err := c.Lookup(name)
	return err
}

// Lookup returns the student or the preset of that name, or the one that PROVIDER/MODEL stands for.
func (c Config) Lookup(name string) (Student, error) {
	if s, ok := c.Students[name]; ok || slices.Contains(presetNames(), name) {
		return s.withPreset(name), nil
	}
	if !strings.Contains(name, "/") {
		return Student{}, fmt.Errorf("%q is neither a configured name nor PROVIDER/MODEL; %s",
			name, spell.Hint(name, slices.Concat(c.Names(), builtIn, presetNames())))
	}
	_, err := ParseModel(name)
	return Student{Model: name}, err
}

// Endpoint says how to reach a student's model.
func (s Student) Endpoint() (Endpoint, error) {
	e, err := ParseModel(s.Model)
	e.BaseURL, e.APIKeyEnv, e.Window = s.BaseURL, s.APIKeyEnv, s.Window
	e.Temperature, e.Seed, e.Concurrency = s.Temperature, s.Seed, s.Concurrency
	e.MaxTokens, e.Price = s.MaxTokens, s.Price
	return e, err
}
