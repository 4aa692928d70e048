package history

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"agentschool/model"
)

// FuzzTranscript checks that episodes can be stored and shown, and that a longer transcript keeps their keys, so none is imported twice.
func FuzzTranscript(f *testing.F) {
	f.Add(strings.Join([]string{
		user("1", "fix it; the password is hunter22"), assistant("a", use("Bash", `{"command":"uv run pytest | tail"}`)), result("1 failed", true),
		assistant("b", use("Edit", `{"file_path":"/p/a.go","new_string":"x"}`)), result("ok", false), user("2", "no, undo that"),
		`{"type":"queue-operation","operation":"enqueue","content":"more"}`, `{"type":"queue-operation","operation":"remove"}`, `{"type":"cost-state","totalCostUSD":4}`,
	}, "\n"))
	f.Add(`{"type":"session_meta","payload":{"id":"s","cwd":"/p"}}
{"type":"event_msg","timestamp":"2026-01-02T03:04:05Z","payload":{"type":"user_message","message":"go on"}}
{"payload":{"type":"exec_command_end","command":["sh","-c","go test"],"exit_code":1,"aggregated_output":"--- FAIL: A"}}
{"payload":{"type":"patch_apply_end","changes":{"a.py":{"unified_diff":"+x = 1"}}}}
{"payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":9,"output_tokens":5}}}}
{"payload":{"type":"user_message","message":"again"}}
{"payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":12,"output_tokens":2}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, episodes := read(t, text)
		_, longer := read(t, text, user("last", "one more"))
		keys := map[string]bool{}
		for i, e := range episodes {
			shown := e.Request + e.Reply + e.Before + e.Model + strings.Join(e.Edits, "")
			if keys[e.Key] || longer[i].Key != e.Key || !utf8.ValidString(shown) || strings.ContainsAny(shown, "\x00\x1b") {
				t.Errorf("episode %d is %+v", i, e)
			}
			if data, err := json.Marshal(e); err != nil || negative(e.Usage) {
				t.Errorf("episode %d is %s, %v", i, data, err)
			}
			keys[e.Key] = true
		}
	})
}

func negative(u model.Usage) bool {
	return u.InputTokens != nil && *u.InputTokens < 0 || u.OutputTokens != nil && *u.OutputTokens < 0 || u.CostUSD != nil && *u.CostUSD < 0
}
