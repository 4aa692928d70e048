package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// FuzzEvent checks that an event reads the same when written again, and gives a name that is safe to show.
func FuzzEvent(f *testing.F) {
	f.Add(`{"session_id":"s","transcript_path":"/t.jsonl","cwd":"/p","model":"opus[1m]","stop_hook_active":true,"last_assistant_message":"Done."}`)
	f.Add("\ufeff" + `{"turn_id":"1","prompt":"fix it","model":"g\u001b[2J","transcript_path":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		e, err := ReadEvent(strings.NewReader(text), "")
		if err != nil {
			return
		}
		data, _ := json.Marshal(e)
		again, err := ReadEvent(bytes.NewReader(data), "")
		if name := e.Student(); err != nil || again != e || e.Dir == "" || strings.ContainsAny(name, "\x00\x1b\n") || name == e.Agent+"/" {
			t.Errorf("%+v of %q became %+v, %v", e, name, again, err)
		}
	})
}

// FuzzActivity checks that no row hides a later edit, and that an offset skips just the rows before it.
func FuzzActivity(f *testing.F) {
	f.Add(`{"type":"assistant","timestamp":"2026-01-02T03:04:05Z","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"make"}}]}}
{"type":"user","timestamp":"2026-01-02T03:04:06Z","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}`)
	f.Add(`{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","input":"*** Update File: a.py\n+x"}}
{"type":"response_item","payload":{"role":"assistant","content":[{"text":"Done."}]}}`)
	const last = "\n" + `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Write","input":{"file_path":"z"}}]}}`
	path := filepath.Join(f.TempDir(), "t.jsonl")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text+last), 0o600); err != nil {
			t.Fatal(err)
		}
		if a := readActivity(path, 0, time.Time{}); len(a.edited) == 0 || a.edited[len(a.edited)-1] != "z" {
			t.Errorf("the edits are %q", a.edited)
		}
		if a := readActivity(path, int64(len(text)), time.Time{}); !reflect.DeepEqual(a, activity{edited: []string{"z"}}) {
			t.Errorf("from the offset it is %+v", a)
		}
	})
}
