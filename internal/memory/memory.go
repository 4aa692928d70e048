// Package memory chooses what a student is shown, from four layers: instructions
// and notes, the code, episodes, and what sleep has left.
package memory

import (
	"context"
	"slices"
	"time"

	"agentschool/internal/repo"
	"agentschool/model"
)

// Trees opens a task's tree on this machine.
type Trees interface {
	Open(ctx context.Context, tree model.Tree) (model.Workspace, error)
	Entries(base string) ([]repo.Entry, error)
}

// Store holds what is remembered. A zero time means now.
type Store interface {
	Episodes(ctx context.Context, f model.EpisodeFilter) ([]model.Episode, error)
	Notes(ctx context.Context, words []string, asOf time.Time, limit int) ([]model.NoteFile, error)
}

// Memory makes briefs.
type Memory struct {
	Trees Trees
	// Cache is the folder under which each project's index is kept.
	Cache string
	// Store may be nil, which leaves the tree and the plan's rules.
	Store Store
	// Notes is set when the user has a folder of them.
	Notes bool
	// Courses gives notes and episodes to tasks of no project too, and Shared gives a task the episodes of every project.
	Courses, Shared bool
	// Finders and Recaller are optional back ends for layers 1 and 2.
	Finders  []Finder
	Recaller Recaller
}

// The most that each part may take of a brief's budget, as its divisor. The code gets the rest.
const (
	forExamples = 3
	forAmbient  = 4
	forEpisodes = 6
)

// Brief draws on the four layers within the context budget.
func (m Memory) Brief(ctx context.Context, plan model.Plan, e model.Envelope) (model.Brief, error) {
	start, err := m.Trees.Open(ctx, e.Task.Tree)
	if err != nil {
		return model.Brief{}, err
	}
	var rest model.Brief
	var ambient []model.Passage
	budget := e.Limits.Context
	if forStudent := e.Step.Try > 0; forStudent {
		rest.Rules, rest.Passages = archival(plan.Guidance.Rules, e.Task.TaskInfo, budget/forExamples)
		if plan.Student.Kind == model.Chat || plan.Student.Kind == model.Command {
			if ambient, err = m.recall(ctx, plan, e, start, &rest); err != nil {
				return model.Brief{}, err
			}
		}
	}
	e.Limits.Context = max(budget-size(rest)-size(model.Brief{Passages: fit(ambient, budget/forAmbient)}), budget/4)
	brief, err := m.code(ctx, start, e, m.find(ctx, plan, e, start, &rest))
	brief.Rules, brief.Passages, brief.Warnings = rest.Rules, rest.Passages, rest.Warnings
	if ambient != nil { // which may also have the room that the code did not need
		brief.Passages = slices.Concat(fit(ambient, budget-size(brief)), brief.Passages)
	}
	return brief, err
}

// recall adds episodes to a brief, and returns all of layer 0 that bears on the task.
func (m Memory) recall(ctx context.Context, plan model.Plan, e model.Envelope, start model.Workspace, brief *model.Brief) ([]model.Passage, error) {
	ambient := Instructions(start, e.Task.Statement, plan.Guidance)
	if m.Store == nil || !plan.Guidance.ReadsMemory() || e.Task.Tree.Project == "" && !m.Courses {
		return ambient, nil
	}
	topic := topicOf(e.Task.Statement)
	if len(topic.words) == 0 {
		return ambient, nil
	}
	if m.Notes {
		notes, err := m.notes(ctx, topic, plan.AsOf)
		if err != nil {
			return nil, err
		}
		ambient = append(ambient, notes...)
	}
	episodes, err := m.episodes(ctx, plan, topic, brief)
	brief.Passages = append(brief.Passages, fit(episodes, e.Limits.Context/forEpisodes)...)
	return ambient, err
}

func size(b model.Brief) (characters int) {
	for _, use := range b.Layers() {
		characters += use.Characters
	}
	return characters
}
