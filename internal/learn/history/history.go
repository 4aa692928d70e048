// Package history reads the transcripts of Claude Code and Codex into episodes. It runs nothing that it reads, and
// holds one conversation at a time.
package history

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"agentschool/internal/host/secret"
)

// row has the fields of either agent's rows.
type row struct {
	Type, Timestamp string
	claudeRow
	Payload *codexPayload
}

func (r *row) folder() string {
	if r.Payload != nil {
		return r.Payload.Cwd
	}
	return r.Cwd
}

// longestRow bounds memory. A longer row is skipped; a prompt with several pasted images is far shorter.
const longestRow = 128 << 20

// eachRow decodes a file's lines until visit returns false, and counts those that are not JSON objects.
func eachRow(ctx context.Context, path string, visit func(*row) bool) (unreadable int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var line []byte
	for in := bufio.NewReaderSize(file, 64<<10); ctx.Err() == nil; {
		part, err := in.ReadSlice('\n')
		if len(line) <= longestRow {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil && !errors.Is(err, io.EOF) {
			return unreadable, err
		}
		if text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(text) > 0 {
			var r row
			// A field of an unexpected type is left empty, and the rest of the row is still read.
			if _, damaged := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &r)); damaged || text[0] != '{' {
				unreadable++
			} else if !visit(&r) {
				return unreadable, nil
			}
		}
		if line = line[:0]; err != nil {
			return unreadable, nil
		}
	}
	return unreadable, ctx.Err()
}

// Reader reads transcripts.
type Reader struct {
	// Roots are the project's checkouts. Edited files are named relative to them.
	Roots []string
	// Keys are removed from all text, as is whatever else looks like a secret.
	Keys secret.Keys
}

// Read reads one transcript of either agent. Rows of unknown kinds are skipped.
func (rd Reader) Read(ctx context.Context, path string) (*Conversation, error) {
	c := &Conversation{Reader: rd, calls: map[string]call{}, repeats: map[string]int{}}
	claude, codex := claudeReader{Conversation: c, replies: map[string]tokens{}, seen: map[string]bool{}}, codexReader{Conversation: c, ended: map[string]bool{}}
	unreadable, err := eachRow(ctx, path, func(r *row) bool {
		if at, err := time.Parse(time.RFC3339, r.Timestamp); err == nil {
			c.now = at
		}
		if c.folder == "" {
			c.folder = r.folder()
		}
		if r.Payload != nil {
			codex.read(r.Type, r.Payload)
		} else {
			claude.read(r)
		}
		return true
	})
	c.Unreadable = unreadable
	return c, err
}

// content is a message's content, which is a string or a list of blocks.
type content []block

type block struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              content
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	switch data[0] {
	case '"':
		_ = json.Unmarshal(data, &text) // the decoder has checked it
		*c = content{{Type: "text", Text: text}}
	case '{':
		*c = make(content, 1)
		_ = json.Unmarshal(data, &(*c)[0]) // ignore fields that have an unexpected type
	default:
		_ = json.Unmarshal(data, (*[]block)(c)) // likewise
	}
	return nil
}

// text joins the blocks that hold text.
func (c content) text() string {
	var parts [][]byte
	for _, b := range c {
		if b.Text != "" {
			parts = append(parts, []byte(b.Text))
		}
	}
	return string(bytes.Join(parts, []byte("\n")))
}
