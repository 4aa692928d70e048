package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentschool/internal/app/records"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
)

// Backend is what a player needs.
type Backend interface {
	Highlights(context.Context) ([]records.Conversation, error)
	Sleeps(context.Context) ([]model.Sleep, error)
	Trials(ctx context.Context, student string) ([]model.RuleTrial, error)
}

// Player plays a recording's task, review and sleep on their own screens, and ends on the student that slept.
type Player struct {
	Clock
	Shell   *shell.Shell
	Backend Backend
	Screen  interface {
		shell.Screen
		Play(sleep func(context.Context, model.Sink) error, ended func())
	}

	playing bool
	// led is the screen that the player last showed. Once the user has gone elsewhere, it leaves them there.
	led shell.Screen
}

// dwell is how long a finished scene stays in sight, and beat how long a turn waits for the next.
const dwell, beat = 4 * time.Second, 2500 * time.Millisecond

// recording is all that is played.
type recording struct {
	conversations []records.Conversation
	slept         model.Sleep
	trials        []model.RuleTrial
}

// Play starts from the beginning, or goes on if it was paused.
func (p *Player) Play() {
	if p.Paused.Store(false); p.playing {
		return
	}
	p.playing, p.led = true, p.Shell.Current
	p.Shell.Queue.Clear()
	shell.Read(p.Shell, "Reading the recording", p.read, p.next)
}

func (p *Player) read(ctx context.Context) (r recording, err error) {
	if r.conversations, err = p.Backend.Highlights(ctx); err != nil {
		return r, err
	}
	sleeps, err := p.Backend.Sleeps(ctx)
	if err != nil || len(sleeps) == 0 {
		return r, err
	}
	r.slept = slices.MaxFunc(sleeps, func(a, b model.Sleep) int { return len(a.Trials) - len(b.Trials) })
	r.trials, err = p.Backend.Trials(ctx, r.slept.Student)
	return r, err
}

// lead changes the screen, unless the user has taken over.
func (p *Player) lead(show func()) {
	if p.Shell.Current == p.led && len(p.Shell.Dialogs) == 0 {
		show()
		p.Shell.Trail, p.led = nil, p.Shell.Current
	}
}

func (p *Player) after(d time.Duration, then func()) {
	async.Load(p.Shell.Pool, &async.Query{}, func(ctx context.Context) (any, error) { return nil, p.Wait(ctx, d) }, func(any) { then() })
}

// next plays the first scene that is left.
func (p *Player) next(r recording) {
	if len(r.conversations) > 0 {
		c := r.conversations[0]
		r.conversations = r.conversations[1:]
		first := c.Turns[0].Attempt
		t := &thread.Thread{ID: c.ID, Statement: c.Statement, Review: c.Review, Task: first.TaskInfo.ID, Live: first.Purpose == model.Live}
		p.turns(t, c.Turns, func() { p.next(r) })
		p.lead(func() { p.Shell.To.Thread(t) })
		return
	}
	if r.slept.ID == 0 {
		p.playing = false
		return
	}
	p.Screen.Play(func(ctx context.Context, sink model.Sink) error { return p.Sleep(ctx, r.slept, r.trials, sink) }, func() {
		p.after(dwell, func() {
			p.lead(func() { p.Shell.To.Student(r.slept.Student) })
			p.playing = false
		})
	})
	p.lead(func() { p.Shell.Show(p.Screen) })
}

func (p *Player) turns(t *thread.Thread, turns []records.Turn, then func()) {
	t.Open(turns[0].Attempt.Student, turns[0].Said)
	p.Shell.Queue.Add(queue.Request{
		Title: t.Title(), Thread: t,
		Do: func(ctx context.Context, sink model.Sink) (string, error) { return "", p.Turn(ctx, turns[0], sink) },
		Ended: func(*queue.Run) {
			if len(turns) > 1 {
				p.after(beat, func() { p.turns(t, turns[1:], then) })
			} else {
				p.after(dwell, then)
			}
		},
	})
}

// Actions lists the player's keys.
func (p *Player) Actions() []keys.Action {
	if !p.playing {
		return []keys.Action{keys.Resume.Does("play again", p.Play)}
	}
	paused := p.Paused.Load()
	return []keys.Action{keys.Resume.Does(cmp.Or(look.If(paused, "play"), "pause"), func() { p.Paused.Store(!paused) })}
}

// State says whether the recording is playing, and is empty once it has ended.
func (p *Player) State() string {
	return look.If(p.playing, cmp.Or(look.If(p.Paused.Load(), "‖ paused"), "▸ sped up"))
}
