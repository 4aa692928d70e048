package async

import (
	"context"
	"slices"
	"time"
)

// Job is long work that the user started and can cancel. A nil Job is not running.
type Job struct {
	Title string
	// Stage, Done and Total are progress, for posted updates to set.
	Stage       string
	Done, Total int
	// Cancelled is true from the moment that Cancel is called.
	Cancelled bool
	// Shown is set if a screen shows the job's progress, so that the footer need not.
	Shown bool

	started, ended time.Time
	cancel         context.CancelFunc
}

// Start runs do in the background, and then done as an update.
func (p *Pool) Start(title string, do func(context.Context) error, done func(error)) *Job {
	job := &Job{Title: title, started: time.Now()}
	p.jobs = append(p.jobs, job)
	job.cancel = p.spawn(func(ctx context.Context) func() {
		err := do(ctx)
		return func() {
			job.ended = time.Now()
			p.jobs = slices.DeleteFunc(p.jobs, func(j *Job) bool { return j == job })
			done(err)
		}
	})
	// The wait in progress may have begun with no clock ticking.
	signal(p.posted)
	return job
}

// Jobs lists the running jobs, oldest first.
func (p *Pool) Jobs() []*Job { return p.jobs }

// Running reports whether the job has yet to end.
func (j *Job) Running() bool { return j != nil && j.ended.IsZero() }

// Cancel asks the job to stop. It is running until it has.
func (j *Job) Cancel() {
	j.Cancelled = true
	j.cancel()
}

// Elapsed is how long the job has run.
func (j *Job) Elapsed() time.Duration {
	if j.Running() {
		return time.Since(j.started)
	}
	return j.ended.Sub(j.started)
}
