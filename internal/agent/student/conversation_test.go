package student

import (
	"context"
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/model"
)

// replies answers with each text in turn, and then repeats the last.
type replies struct {
	texts []string
	got   []llm.Request
}

func (r *replies) Chat(_ context.Context, req llm.Request, _ func(string)) (llm.Reply, error) {
	r.got = append(r.got, req)
	return llm.Reply{Text: r.texts[min(len(r.got), len(r.texts))-1]}, nil
}

var twoFiles = model.Workspace{Files: model.TextFiles(map[string]string{"a.py": partialPython.file, "c.py": "def c():\n    return 5\n"})}

func withTools(steps int) model.Envelope {
	return model.Envelope{Brief: model.Brief{Excerpts: []model.Excerpt{partialPython.Excerpt}}, Limits: model.Limits{Steps: steps}}
}

func tryReplies(t *testing.T, e model.Envelope, texts ...string) (model.Work, []llm.Request) {
	t.Helper()
	m := &replies{texts: texts}
	w, _, err := Chat{Model: m}.Try(t.Context(), e, twoFiles, nil)
	if err != nil {
		t.Fatal(err)
	}
	return w, m.got
}

func TestWhatWasReadMayBeEditedInText(t *testing.T) {
	const reply = "c.py\n```python\ndef c():\n    return 6\n```\na.py\n```python\ndef unseen():\n    return 10\n```"
	if w, _ := tryReplies(t, withTools(3), "READ: c.py, unseen", reply); len(w.Files) != 2 || !strings.Contains(string(w.Files["a.py"].Data), "def a()") {
		t.Errorf("got %+v", w)
	}
	for _, read := range []string{"READ: c.py", "READ: unseen"} {
		if w, _ := tryReplies(t, withTools(3), read, reply); w.Files != nil || !strings.Contains(w.Refusal, "shown") {
			t.Errorf("after %s, got %+v", read, w)
		}
	}
}

func TestAFileIsWrittenWholeOnlyOnceItHasBeenSeen(t *testing.T) {
	const write = `{"name": "write", "arguments": {"filename": "a.py", "content": "x = 1"}}`
	if w, _ := tryReplies(t, withTools(0), write); w.Files != nil || !strings.Contains(w.Refusal, "not shown") {
		t.Errorf("got %+v", w)
	}
	for _, texts := range [][]string{{"READ: a.py", write}, {"READ: a.py", write, "Not this:\n```python\ndef a():\n    return 7\n```"}} {
		if w, _ := tryReplies(t, withTools(9), texts...); string(w.Files["a.py"].Data) != "x = 1\n" {
			t.Errorf("got %+v", w)
		}
	}
}

func TestAToolCannotWriteBeyondThePhase(t *testing.T) {
	e := withTools(3)
	e.Writable = []string{"a.py"}
	w, _ := tryReplies(t, e, `{"name": "delete", "arguments": {"path": "c.py"}}`, "```python\ndef b():\n    return 2\n```")
	if len(w.Files) != 1 || strings.Join(w.Disallowed, " ") != "c.py" {
		t.Errorf("got %+v", w)
	}
}

func TestAReplyThatOnlyCallsToolsIsNoAnswer(t *testing.T) {
	for _, kind := range []model.Kind{model.Code, model.Analysis} {
		e := withTools(0)
		e.Task.Kind = kind
		if w, got := tryReplies(t, e, "READ: c.py"); w.Files != nil || !strings.Contains(w.Refusal, "only asks") || got[0].System != "" {
			t.Errorf("%s: got %+v", kind, w)
		}
	}
}

func TestALaterTryOnlyAddsToTheConversation(t *testing.T) {
	e := withTools(3)
	first, _ := tryReplies(t, e, "```python\ndef b():\n    return 2\n```")
	e.History, e.Work, e.Feedback = first.Continue(nil), first, "b is wrong"
	e.Brief.Excerpts = append(e.Brief.Excerpts, model.Excerpt{Path: "c.py", Text: "def c():\n    return 5\n"})
	second, got := tryReplies(t, e, "```python\ndef b():\n    return 3\n```")
	if sent := got[0].Messages; len(sent) != 3 || sent[0].Text != first.Prompt || sent[1].Text != first.Reply || len(second.Continue(e.History)) != 4 {
		t.Fatalf("sent %+v", sent)
	}
	if !strings.Contains(second.Prompt, "b is wrong") || !strings.Contains(second.Prompt, "def c") || strings.Contains(second.Prompt, "def a") {
		t.Errorf("added %q", second.Prompt)
	}
	if got := string(second.Files["a.py"].Data); got != strings.Replace(partialPython.file, "return 1", "return 3", 1) {
		t.Errorf("got %q, refusal %q", got, second.Refusal)
	}
}

func TestAnImportedReplyMayHoldReasoningAndAToolCall(t *testing.T) {
	reply := "<think>```python\ndef c():\n    return 0\n```</think>" + `{"name": "edit", "arguments": {"path": "c.py", "old": "5", "new": "6"}}`
	w, _, err := Imported{}.Try(t.Context(), model.Envelope{Answer: &model.Answer{Reply: &reply}}, twoFiles, nil)
	if err != nil || string(w.Files["c.py"].Data) != "def c():\n    return 6\n" {
		t.Errorf("got %+v, %v", w, err)
	}
}
