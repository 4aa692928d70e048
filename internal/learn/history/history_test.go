package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func user(id, text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"cwd":"/p","sessionId":"s","message":{"content":%s}}`, id, quote(text))
}

func assistant(id, block string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"model":"m","content":[%s],"usage":{"input_tokens":6,"cache_read_input_tokens":4,"output_tokens":2}}}`, id, block)
}

func use(name, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":"t","name":%q,"input":%s}`, name, input)
}

func result(text string, failed bool) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","is_error":%v,"content":%s}]},"toolUseResult":"text"}`, failed, quote(text))
}

func read(t *testing.T, rows ...string) (*Conversation, []model.HistoryEpisode) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(rows, "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Reader{Roots: []string{"/p"}}.Read(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return c, c.Episodes()
}

func requests(episodes []model.HistoryEpisode) (texts []string) {
	for _, e := range episodes {
		texts = append(texts, e.Request)
	}
	return texts
}

func TestEveryWayOfTypingToClaudeCodeIsOneRequest(t *testing.T) {
	queue := func(operation, text string) string {
		return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`, operation, text)
	}
	c, episodes := read(t,
		"\ufeff"+user("1", "first"), user("1", "first"), `{"type":"new-kind","message":7}`, `[1]`, `{"type":"user","mess`,
		queue("enqueue", "<task-notification>x</task-notification>"), queue("enqueue", "/exit"), queue("enqueue", "while it works"), assistant("a", use("Bash", `{"command":"rm x"}`)), queue("remove", ""),
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"while it works"}}`,
		result("The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nmove it instead", true),
		queue("enqueue", "taken back"), queue("popAll", "taken back"), queue("enqueue", "later"), queue("dequeue", ""), user("2", "later"), queue("remove", ""),
		user("3", "<ide_selection>x</ide_selection>\n<b>keep</b> this tag"), user("4", "[Request interrupted by user]"),
		user("5", "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>it</command-args>"),
		user("6", "<local-command-stdout>ok</local-command-stdout>"), user("7", "later"),
		`{"type":"user","isMeta":true,"message":{"content":"Stop hook feedback: x"}}`, `{"type":"user","isSidechain":true,"message":{"content":"to a subagent"}}`,
		`{"type":"user","isCompactSummary":true,"message":{"content":"summary"}}`)
	want := []string{"first", "while it works", "move it instead", "later", "<b>keep</b> this tag", "/fix it", "later"}
	if got := requests(episodes); !slices.Equal(got, want) || c.Unreadable != 2 {
		t.Fatalf("got %q and %d unreadable lines", got, c.Unreadable)
	}
	if e := episodes[2]; !e.Correction || e.Before != "Run: rm x" || episodes[3].Key == episodes[6].Key {
		t.Errorf("got %+v", episodes)
	}
}

func TestATurnHoldsItsWorkAndItsShareOfTheCost(t *testing.T) {
	_, episodes := read(t, user("1", "fix it"),
		assistant("a", `{"type":"text","text":"Looking."}`), assistant("a", use("Bash", `{"command":"go test ./... | tail"}`)), result("noise\n--- FAIL: TestA\nFAIL", false),
		assistant("b", use("Edit", `{"file_path":"/p/no.go","new_string":"x"}`)), result("not found", true),
		assistant("c", use("Edit", `{"file_path":"/p/a/b.go","new_string":"x"}`)), result("ok", false),
		user("2", "thanks"), assistant("d", `{"type":"text","text":"Done."}`), `{"type":"cost-state","totalCostUSD":4}`)
	e := episodes[0]
	got := fmt.Sprintf("%s %v %v %d %d %.2f %s", e.Student(), e.Edits, e.Tests, *e.InputTokens, *e.OutputTokens, *e.CostUSD, episodes[1].Reply)
	if want := "claude/m [a/b.go] [{go test ./... failed --- FAIL: TestA\nFAIL}] 30 6 3.00 Done."; got != want {
		t.Errorf("got %q", got)
	}
}

func TestOlderCodexRowsAreRead(t *testing.T) {
	row := func(kind, payload string) string { return fmt.Sprintf(`{"type":%q,"payload":%s}`, kind, payload) }
	patch := "*** Begin Patch\n*** Update File: a.py\n+x = 1\n*** End Patch"
	rows := []string{
		row("session_meta", `{"id":"s","cwd":"/p/sub","source":"cli"}`),
		row("response_item", `{"type":"message","role":"user","content":[{"text":"<environment_context>"}]}`),
		row("event_msg", `{"type":"user_message","message":"go on"}`),
		row("event_msg", `{"type":"item_completed","item":{"type":"UserMessage","content":[{"text":"go on"}]}}`),
		row("turn_context", `{"model":"g"}`),
		row("response_item", `{"type":"function_call","call_id":"1","arguments":`+quote(`{"command":["bash","-lc","pytest -q"]}`)+`}`),
		row("response_item", `{"type":"function_call_output","call_id":"1","output":`+quote(`{"output":"E   no\n","metadata":{"exit_code":1}}`)+`}`),
		row("response_item", `{"type":"custom_tool_call","call_id":"2","input":`+quote(patch)+`}`),
		row("response_item", `{"type":"custom_tool_call_output","call_id":"2","output":"Success. Updated"}`),
		row("event_msg", `{"type":"agent_message","message":"Done."}`), row("event_msg", `{"type":"user_message","message":"go on"}`),
	}
	_, episodes := read(t, rows...)
	if len(episodes) != 2 || episodes[0].Key == episodes[1].Key {
		t.Fatalf("got %+v", episodes)
	}
	if got := fmt.Sprint(episodes[0].Student(), episodes[0].Edits, episodes[0].Tests); got != "codex/g[sub/a.py] [{pytest -q failed E   no}]" {
		t.Errorf("got %s", got)
	}
	rows[0] = row("session_meta", `{"id":"s","cwd":"/p","source":{"subagent":"review"}}`)
	if _, episodes := read(t, rows...); len(episodes) > 0 {
		t.Errorf("a subagent's prompt was taken for the user's: %+v", episodes)
	}
}

func TestOnlyCommandsThatRunTestsCount(t *testing.T) {
	for script, want := range map[string]string{
		"cd a && CI=1 .venv/bin/python -m pytest -q": "passed", "npm run test:unit": "passed", "./gradlew :app:test": "passed",
		"python test.py": "passed", "python3 -u tests/test_a.py -v": "passed", "./run_tests.sh": "passed", "bash scripts/test.sh": "passed",
		"node a.test.js": "passed", "coverage run -m pytest test.py": "passed", "python setup.py test": "passed",
		"cat test.py": "", "python latest.py": "", "python -m flake8 test.py": "", "python -c test.py": "",
		"go test ./... | grep x": "unknown", "go test; echo $?": "unknown",
		"git commit -m 'x\ngo test'": "", "cat <<E\npytest\nE": "", "pip install pytest": "", "make build": "", "go test '": "",
	} {
		command, hidden := testCommand(script)
		if got := testResult("", false, hidden); command == "" && want != "" || command != "" && got != want {
			t.Errorf("%q: got %q, %s", script, command, got)
		}
	}
}

func TestSecretsAreRemovedBeforeTextIsCut(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	rd := Reader{Keys: secret.Keys{"my-own-key-77": "MY_KEY"}}
	for text, hidden := range map[string]string{
		"use my-own-key-77": "own-key", "try " + token: "a1B2", "gh\x1b[0m" + token[2:]: "a1B2", strings.Repeat("x ", 45) + token: "a1B2",
		"postgres://app:tr0ub@dor@db/x": "dor", "my password is hunter22": "hunter22", "DB_PASSWORD=swordfish make test": "swordfish",
		"curl -H 'Authorization: Bearer abc123def456'": "abc123", "-----BEGIN RSA PRIVATE KEY-----\nMIIEow": "MIIE",
	} {
		if got := rd.clean(text, 100); strings.Contains(got, hidden) || !strings.Contains(got, "[hidden") {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{"the password is checked by `hash(password)`", "set API_KEY=$KEY at http://a:8080/b@c"} {
		if got := rd.clean(text, 100); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestCorrectionsAreToldFromAnswers(t *testing.T) {
	for text, want := range map[string]bool{
		"No, use the existing helper": true, "Don’t mock the database": true, "ok. You forgot the docs": true, "it still fails": true, "that's not what I asked": true,
		"no, that is fine": false, "no": false, "I don't know which": false, "add an undo button": false, "look:\n```\nDo not edit this file\n```": false,
	} {
		if isCorrection(text, false) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
	if _, episodes := read(t, user("1", "Don't use mocks. Add a test.")); episodes[0].Correction {
		t.Error("a first request has nothing to correct")
	}
}

func TestTranscriptsAreSortedByTheFolderThatTheyName(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	if err := errors.Join(os.MkdirAll(top+"/p/inner/.git", 0o755), os.MkdirAll(top+"/p/tree/.git", 0o755), os.Mkdir(top+"/p2", 0o755)); err != nil {
		t.Fatal(err)
	}
	rd := Reader{Roots: []string{top + "/p", top + "/p/tree"}}
	in := func(folder string) string {
		return `{"type":"summary"}` + "\n" + `{"type":"user","cwd":` + quote(top+folder) + `}`
	}
	for text, want := range map[string]Origin{
		in("/p"): ThisProject, in("/p/deleted"): ThisProject, in("/p/tree"): ThisProject, in("/p/inner"): OtherProject, in("/p2"): OtherProject,
		in("/p/../p2"): OtherProject, in("/gone"): Elsewhere, `{"type":"user","message":{"content":"hi"}}`: Elsewhere, "a,b\n": NoTranscript,
	} {
		if err := os.WriteFile(top+"/t.jsonl", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := rd.origin(t.Context(), top+"/t.jsonl"); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}
