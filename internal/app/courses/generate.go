package courses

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

	"agentschool/internal/app/core"
	"agentschool/internal/host/repo"
	"agentschool/model"
	"agentschool/scoring"
)

// GenerateRequest asks for tasks to be generated from the current project. Zero values are the defaults.
type GenerateRequest struct {
	Name string
	// Limit is how many tasks to add.
	Limit, Jobs int
	// OnTask, if set, is called with each task once it is stored and can be run. Calls do not overlap.
	OnTask func(model.TaskInfo)
}

// Generated is a course after mining or planting, with what was added and dropped.
type Generated struct {
	model.Course
	Added int `json:"added"`
	// Dropped counts the candidates that did not become tasks, by reason.
	Dropped map[string]int     `json:"dropped"`
	Marked  map[model.Mark]int `json:"marked"`
	// Left counts the candidates that a later run would try. For bugs in a large tree, it covers only the files read so far.
	Left int `json:"left"`
	// Caught and Missed count this run's single planted bugs that built, by whether a test failed. Lines that no test runs
	// are left out where the runner gives coverage.
	Caught int      `json:"caught,omitempty"`
	Missed int      `json:"missed,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

// candidate is a commit or a planted bug that may become a task. If it cannot, its error wraps a scoring.Flaw.
type candidate struct {
	key  string
	task func(context.Context) (model.Task, error)
	// quiet is set if the commit will be tried in another way, so a flaw does not count as a drop.
	quiet bool
}

// generator fills one course from candidates.
type generator struct {
	*CourseService
	project  core.Snapshot
	jobs     int
	tried    map[string]bool
	progress func(core.Progress)
	onTask   func(model.TaskInfo)
	result   Generated
}

var notInName = regexp.MustCompile(`^[^\pL\pN]+|[^\pL\pN._+-]+`)

// DefaultName names a project's course after its folder.
func DefaultName(p repo.Project) string {
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(filepath.Base(filepath.Join(p.Root, p.Dir)), "-"), "-"), "project")
}

func (svc *CourseService) newGenerator(ctx context.Context, req GenerateRequest, suffix string, progress func(core.Progress)) (*generator, error) {
	if req.Limit < 0 || req.Jobs < 0 {
		return nil, core.Usagef("the limit and the number of jobs must be 1 or more")
	}
	progress(core.Progress{Stage: "reading the repository"})
	p, err := svc.ProjectSvc.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(req.Name, DefaultName(p.Project)+suffix)
	if err := CheckCourseName(name); err != nil {
		return nil, core.WithAdvice(err, model.SetOption, "name")
	}
	if _, err := svc.Sandbox.Level(ctx); err != nil {
		return nil, err
	}
	m := &generator{CourseService: svc, project: p, jobs: cmp.Or(req.Jobs, svc.Settings().Jobs), progress: progress, onTask: req.OnTask}
	m.result = Generated{Course: model.Course{Name: name}, Dropped: map[string]int{}, Marked: map[model.Mark]int{}}
	m.tried, err = svc.Store.Tried(ctx, name)
	return m, err
}

// tryCandidates tries candidates in order until limit tasks have been added, and returns the untried ones. It
// never starts more candidates than could still be needed, so the result does not depend on the number of jobs.
func (m *generator) tryCandidates(ctx context.Context, stage string, candidates []candidate, limit int) ([]candidate, error) {
	type result struct {
		candidate candidate
		task      model.Task
		err       error
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results := make(chan result)
	for started, done := 0, 0; ; done++ {
		m.progress(core.Progress{Stage: stage, Done: done, Total: len(candidates), Kept: m.result.Added})
		for ; ctx.Err() == nil && started < len(candidates) && started-done < min(m.jobs, limit-m.result.Added); started++ {
			go func(c candidate) {
				task, err := c.task(ctx)
				results <- result{c, task, err}
			}(candidates[started])
		}
		if done == started {
			return candidates[started:], context.Cause(ctx)
		}
		if r := <-results; ctx.Err() == nil {
			if err := m.record(ctx, r.candidate, r.task, r.err); err != nil {
				stop(err)
			}
		}
	}
}

// record stores a candidate's task, or the reason why it has none.
func (m *generator) record(ctx context.Context, c candidate, task model.Task, outcome error) error {
	flaw, flawed := errors.AsType[scoring.Flaw](outcome)
	switch {
	case flawed && c.quiet:
		if flaw == scoring.LacksDependency || !errors.Is(outcome, scoring.ErrInvalidTask) {
			return nil // the user can fix it, or no test had to run
		}
	case flaw == scoring.LacksDependency, flaw == scoring.Red:
		m.result.Dropped[string(flaw)]++
		m.note(strings.TrimPrefix(outcome.Error(), scoring.ErrInvalidTask.Error()+": "))
		return nil // not marked as tried, since the user can fix this
	case flawed:
		m.result.Dropped[string(flaw)]++
	case outcome != nil:
		return outcome
	case !m.tried[task.ID]:
		task.Course = m.result.Name
		tasks := []model.Task{task}
		if _, _, err := m.addTasks(ctx, task.Course, tasks); err != nil {
			return err
		}
		m.result.Added++
		m.tried[task.ID] = true
		if m.onTask != nil {
			m.onTask(tasks[0].TaskInfo)
		}
		for _, mark := range task.Marks {
			m.result.Marked[mark]++
		}
	}
	return m.Store.AddTried(ctx, m.result.Name, c.key)
}

func (m *generator) note(text string) {
	const most = 4
	if len(m.result.Notes) < most && !slices.Contains(m.result.Notes, text) {
		m.result.Notes = append(m.result.Notes, text)
	}
}

// finish adds the course's task counts to the result. If there are no tasks, it fails with the message empty and the reasons.
func (m *generator) finish(ctx context.Context, err error, empty string) (Generated, error) {
	courses, listErr := m.Store.Courses(context.WithoutCancel(ctx))
	if i := slices.IndexFunc(courses, func(c model.Course) bool { return c.Name == m.result.Name }); i >= 0 {
		m.result.Course = courses[i]
	}
	if err = cmp.Or(err, listErr, m.addCatches(context.WithoutCancel(ctx))); err == nil && m.result.Tasks == 0 {
		err = errors.New(strings.Join(slices.Concat([]string{empty}, m.result.Reasons(), m.result.Notes), "\n"))
	}
	return m.result, err
}

// Reasons describes Dropped, the most common reason first.
func (m Generated) Reasons() []string {
	reasons := slices.SortedFunc(maps.Keys(m.Dropped), func(a, b string) int { return cmp.Or(m.Dropped[b]-m.Dropped[a], cmp.Compare(a, b)) })
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%5d dropped: %s", m.Dropped[reason], reason)
	}
	return reasons
}

// Grow fills one course as fast as it can: first with past commits undone on the current tree, up to half of the limit,
// and then with planted bugs.
func (svc *CourseService) Grow(ctx context.Context, req GenerateRequest, progress func(core.Progress)) (Generated, error) {
	m, err := svc.newGenerator(ctx, req, "", progress)
	if err != nil {
		return Generated{}, err
	}
	limit := cmp.Or(req.Limit, defaultPlanted)
	history, err := m.untriedCommits(ctx)
	if err == nil {
		err = m.undoCommits(ctx, history, (limit+1)/2)
	}
	if err == nil || errors.Is(err, repo.ErrNoCommits) {
		err = m.plantBugs(ctx, limit)
	}
	return m.finish(ctx, err, noBugPlanted)
}
