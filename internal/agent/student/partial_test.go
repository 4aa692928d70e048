package student

import (
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/model"
)

type partial struct {
	file string
	model.Excerpt
}

var (
	partialPython = partial{"def a():\n    return 0\n\ndef b():\n    return 1\n\ndef unseen():\n    return 9\n", model.Excerpt{
		Path: "a.py", Text: "def a():\n    return 0\n\ndef b():\n    return 1\n# ... lines 6-8 not shown\n", Lines: []model.Span{{From: 1, To: 5}},
	}}
	partialGo = partial{"package a\n\nfunc unseen() int { return 9 }\n\nfunc b() int { return 1 }\n", model.Excerpt{
		Path: "a.go", Text: "package a\n// ... lines 2-4 not shown\nfunc b() int { return 1 }\n", Lines: []model.Span{{From: 1, To: 1}, {From: 5, To: 5}},
	}}
	partialClass = partial{"class A:\n    def unseen(self):\n        return 9\n\n    def b(self):\n        return 1\n", model.Excerpt{
		Path: "a.py", Text: "class A:\n# ... lines 2-4 not shown\n    def b(self):\n        return 1\n", Lines: []model.Span{{From: 1, To: 1}, {From: 5, To: 6}},
	}}
)

func (p partial) reply(t *testing.T, reply string) model.Work {
	t.Helper()
	e := model.Envelope{Brief: model.Brief{Excerpts: []model.Excerpt{p.Excerpt}}}
	m := scripted(func(string) (llm.Reply, error) { return llm.Reply{Text: reply}, nil })
	w, _, err := Chat{Model: m}.Try(t.Context(), e, model.Workspace{Files: model.TextFiles(map[string]string{p.Path: p.file})}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAnEchoedExcerptKeepsTheRestOfItsFile(t *testing.T) {
	for _, p := range []partial{partialPython, partialGo, partialClass} {
		w := p.reply(t, codeBlock(p.Path, strings.Replace(p.Text, "return 1", "return 2", 1)))
		if got := string(w.Files[p.Path].Data); got != strings.Replace(p.file, "return 1", "return 2", 1) || len(w.Files) != 1 {
			t.Errorf("got %q, refusal %q", got, w.Refusal)
		}
		if !strings.Contains(w.Prompt, "each function that you change") {
			t.Errorf("asked for %q", w.Prompt)
		}
	}
}

func TestUnseenCodeCannotBeReplaced(t *testing.T) {
	ruby := partialPython
	ruby.Path = "a.rb" // whose blocks are always taken as the whole file
	for _, p := range []partial{partialPython, ruby} {
		if w := p.reply(t, codeBlock(p.Path, "def unseen():\n    return 3")); w.Files != nil || !strings.Contains(w.Refusal, "not shown") {
			t.Errorf("got %+v", w)
		}
	}
}

func TestAnExcerptKeepsItsTrueLineNumbers(t *testing.T) {
	if got := numbered(partialGo.Excerpt); got != "1 package a\n// ... lines 2-4 not shown\n5 func b() int { return 1 }\n" {
		t.Errorf("got %q", got)
	}
}
