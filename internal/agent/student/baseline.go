package student

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/agent/repair"
	"agentschool/model"
)

// BaselineSetup is the version of Baseline's search. Change it whenever the search changes, because old
// results stop being comparable.
const BaselineSetup = "baseline-2"

// Baseline is a student that uses no model. It searches for small edits that make the visible tests pass.
type Baseline struct{ Grader repair.Grader }

// Try runs the search. It returns work with no files if no edit helps.
func (b Baseline) Try(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error) {
	w := model.Work{Tactic: model.Search, Summary: "No small edit did better on the visible tests."}
	if len(e.Work.Files) > 0 && e.Work.Tactic == model.Search { // the search ran before any student
		return build(e.Work, start, nil, e.Work.Files, nil), model.Usage{}, nil
	}
	if len(e.Task.Checks.All.Targets) == 0 {
		w.Summary = "No visible test fails, so nothing guides the search."
		return w, model.Usage{}, nil
	}
	var log strings.Builder
	found, err := repair.Search(ctx, problem(b.Grader, e, start, func(line string) {
		log.WriteString(line)
		onText(line)
	}))
	if w.Reply = log.String(); len(found.Files) > 0 {
		w.Summary = found.Summary
	}
	return build(w, start, nil, found.Files, nil), model.Usage{}, err
}

// How long live work waits for the search before it asks a model. A model that is asked for candidates is small or slow,
// and finds less than the search in the same time.
const (
	firstSearchTime  = 8 * time.Second
	beforeCandidates = 20 * time.Second
)

// TryFirst searches for a few seconds. It returns nil unless it found work that passes the tests.
func (b Baseline) TryFirst(ctx context.Context, e model.Envelope, start model.Workspace) (*model.Work, error) {
	limit := firstSearchTime
	if e.Worker.Tactic == model.Candidates {
		limit = beforeCandidates
	}
	limited, cancel := context.WithTimeout(ctx, limit+e.Task.Checks.Elapsed)
	defer cancel()
	found, err := repair.Search(limited, problem(b.Grader, e, start, func(string) {}))
	if err != nil || !found.Passed { // the student will meet any fault that matters
		return nil, ctx.Err()
	}
	return &model.Work{Tactic: model.Search, Files: found.Files, Summary: found.Summary}, nil
}

func problem(grader repair.Grader, e model.Envelope, start model.Workspace, onText func(string)) repair.Problem {
	return repair.Problem{
		Grader: grader, Start: start, Task: e.Task, Timeout: e.Limits.Timeout,
		Suspects: slices.DeleteFunc(slices.Clone(e.Brief.Suspects), func(s model.Suspect) bool { return !mayWrite(e, start, s.Path) }),
		Say:      func(format string, args ...any) { onText(fmt.Sprintf(format+"\n", args...)) },
	}
}
