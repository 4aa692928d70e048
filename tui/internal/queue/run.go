package queue

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"agentschool/internal/loop/batch"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/thread"
)

// Run is a request that is queued, under way or over.
type Run struct {
	Request
	progress
}

// progress is all that starts afresh when a run is continued.
type progress struct {
	Job *async.Job // nil while it is queued
	Err error
	// Tasks holds a thread for each task that has begun, if there are several. The run's own thread then has no turns.
	Tasks       []*thread.Thread
	Done, Total int
	// Notices holds the latest, oldest first.
	Notices []model.Event
	// Conclusion is the last word of a run that came to its end.
	Conclusion words.Line
	Questions  []*Question

	declined  bool                   // the latest answer was no
	positions map[int]*thread.Thread // of the batch under way
	// timed counts the attempts that were seen from start to end, the latest of which ended at last.
	timed int
	last  time.Time
}

// Queued reports whether the run waits for its turn.
func (r *Run) Queued() bool { return r.Job == nil && r.Err == nil }

// Over reports whether the run has ended, well or not.
func (r *Run) Over() bool { return !r.Queued() && !r.Job.Running() }

// Stopped tells a stop that the user chose, by a key or a budget, from a failure.
func (r *Run) Stopped() bool {
	return r.Err != nil && (r.Job == nil || r.Job.Cancelled || errors.Is(r.Err, batch.ErrBudget))
}

// Several reports whether the run has a thread for each task, and its own for an overview.
func (r *Run) Several() bool { return r.Many || r.Total > 1 }

func (r *Run) observe(e model.Event) {
	const mostNotices, keptWhole = 20, 20
	switch e.Kind {
	case model.BatchStarted:
		r.Total, r.positions = r.Total+e.Total, nil
	case model.Notice:
		r.Notices = append(r.Notices[max(len(r.Notices)-mostNotices+1, 0):], e)
	case model.StepStarted, model.StepText, model.ToolCalled, model.StepFinished, model.PassedUp, model.PhaseDone:
		r.threadAt(e.Position).Observe(e)
	case model.AttemptDone, model.TaskSkipped:
		if t := r.positions[e.Position]; t != nil { // else it was done before an interruption, which says nothing of the pace
			r.timed, r.last = r.timed+1, time.Now()
		}
		r.threadAt(e.Position).Observe(e)
		if r.Done++; r.Done > keptWhole && r.Done <= len(r.Tasks) && !r.Tasks[r.Done-keptWhole-1].Running {
			r.Tasks[r.Done-keptWhole-1].Forget()
		}
	}
}

func (r *Run) threadAt(position int) *thread.Thread {
	if r.positions == nil {
		r.positions = map[int]*thread.Thread{}
	}
	if r.positions[position] == nil {
		if r.positions[position] = r.Thread; r.Several() {
			r.positions[position] = &thread.Thread{}
			r.positions[position].Start()
			r.Tasks = append(r.Tasks, r.positions[position])
		}
	}
	return r.positions[position]
}

// Stage says how far the run has come: in tasks if it has several, and else by its stage, which has no percentage.
func (r *Run) Stage() string {
	switch {
	case r.Queued():
		return "waiting for its turn"
	case r.Job.Running() && r.Job.Cancelled:
		return "stopping"
	case len(r.Questions) > 0:
		return "waiting for you"
	case !r.Several() && r.Over():
		return ""
	case !r.Several():
		return r.Thread.Doing()
	case r.Total == 0 && !r.Over():
		return "getting ready"
	}
	return fmt.Sprintf("%d of %d done", r.Done, r.Total) + r.left()
}

// left says how long the rest would take at the pace so far, if that is known.
func (r *Run) left() string {
	if r.timed == 0 || r.Over() || r.Many {
		return ""
	}
	since := time.Since(r.last)
	left := (r.Job.Elapsed()-since)/time.Duration(r.timed)*time.Duration(r.Total-r.Done) - since
	return look.If(left > 5*time.Second, ", about "+look.Duration(left.Round(5*time.Second))+" left")
}

// Tally counts the tasks that were solved, and those that were graded and not solved.
func (r *Run) Tally() (solved, failed int) {
	for _, t := range r.Tasks {
		if a := t.Attempt(); a != nil && !t.Running && a.Outcome == model.Solved {
			solved++
		} else if a != nil && !t.Running && a.Graded() {
			failed++
		}
	}
	return solved, failed
}

// Strip draws a cell for each task, or for the latest that fit.
func (r *Run) Strip(width int) string {
	var strip strings.Builder
	shown := r.Tasks[max(len(r.Tasks)-max(width, 0), 0):]
	for _, t := range shown {
		strip.WriteString(t.Mark())
	}
	return strip.String() + look.Faint(strings.Repeat("·", max(min(r.Total-len(r.Tasks), width-len(shown)), 0)))
}
