package everyday

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/learn/memory"
	"agentschool/model"
)

// Recalled is what earlier work in a project has to say about a task.
type Recalled struct {
	// Rules are the active rules, then those that wait for a trial.
	Rules []model.Rule
	// Caught is earlier everyday work that failed, and Episodes are other tries. Both are about the task.
	Caught   []model.Piece
	Episodes []model.Episode
}

// Recall finds the rules and past mistakes for a task in the current project, whichever student they came from.
func (svc *EverydayService) Recall(ctx context.Context, task string) (r Recalled, err error) {
	const mostRules, mostMistakes, searched = 20, 5, 500
	if strings.TrimSpace(task) == "" {
		return r, core.Usagef("say in a sentence what the task is")
	}
	project, err := svc.projectID(ctx)
	if err != nil {
		return r, err
	}
	projects := []string{"", project}
	if svc.Settings().Memory.Shared {
		projects = nil
	}
	for _, states := range [][]model.RuleState{{model.Active}, {model.Candidate, model.OnTrial}} {
		rules, err := svc.Store.Rules(ctx, model.RuleFilter{States: states})
		if err != nil {
			return r, err
		}
		for _, rule := range rules {
			known := slices.ContainsFunc(r.Rules, func(other model.Rule) bool { return other.Text == rule.Text })
			if !known && len(r.Rules) < mostRules && (projects == nil || slices.Contains(projects, rule.Project)) {
				r.Rules = append(r.Rules, rule)
			}
		}
	}
	keywords := memory.Keywords(task)
	if len(keywords) == 0 {
		return r, nil
	}
	pieces, err := svc.Store.Pieces(ctx, model.PieceFilter{Project: project, Limit: searched})
	if err != nil {
		return r, err
	}
	for _, p := range pieces {
		about := func(text string) bool { return memory.Mentions(text, strings.Join(keywords, " ")) }
		related := about(p.Request) || slices.ContainsFunc(p.Caught, func(f model.Failure) bool { return about(f.Path + " " + f.What) })
		if p.Project == project && len(p.Caught) > 0 && related && len(r.Caught) < mostMistakes {
			r.Caught = append(r.Caught, p)
		}
	}
	episodes, err := svc.Store.Episodes(ctx, model.EpisodeFilter{Projects: projects, Words: keywords, Limit: searched})
	for _, e := range episodes {
		// A course's tasks are not about this project, unless they were made from it.
		if e.Project != "" && !e.Has(model.Everyday) && len(r.Episodes) < mostMistakes {
			r.Episodes = append(r.Episodes, e)
		}
	}
	return r, err
}
