package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentschool/tui/internal/widget"
)

// root routes keys to the key table, and background updates to the screens.
type root struct {
	*shell
	setup    *setupScreen
	session  *sessionScreen
	attempts *attemptsScreen
	profile  *profileScreen
	memory   *memoryScreen
	library  *libraryScreen
	runForm  *runForm
	results  *results
	idler    *idler

	keys []binding

	filter        *widget.Input // set while a filter is being typed
	help          *widget.Pane  // set while the help is shown
	quits         int           // how often the user has asked to quit
	cmd           tea.Cmd       // what the last key asks of the terminal
	width, height int
}

// updatesReady says that the pool has updates to apply, or a clock has ticked.
type updatesReady struct{}

func newRoot(ctx context.Context, b backend) *root {
	r := &root{shell: newShell(ctx)}
	r.session = newSession(r.shell, b)
	r.attempts = newAttempts(r.shell, b)
	r.profile = newProfile(r.shell, b)
	r.memory = newMemory(r.shell, b)
	r.idler = newIdler(r.memory)
	r.results = &results{shell: r.shell, backend: b}
	toSession := func() { r.show(r.session) }
	r.runForm = newRunForm(r.shell, b, r.session, toSession)
	r.library = newLibrary(r.shell, b, r.session, toSession)
	r.setup = newSetup(r.shell, b, func() {
		if r.current == r.setup {
			toSession()
		}
	})
	escalations := newEscalations(r.shell, b)
	plans := newPlans(r.shell, b, r.session, toSession)
	r.add(&overviewScreen{shell: r.shell}, r.session, r.profile, escalations, r.memory, plans, r.library, r.attempts)
	r.keys = slices.Concat(r.profile.keys(), r.memory.keys(), escalations.keys(), plans.keys(), examKeys(r, b), transferKeys(r, b), keyTable())
	r.goTo(overviewTitle)
	if b.FirstRun() {
		r.showSetup()
	}
	return r
}

func (r *root) showSetup() {
	r.show(r.setup)
	r.setup.look()
}

func (r *root) Init() tea.Cmd { return r.listen() }

func (r *root) listen() tea.Cmd {
	ticking := len(r.pool.Jobs()) > 0
	return func() tea.Msg {
		r.pool.Wait(ticking)
		return updatesReady{}
	}
}

func (r *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		r.width, r.height = msg.Width, msg.Height
	case updatesReady:
		if r.quits == 0 {
			r.apply()
			return r, r.listen()
		}
	case editorClosed:
		r.session.edited(msg)
	case tea.PasteMsg:
		r.typeIn(msg)
	case tea.KeyPressMsg:
		r.cmd = nil
		r.press(msg)
		return r, r.leave()
	}
	return r, nil
}

func (r *root) apply() bool {
	applied := r.pool.Apply()
	r.idler.follow(r.session.job)
	if r.stale {
		r.stale = false
		r.current.refresh()
	}
	return applied
}

// leave keeps the frame up while work stops. Asked twice, it gives the
// terminal back at once and leaves the waiting to Run.
func (r *root) leave() tea.Cmd {
	switch r.quits {
	case 0:
		return r.cmd
	case 1:
		return func() tea.Msg {
			r.pool.Close()
			return tea.Quit()
		}
	}
	return tea.Quit
}

// scopes lists the parts of the key table that apply now, the first winning.
func (r *root) scopes() []string {
	switch {
	case r.form != nil:
		return []string{inForm, always}
	case r.filter != nil:
		return []string{inFilter, always}
	case r.help != nil:
		return []string{inHelp, moving, always}
	}
	return r.screenScopes()
}

func (r *root) screenScopes() []string {
	switch _, listsAttempts := r.current.(attemptLister); {
	case r.current == r.session && r.session.question() != nil:
		return []string{inQuestion, anyScreen, moving, always}
	case listsAttempts:
		return []string{onAttempt, r.current.title(), anyScreen, moving, always}
	}
	return []string{r.current.title(), anyScreen, moving, always}
}

func (r *root) press(key tea.KeyPressMsg) {
	r.notice, r.idler.active = "", time.Now()
	if r.quits > 0 {
		r.quits++
		return
	}
	for _, b := range r.bindings(r.scopes()) {
		if !slices.Contains(b.keys, key.String()) {
			continue
		}
		if why := b.whyNot(r); why != "" {
			r.say(why)
		} else {
			b.do(r, key.String())
		}
		return
	}
	r.typeIn(key)
}

func (r *root) typeIn(msg tea.Msg) {
	switch {
	case r.form != nil:
		r.form.Type(msg)
	case r.filter != nil:
		r.filter.Type(msg)
		r.current.list().SetFilter(r.filter.Value())
	}
}

// goBack closes a detail or clears a filter, or else returns to the screen that opened this one.
func (r *root) goBack() {
	if r.current.list().CanGoBack() {
		r.move(widget.Out)
	} else {
		r.back()
	}
}

func (r *root) move(m widget.Motion) {
	if r.help != nil {
		r.help.Move(m)
	} else {
		r.current.list().Move(m)
	}
}
