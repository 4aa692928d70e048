package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/scoring"
)

// Making asks for a course to be made from the project around the current folder. Zero values are the defaults.
type Making struct {
	Name string
	// Limit is how many tasks to add.
	Limit, Jobs int
}

// Progress is how far the making of a course has come. Of the Total candidates
// of its Stage, Done have been tried. It ends early when enough tasks are Kept.
type Progress struct {
	Stage             string
	Done, Total, Kept int
}

// Made is a course after mining or planting, and what that did to it.
type Made struct {
	model.Course
	Added int `json:"added"`
	// Dropped counts the candidates that made no task, by reason.
	Dropped map[string]int     `json:"dropped"`
	Marked  map[model.Mark]int `json:"marked"`
	// Left counts the candidates that a later run would try.
	Left  int      `json:"left"`
	Notes []string `json:"notes,omitempty"`
}

// candidate is a commit or a bug. If it makes no task, its error wraps a scoring.Flaw.
type candidate struct {
	key  string
	task func(context.Context) (model.Task, error)
}

// maker fills one course from candidates.
type maker struct {
	*App
	project  project
	jobs     int
	tried    map[string]bool
	progress func(Progress)
	made     Made
}

var notInName = regexp.MustCompile(`^[^\pL\pN]+|[^\pL\pN._+-]+`)

func (a *App) newMaker(ctx context.Context, req Making, suffix string, progress func(Progress)) (*maker, error) {
	if req.Limit < 0 || req.Jobs < 0 {
		return nil, Usagef("the limit and the number of jobs must be 1 or more")
	}
	progress(Progress{Stage: "reading the repository"})
	p, err := a.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	folder := strings.Trim(notInName.ReplaceAllString(filepath.Base(filepath.Join(p.Root, p.Dir)), "-"), "-")
	name := cmp.Or(req.Name, cmp.Or(folder, "project")+suffix)
	if err := checkCourseName(name); err != nil {
		return nil, fmt.Errorf("%w with --name", err)
	}
	if _, err := a.sandbox.Level(ctx); err != nil {
		return nil, err
	}
	m := &maker{App: a, project: p, jobs: cmp.Or(req.Jobs, a.settings().Jobs), progress: progress}
	m.made = Made{Course: model.Course{Name: name}, Dropped: map[string]int{}, Marked: map[model.Mark]int{}}
	m.tried, err = a.store.Tried(ctx, name)
	return m, err
}

// sift tries candidates in order until limit tasks have been added, and returns
// the rest. It starts none that might be one too many, so which are tried does
// not depend on the number of jobs.
func (m *maker) sift(ctx context.Context, stage string, candidates []candidate, limit int) ([]candidate, error) {
	type result struct {
		key  string
		task model.Task
		err  error
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results := make(chan result)
	for started, done := 0, 0; ; done++ {
		m.progress(Progress{stage, done, len(candidates), m.made.Added})
		for ; ctx.Err() == nil && started < len(candidates) && started-done < min(m.jobs, limit-m.made.Added); started++ {
			go func(c candidate) {
				task, err := c.task(ctx)
				results <- result{c.key, task, err}
			}(candidates[started])
		}
		if done == started {
			return candidates[started:], context.Cause(ctx)
		}
		if r := <-results; ctx.Err() == nil {
			if err := m.record(ctx, r.key, r.task, r.err); err != nil {
				stop(err)
			}
		}
	}
}

// record stores what came of a candidate.
func (m *maker) record(ctx context.Context, key string, task model.Task, outcome error) error {
	flaw, flawed := errors.AsType[scoring.Flaw](outcome)
	switch {
	case flaw == scoring.LacksDependency, flaw == scoring.Red:
		m.made.Dropped[string(flaw)]++
		m.note(strings.TrimPrefix(outcome.Error(), scoring.ErrInvalidTask.Error()+": "))
		return nil // it is worth another try once that is put right
	case flawed:
		m.made.Dropped[string(flaw)]++
	case outcome != nil:
		return outcome
	case !m.tried[task.ID]:
		task.Course = m.made.Name
		if _, _, err := m.addEdited(ctx, task.Course, []model.Task{task}); err != nil {
			return err
		}
		m.made.Added++
		for _, mark := range task.Marks {
			m.made.Marked[mark]++
		}
	}
	return m.store.AddTried(ctx, m.made.Name, key)
}

func (m *maker) note(text string) {
	const most = 4
	if len(m.made.Notes) < most && !slices.Contains(m.made.Notes, text) {
		m.made.Notes = append(m.made.Notes, text)
	}
}

// finish counts the course's tasks. If it has none, the error begins with empty and gives the reasons.
func (m *maker) finish(ctx context.Context, err error, empty string) (Made, error) {
	courses, listErr := m.store.Courses(context.WithoutCancel(ctx))
	if i := slices.IndexFunc(courses, func(c model.Course) bool { return c.Name == m.made.Name }); i >= 0 {
		m.made.Course = courses[i]
	}
	if err = cmp.Or(err, listErr); err == nil && m.made.Tasks == 0 {
		err = errors.New(strings.Join(slices.Concat([]string{empty}, m.made.Reasons(), m.made.Notes), "\n"))
	}
	return m.made, err
}

// Reasons words Dropped, the commonest reason first.
func (m Made) Reasons() []string {
	reasons := slices.SortedFunc(maps.Keys(m.Dropped), func(a, b string) int { return cmp.Or(m.Dropped[b]-m.Dropped[a], cmp.Compare(a, b)) })
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%5d dropped: %s", m.Dropped[reason], reason)
	}
	return reasons
}
