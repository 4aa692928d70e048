// Package shell is what the frame lends to every screen: background work, notices, dialogs, commands and the way to other screens.
package shell

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentschool/internal/app/core"
	"agentschool/internal/host/editor"
	"agentschool/internal/report/words"
	"agentschool/internal/text/plain"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// Screen is one page of the dashboard.
type Screen interface {
	// Refresh starts to read what the screen shows. It is called when the screen comes into sight, and when something has been stored.
	Refresh()
	// Layout arranges the screen's panes. It is called for every frame.
	Layout(width, height int) widget.Box
	Panes() *widget.Deck
	// Actions lists what can be done now. The pane in focus has the first say on a key, and the frame the last.
	Actions() []keys.Action
	// Terms explains the words on the screen, for the help.
	Terms() [][2]string
}

// Links lead to other screens, so that no screen imports another. Esc comes back.
type Links struct {
	// Attempt and Thread open a conversation in Work.
	Attempt func(id int64)
	Thread  func(*thread.Thread)
	// Attempts lists the attempts behind a figure, under a heading such as "junior in strings".
	Attempts func(heading string, f model.AttemptFilter)
	// Steps shows every step of an attempt, with its prompts.
	Steps func(id int64)
	// Escalations lists those that have some words, and Plan shows one plan.
	Escalations func(filter string)
	Plan        func(id int64)
	// Student opens a student's profile, and Compare asks whom to set beside it.
	Student, Compare func(name string)
	// Sleep previews the sleep of a student, or of all. Rule shows one of its rules.
	Sleep func(student string)
	Rule  func(id int64)
	// NewTask goes to the box for a new task, and Recording to the recording.
	NewTask, Recording func()
}

// Shell is the state that the screens share. Only the drawing goroutine may use it.
type Shell struct {
	Pool  *async.Pool
	Queue *queue.Queue
	// Fits queues the reads that fit abilities.
	Fits async.Turns
	To   Links
	// Commands is the palette's table.
	Commands []Command
	Place    core.Place
	// Recording labels the recorded home that is shown, and is empty for the user's own.
	Recording string
	// Sleeping is the job of the latest sleep, or nil.
	Sleeping *async.Job
	// Tint shades a chart, if the terminal's background is known.
	Tint look.Style
	// MouseToggled reverses the config's choice for this session.
	MouseToggled bool
	// Stale asks for the screen in sight to be refreshed.
	Stale bool

	// Current is the screen in sight, and Trail holds those that led to it, the latest last.
	Current Screen
	Trail   []Screen
	// Dialogs holds the one in sight, and then any that wait behind it.
	Dialogs []widget.Dialog
	// Notice is shown above the footer until the next key.
	Notice words.Line
	// Cmds is what the last key or update asks of the terminal.
	Cmds []tea.Cmd

	typed     map[string]widget.Values // by command, the answers that its form last had
	refreshed map[Screen]time.Time     // since anything was last stored
}

// New returns a shell whose work ends with ctx.
func New(ctx context.Context) *Shell {
	pool := async.NewPool(ctx)
	s := &Shell{Pool: pool, Fits: async.NewTurns(), typed: map[string]widget.Values{}, refreshed: map[Screen]time.Time{}}
	s.Queue = &queue.Queue{Pool: pool, Stored: func() { s.Stale = true }}
	return s
}

// Show goes to a screen, and forgets the way back.
func (s *Shell) Show(screen Screen) {
	s.Current, s.Trail = screen, nil
	s.refreshIfOld()
}

// staleAfter is how long a screen's figures are shown again unread, if nothing was stored meanwhile.
const staleAfter = 30 * time.Second

// refreshIfOld saves reading a screen again when the user only looked away, which on a long record would slow the next keys.
func (s *Shell) refreshIfOld() {
	if time.Since(s.refreshed[s.Current]) > staleAfter {
		s.refreshed[s.Current] = time.Now()
		s.Current.Refresh()
	}
}

// Refresh reads the screen in sight again, and has the others read when they next come into sight.
func (s *Shell) Refresh() {
	clear(s.refreshed)
	s.refreshIfOld()
}

// Visit goes to a screen so that esc comes back.
func (s *Shell) Visit(screen Screen) {
	if screen != s.Current {
		s.Current, s.Trail = screen, append(s.Trail, s.Current)
	}
	screen.Refresh()
}

// Back returns to the screen that led to this one, if any did.
func (s *Shell) Back() {
	if last := len(s.Trail) - 1; last >= 0 {
		s.Current, s.Trail = s.Trail[last], s.Trail[:last]
		s.Current.Refresh()
	}
}

// Say shows a notice.
func (s *Shell) Say(text string) { s.Notice = words.Line{Text: s.Advise(text, model.Advice{})} }

// Fail shows an error, with its next step.
func (s *Shell) Fail(err error) { s.Notice = words.Line{Tone: words.Bad, Text: s.Explain(err)} }

// Open shows a dialog, once any that is open has closed.
func (s *Shell) Open(d widget.Dialog) { s.Dialogs = append(s.Dialogs, d) }

// Confirm asks before something is done. verb says what enter does.
func (s *Shell) Confirm(title, text, verb string, do func()) {
	s.Open(&widget.Message{Title: title, Verb: verb, Confirm: do, Draw: func(p *look.Page) { p.Text(look.Plain, 0, look.Clip(text, look.Medium)) }})
}

// Report shows a result: in a dialog if it is too long for a notice.
func (s *Shell) Report(title, text string) {
	if text = strings.TrimSpace(text); len(text) > 200 || strings.Contains(text, "\n") {
		s.Confirm(title, s.Advise(text, model.Advice{}), "", nil)
	} else {
		s.Say(text)
	}
}

// Copy puts text on the clipboard, through the terminal, which works over SSH too.
func (s *Shell) Copy(what, drawn string) {
	s.Cmds = append(s.Cmds, tea.SetClipboard(plain.Text(drawn)))
	s.Say("Copied " + what + ".")
}

// NotInRecording says why nothing can be run or changed, or is empty outside a recording.
func (s *Shell) NotInRecording() string {
	return look.If(s.Recording != "", "This is a recording, so nothing can be run or changed. Press q to leave it.")
}

// refused reports whether this is a recording, and then says so.
func (s *Shell) refused() bool {
	if s.Recording != "" {
		s.Say(s.NotInRecording())
	}
	return s.Recording != ""
}

// Do changes something in the background. It reports its own failure, and calls done only if it succeeds.
func Do[T any](s *Shell, title string, do func(context.Context) (T, error), done func(T)) *async.Job {
	if s.refused() {
		return nil
	}
	return start(s, title, do, done, s.Fail)
}

// Read is Do for work that changes nothing.
func Read[T any](s *Shell, title string, read func(context.Context) (T, error), done func(T)) {
	start(s, title, read, done, s.Fail)
}

func start[T any](s *Shell, title string, do func(context.Context) (T, error), done func(T), failed func(error)) (job *async.Job) {
	var result T
	job = s.Pool.Start(title, func(ctx context.Context) (err error) {
		result, err = do(ctx)
		return err
	}, func(err error) {
		switch s.Stale = true; {
		case err == nil:
			done(result)
		case job.Cancelled:
			s.Say("Stopped: " + title + ".")
		default:
			failed(err)
		}
	})
	return job
}

// Watch queues a run, and shows it in Work.
func (s *Shell) Watch(r queue.Request) {
	if !s.refused() {
		s.To.Thread(s.Queue.Add(r).Thread)
	}
}

// AskToStop stops running work once the user has agreed.
func (s *Shell) AskToStop(title string, stop func()) {
	s.Confirm("Stop this?", title+"\n\nWhat is finished is kept, and it can go on from there later.", "stop it", stop)
}

// Resumed is what to do now that another program has given the terminal back.
type Resumed func()

// Edit hands the terminal to the user's editor.
func (s *Shell) Edit(dir string, files []string, done func(error)) {
	s.Cmds = append(s.Cmds, tea.ExecProcess(editor.Command(dir, files...), func(err error) tea.Msg {
		if err != nil {
			err = fmt.Errorf("the editor ended with an error (%w); VISUAL or EDITOR names the editor", err)
		}
		return Resumed(func() { done(err) })
	}))
}

// Unready draws a read that has nothing to show because it failed or is still loading, and is empty otherwise.
func (s *Shell) Unready(q *async.Query, have bool, width int) string {
	switch {
	case q.Err != nil:
		return look.Bad("✗") + look.Plain.Block(s.Explain(q.Err)+"\n\nTo try again, press : and choose “Read everything again”.", 2, width)[1:]
	case q.Pending && !have:
		return look.Faint("Loading…")
	}
	return ""
}

// Mouse reports whether the dashboard takes the mouse.
func (s *Shell) Mouse() bool { return s.Place.Mouse != s.MouseToggled }

// Folder is the working folder, as a shell would write it.
func (s *Shell) Folder() string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(s.Place.Folder+"/", home+"/") {
		return "~" + strings.TrimPrefix(s.Place.Folder, home)
	}
	return s.Place.Folder
}
