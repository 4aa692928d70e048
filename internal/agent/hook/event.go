// Package hook follows a coding agent's conversations through its hooks, to tell the agent's edits from everyone else's.
// It opens no database, so that a turn which changed nothing costs little.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"agentschool/internal/text/plain"
	"agentschool/internal/text/textfile"
)

// Event is what Claude Code and Codex write to a hook.
type Event struct {
	// Agent is not part of the input.
	Agent string `json:"-"`

	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Model      string `json:"model"`
	Prompt     string `json:"prompt"`
	// Again is set when the agent stops after a hook sent it back.
	Again       bool   `json:"stop_hook_active"`
	LastMessage string `json:"last_assistant_message"`
	// Turn is sent only by Codex.
	Turn string `json:"turn_id"`
}

// ReadEvent reads an event. If agent is empty, the event's fields tell which sent it.
func ReadEvent(r io.Reader, agent string) (e Event, err error) {
	if err := json.NewDecoder(textfile.NewReader(r, textfile.MaxProse)).Decode(&e); errors.Is(err, io.EOF) {
		return e, errors.New("no event came on standard input; this command is for an agent to run, as `school connect` sets up")
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return e, fmt.Errorf("the event on standard input cannot be read: %s must not be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	} else if err != nil {
		return e, fmt.Errorf("the event on standard input cannot be read: %w", err)
	}
	if e.Agent = cmp.Or(agent, "claude"); agent == "" && (e.Turn != "" || strings.Contains(e.Transcript, "/rollout-")) {
		e.Agent = "codex"
	}
	if e.Dir == "" {
		e.Dir, err = os.Getwd()
	}
	return e, err
}

// Student is the name under which the work is recorded.
func (e Event) Student() string {
	name, _, _ := strings.Cut(plain.Line(e.Model), "[") // a suffix such as [1m] chooses only the window
	return e.Agent + "/" + cmp.Or(name, "unknown")
}

// Reply is a hook's answer. The zero Reply lets the agent stop, and says nothing.
type Reply struct {
	Decision string `json:"decision,omitempty"`
	// Reason is for the model, and Message for the user.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"systemMessage,omitempty"`
}

// Block sends the agent back to work.
func (r *Reply) Block(reason string) {
	r.Decision, r.Reason = "block", strings.TrimSpace(r.Reason+"\n\n"+plain.Text(reason))
}

// Tell adds a note for the user.
func (r *Reply) Tell(note string) {
	if note != "" {
		r.Message = strings.TrimSpace(r.Message + "\nschool: " + plain.Text(note))
	}
}
