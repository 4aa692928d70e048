package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app"
	"agentschool/internal/app/core"
	"agentschool/internal/app/rules"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/browse"
	"agentschool/tui/internal/commands"
	"agentschool/tui/internal/home"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/replay"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/sleep"
	"agentschool/tui/internal/students"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

// root wires the screens to one application.
type root struct {
	*shell.Shell
	app      *app.App
	home     *home.Screen
	work     *work.Screen
	students *students.Screen
	sleep    *sleep.Screen
	idler    *sleep.Idler   // nil in a recording
	player   *replay.Player // nil outside one
	quit     func()

	filter   *widget.Input // set while a filter is being typed
	placing  async.Query
	reading  async.Reads // what the last unasked refresh began
	tabEdges []int       // the column at which each tab ends, as last drawn
}

// pollEvery is how often the database is asked whether another process has written to it.
const pollEvery = time.Second

func newRoot(ctx context.Context, a *app.App) *root {
	sh := shell.New(ctx)
	sh.Recording = a.Recording()
	r := &root{Shell: sh, app: a, home: home.New(sh, a), work: work.New(sh, a), students: students.New(sh, a), sleep: sleep.New(sh, a)}
	sh.To = shell.Links{
		Attempt: r.work.OpenAttempt, Thread: r.work.OpenThread, Student: r.students.Open, Compare: r.students.Compare,
		Sleep: r.sleep.Preview, Rule: r.sleep.OpenRule, NewTask: r.home.NewTask,
		Attempts:    func(heading string, f model.AttemptFilter) { browse.Attempts(sh, a, heading, f) },
		Steps:       func(id int64) { browse.Steps(sh, a, id) },
		Escalations: func(filter string) { browse.Escalations(sh, a, filter) },
		Plan:        func(id int64) { browse.Plans(sh, a, id) },
	}
	sh.Commands = commands.All(sh, a, func(run rules.SleepRun) {
		r.sleep.Start("", run)
		sh.Visit(r.sleep)
	})
	sh.Queue.Asked, sh.Queue.Ended = r.work.Asked, r.ended
	r.readPlace()
	sh.Show(r.home)
	if sh.Recording == "" {
		r.idler = sleep.NewIdler(r.sleep)
		sh.Pool.Watch(pollEvery, a.Revision, func() { sh.Stale = true })
	} else {
		r.player = &replay.Player{Shell: sh, Backend: a, Screen: r.sleep}
		sh.To.Recording = r.player.Play
		r.player.Play()
	}
	return r
}

// tabs lists the screens that the digits open.
func (r *root) tabs() []shell.Screen { return []shell.Screen{r.home, r.work, r.students, r.sleep} }

var tabNames = []string{"Home", "Work", "Students", "Sleep"}

func (r *root) readPlace() {
	async.Load(r.Pool, &r.placing, r.app.Place, func(p core.Place) { r.Place = p })
}

// ended tells of a run that has ended out of sight, and asks whether sleep is now due.
func (r *root) ended(run *queue.Run) {
	if r.idler == nil {
		return
	}
	if !r.work.Shows(run) {
		r.Say(fmt.Sprintf("%s: %s. Press 2 to see it.", run.Title, cmp.Or(look.If(run.Err == nil, "done"), "stopped")))
	}
	if r.idler.Active = time.Now(); !run.Stopped() { // who stops a run wants the machine back
		r.Pool.Post(r.idler.Ask)
	}
}

// apply runs the updates from background work.
func (r *root) apply() {
	r.Pool.Apply()
	r.settle()
}

// settle follows every update and key.
func (r *root) settle() {
	r.work.Follow()
	// A refresh cancels the one before it, so under a stream of changes none would ever end.
	if r.Stale && !r.reading.Pending() {
		r.Stale = false
		r.reading = r.Pool.Gather(func() {
			r.readPlace()
			r.Refresh()
		})
	}
}

// askToQuit quits at once, unless work is running.
func (r *root) askToQuit() {
	var running []string
	for _, job := range r.Pool.Jobs() {
		running = append(running, "- "+job.Title)
	}
	if len(running) == 0 || r.Recording != "" {
		r.quit()
		return
	}
	r.Dialogs = slices.Insert(r.Dialogs, 0, widget.Dialog(&widget.Message{Title: quitTitle, Verb: "stop it and quit", Confirm: r.quit, Draw: func(p *look.Page) {
		p.Text(look.Plain, 0, strings.Join(running, "\n")+"\n\nWhat is finished is kept. Next time, Home offers to continue the rest.")
	}}))
}

const quitTitle = "Quit while work is running?"
