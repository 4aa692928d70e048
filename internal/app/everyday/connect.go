package everyday

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentschool/internal/agent/connect"
	"agentschool/internal/app/core"
	"agentschool/internal/text/spell"
)

// DefaultMaxTime is how long an agent waits for the review of its work.
const DefaultMaxTime = 5 * time.Minute

// ConnectRequest names an agent to connect or disconnect.
type ConnectRequest struct {
	// Agent is one of connect.Agents.
	Agent string
	// MaxTime limits each review. Zero keeps the limit of an earlier connection, or else is DefaultMaxTime.
	MaxTime time.Duration
	// DryRun only says what would change.
	DryRun bool
}

// Connected is what connecting or disconnecting changed, or would change.
type Connected struct {
	Agent  string         `json:"agent"`
	DryRun bool           `json:"dry_run"`
	Edits  []connect.Edit `json:"edits"`
	// Checks is empty in a dry run, and after disconnecting.
	Checks []connect.Check `json:"checks,omitempty"`
}

// Broken reports whether a check failed, other than one that waits for the user.
func (c Connected) Broken() bool {
	return slices.ContainsFunc(c.Checks, func(check connect.Check) bool { return !check.OK && !check.Waiting })
}

// Connect adds our hooks and MCP server to an agent's own settings, and checks that they work. It is safe to repeat.
func (svc *EverydayService) Connect(ctx context.Context, r ConnectRequest) (Connected, error) {
	done := Connected{Agent: r.Agent, DryRun: r.DryRun}
	c, err := svc.connection(r)
	if err != nil {
		return done, err
	}
	if done.Edits, err = c.Install(r.DryRun); err != nil || r.DryRun {
		return done, err
	}
	done.Checks = c.Check(ctx)
	if err := svc.Settings().CanRun(ctx); err != nil {
		done.Checks = append(done.Checks, connect.Check{Name: "sandbox", Detail: err.Error()})
	}
	return done, ctx.Err()
}

// Disconnect removes what Connect added. The recorded work stays.
func (svc *EverydayService) Disconnect(r ConnectRequest) (Connected, error) {
	done := Connected{Agent: r.Agent, DryRun: r.DryRun}
	c, err := svc.connection(r)
	if err == nil {
		done.Edits, err = c.Remove(r.DryRun)
	}
	return done, err
}

// ConnectedAgents lists the agents whose settings have any entry of ours.
func (svc *EverydayService) ConnectedAgents() []string {
	return slices.DeleteFunc(connect.Agents(), func(agent string) bool {
		found, _ := svc.Disconnect(ConnectRequest{Agent: agent, DryRun: true}) // an agent cannot use settings that cannot be read
		return len(found.Edits) == 0
	})
}

func (svc *EverydayService) connection(r ConnectRequest) (c connect.Connection, err error) {
	if !slices.Contains(connect.Agents(), r.Agent) {
		return c, core.Usagef("%q is not an agent that can be connected; %s", r.Agent, spell.Hint(r.Agent, connect.Agents()))
	}
	if r.MaxTime < 0 {
		return c, core.Usagef("the time for a review cannot be negative; give one such as %s", DefaultMaxTime)
	}
	c = connect.Connection{Agent: r.Agent, Receipt: filepath.Join(svc.Places.Data, "connections", r.Agent+".json")}
	c.MaxTime = cmp.Or(r.MaxTime, c.InstalledMaxTime(), DefaultMaxTime)
	if os.Getenv("SCHOOL_HOME") != "" {
		c.Home = svc.Places.Data
	}
	for _, student := range svc.Settings().Students {
		if e, err := student.Endpoint(); err == nil && e.KeyEnv() != "" {
			c.KeyVariables = append(c.KeyVariables, e.KeyEnv())
		}
		for _, variable := range student.Env {
			if !strings.Contains(variable, "=") {
				c.KeyVariables = append(c.KeyVariables, variable)
			}
		}
	}
	c.Program, err = ownPath()
	return c, err
}

// ownPath prefers the path on PATH, which may be a link that outlasts an upgrade.
func ownPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if linked, missing := exec.LookPath(filepath.Base(program)); missing == nil {
		a, _ := os.Stat(program)
		if b, _ := os.Stat(linked); os.SameFile(a, b) {
			return linked, nil
		}
	}
	return program, nil
}
