// Package config reads and writes the user's config.yaml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"agentschool/internal/text/textfile"
	"agentschool/internal/text/yamlfile"
	"agentschool/model"
)

// Config is config.yaml, with defaults filled in.
type Config struct {
	// Student is the default student.
	Student  string             `yaml:"student"`
	Students map[string]Student `yaml:"students"`
	Critics  []string           `yaml:"critics"`
	// Roles names the model or command that fills a role other than the student's.
	Roles   Roles `yaml:"roles"`
	Tries   int   `yaml:"tries"`
	Steps   int   `yaml:"steps"`
	Jobs    int   `yaml:"jobs"`
	Context int   `yaml:"context"`
	// Reads is an older name for Steps.
	Reads *int `yaml:"reads"`
	// Backends are the MCP servers that memory may ask, by name.
	Backends map[string]Backend `yaml:"backends"`
	// Sandbox forces a sandbox level. If empty, the strongest level that works is used.
	Sandbox    string        `yaml:"sandbox"`
	Gate       Gate          `yaml:"gate"`
	Weights    model.Weights `yaml:"weights"`
	Escalation model.Routing `yaml:"escalation"`
	Rules      Rules         `yaml:"rules"`
	Memory     Memory        `yaml:"memory"`
	Sleep      Sleep         `yaml:"sleep"`
	// Reconciler finds the invariants that may contradict each other.
	Reconciler model.Reconciler `yaml:"reconciler"`
	// Mouse lets the dashboard take clicks and the wheel. Without it, the terminal selects text as usual.
	Mouse bool `yaml:"mouse"`
}

// Student is a named model or command. Critics are configured the same way.
type Student struct {
	Model       string   `yaml:"model,omitempty"`
	Command     []string `yaml:"command,omitempty"`
	BaseURL     string   `yaml:"base_url,omitempty"`
	APIKeyEnv   string   `yaml:"api_key_env,omitempty"`
	Family      string   `yaml:"family,omitempty"`
	Role        string   `yaml:"role,omitempty"`
	EscalateTo  string   `yaml:"escalate_to,omitempty"`
	Window      int      `yaml:"window,omitempty"`
	MaxTokens   int      `yaml:"max_tokens,omitempty"`
	Temperature *float64 `yaml:"temperature,omitempty"`
	Seed        *int     `yaml:"seed,omitempty"`
	Concurrency int      `yaml:"concurrency,omitempty"`
	Price       *Price   `yaml:"price,omitempty"`

	// The remaining fields are for command students. Args are appended to the preset's command, and Read and Login to its lists.
	Preset     string        `yaml:"preset,omitempty"`
	Args       []string      `yaml:"args,omitempty"`
	Env        []string      `yaml:"env,omitempty"`
	Read       []string      `yaml:"read,omitempty"`
	Login      []string      `yaml:"login,omitempty"`
	Timeout    time.Duration `yaml:"timeout,omitempty"`
	Unconfined bool          `yaml:"unconfined,omitempty"`
	// Instructions names the files that the agent reads automatically, if they are not the usual ones.
	Instructions []string `yaml:"instructions,omitempty" json:",omitempty"`
}

// Price is in US dollars per million tokens. It is used when the server reports no cost.
type Price struct {
	Input  float64 `yaml:"input"`
	Output float64 `yaml:"output"`
}

// Roles names the model or command for each role: a configured name or PROVIDER/MODEL.
type Roles struct {
	Teacher   string `yaml:"teacher"`
	Principal string `yaml:"principal"`
	// Janitor may also be NoJanitor.
	Janitor string `yaml:"janitor"`
}

// Gate holds the confidence that a review needs, and whether work may be applied without asking.
type Gate struct {
	MinConfidence float64 `yaml:"min_confidence"`
	Auto          bool    `yaml:"auto"`
}

// Rules says what becomes of a rule that wins its trial.
type Rules struct {
	// Approval makes the rule wait for `school rules approve`.
	Approval bool `yaml:"approval"`
}

// Default is the config of a user who has no file.
func Default() Config {
	return Config{
		Tries: 3, Steps: 20, Jobs: 2, Context: 10_000, Gate: Gate{MinConfidence: 0.8}, Weights: model.DefaultWeights(),
		Escalation: model.Routing{Threshold: 0.3, Explore: 0.1, DailyCap: 20},
		Sleep:      Sleep{Automatic: true, Analyses: 10, Reruns: 4},
		Mouse:      true,
	}
}

// Load reads the file at path. A missing file gives the defaults.
func Load(path string) (Config, error) {
	text, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("cannot read the config: %w", err)
	}
	return parse(path, text)
}

func parse(path, text string) (Config, error) {
	c := Default()
	err := yamlfile.Decode(path, text, &c)
	if err == nil {
		c.Sandbox = strings.ToLower(c.Sandbox)
		if c.Reads != nil && c.Steps == Default().Steps {
			c.Steps = *c.Reads
		}
		if p := c.problem(); p != nil {
			err = fmt.Errorf("%s:%d: %s", path, yamlfile.Line(text, p.keys...), p.text)
		}
	}
	if err != nil {
		return Config{}, fmt.Errorf("%w\nCorrect that line, or move the file away and run `school setup`", err)
	}
	return c, nil
}
