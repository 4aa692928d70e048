package student

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/tools"
	"agentschool/internal/code/edit"
	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/scoring"
)

// Imported is a student whose answer was made elsewhere.
type Imported struct{}

// Try converts e.Answer into work.
func (Imported) Try(ctx context.Context, e model.Envelope, start model.Workspace, _ func(string)) (model.Work, model.Usage, error) {
	if e.Task.Kind.Written() {
		return importWritten(*e.Answer, start), model.Usage{}, nil
	}
	sources := slices.DeleteFunc(start.Paths(), func(path string) bool { return !source.Is(path) || scoring.IsTest(path) })
	var w model.Work
	var edited model.Files
	var err error
	switch a := e.Answer; {
	case a.Patch != nil && strings.TrimSpace(*a.Patch) == "": // an empty patch is graded as unchanged code
	case a.Patch != nil:
		w.Reply = *a.Patch
		edited, err = edit.Patch(*a.Patch, start)
	case a.Reply != nil:
		answer := llm.WithoutReasoning(*a.Reply)
		w.Reply, w.Summary = *a.Reply, prose(answer)
		if edited = tools.Edits(ctx, answer, start); edited == nil {
			edited, err = edit.Read(answer, start, sources)
		}
	default:
		edited, err = wholeFile(*a, start, sources)
	}
	return build(w, start, nil, edited, err), model.Usage{}, nil
}

func wholeFile(a model.Answer, start model.Workspace, sources []string) (model.Files, error) {
	if len(sources) != 1 {
		return nil, fmt.Errorf("a completion or solution needs a task with one source file, and this has %d; give a patch or a reply", len(sources))
	}
	file, err := start.Read(sources[0])
	switch {
	case err != nil:
		return nil, err
	case a.Solution != nil:
		file.Data = []byte(*a.Solution)
	case a.Completion != nil:
		file.Data = []byte(complete(string(file.Data), *a.Completion))
	default:
		return nil, errors.New("the answer is empty")
	}
	return model.Files{sources[0]: file}, nil
}

// complete appends a completion to a file. Some harnesses cut off the function's closing brace, so it restores that.
func complete(file, completion string) string {
	head, _, marked := strings.Cut(file, model.BodyMarker)
	if !marked {
		return file + completion
	}
	if !strings.Contains("\n"+completion, "\n}") && strings.Count(completion, "{") >= strings.Count(completion, "}") {
		completion += "\n}\n"
	}
	return strings.TrimRight(head, " ") + completion
}
