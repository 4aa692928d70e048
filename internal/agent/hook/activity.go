package hook

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentschool/internal/text/lazy"
)

// claim is how strongly a conversation's tool calls point to it as the one that changed a file.
type claim int

const (
	couldNot claim = iota // it only read, and edited other files
	could                 // it ran a command or a tool that can change any file
	named                 // such a command names the file
	edited                // an editing tool names the file
)

// activity is what a conversation's tools did, according to its transcript.
type activity struct {
	edited, commands []string
	// said is the last message. A transcript that ends with another than the event's is incomplete, or in a new format.
	said string
}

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
}

// readActivity reads a transcript's rows from an offset, except those from before a time. It skips what it cannot read.
func readActivity(transcript string, offset int64, since time.Time) (a activity) {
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
		worthParsing := bytes.Contains(line, []byte(`"assistant"`)) || bytes.Contains(line, []byte(`_call"`))
		if !worthParsing || !json.Valid(line) {
			continue
		}
		_ = json.Unmarshal(line, &row) // a field of another type stays empty, and the rest is read
		switch {
		case !row.Timestamp.IsZero() && row.Timestamp.Before(since.Truncate(time.Millisecond)):
		case row.Type == "assistant":
			for _, b := range row.Message.Content {
				a.add(b)
			}
		case row.Type == "response_item":
			a.add(row.Payload)
		}
	}
	return a
}

func (a *activity) add(b block) {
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
			a.commands = append(a.commands, string(b.Input))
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
		if b.Name != "apply_patch" || len(patched) == 0 {
			a.commands = append(a.commands, text)
		}
	}
}

// claim is for a path within the repository at root.
func (a activity) claim(root, name string) claim {
	for _, file := range a.edited {
		if !filepath.IsAbs(file) {
			// The folder that the path starts from is not known, so its end is compared.
			if end := path.Clean("/" + file); strings.HasSuffix(path.Join(root, name), end) {
				return edited
			}
			file = filepath.Join(root, file)
		}
		if resolved(file) == filepath.Join(root, name) {
			return edited
		}
	}
	switch {
	case slices.ContainsFunc(a.commands, func(command string) bool { return mentions(command, path.Base(name)) }):
		return named
	case len(a.commands) > 0:
		return could
	}
	return couldNot
}

// resolved follows the links in a path, whose file may be gone.
func resolved(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	if dir := filepath.Dir(file); dir != file {
		return filepath.Join(resolved(dir), filepath.Base(file))
	}
	return file
}

// mentions reports whether a command has a file name, other than as the end of a longer one such as test_NAME.
func mentions(command, base string) bool {
	for rest := command; ; {
		before, after, found := strings.Cut(rest, base)
		if !found || before == "" || strings.ContainsAny(before[len(before)-1:], "/ \"'=>(") || strings.HasSuffix(before, `\n`) {
			return found
		}
		rest = after
	}
}
