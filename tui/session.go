package tui

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"agentschool/internal/app"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

const mostNotices = 4

type sessionBackend interface {
	RunCourse(context.Context, app.CourseRun, model.Sink) error
}

// batch is work that reports through events. Running it again resumes it.
type batch struct {
	title string
	run   func(context.Context, model.Sink) error
}

// sessionScreen shows one batch as it happens.
type sessionScreen struct {
	*shell
	backend    sessionBackend
	batch      batch
	job        *work.Job
	err        error
	notices    []string
	questions  []*question // oldest first
	byPosition map[int]*liveAttempt
	outcomes   map[string]int
	rows       widget.Browser[*liveAttempt]
}

func newSession(sh *shell, b sessionBackend) *sessionScreen {
	return &sessionScreen{shell: sh, backend: b}
}

func (s *sessionScreen) title() string { return sessionTitle }
func (s *sessionScreen) refresh()      {}

func (s *sessionScreen) list() list {
	if q := s.question(); q != nil {
		return q
	}
	return &s.rows
}

func (s *sessionScreen) selected() *model.Attempt {
	if a, ok := s.rows.Selected(); ok {
		return a.attempt
	}
	return nil
}

func (s *sessionScreen) quickStart() {
	s.runCourse(app.CourseRun{Course: "starter", Crew: app.Crew{Student: string(model.Baseline), Critics: []string{string(model.Prober)}}})
}

func (s *sessionScreen) runCourse(run app.CourseRun) {
	s.watch(batch{run.Student + " on " + run.Course, func(ctx context.Context, sink model.Sink) error {
		return s.backend.RunCourse(ctx, run, sink)
	}})
}

func (s *sessionScreen) resumable() bool { return !s.job.Running() && s.err != nil }
func (s *sessionScreen) resume()         { s.watch(s.batch) }

func (s *sessionScreen) watch(b batch) {
	s.batch, s.err, s.notices = b, nil, nil
	s.byPosition, s.outcomes = map[int]*liveAttempt{}, map[string]int{}
	s.rows = widget.Browser[*liveAttempt]{
		ID:        func(a *liveAttempt) string { return strconv.Itoa(a.position) },
		Words:     func(a *liveAttempt) string { return a.task + " " + a.state() },
		Row:       (*liveAttempt).row,
		Detail:    (*liveAttempt).detail,
		Growing:   (*liveAttempt).running,
		ListWidth: 35,
	}
	s.job = s.pool.Start(b.title, func(ctx context.Context) error {
		return b.run(ctx, func(e model.Event) { s.pool.Post(func() { s.observe(e) }) })
	}, func(err error) {
		s.err, s.stale, s.questions = err, true, nil
		for _, a := range s.rows.Items() {
			a.stop()
		}
		if s.current != s {
			s.say(b.title + ": " + s.ending() + ". Press 2 for Session.")
		}
	})
}

func (s *sessionScreen) ending() string {
	if s.err != nil {
		return "stopped before the end"
	}
	return "finished"
}

func (s *sessionScreen) observe(e model.Event) {
	switch e.Kind {
	case model.BatchStarted:
		s.job.Total = int64(e.Total)
	case model.Notice:
		s.notices = append(s.notices, e.Text)
	case model.Asked:
		s.questions = append(s.questions, &question{Question: *e.Question, task: e.Task})
	default:
		a := s.attemptFor(e)
		a.observe(e)
		if e.Kind == model.AttemptDone || e.Kind == model.TaskSkipped {
			s.outcomes[a.state()]++
			s.job.Done++
			s.stale = true
			s.rows.SetItems(s.rows.Items())
		}
		s.follow(a)
	}
	s.job.Stage = fmt.Sprintf("%d of %d done", s.job.Done, s.job.Total)
}

func (s *sessionScreen) attemptFor(e model.Event) *liveAttempt {
	a, ok := s.byPosition[e.Position]
	if !ok {
		a = newLiveAttempt(e)
		s.byPosition[e.Position] = a
		s.rows.SetItems(append(s.rows.Items(), a))
	}
	return a
}

// follow keeps running work in sight until the user takes the selection over.
func (s *sessionScreen) follow(a *liveAttempt) {
	if selected, ok := s.rows.Selected(); ok && !s.rows.Touched() && !selected.running() && a.running() {
		s.rows.Select(s.rows.ID(a))
	}
}

func (s *sessionScreen) view(width, height int) string {
	if s.job == nil {
		return look.Empty("Nothing has run in this session.",
			"Press l to type a task for the project in this folder.\nPress n to pick a student and a course.\nPress s to try the starter course with no model.\nPress m to connect a model.", width)
	}
	if q := s.question(); q != nil {
		return q.view(len(s.questions), width, height)
	}
	head := s.summary(width)
	switch {
	case len(s.rows.Items()) > 0:
		return head + "\n\n" + s.rows.View(width, height-lipgloss.Height(head)-1)
	case s.job.Running():
		return head + "\n\n" + look.Faint("  Preparing the tasks…")
	case s.err == nil:
		return head + "\n" + look.Empty("There was nothing to attempt.", "Press n to pick other tasks.", width)
	}
	return head
}

func (s *sessionScreen) summary(width int) string {
	var counts []string
	for _, outcome := range slices.Sorted(maps.Keys(s.outcomes)) {
		counts = append(counts, fmt.Sprintf("%d %s", s.outcomes[outcome], outcome))
	}
	p := look.Page{Width: width}
	p.Add(look.Spread(look.Bold.Line(s.batch.title), look.Plain(strings.Join(counts, ", ")), width))
	if s.rows.Open() {
		return p.String()
	}
	for _, notice := range s.notices[max(len(s.notices)-mostNotices, 0):] {
		p.Item(look.Warn("!"), look.Plain, notice)
	}
	switch {
	case s.job.Running():
	case s.err == nil && isPatch(s.selected()):
		p.Text(look.Faint, 0, "Finished in "+look.Duration(s.job.Elapsed())+". Press enter to read the work, and a to apply it to your files.")
	case s.err == nil:
		p.Text(look.Faint, 0, "Finished in "+look.Duration(s.job.Elapsed())+". Press 3 for the profile, or z to sleep on the failures.")
	case s.job.Cancelled:
		p.Text(look.Warn, 0, "Cancelled. Finished work is kept; press c to continue.")
	default:
		p.Item(look.Bad("✗"), look.Bad, s.err.Error())
		p.Text(look.Plain, 2, "Press c to try again, or l or n for another run.")
	}
	return p.String()
}

// studentName keeps baseline from being taken for a model.
func studentName(name string) string {
	if name == string(model.Baseline) {
		return name + " (not a model)"
	}
	return name
}
