package tools

import (
	"encoding/json"
	"maps"
	"testing"
	"unicode/utf8"
)

// FuzzCallsInText checks that only our tools are called, and that any command survives being written as a call in JSON.
func FuzzCallsInText(f *testing.F) {
	f.Add("I need more.\nREAD: a.go, `b.go`\n**RUN**: go vet ./...\nTEST: all")
	f.Add("<tool_call>\n<function=read_file>\n<parameter=path>\na.go\n</parameter>\n</function>\n</tool_call>")
	f.Add("```json\n" + `[{"function": {"name": "grep", "arguments": "{\"query\": \"x\"}"}}, {"tool": "test"}]` + "\n```")
	f.Fuzz(func(t *testing.T, text string) {
		for _, call := range callsInText(text) {
			if found, ok := named(call.Name); !ok || found.name != call.Name {
				t.Errorf("got %+v", call)
			}
		}
		want := textCall("run", map[string]string{"command": text})
		calls := callsInText(`<tool_call>{"name": "bash", "arguments": ` + want.Arguments + "}</tool_call>")
		if len(calls) != 1 || calls[0].Name != want.Name || calls[0].Arguments != want.Arguments {
			t.Errorf("%+v became %+v", want, calls)
		}
	})
}

// FuzzArguments checks that one call always means one thing, which has all that its tool needs and reads back the same.
func FuzzArguments(f *testing.F) {
	f.Add(`{"file_path": "a.go", "old_string": "a", "new_string": "", "replace_all": true}`)
	f.Add(`{"path": null, "symbol": "Parser.parse", "offset": 10}`)
	f.Add(`{"directory": "src", "file": "src/a.go", "query": "x"}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, called := range all {
			args, err := readArguments(text, called)
			if err != nil {
				continue
			}
			for _, p := range called.parameters {
				if value, given := args[p.name]; !given && !p.optional || p.kind == "string" && !utf8.ValidString(value) {
					t.Errorf("%s has %s %q", called.name, p.name, value)
				}
			}
			data, _ := json.Marshal(args)
			for _, same := range []string{text, string(data)} {
				if again, err := readArguments(same, called); utf8.ValidString(text) && (err != nil || !maps.Equal(again, args)) {
					t.Errorf("%s: %q became %q, %v", called.name, args, again, err)
				}
			}
		}
	})
}
