// Package tui is the dashboard.
//
// This package only routes: keys, clicks and updates go to a dialog, a text box or the screen in sight.
// Each screen is a package under internal, with the small interface that it needs.
package tui

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"agentschool/internal/app"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
)

// framesPerSecond keeps a key's wait for the next frame to 8 ms. The renderer rests while nothing changes.
const framesPerSecond = 120

// spareThreads lets the drawing goroutine run beside busy reads. With a thread for each core, a key
// would wait up to 10 ms for Go to preempt one; the kernel wakes a sleeping thread sooner.
const spareThreads = 4

// Run shows the dashboard until the user quits or ctx ends. When it returns,
// all work that it started has ended, so the application may be closed.
func Run(ctx context.Context, a *app.App) (err error) {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareThreads)
	defer runtime.SetDefaultGOMAXPROCS()
	h := newHost(ctx, a)
	defer func() { err = errors.Join(err, h.close()) }()
	_, err = tea.NewProgram(h, tea.WithContext(ctx), tea.WithFPS(framesPerSecond)).Run()
	if err != nil && ctx.Err() == nil && !errors.Is(err, tea.ErrInterrupted) {
		return fmt.Errorf("the dashboard stopped: %w; `school --help` lists the commands that need no terminal", err)
	}
	return nil
}

// host is the Bubble Tea model. It shows the user's own dashboard, or that of the recording in front of it.
type host struct {
	own, guest *root
	recording  *app.App // the guest's, in a throw-away home
	visiting   bool

	width, height int
	tint          look.Style
	colours       bool // the terminal has the greys of a tint
	leaving       int  // how often the user has asked to quit, once that is settled
}

// updatesReady says that a dashboard's pool has updates to apply, or a clock has ticked.
type updatesReady struct{ root *root }

func newHost(ctx context.Context, a *app.App) *host {
	h := &host{own: newRoot(ctx, a)}
	if h.own.quit = func() { h.leaving++ }; h.own.Recording == "" {
		h.own.To.Recording = h.visit
	}
	return h
}

func (h *host) front() *root {
	if h.visiting {
		return h.guest
	}
	return h.own
}

func (h *host) visit() {
	if h.guest != nil {
		h.visiting = true
		h.guest.To.Recording()
		return
	}
	if slices.ContainsFunc(h.own.Pool.Jobs(), func(j *async.Job) bool { return j.Title == opening }) {
		return
	}
	shell.Read(h.own.Shell, opening, func(ctx context.Context) (_ any, err error) {
		h.recording, err = app.OpenDemo(ctx) // set here and not in an update, so that quitting meanwhile still removes the home
		return nil, err
	}, func(any) {
		h.guest, h.visiting = newRoot(h.own.Pool.Context(), h.recording), true
		h.guest.quit = func() {
			h.visiting = false
			h.guest.player.Paused.Store(true)
		}
		h.own.Cmds = append(h.own.Cmds, listen(h.guest))
	})
}

const opening = "Opening the recording"

// close ends all work, and then removes the recording if it was opened.
func (h *host) close() error {
	if h.own.Pool.Close(); h.guest != nil {
		h.guest.Pool.Close()
	}
	if h.recording == nil {
		return nil
	}
	return h.recording.Close()
}

func listen(r *root) tea.Cmd {
	ticking := len(r.Pool.Jobs()) > 0
	return func() tea.Msg {
		r.Pool.Wait(ticking)
		return updatesReady{r}
	}
}

func (h *host) Init() tea.Cmd { return tea.Batch(listen(h.own), tea.RequestBackgroundColor) }

func (h *host) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if h.leaving > 0 {
		if _, pressed := msg.(tea.KeyPressMsg); pressed { // asked twice, it gives the terminal back and leaves the waiting to Run
			return h, tea.Quit
		}
		return h, nil
	}
	r := h.front()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		h.width, h.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		h.colours = msg.Profile >= colorprofile.ANSI256
	case tea.BackgroundColorMsg:
		h.tint = look.Tint(msg.IsDark())
	case updatesReady:
		r = msg.root
		r.apply()
		r.Cmds = append(r.Cmds, listen(r))
	case tea.KeyPressMsg:
		if h.visiting && msg.String() == "ctrl+c" {
			h.guest.quit()
			r = h.own
		}
		r.take(msg)
	default:
		r.take(msg)
	}
	cmds := r.Cmds
	if r.Cmds = nil; h.leaving > 0 {
		return h, func() tea.Msg {
			h.own.Pool.Close()
			return tea.Quit()
		}
	}
	return h, tea.Batch(cmds...)
}

func (h *host) View() tea.View {
	r := h.front()
	if h.colours {
		r.Tint = h.tint
	}
	if h.leaving > 0 {
		r.Say("Stopping the work in progress…")
	}
	view := tea.NewView(strings.Join(r.frame(h.width, h.height), "\n"))
	if view.AltScreen, view.WindowTitle = true, "Agent School"; r.Mouse() {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}
