package student

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/repair"
	"agentschool/internal/code/workkind"
	"agentschool/model"
)

// Candidates is a weak model that is asked for many short fixes, which tests then choose from.
type Candidates struct {
	Model  llm.Sampler
	Grader repair.Grader
}

// SuitsCandidates reports whether a try should use Candidates. They mend one place in code that the failing tests reach, so
// they do not suit new code, or work that has to build on a draft or answer a review. The last of several tries sees the
// whole brief, in case the fault is not where it seemed.
func SuitsCandidates(e model.Envelope) bool {
	reached := slices.DeleteFunc(slices.Clone(e.Brief.Suspects), func(s model.Suspect) bool { return len(s.Lines) == 0 })
	switch {
	case e.Worker.Tactic != model.Candidates || e.Task.Kind.Written() || e.Task.Checks.Goal != "" || len(e.Task.Checks.All.Targets) == 0:
		return false
	case len(e.Work.Files) > 0 || e.Task.Checks.ModelWritten || e.Step.Try > 1 && e.Step.Try == e.Limits.Tries:
		return false
	case cmp.Or(e.Task.WorkType, workkind.Type(e.Task.Statement)) == model.FixWork:
		traced := e.Task.Language == model.Go || e.Task.Language == model.Python
		return len(reached) > 0 || !traced && len(e.Brief.Suspects) > 0
	}
	return false
}

// Try asks for candidates until one passes the visible tests. If none does, the work is the one that came closest.
func (c Candidates) Try(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error) {
	// Passages would be most of such a short prompt, so only the rules are kept.
	frame := func(prompt string) (string, error) {
		return withMemory(withInvariants(prompt, e), model.Brief{Rules: e.Brief.Rules})
	}
	found, err := repair.Sample(ctx, problem(c.Grader, e, start, onText), repair.Student{
		Model: c.Model, Frame: frame, Test: e.Brief.Failing, Try: e.Step.Try, Samples: e.Worker.Candidates,
	})
	var refusal error
	if len(found.Files) == 0 {
		refusal = errors.New("no candidate changed the code and still built")
	}
	w := model.Work{Tactic: found.Tactic, Summary: found.Summary, Prompt: found.Prompt, Reply: found.Reply}
	return build(w, start, nil, found.Files, refusal), found.Usage, err
}
