package student

import (
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
	"agentschool/model"
)

func TestACutOffAnalysisKeepsItsWholeLines(t *testing.T) {
	e := model.Envelope{Brief: model.Brief{Excerpts: []model.Excerpt{{Path: "a.py", Text: "import os\n\ndef f(): g()\n"}}}}
	e.Task.Kind = model.Analysis
	cut := scripted(func(string) (llm.Reply, error) { return llm.Reply{Text: "f calls g\nf calls o", Truncated: true}, nil })
	w, _, err := Chat{Model: cut}.Try(t.Context(), e, model.Workspace{}, nil)
	if err != nil || string(w.Files[model.AnswerFile].Data) != "f calls g\n" || !strings.Contains(w.Prompt, "1 import os\n3 def f()") {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestOurWordsForClaimsAndPlansStayUnderAThousandCharacters(t *testing.T) {
	role := studentRole(t)
	for _, kind := range []model.Kind{model.Analysis, model.Planning} {
		e := model.Envelope{Feedback: "f", Work: model.Work{Files: model.Files{model.AnswerFile: {}}}, Brief: model.Brief{Omitted: make([]string, 500)}}
		e.Task.Kind = kind
		prompt, err := workPrompt(e)
		if own := len(role.Body) + len(prompt); err != nil || own >= 1000 {
			t.Errorf("%s: got %d characters, %v", kind, own, err)
		}
	}
}
