package connect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Check is the result of trying one part of a connection.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Waiting is set if the part is installed, and needs something that only the user can do.
	Waiting bool   `json:"waiting,omitempty"`
	Detail  string `json:"detail"`
}

const checkTimeout = 30 * time.Second

// Check runs the hook and the server as the agent would, and asks whether the agent will run the hooks. It calls no model.
func (c Connection) Check(ctx context.Context) []Check {
	try := func(name string, check func(context.Context) (string, error)) Check {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		detail, err := check(ctx)
		if err != nil {
			_, waits := errors.AsType[userStep](err)
			return Check{Name: name, Waiting: waits, Detail: err.Error()}
		}
		return Check{Name: name, OK: true, Detail: detail}
	}
	return []Check{try("hook", c.checkHook), try("MCP server", c.checkServer), try(c.Agent, c.checkAgent)}
}

// userStep says what the user has yet to do.
type userStep string

func (s userStep) Error() string { return string(s) }

// checkHook sends the Stop hook no event, to which it answers with a message and reviews nothing.
func (c Connection) checkHook(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "sh", "-c", c.stopCommand()).Output()
	var reply struct{ SystemMessage string }
	if err != nil || json.Unmarshal(out, &reply) != nil || reply.SystemMessage == "" {
		return "", errors.Join(fmt.Errorf("`%s` gave no answer; run it to see why", c.stopCommand()), err)
	}
	return "its command answers", nil
}

// checkServer starts the server with as few variables as Codex gives it.
func (c Connection) checkServer(ctx context.Context) (string, error) {
	s := c.server()
	cmd := exec.CommandContext(ctx, s.Command, s.Args...)
	cmd.Env = []string{"HOME=" + os.Getenv("HOME"), "PATH=" + os.Getenv("PATH"), homeVar + "=" + c.Home}
	session, err := mcp.NewClient(&mcp.Implementation{Name: serverName}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return "", fmt.Errorf("`%s` does not start: %w", cmd, err)
	}
	defer session.Close()
	var names []string
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return "", fmt.Errorf("`%s` lists no tools: %w", cmd, err)
		}
		names = append(names, tool.Name)
	}
	return "offers " + strings.Join(names, ", "), nil
}

func (c Connection) checkAgent(ctx context.Context) (string, error) {
	if _, err := exec.LookPath(c.Agent); err != nil {
		return "", userStep("is not on PATH, so it was not asked whether it will run the hooks")
	}
	if c.Agent == Codex {
		return c.checkCodex(ctx)
	}
	files, err := c.files()
	if err != nil {
		return "", err
	}
	var settings struct{ DisableAllHooks bool }
	data, err := files[0].read()
	if json.Unmarshal([]byte(strings.TrimPrefix(string(data), bom)), &settings) == nil && settings.DisableAllHooks {
		return "", userStep("runs no hooks; remove disableAllHooks from " + files[0].path)
	}
	return "has hooks turned on; start a new conversation to use them", err
}

// checkCodex asks Codex for its hooks, because it skips those that are not approved without a word.
func (c Connection) checkCodex(ctx context.Context) (string, error) {
	hooks, err := CodexHooks(exec.CommandContext(ctx, Codex, "app-server"))
	if err != nil {
		return "", userStep("did not list its hooks (" + err.Error() + "); update it, then approve ours under /hooks")
	}
	if len(hooks) == 0 {
		return "", userStep("does not see the hooks; look under /hooks in Codex for the reason")
	}
	for _, h := range hooks {
		if !h.Enabled || h.TrustStatus != "trusted" {
			return "", userStep("skips the two hooks until you approve them: start `codex` and enter /hooks, then check with `school connect codex`")
		}
	}
	return "has your approval for the hooks", nil
}

// CodexHook is what Codex knows of one hook.
type CodexHook struct {
	Key, Command, CurrentHash, TrustStatus string
	Enabled                                bool
}

// CodexHooks starts the command `codex app-server`, and returns our hooks among those that it lists.
func CodexHooks(cmd *exec.Cmd) (ours []CodexHook, err error) {
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	defer cmd.Wait() //nolint:errcheck // only its answer matters
	defer in.Close()
	_, err = io.WriteString(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"school","version":"1"}}}`+"\n"+
		`{"id":2,"method":"hooks/list","params":{"cwds":["/"]}}`+"\n")
	var reply struct {
		ID     int
		Result struct{ Data []struct{ Hooks []CodexHook } }
		Error  *struct{ Message string }
	}
	for replies := json.NewDecoder(out); err == nil && reply.ID != 2; {
		if err = replies.Decode(&reply); reply.Error != nil {
			err = errors.New(reply.Error.Message)
		}
	}
	for _, folder := range reply.Result.Data {
		for _, h := range folder.Hooks {
			if ourHook.MatchString(h.Command) {
				ours = append(ours, h)
			}
		}
	}
	return ours, err
}
