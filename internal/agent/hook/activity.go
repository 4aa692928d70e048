package hook

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"agentschool/internal/text/lazy"
)

// activity is what a conversation's tools did, according to its transcript.
type activity struct {
	since    time.Time
	edited   []string
	commands []command
	// said is the last message. A transcript that ends with another than the event's is incomplete, or in a new format.
	said string
}

// command is a call of a tool that can change any file.
type command struct {
	text string
	// id is set only for a shell's call, since other tools may go on after they answer.
	id string
	// ended is zero if the command may still be running.
	began, ended time.Time
}

var (
	shells       = []string{"Bash", "exec_command", "shell", "shell_command"}
	stillRunning = lazy.Regexp(`backgroundTaskId|in (?:the )?background|running with session`)
)

// readOnly lists the tools that change no file. Any other that is not an editing tool counts as a command.
var readOnly = []string{
	"Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "TodoWrite", "ToolSearch", "AskUserQuestion", "update_plan", "view_image",
	"mcp__school__review", "mcp__school__recall", "mcp__school__map",
}

var patchedFile = lazy.Regexp(`\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\n\\]+)`)

// block is a part of a Claude Code message, or a Codex item.
type block struct {
	Type, Role, Name, Text, Arguments string
	Input, Action                     json.RawMessage
	Content                           []struct{ Text string }
	// These link a call to its result.
	ID      string
	CallID  string `json:"call_id"`
	Answers string `json:"tool_use_id"`
}

// readActivity reads a transcript's rows from an offset, except those from before a time. It skips what it cannot read.
func readActivity(transcript string, offset int64, since time.Time) (a activity) {
	a.since = since
	if info, err := os.Stat(transcript); err != nil || !info.Mode().IsRegular() {
		return a
	}
	file, err := os.Open(transcript)
	if err != nil {
		return a
	}
	defer file.Close()
	_, err = file.Seek(offset, io.SeekStart)
	for lines := bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		var row struct {
			Type      string
			Timestamp time.Time
			Message   struct{ Content []block }
			Payload   block
		}
		worthParsing := slices.ContainsFunc([]string{`"assistant"`, `"tool_result"`, `"response_item"`}, func(word string) bool { return bytes.Contains(line, []byte(word)) })
		if !worthParsing || !json.Valid(line) {
			continue
		}
		_ = json.Unmarshal(line, &row) // a field of another type stays empty, and the rest is read
		switch {
		case !row.Timestamp.IsZero() && row.Timestamp.Before(since.Truncate(time.Millisecond)):
		case row.Type == "assistant":
			for _, b := range row.Message.Content {
				a.add(b, row.Timestamp)
			}
		case row.Type == "user":
			for _, b := range row.Message.Content {
				a.end(b.Answers, row.Timestamp, line)
			}
		case row.Type == "response_item" && strings.HasSuffix(row.Payload.Type, "_output"):
			a.end(row.Payload.CallID, row.Timestamp, line)
		case row.Type == "response_item":
			a.add(row.Payload, row.Timestamp)
		}
	}
	return a
}

func (a *activity) end(id string, at time.Time, result []byte) {
	i := slices.IndexFunc(a.commands, func(c command) bool { return c.id == id })
	if id != "" && i >= 0 && !stillRunning().Match(result) {
		a.commands[i].ended = at
	}
}

func (a *activity) add(b block, at time.Time) {
	switch {
	case b.Type == "text":
		a.said = b.Text
	case b.Role == "assistant" && len(b.Content) > 0:
		a.said = b.Content[len(b.Content)-1].Text
	case b.Type != "tool_use" && !strings.HasSuffix(b.Type, "_call"), slices.Contains(readOnly, b.Name):
	case slices.Contains([]string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, b.Name):
		var input struct {
			File     string `json:"file_path"`
			Notebook string `json:"notebook_path"`
		}
		if _ = json.Unmarshal(b.Input, &input); input.File+input.Notebook == "" {
			a.commands = append(a.commands, command{text: string(b.Input), began: at})
		} else {
			a.edited = append(a.edited, cmp.Or(input.File, input.Notebook))
		}
	default:
		text := b.Arguments + string(b.Input) + string(b.Action)
		_ = json.Unmarshal(b.Input, &text) // a free-form tool's input is a string
		patched := patchedFile().FindAllStringSubmatch(text, -1)
		for _, match := range patched {
			a.edited = append(a.edited, strings.TrimSpace(match[1]))
		}
		c := command{text: text, began: at}
		if slices.Contains(shells, b.Name) {
			c.id = cmp.Or(b.CallID, b.ID)
		}
		if b.Name != "apply_patch" || len(patched) == 0 {
			a.commands = append(a.commands, c)
		}
	}
}
