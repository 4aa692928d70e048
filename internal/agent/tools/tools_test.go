package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentschool/internal/agent/llm"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
)

const cart = "import math\n\n\nclass Cart:\n    def total(self):\n        return 1\n\n    def size(self):\n        return 1\n"

func project(t *testing.T) model.Workspace {
	t.Helper()
	ws := model.Workspace{Root: t.TempDir(), Listing: []string{".env", "link.py"}, Files: model.TextFiles(map[string]string{
		"shop/cart.py": cart, "notes.md": "total\r\n", "logo.png": "total\x00", "deploy.pem": "total hunter2",
	})}
	if os.WriteFile(filepath.Join(ws.Root, ".env"), []byte("total=hunter2\n"), 0o600) != nil || os.Symlink(".env", filepath.Join(ws.Root, "link.py")) != nil {
		t.Fatal("cannot make the project")
	}
	return ws
}

func use(t *testing.T, b *Box, name, arguments string) string {
	t.Helper()
	call := model.ToolCall{Name: name, Arguments: arguments}
	if b.use(t.Context(), &call); call.Failed {
		return "failed: " + call.Result
	}
	return call.Result
}

func TestEachTool(t *testing.T) {
	b := Kit{}.Open(t.Context(), nil, model.Task{}, project(t), nil, model.Limits{}).Box
	b.Writer = anyEdit{}
	method := "shop/cart.py\n```python\n# ... lines 1-3 not shown\nclass Cart:\n    def total(self):\n        return 1\n# ... lines 7-9 not shown\n```"
	for _, c := range [][3]string{
		{"list", `{}`, "link.py\nlogo.png\nnotes.md\nshop/cart.py"},
		{"list", `{"path": "*.md"}`, "notes.md"},
		{"search", `{"pattern": "total"}`, "notes.md:1: total\nshop/cart.py:5: def total(self):"},
		{"grep", `{"query": "total(", "dir": "./shop/"}`, "shop/cart.py:5: def total(self):"},
		{"read", `{"path": "cart.py"}`, "shop/cart.py\n```python\n" + cart + "```"},
		{"read", `{"symbol": "Cart.total"}`, method},
		{"read", `{"path": "shop.total()"}`, method},
		{"read", `{"path": "cart.py:total"}`, method},
		{"read", `{"path": "cart.py", "from": 99}`, "failed: shop/cart.py has only 9 lines"},
		{"read", `{"path": ".env"}`, `failed: found no file or definition ".env"; search for it`},
		{"read", `{"path": "link.py"}`, "failed: link.py is a link; name the real file"},
		{"read", `{"path": "../x"}`, `failed: the project has no file "../x" that can be shown`},
		{"read", `{"path": "logo.png"}`, "failed: logo.png is binary or too large to show"},
		{"read", `{"path": `, "failed: the arguments are not a JSON object"},
		{"run", `{"command": "ls"}`, `failed: you have no tool "run"`},
		{"edit", `{"path": "shop/cart.py", "old": "x"}`, "failed: edit needs the argument new"},
		{"edit", `{"path": "shop/cart.py", "old": "return 1", "new": "return 2"}`, "failed: shop/cart.py: the old text matches 2 places; include more around it, or replace all"},
		{"edit", `{"path": "shop/cart.py", "old": "return 1", "new": "return 2", "all": true}`, "Done."},
		{"edit", `{"path": "shop/cart.py", "old": "def size(self):\n    return 2", "new": "def size(self):\n    return 3"}`, "Done."},
		{"search", `{"pattern": "^ {8}return"}`, "shop/cart.py:6: return 2\nshop/cart.py:9: return 3"},
		{"write", `{"path": ".env", "content": ""}`, "failed: keys are kept in this file; leave it to the user"},
		{"write", `{"path": "../x", "content": ""}`, `failed: "../x" is outside the project; give a path relative to its top folder`},
		{"write_file", `{"file_path": "notes.md", "contents": "new"}`, "Done."},
		{"delete", `{"path": "logo.png"}`, "Done."},
	} {
		if got := use(t, b, c[0], c[1]); got != c[2] {
			t.Errorf("%s %s gave\n%s\nwant\n%s", c[0], c[1], got, c[2])
		}
	}
	if string(b.Work["notes.md"].Data) != "new\r\n" || !b.Work["logo.png"].Deleted || len(b.Work) != 3 {
		t.Errorf("the work is %v", b.Work)
	}
}

func TestALongFileComesInWholeLines(t *testing.T) {
	ws := model.Workspace{Files: model.TextFiles(map[string]string{"a.py": strings.Repeat("x = 12345\n", 200)})}
	b := Kit{}.Open(t.Context(), nil, model.Task{}, ws, nil, model.Limits{}).Box
	b.room = 1500
	if got := use(t, b, "read", `{"path": "a.py"}`); !strings.HasSuffix(got, "x = 12345\n# ... lines 111-200 not shown\n```\nFor the rest, read a.py:111") {
		t.Errorf("the first part is %q", got)
	}
	if got := use(t, b, "read", `{"path": "a.py:111"}`); strings.Count(got, "x =") != 90 {
		t.Errorf("the rest is %q", got)
	}
}

// counting is a grader that fails all work, and says how many hidden and reference files it was given.
type counting struct{ Grader }

func (counting) Grade(_ context.Context, _ model.Workspace, task model.Task, _ model.Files, _ time.Duration) (model.Grade, error) {
	return model.Grade{Feedback: fmt.Sprint(len(task.Hidden), len(task.Solution))}, nil
}

func TestOnlyTheStudentEditsAndNobodyGetsHiddenFiles(t *testing.T) {
	secret := model.TextFiles(map[string]string{"hidden.py": "hunter2"})
	kit := Kit{Grader: counting{}}
	b := kit.Open(t.Context(), nil, model.Task{Hidden: secret, Solution: secret, Checks: model.Checks{Runner: "pytest"}}, project(t), nil, model.Limits{}).Box
	got := use(t, b, "test", "{}") + "; " + use(t, b, "search", `{"pattern": "hunter"}`) + "; " + use(t, b, "write", `{"path": "a", "content": "b"}`)
	if got != `0 0; No line matches.; failed: you have no tool "write"` || len(b.declarations()) != 4 {
		t.Errorf("got %s", got)
	}
}

func TestACommandSeesTheWorkButNoSecretsAndChangesNothing(t *testing.T) {
	box := sandboxtest.New(t)
	b := Kit{Sandbox: box}.Open(t.Context(), nil, model.Task{}, project(t), model.TextFiles(map[string]string{"new.txt": "mine\n"}), model.Limits{}).Box
	if got := use(t, b, "run", `{"command": "cat .env link.py deploy.pem new.txt 2>/dev/null | rev; rm new.txt; exit 3"}`); got != "enim\nExit status 3" {
		t.Errorf("got %q", got)
	}
	if got := use(t, b, "run", `{"command": "cat new.txt; seq 100000"}`); !strings.HasPrefix(got, "mine\n1\n") || !strings.Contains(got, "100000") || len(got) > maxOutput+100 {
		t.Errorf("got %d bytes: %.20q", len(got), got)
	}
}

func TestCallsInText(t *testing.T) {
	const read = `read{"path":"a.py"}`
	for reply, want := range map[string]string{
		"I need to look.\n**READ:** `a.py`": read,
		"```\nread: a.py, b\n```":           read + ` read{"path":"b"}`,
		"RUN: ls *.py\nTEST: all":           `run{"command":"ls *.py"} test{}`,

		`{"name": "read_file", "arguments": {"path":"a.py"}}`:                             read,
		"```json\n{\"tool\": \"read\", \"parameters\": {\"path\":\"a.py\"}}\n```":         read,
		`<|tool_call|>[{"name": "read", "arguments": {"path":"a.py"}}, {"name": "test"}]`: read + " test{}",
		`<tool_call>{"function": {"name": "read", "arguments": "{\"path\":\"a.py\"}"}}`:   read,
		"<tool_call>\n<function=read>\n<parameter=path>\na.py\n</parameter>\n</function>": read,
		`<invoke name="read"><parameter name="path">a.py</parameter></invoke>`:            read,
		"READ: file or symbol":              "",
		"READ: a.py\n```python\nx = 1\n```": "",
		"a\nb\nc\nd\ne\nRead: the docs":     "",
		`{"verdict": "pass"}`:               "",
		"calls.json\n```json\n{\"name\": \"read\", \"arguments\": {}}\n```":                 "",
		"```python\nCALLS = [\n    {\"name\": \"read\", \"arguments\": {}},\n]\nx = 1\n```": "",
	} {
		var got []string
		for _, call := range callsInText(reply) {
			got = append(got, call.Name+call.Arguments)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the calls %q, want %s", reply, got, want)
		}
	}
}

// scripted is a model that says it has tool calls.
type scripted struct {
	llm.Sampler
	reply func(n int, req llm.Request) (llm.Reply, error)
	got   []llm.Request
}

func (*scripted) Traits(context.Context) llm.Traits { return llm.Traits{CallsTools: true} }

func (s *scripted) Chat(_ context.Context, req llm.Request, _ func(string)) (llm.Reply, error) {
	s.got = append(s.got, req)
	reply, err := s.reply(len(s.got), req)
	reply.Usage.InputTokens = new(1)
	return reply, err
}

func converse(t *testing.T, steps int, req llm.Request, reply func(int, llm.Request) (llm.Reply, error)) (*Conversation, []llm.Request, llm.Reply) {
	t.Helper()
	m := &scripted{reply: reply}
	c := Kit{}.Assist(t.Context(), m, model.Task{}, project(t), nil, model.Limits{Steps: steps})
	answer, err := c.Chat(t.Context(), req, nil)
	if err != nil || *answer.Usage.InputTokens != len(m.got) {
		t.Fatalf("%d tokens for %d requests: %v", *answer.Usage.InputTokens, len(m.got), err)
	}
	return c, m.got, answer
}

func TestAModelMustAnswerOnceItsStepsAreSpentOrItRepeatsItself(t *testing.T) {
	_, got, answer := converse(t, 5, llm.Request{}, func(n int, _ llm.Request) (llm.Reply, error) { return llm.Reply{Text: fmt.Sprint("SEARCH: ", n)}, nil })
	if last := got[len(got)-1]; len(got) != 6 || !last.NoCalls || got[4].NoCalls || !strings.HasSuffix(last.Messages[4].Calls[0].Result, lastStep) || answer.Calls == nil {
		t.Errorf("%d requests, ending in %+v", len(got), last)
	}
	if _, got, _ = converse(t, 20, llm.Request{}, func(int, llm.Request) (llm.Reply, error) { return llm.Reply{Text: "LIST: ."}, nil }); len(got) != 2+maxRepeats {
		t.Errorf("a model that repeats itself got %d requests", len(got))
	}
}

func TestAServerWithoutToolCallsGetsPlainTextAndTheSchemaLast(t *testing.T) {
	_, got, answer := converse(t, 5, llm.Request{Schema: []byte("{}")}, func(_ int, req llm.Request) (llm.Reply, error) {
		switch {
		case req.Tools != nil:
			return llm.Reply{}, llm.ErrNoTools
		case req.Schema != nil:
			return llm.Reply{Text: "{}"}, nil
		}
		return llm.Reply{Text: "It looks right."}, nil
	})
	if len(got) != 3 || !strings.Contains(got[1].System, "READ: file or symbol") || strings.Contains(got[1].System, "RUN:") || answer.Text != "{}" {
		t.Errorf("got %+v", got)
	}
}

func TestOldResultsMakeRoomWhenTheWindowIsFull(t *testing.T) {
	c, _, answer := converse(t, 5, llm.Request{}, func(n int, req llm.Request) (llm.Reply, error) {
		switch {
		case n == 1:
			return llm.Reply{Text: "READ: cart.py, Cart"}, nil
		case req.Messages[0].Calls[0].Result != dropped:
			return llm.Reply{}, llm.ErrOverflow
		}
		return llm.Reply{Text: req.Messages[0].Calls[1].Result}, nil
	})
	if !strings.Contains(answer.Text, "def size") || !strings.Contains(c.Turns[0].Calls[0].Result, "import math") {
		t.Errorf("got %q after %+v", answer.Text, c.Turns)
	}
}

func TestACommandSeesNoReleasedCopyOfTheProject(t *testing.T) {
	modules := t.TempDir()
	t.Setenv("GOMODCACHE", modules)
	for _, name := range []string{"mine@v2.0.0", "other@v1.0.0"} {
		if err := os.MkdirAll(filepath.Join(modules, "example.com", name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	ws := model.Workspace{Files: model.TextFiles(map[string]string{"go.mod": "module example.com/mine\n", "a.go": "package a\n"})}
	b := Kit{Sandbox: sandboxtest.New(t)}.Open(t.Context(), nil, model.Task{}, ws, nil, model.Limits{}).Box
	if got := use(t, b, "run", `{"command": "cd $(go env GOMODCACHE)/example.com; ls -d other@v1.0.0 mine@v2.0.0 2>/dev/null"}`); !strings.HasPrefix(got, "other@v1.0.0\nExit") {
		t.Errorf("got %q", got)
	}
}
