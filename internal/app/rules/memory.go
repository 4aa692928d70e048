package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/host/repo"
	"agentschool/internal/learn/memory"
	"agentschool/internal/report/words"
	"agentschool/model"
)

// MemorySearch is a keyword search of memory.
type MemorySearch struct {
	Text string
	// An empty Student means all students. AllProjects also searches projects other than the current one.
	Student     string
	AllProjects bool
	Limit       int
}

// MemoryHit is one result of a search.
type MemoryHit struct {
	model.Passage
	Student string `json:"student,omitempty"`
	// Episode is set if the hit is an episode (memory layer 2). So is its task, and its attempt once that has ended.
	Episode int64     `json:"episode,omitempty"`
	Task    string    `json:"task,omitempty"`
	Attempt int64     `json:"attempt,omitempty"`
	At      time.Time `json:"at,omitzero"`
}

// SearchMemory returns the entries that contain any of the query's words: first rules and summaries,
// then instructions and notes, and then episodes, best match first.
func (svc *RuleService) SearchMemory(ctx context.Context, q MemorySearch, sink model.Sink) ([]MemoryHit, error) {
	wanted := strings.Fields(q.Text)
	if len(wanted) == 0 {
		return nil, core.Usagef("give some words to search for, such as: unused import")
	}
	p, err := svc.ProjectSvc.Snapshot(ctx)
	if err != nil && !errors.Is(err, repo.ErrNoProject) {
		return nil, err
	}
	projects := []string{"", p.Tree.Project}
	if q.AllProjects || svc.Settings().Memory.Shared {
		projects = nil
	}
	found, err := svc.searchableRules(ctx, q.Student, projects)
	if err != nil {
		return nil, err
	}
	if _, err := svc.BriefingSvc.LoadNotes(ctx, sink); err != nil {
		return nil, err
	}
	notes, err := svc.Store.Notes(ctx, wanted, time.Time{}, q.Limit)
	if err != nil {
		return nil, err
	}
	for _, file := range memory.Instructions(p.Workspace, q.Text, model.Guidance{}) {
		for _, section := range memory.Sections(file.Source, file.Text) {
			found = append(found, MemoryHit{Passage: section})
		}
	}
	for _, note := range notes {
		for _, section := range memory.Sections("note "+note.Path, note.Text) {
			found = append(found, MemoryHit{Passage: section})
		}
	}
	found = slices.DeleteFunc(found, func(r MemoryHit) bool { return !memory.Mentions(r.Source+"\n"+r.Text, q.Text) })
	episodes, err := svc.searchEpisodes(ctx, model.EpisodeFilter{Student: q.Student, Projects: projects, Words: wanted, Limit: q.Limit})
	if found = append(found, episodes...); q.Limit > 0 {
		found = found[:min(len(found), q.Limit)]
	}
	return found, err
}

// searchableRules lists the rules and sleep's reference notes for some projects, or for all if projects is nil.
func (svc *RuleService) searchableRules(ctx context.Context, student string, projects []string) (all []MemoryHit, err error) {
	sleeps, err := svc.LastSleeps(ctx, student)
	if err != nil {
		return nil, err
	}
	add := func(project, student, source, text string, at time.Time) {
		if projects == nil || slices.Contains(projects, project) {
			all = append(all, MemoryHit{Passage: model.Passage{Layer: model.Archival, Source: source, Text: text}, Student: student, At: at})
		}
	}
	rules, err := svc.Store.Rules(ctx, model.RuleFilter{Student: student})
	for _, r := range rules {
		text := r.Text
		if r.Example != nil {
			text += "\n" + r.Example.Code
		}
		add(r.Project, r.Student, fmt.Sprintf("%s (%s)", r.Name(), r.State), text, r.Created)
	}
	for _, s := range sleeps {
		for _, c := range s.Clusters {
			if c.Rule == 0 {
				text := fmt.Sprintf("%s, on %s\n%s", c.Mistake, strings.Join(c.Tasks, ", "), c.Text)
				add(c.Project, s.Student, fmt.Sprint("a reference note of sleep ", s.ID), strings.TrimSpace(text), s.At)
			}
		}
	}
	return all, err
}

func (svc *RuleService) searchEpisodes(ctx context.Context, f model.EpisodeFilter) (found []MemoryHit, err error) {
	episodes, err := svc.Store.Episodes(ctx, f)
	for _, e := range episodes {
		r := MemoryHit{Student: e.Student, Episode: e.ID, Task: e.TaskInfo.ID, At: e.At}
		r.Passage = model.Passage{Layer: model.Episodic, Source: fmt.Sprintf("episode %d, try %d on %s/%s", e.ID, e.Try, e.Course, r.Task), Text: e.Text}
		attempts, err := svc.Store.PlanAttempts(ctx, e.Plan)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(attempts, func(a model.Attempt) bool { return a.Student == e.Student }); i >= 0 {
			r.Attempt = attempts[i].ID
		}
		found = append(found, r)
	}
	if err != nil {
		return nil, err
	}
	imported, err := svc.Store.History(ctx, model.HistoryFilter{Projects: f.Projects, Student: f.Student, Words: f.Words, Limit: f.Limit})
	for _, e := range imported {
		passage := model.Passage{Layer: model.Episodic, Source: fmt.Sprint("imported episode ", e.ID), Text: words.HistoryEpisode(e)}
		found = append(found, MemoryHit{Passage: passage, Student: e.Student(), At: e.At})
	}
	return found, err
}

// LastSleeps returns a student's newest sleep, or every student's if student is empty.
func (svc *RuleService) LastSleeps(ctx context.Context, student string) ([]model.Sleep, error) {
	if student != "" {
		if err := svc.StudentSvc.CheckStudent(ctx, student); err != nil {
			return nil, err
		}
	}
	sleeps, err := svc.Store.Sleeps(ctx)
	seen := map[string]bool{}
	return slices.DeleteFunc(sleeps, func(s model.Sleep) bool {
		older := seen[s.Student]
		seen[s.Student] = true
		return older || student != "" && s.Student != student
	}), err
}
