// Package memory chooses what a student is shown.
package memory

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/source"
	"agentschool/model"
	"agentschool/scoring"
)

// Trees opens a task's tree on this machine.
type Trees interface {
	Open(ctx context.Context, tree model.Tree) (model.Workspace, error)
}

// Memory makes briefs.
type Memory struct{ Trees Trees }

// Brief shows the code as the work so far has left it, within the context
// budget: first the sources that the statement or the feedback names, then the
// other sources, then the tests.
func (m Memory) Brief(ctx context.Context, _ model.Plan, e model.Envelope) (model.Brief, error) {
	ws, err := m.Trees.Open(ctx, e.Task.Tree)
	if err != nil {
		return model.Brief{}, err
	}
	ws = ws.With(e.Work.Files)
	rank := func(path string) int {
		switch {
		case scoring.IsTest(path):
			return 2
		case strings.Contains(e.Task.Statement+e.Feedback, path):
			return 0
		}
		return 1
	}
	paths := slices.DeleteFunc(ws.Paths(), func(path string) bool { return !source.Is(path) })
	slices.SortStableFunc(paths, func(a, b string) int { return rank(a) - rank(b) })
	// For one small file, what the tests say of it is enough. Shown the tests, a small model copies them.
	if len(paths) > 1 && rank(paths[1]) == 2 && e.Task.Checks.Failure != "" {
		paths = paths[:1]
	}
	var brief model.Brief
	room := e.Limits.Context
	for _, path := range paths {
		file, err := ws.Read(path)
		if err != nil || len(file.Data) > room {
			brief.Omitted = append(brief.Omitted, path)
			continue
		}
		room -= len(file.Data)
		brief.Excerpts = append(brief.Excerpts, model.Excerpt{Path: path, Text: string(file.Data), Test: scoring.IsTest(path)})
	}
	return brief, nil
}
