package student

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"agentschool/model"
)

// FuzzTranscript checks that what is kept of an agent's output can be stored and shown, and that no count is negative.
func FuzzTranscript(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"id":"1","usage":{"input_tokens":3}}}
{"type":"result","result":"Done.","total_cost_usd":0.1,"modelUsage":{"m":{"inputTokens":3,"outputTokens":2}}}`, "")
	f.Add(`{"type":"item.completed","item":{"type":"agent_message","text":"Done."}}
{"type":"turn.completed","usage":{"input_tokens":5,"output_tokens":1}}`, "\x1b[31mwarning\n")
	f.Add(`{"type":"step_finish","part":{"cost":0.5,"tokens":{"input":1,"output":2}}}`, `{"error":{"message":"no","code":429}}`)
	f.Add("Loaded.\n"+`{"response":"Done.","stats":{"models":{"g":{"tokens":{"prompt":7,"total":9}}}}}`, "")
	f.Add(`{"type":"result","stats":{"models":{"g":{"input_tokens":7}}}}`, "")
	f.Fuzz(func(t *testing.T, stdout, stderr string) {
		got := readTranscript(model.JobResult{Stdout: []byte(stdout), Stderr: []byte(stderr), ExitCode: 1})
		if !utf8.ValidString(got.output+got.lastLines+got.summary+got.reported) || strings.Contains(got.lastLines, "\x1b") || strings.Count(got.lastLines, "\n") >= 2*keptLines {
			t.Errorf("got %+v", got)
		}
		if !strings.Contains(stdout, "{") && got.answer != stdout {
			t.Errorf("plain text became %q", got.answer)
		}
		if usage, err := json.Marshal(got.usage); err != nil || strings.Contains(string(usage), ":-") && !strings.Contains(stdout, "-") {
			t.Errorf("the usage is %s, %v", usage, err)
		}
	})
}
