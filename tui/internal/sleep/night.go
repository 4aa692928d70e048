package sleep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/rules"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/look"
)

// night is a sleep as it happens, for one student after another.
type night struct {
	job *async.Job
	err error
	// why says why it began, if nobody asked for it.
	why string
	// sleep is the current student's, as far as its events have told. latest is the last word on its stage.
	sleep  model.Sleep
	latest model.Event
	// attempts counts those made since the last word on a stage or a trial.
	attempts int
	usd      float64
	notices  []string
}

// observe reports whether the event tells of something stored.
func (n *night) observe(e model.Event) (stored bool) {
	const mostNotices = 4
	switch {
	case e.Kind == model.SleepProgress:
		if e.Student != n.sleep.Student {
			n.sleep = model.Sleep{Student: e.Student}
		}
		n.latest, n.attempts = e, 0
		n.job.Stage, n.job.Done, n.job.Total = e.Student+" is asleep: "+strings.ToLower(stageName(e.Stage)), e.Position, e.Total
	case e.Sleep != nil:
		n.sleep = *e.Sleep
		return true
	case e.Trial != nil:
		n.attempts = 0
		n.sleep.Trials = append(slices.DeleteFunc(slices.Clone(n.sleep.Trials), func(t model.TrialResult) bool { return t.Trial == e.Trial.Trial }), *e.Trial)
		return true
	case e.Kind == model.AttemptDone:
		n.attempts++
	case e.Kind == model.StepFinished:
		n.usd += e.Output.Spending().USD
	case e.Kind == model.Notice:
		n.notices = append(n.notices[max(len(n.notices)-mostNotices+1, 0):], e.Text)
	case e.Kind == model.Asked:
		e.Question.Answer <- false // nobody need be there
	}
	return false
}

// Start starts some sleeps, one after another. why is given for those that nobody asked for.
func (s *Screen) Start(why string, all ...rules.SleepRun) {
	if refusal := cmp.Or(s.sh.NotInRecording(), look.If(s.sh.Sleeping.Running(), "A sleep is running already. Press x to stop it.")); refusal != "" {
		s.sh.Say(refusal)
		return
	}
	s.Play(func(ctx context.Context, sink model.Sink) (failed error) {
		for _, run := range all {
			_, err := s.backend.Sleep(ctx, run, sink)
			if failed = errors.Join(failed, err); ctx.Err() != nil {
				break
			}
		}
		return failed
	}, nil)
	s.night.why = why
}

// Play draws a sleep from its events. ended is optional.
func (s *Screen) Play(sleep func(context.Context, model.Sink) error, ended func()) {
	n := &night{}
	n.job = s.sh.Pool.Start("Sleep", func(ctx context.Context) error {
		return sleep(ctx, func(e model.Event) {
			if e.Kind != model.StepText {
				s.sh.Pool.Post(func() { s.sh.Stale = n.observe(e) || s.sh.Stale })
			}
		})
	}, func(err error) {
		if n.err, s.sh.Stale = err, true; ended != nil {
			ended()
		} else if s.sh.Current != s {
			s.sh.Say("Sleep has " + cmp.Or(look.If(err == nil, "finished"), "stopped") + ". Press 4 to see what it learned.")
		}
	})
	n.job.Shown, n.job.Stage = true, "falling asleep"
	s.night, s.sh.Sleeping, s.back, s.preview = n, n.job, 0, nil
}

const idleAfter = 15 * time.Minute

// Idler starts a sleep that is due. It asks when a run ends, which may have filled a window,
// and after each idleAfter without a key. Nothing polls: a key only notes the time.
type Idler struct {
	// Active is when the user last did something.
	Active time.Time

	screen *Screen
	query  async.Query
}

// NewIdler returns an idler whose clock is running.
func NewIdler(s *Screen) *Idler {
	i := &Idler{screen: s, Active: time.Now()}
	s.sh.Pool.After(idleAfter, i.ring)
	return i
}

func (i *Idler) ring() {
	wait := idleAfter - time.Since(i.Active)
	if wait <= 0 {
		wait = idleAfter
		i.Ask()
	}
	i.screen.sh.Pool.After(wait, i.ring)
}

// Ask starts the sleeps that are due, unless other work is running.
func (i *Idler) Ask() {
	s, active := i.screen, i.Active
	if len(s.sh.Pool.Jobs()) > 0 {
		return
	}
	async.Load(s.sh.Pool, &i.query, func(ctx context.Context) ([]rules.DueSleep, error) { return s.backend.SleepDue(ctx, active) }, func(due []rules.DueSleep) {
		if len(due) == 0 || len(s.sh.Pool.Jobs()) > 0 {
			return
		}
		var all []rules.SleepRun
		var reasons []string
		for _, d := range due {
			all, reasons = append(all, rules.SleepRun{Student: d.Student, IfDue: true}), append(reasons, d.Student+": "+d.Reason)
		}
		s.Start("It started by itself. "+strings.Join(reasons, "; "), all...)
		s.sh.Say("Sleep was due and has started. Press 4 to watch it, or x to stop it.")
	})
}
