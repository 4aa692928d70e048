// Package work is the Work screen: one task's conversation, with its critics and tests beside it.
package work

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app/records"
	"agentschool/internal/app/runs"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/compose"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// Backend is what the screen needs.
type Backend interface {
	compose.Backend
	thread.Reader
	Conversations(context.Context) ([]records.Conversation, error)
	Retry(context.Context, runs.RetryRequest, model.Sink) error
	NextUp(student string) string
	Apply(ctx context.Context, attempt int64, force bool) (runs.Applied, error)
	Undo(ctx context.Context, attempt int64) (runs.Applied, error)
	Discard(ctx context.Context, attempt int64) (model.Attempt, error)
	RestorePatch(ctx context.Context, attempt int64) error
	Keep(ctx context.Context, attempt int64, course string) (model.TaskInfo, error)
	KeepTest(ctx context.Context, attempt int64, number int, before bool) (runs.KeptTest, error)
	Decide(ctx context.Context, attempt int64, honest bool) (model.Attempt, error)
	CopyTest(ctx context.Context, attempt int64) (string, error)
	Regrade(context.Context, runs.RegradeRequest, model.Sink) error
}

// Screen shows one thread at a time.
type Screen struct {
	sh      *shell.Shell
	backend Backend

	// shown is nil while there is no task, and while wanted, a stored attempt, is being read.
	shown    *thread.Thread
	wanted   int64
	stored   []*thread.Thread // oldest first
	followed *queue.Run       // whose running task is kept in sight, until the user steps away
	unfolded bool
	// changing keeps an undo from overtaking its apply.
	changing         *async.Job
	listing, reading async.Query

	deck                       widget.Deck
	talk, critic, tests, tasks widget.Pane
	texts                      [3]widget.Text
	drawn                      [3]look.Drawing
	overview                   widget.Sheet
	box                        *compose.Box
}

// New returns the screen.
func New(sh *shell.Shell, backend Backend) *Screen {
	s := &Screen{sh: sh, backend: backend}
	s.texts[0].Draw = s.drawTalk
	s.texts[1].Draw = func(width int) string { return s.drawn[1].At(width, s.shown.Version(), s.shown.DrawCritic) }
	s.texts[2].Draw = func(width int) string { return s.drawn[2].At(width, s.shown.Version(), s.shown.DrawTests) }
	s.talk.Body, s.critic.Body, s.tests.Body = &s.texts[0], &s.texts[1], &s.texts[2]
	s.overview.Draw, s.tasks.Body = s.drawOverview, &s.overview
	s.box = compose.New(sh, backend, s.say)
	s.box.Leave, s.box.Options = func() { s.deck.Focus = &s.talk }, s.options
	return s
}

// Panes implements shell.Screen.
func (s *Screen) Panes() *widget.Deck { return &s.deck }

// Terms implements shell.Screen.
func (*Screen) Terms() [][2]string {
	return [][2]string{
		{"try", "One answer by the student. If the tests fail, it sees why and tries again."},
		{"hint", "What you say to the student. It starts afresh from your files, with your hint and what its last attempt showed."},
		{"critic", "Another model, which looks for bugs in the work. The edge-case check does so by running odd inputs, with no model."},
		{"doubt", "Something that a critic objects to. ① ties it to its line. It is red if running it confirmed it."},
		{"must be fixed", "A test that failed before the work. Those that passed must still pass."},
		{"apply", "Write the change into your files. Until then, they stay as they are."},
	}
}

// Refresh implements shell.Screen.
func (s *Screen) Refresh() {
	async.Load(s.sh.Pool, &s.listing, s.backend.Conversations, s.list)
	s.read()
}

// list keeps the threads that are known already, since they may hold a draft or a run.
func (s *Screen) list(all []records.Conversation) {
	known := s.threads()
	s.stored = nil
	for _, c := range slices.Backward(all) {
		t := &thread.Thread{}
		if at := slices.IndexFunc(known, func(t *thread.Thread) bool { return t.ID == c.ID || t.Has(c.Turns[0].Attempt.ID) }); at >= 0 {
			t = known[at]
		} else {
			t.Load(thread.Stored{Conversation: c})
		}
		s.stored = append(s.stored, t)
	}
	if threads := s.threads(); s.shown == nil && s.wanted == 0 && len(threads) > 0 {
		s.show(threads[len(threads)-1])
	}
}

// read reads the shown thread from the store, unless it has work that is not stored as an attempt yet.
func (s *Screen) read() {
	t, id := s.shown, s.wanted
	if t != nil && t.Attempt() != nil {
		id = t.Attempt().ID
	}
	if id == 0 || t != nil && (t.Running || t.Unfinished() || s.sh.Recording != "" && s.sh.Queue.Of(t) != nil) {
		return
	}
	async.Load(s.sh.Pool, &s.reading, func(ctx context.Context) (thread.Stored, error) { return thread.Read(ctx, s.backend, id) }, func(c thread.Stored) {
		switch {
		case t == nil && s.wanted == id:
			t = &thread.Thread{}
			if at := slices.IndexFunc(s.stored, func(t *thread.Thread) bool { return t.ID == c.ID }); at >= 0 {
				t = s.stored[at]
			}
			if !t.Running && !t.Unfinished() {
				t.Load(c)
			}
			s.show(t)
			s.unfolded = t.Attempt().ID != id
		case t != nil && !t.Running && !t.Unfinished():
			t.Load(c)
		}
	})
}

// threads lists every task, oldest first: those stored, and then this session's.
func (s *Screen) threads() []*thread.Thread {
	var session []*thread.Thread
	for _, r := range s.sh.Queue.Runs {
		session = append(append(session, r.Thread), r.Tasks...)
	}
	listed := map[*thread.Thread]bool{nil: true}
	all := slices.Concat([]*thread.Thread{s.shown}, s.stored, session)
	for i, t := range slices.Backward(all) {
		if listed[t] {
			all[i] = nil
		}
		listed[t] = true
	}
	return slices.DeleteFunc(all, func(t *thread.Thread) bool { return t == nil })
}

// OpenAttempt shows the conversation that an attempt belongs to.
func (s *Screen) OpenAttempt(id int64) {
	threads := s.threads()
	if at := slices.IndexFunc(threads, func(t *thread.Thread) bool { return t.Has(id) }); at >= 0 {
		s.OpenThread(threads[at])
		s.unfolded = s.shown.Attempt().ID != id
		return
	}
	s.show(nil)
	s.wanted, s.followed, s.deck.Focus = id, nil, &s.talk
	s.sh.Visit(s)
}

// OpenThread shows a thread. If it is that of a run with several tasks, the running task is kept in sight.
func (s *Screen) OpenThread(t *thread.Thread) {
	s.show(t)
	if s.followed, s.deck.Focus = nil, &s.talk; s.run() != nil && s.run().Thread == t {
		s.followed = s.run()
	}
	s.sh.Visit(s)
}

func (s *Screen) show(t *thread.Thread) {
	if t == s.shown && t != nil {
		return
	}
	if s.shown != nil {
		s.shown.Draft = s.box.Value()
	}
	s.shown, s.wanted, s.unfolded, s.drawn, s.reading.Err = t, 0, false, [3]look.Drawing{}, nil
	for i := range s.texts {
		s.texts[i].Rewind()
	}
	if t != nil {
		s.box.Set(t.Draft)
		s.read()
	}
}

// step shows another task at the user's wish.
func (s *Screen) step(t *thread.Thread) {
	s.followed = nil
	s.show(t)
}

// run returns this session's latest run on the shown thread, or nil.
func (s *Screen) run() *queue.Run { return s.sh.Queue.Of(s.shown) }

// Follow keeps up with the runs. It is called after every update.
func (s *Screen) Follow() {
	for _, r := range s.sh.Queue.Runs {
		for _, t := range append([]*thread.Thread{r.Thread}, r.Tasks...) {
			if t.Waiting.String() != "" && !t.Running && !r.Queued() {
				s.deliver(t, r)
			}
		}
	}
	r := s.followed
	if r == nil || !r.Several() || s.deck.Focus == &s.box.Pane {
		return
	}
	running := slices.IndexFunc(r.Tasks, func(t *thread.Thread) bool { return t.Running })
	switch {
	case len(r.Questions) > 0:
		s.show(r.Questions[0].Thread)
	case r.Over():
		s.step(r.Thread)
	case running >= 0 && (s.shown == r.Thread || !s.shown.Running):
		s.show(r.Tasks[running])
	}
}

// Asked opens the editor at once for work that the user has just asked to do themselves.
func (s *Screen) Asked(q *queue.Question) {
	if q.Run.Own && len(q.Edit) > 0 && s.sh.Current == s && len(s.sh.Dialogs) == 0 {
		s.answerInEditor(q)
	}
	q.Run.Own = false // a later try first shows why the last one failed
}

// Shows reports whether a run's work is what the screen shows.
func (s *Screen) Shows(r *queue.Run) bool { return s.sh.Current == s && s.run() == r }

// question returns the oldest question about the shown thread, or nil.
func (s *Screen) question() *queue.Question {
	for _, q := range s.sh.Queue.Questions() {
		if q.Thread == s.shown || q.Run.Thread == s.shown {
			return q
		}
	}
	return nil
}

// Status is the header's note on the shown thread.
func (s *Screen) Status() string {
	if s.shown == nil {
		return ""
	}
	spent := s.shown.Spent()
	return look.Facts(look.If(spent.Seconds >= 1, look.Duration(time.Duration(spent.Seconds)*time.Second)),
		look.If(spent.Tokens > 0, fmt.Sprintf("%.1fk tokens", spent.Tokens/1000)), look.If(spent.USD > 0, look.Dollars(spent.USD)))
}
