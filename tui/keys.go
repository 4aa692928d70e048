package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentschool/internal/report/words"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// take routes a key, a paste or the mouse.
func (r *root) take(msg tea.Msg) {
	switch msg := msg.(type) {
	case shell.Resumed:
		msg()
	case tea.PasteMsg:
		r.typeIn(msg)
	case tea.KeyPressMsg:
		if r.Notice = (words.Line{}); r.idler != nil {
			r.idler.Active = time.Now()
		}
		if msg.String() == "ctrl+c" {
			r.interrupt()
		} else if !r.typeIn(msg) {
			r.press(msg)
		}
	case tea.MouseClickMsg:
		r.click(msg.Mouse())
	case tea.MouseWheelMsg:
		r.wheel(msg.Mouse())
	}
	r.settle()
}

// interrupt is ctrl+c, which works everywhere. A second one answers the question that the first has asked.
func (r *root) interrupt() {
	if len(r.Dialogs) > 0 {
		if m, ok := r.Dialogs[0].(*widget.Message); ok && m.Title == quitTitle {
			r.quit()
			return
		}
	}
	r.askToQuit()
}

// editor returns the text box that has the focus, or nil.
func (r *root) editor() *widget.Editor {
	if focus := r.Current.Panes().Focus; focus != nil {
		editor, _ := focus.Body.(*widget.Editor)
		return editor
	}
	return nil
}

// list returns the list that a filter would narrow, or nil.
func (r *root) list() *widget.List {
	if screen, ok := r.Current.(interface{ List() *widget.List }); ok {
		return screen.List()
	}
	return nil
}

// typeIn gives a key or a paste to a dialog, the filter or a text box, and reports whether one took it.
func (r *root) typeIn(msg tea.Msg) bool {
	press, _ := msg.(tea.KeyPressMsg)
	switch {
	case len(r.Dialogs) > 0:
		if closed, then := r.Dialogs[0].Type(msg); closed {
			if r.Dialogs = r.Dialogs[1:]; then != nil {
				then()
			}
		}
	case r.filter != nil && r.list() != nil:
		switch m, moves := widget.MotionOf(press.String()); {
		case press.Code == tea.KeyEnter:
			r.filter = nil
		case press.Code == tea.KeyEscape:
			r.filter = nil
			r.list().SetFilter("")
		case moves && (press.Code == tea.KeyUp || press.Code == tea.KeyDown):
			r.list().Move(m)
		default:
			r.filter.Type(msg)
			r.list().SetFilter(r.filter.Value())
		}
	default:
		r.filter = nil
		return r.editor() != nil && r.editor().Type(msg)
	}
	return true
}

func (r *root) press(press tea.KeyPressMsg) {
	deck, name := r.Current.Panes(), press.String()
	switch k := keys.Find(press); k {
	case nil:
	case keys.Screens:
		r.Show(r.tabs()[name[0]-'1'])
	case keys.Pane:
		deck.Turn(map[string]int{"tab": 1, "shift+tab": -1}[name])
	case keys.Move, keys.Jump:
		if m, _ := widget.MotionOf(name); deck.Focus != nil {
			deck.Focus.Body.Move(m)
		}
	case keys.Enlarge:
		deck.Enlarged = !deck.Enlarged
	case keys.Commands:
		r.Open(r.palette())
	case keys.Help:
		r.Open(r.help())
	case keys.Quit:
		r.askToQuit()
	default:
		r.do(k)
	}
}

// do does what a key means here, or says why it cannot.
func (r *root) do(k *keys.Key) {
	actions := r.actions()
	at := slices.IndexFunc(actions, func(a keys.Action) bool { return a.Key == k })
	switch {
	case k.Changes && r.Recording != "":
		r.Say(r.NotInRecording())
	case at < 0:
		r.Say(k.Otherwise)
	case actions[at].Why != "":
		r.Say(actions[at].Why)
	default:
		actions[at].Do()
	}
}

// actions lists what can be done now. For each key, the first that can be done stands, or else the first.
func (r *root) actions() (actions []keys.Action) {
	var all []keys.Action
	if r.player != nil {
		all = r.player.Actions()
	}
	deck := r.Current.Panes()
	if deck.Enlarged {
		all = append(all, keys.Back.Does("shrink", func() { deck.Enlarged = false }))
	}
	if deck.Focus != nil {
		all = append(all, deck.Focus.Body.Actions()...)
	}
	for _, a := range slices.Concat(all, r.Current.Actions(), r.anywhere()) {
		switch at := slices.IndexFunc(actions, func(b keys.Action) bool { return a.Key == b.Key && (a.Key != nil || a.Name == b.Name) }); {
		case at < 0:
			actions = append(actions, a)
		case actions[at].Why != "" && a.Why == "" && (a.Key == keys.Enter || a.Key == keys.Stop):
			actions[at] = a
		}
	}
	return actions
}

// anywhere lists what each key does where the screen has nothing more particular.
func (r *root) anywhere() (actions []keys.Action) {
	if list := r.list(); list != nil {
		actions = append(actions, keys.Filter.Does("filter", func() { r.filter = widget.NewInput(list.Filter()) }))
		if list.Filter() != "" {
			actions = append(actions, keys.Back.Does("clear the filter", func() { list.SetFilter("") }))
		}
	}
	if len(r.Trail) > 0 {
		actions = append(actions, keys.Back.Does("back", r.Back))
	}
	if jobs := r.Pool.Jobs(); len(jobs) > 0 {
		job := jobs[len(jobs)-1]
		actions = append(actions, keys.Stop.Does("stop", func() { r.AskToStop(job.Title, job.Cancel) }).QuietIf(job.Elapsed() < brief))
	}
	return append(actions,
		keys.New.Does("new task", r.To.NewTask).QuietIf(true),
		keys.Test.Does("test", func() { r.Test("") }).QuietIf(true),
		keys.Compare.Does("compare", func() { r.To.Compare("") }).QuietIf(true),
		keys.Sleep.Does("sleep", func() { r.To.Sleep("") }).QuietIf(true),
		r.Action(keys.Models, "models", "setup", nil).QuietIf(true))
}

func (r *root) click(m tea.Mouse) {
	if m.Button != tea.MouseLeft || len(r.Dialogs) > 0 {
		return
	}
	r.filter = nil
	if tab := slices.IndexFunc(r.tabEdges, func(edge int) bool { return m.X < edge }); m.Y == 0 && tab >= 0 {
		r.Show(r.tabs()[tab])
	} else if pane, x, y := r.Current.Panes().At(m.X, m.Y-1); pane != nil {
		r.Current.Panes().Focus = pane
		pane.Body.Click(x, y)
	}
}

// wheel scrolls the pane under the pointer, or moves in a dialog.
func (r *root) wheel(m tea.Mouse) {
	const lines = 3
	code, vertical := map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}[m.Button]
	if !vertical {
		return
	}
	press := tea.KeyPressMsg{Code: code}
	if len(r.Dialogs) > 0 {
		r.typeIn(press)
	} else if pane, _, _ := r.Current.Panes().At(m.X, m.Y-1); pane != nil {
		motion, _ := widget.MotionOf(press.String())
		pane.Body.Move(motion)
		for i := 1; i < lines; i++ {
			if text, ok := pane.Body.(*widget.Text); ok {
				text.Move(motion)
			}
		}
	}
}
