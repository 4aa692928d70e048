// Package queue runs the work that the user has asked for, a few runs at a time, and turns its events into threads.
package queue

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"agentschool/internal/app/core"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/thread"
)

// runsAtOnce leaves out the runs that wait for the user. Each run has as many attempts under way as `jobs` allows.
const runsAtOnce = 2

// Request is work that reports through events. Doing it again resumes it.
type Request struct {
	Title string
	// Thread is where the work goes on, if it continues a task or its task is known. Otherwise it gets a new thread.
	Thread *thread.Thread
	// Many is set for work on several tasks that does not announce them all at once.
	Many bool
	// Measures is set for work that must get no help, such as an exam.
	Measures bool
	// Own is set for the user's own work, which takes no turn and opens the editor unasked.
	Own bool
	// Do may return a conclusion to show. A core.Shortfall is shown as a bad conclusion, and not as a failure.
	Do func(context.Context, model.Sink) (string, error)
	// Ended is optional, and is called each time the work ends.
	Ended func(*Run)
}

// Queue holds this session's runs.
type Queue struct {
	Pool *async.Pool
	// Runs lists them, oldest first.
	Runs []*Run
	// Stored is called when a run has stored something, Asked when it has a question, and Ended when it has ended.
	Stored func()
	Asked  func(*Question)
	Ended  func(*Run)
}

// Add lists a run and starts it, now or when its turn comes.
func (q *Queue) Add(request Request) *Run {
	r := &Run{Request: request}
	if r.Thread == nil {
		r.Thread = &thread.Thread{}
	}
	q.Runs = append(slices.DeleteFunc(q.Runs, func(old *Run) bool { return old.Thread == r.Thread }), r)
	q.Continue(r)
	return r
}

// Continue queues a run again.
func (q *Queue) Continue(r *Run) {
	r.progress = progress{}
	q.advance()
}

// Stop cancels a run, or takes it off the queue.
func (q *Queue) Stop(r *Run) {
	if r.Job.Running() {
		r.Job.Cancel()
	} else if r.Queued() {
		r.Err = context.Canceled
	}
}

// Of returns the latest run that has worked on a thread, or nil.
func (q *Queue) Of(t *thread.Thread) *Run {
	for _, r := range slices.Backward(q.Runs) {
		if r.Thread == t || slices.Contains(r.Tasks, t) {
			return r
		}
	}
	return nil
}

// Active lists the runs that are queued or under way.
func (q *Queue) Active() []*Run { return slices.DeleteFunc(slices.Clone(q.Runs), (*Run).Over) }

// Clear forgets the runs that have ended. Their attempts are stored.
func (q *Queue) Clear() { q.Runs = q.Active() }

// advance starts the oldest queued runs for which there is room.
func (q *Queue) advance() {
	busy := 0
	for _, r := range q.Runs {
		if r.Job.Running() && len(r.Questions) == 0 {
			busy++
		}
	}
	for _, r := range q.Runs {
		if r.Queued() && (busy < runsAtOnce || r.Own) {
			q.begin(r)
			busy++
		}
	}
}

func (q *Queue) begin(r *Run) {
	var events inbox
	var conclusion string
	r.Thread.Start()
	r.Job = q.Pool.Start(r.Title, func(ctx context.Context) (err error) {
		conclusion, err = r.Do(model.WithHintBox(ctx, &r.Thread.Waiting), func(e model.Event) {
			if events.put(e) {
				q.Pool.Post(func() { q.observe(r, events.take()) })
			}
		})
		return err
	}, func(err error) {
		r.Conclusion, r.Err, r.Questions = words.Line{Text: conclusion}, err, nil
		if short, ok := errors.AsType[core.Shortfall](err); ok {
			r.Conclusion, r.Err = words.Line{Tone: words.Bad, Text: cmp.Or(conclusion, string(short))}, nil
		}
		if r.declined && r.Total == 0 { // the user said no to starting it, which is no failure
			r.Conclusion, r.Err = words.Line{Tone: words.Faint, Text: "Nothing was started."}, nil
		}
		for _, t := range append([]*thread.Thread{r.Thread}, r.Tasks...) {
			if t.Running && q.Of(t) == r {
				t.Stop()
			}
		}
		q.Stored()
		if q.Ended(r); r.Ended != nil {
			r.Ended(r)
		}
		q.advance()
	})
	r.Job.Shown = true
}

// observe takes the events that a run has gathered since the last frame.
func (q *Queue) observe(r *Run, events []model.Event) {
	done := r.Done
	for _, e := range events {
		if e.Kind != model.Asked {
			r.observe(e)
			continue
		}
		question := &Question{Question: *e.Question, Run: r, Thread: cmp.Or(r.positions[e.Position], r.Thread)}
		r.Questions = append(r.Questions, question)
		q.Asked(question)
		q.advance()
	}
	if r.Done > done {
		q.Stored()
	}
}

// Question is one that a run has put to the user.
type Question struct {
	model.Question
	Run    *Run
	Thread *thread.Thread
}

// Reply answers the question. It does nothing if the run has ended meanwhile.
func (q *Question) Reply(yes bool) {
	if at := slices.Index(q.Run.Questions, q); at >= 0 {
		q.Run.Questions = slices.Delete(q.Run.Questions, at, at+1)
		q.Run.declined = !yes
		q.Answer <- yes
	}
}

// Questions lists those that wait for an answer.
func (q *Queue) Questions() (all []*Question) {
	for _, r := range q.Runs {
		all = append(all, r.Questions...)
	}
	return all
}
