// Package home is the Home screen: who can be trusted with what, what needs the user, what is running, and a box for a new task.
package home

import (
	"context"
	"slices"
	"strconv"

	"agentschool/internal/agent/setup"
	"agentschool/internal/app/records"
	"agentschool/internal/app/runs"
	"agentschool/internal/app/status"
	"agentschool/internal/config"
	"agentschool/internal/report/card"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/compose"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// Backend is what the screen needs.
type Backend interface {
	compose.Backend
	FirstRun() bool
	Survey(ctx context.Context, servers []string) setup.Survey
	Map(ctx context.Context, course string) (card.Map, error)
	Glance(context.Context) (status.Status, error)
	Conversations(context.Context) ([]records.Conversation, error)
	EverydayWork(ctx context.Context, limit int) ([]model.Piece, error)
	WaitingEscalation(ctx context.Context, id int64) (model.Escalation, error)
	Actions(context.Context) ([]model.Action, []error, error)
	Intake(context.Context, *runs.LiveRequest) (runs.LiveRun, error)
	RunLive(context.Context, runs.LiveRun, model.Sink) error
}

// Screen is the Home screen.
type Screen struct {
	sh      *shell.Shell
	backend Backend

	overview      *status.Status
	conversations []records.Conversation
	pieces        []model.Piece
	// firstRun is set while there is no config. found then names the models that this machine offers.
	firstRun                            bool
	found                               []string
	summing, listing, looking, watching async.Query
	sending                             *async.Job

	deck              widget.Deck
	grid              *grid
	trust, needs, now widget.Pane
	box               *compose.Box
	wide              bool
}

// New returns the screen. On a first run it starts to look for models.
func New(sh *shell.Shell, backend Backend) *Screen {
	s := &Screen{sh: sh, backend: backend, firstRun: backend.FirstRun()}
	s.grid = &grid{screen: s}
	s.trust = widget.Pane{Title: "Who can be trusted with what", Body: s.grid}
	s.needs = widget.Pane{Title: "Needs you", Body: besideMap{&widget.Sheet{Draw: s.drawNeeds}, s}}
	s.now = widget.Pane{Title: "Now", Body: &widget.Sheet{Draw: s.drawNow}}
	s.box = compose.New(sh, backend, s.send)
	s.box.Title, s.box.Options, s.box.Leave = "New task", s.options, func() { s.deck.Focus = &s.needs }
	if s.deck.Focus = &s.needs; s.firstRun {
		async.Load(sh.Pool, &s.looking, func(ctx context.Context) (setup.Survey, error) { return backend.Survey(ctx, nil), nil }, func(survey setup.Survey) {
			for _, offer := range survey.Offers { // the recommended come first
				if len(offer.Pull) == 0 && !config.BuiltIn(offer.Student) && !slices.Contains(s.found, offer.Student) {
					s.found = append(s.found, offer.Student)
				}
			}
			for _, m := range survey.Models {
				if !m.Hosted && !slices.Contains(s.found, m.Name) { // a provider lists hundreds
					s.found = append(s.found, m.Name)
				}
			}
		})
	}
	return s
}

// besideMap is a list with no use for left and right, so it hands them to the map, which may have more students than fit.
type besideMap struct {
	*widget.Sheet
	screen *Screen
}

// View implements widget.Body. Its border says where the things are that have no screen of their own.
func (b besideMap) View(width, height int, focused bool) (drawn, place string) {
	drawn, place = b.Sheet.View(width, height, focused)
	return drawn, look.Facts("press : for plans and exports", place)
}

// Move implements widget.Body.
func (b besideMap) Move(m widget.Motion) {
	if m != widget.Left && m != widget.Right {
		b.Sheet.Move(m)
		return
	}
	b.screen.deck.Focus = &b.screen.trust
	b.screen.grid.Move(m)
}

// Panes implements shell.Screen.
func (s *Screen) Panes() *widget.Deck { return &s.deck }

// Terms implements shell.Screen.
func (*Screen) Terms() [][2]string {
	return [][2]string{
		{"student", "A model or a coding agent that does the work. baseline is a simple search that needs no model."},
		{"● trust", "It surely solves 8 in 10 such tasks, or more."},
		{"◐ check", "It solves a fair share, but read its work first."},
		{"○ avoid", "It surely solves under half."},
		{"? too few", "Too few tasks to say. Press t to test it on more."},
		{"54/93", "It solved 54 of 93 different tasks. A task that it had several times counts once."},
		{"course", "A set of tasks with tests, to practise on and to sit exams on."},
	}
}

// Refresh implements shell.Screen.
func (s *Screen) Refresh() {
	s.grid.read()
	var firstRun bool
	async.Load(s.sh.Pool, &s.summing, async.InTurn(s.sh.Fits, func(ctx context.Context) (status.Status, error) {
		firstRun = s.backend.FirstRun()
		return s.backend.Glance(ctx)
	}), func(overview status.Status) { s.overview, s.firstRun = &overview, firstRun })
	async.Load(s.sh.Pool, &s.watching, func(ctx context.Context) ([]model.Piece, error) { return s.backend.EverydayWork(ctx, 1) },
		func(latest []model.Piece) { s.pieces = latest })
	async.Load(s.sh.Pool, &s.listing, s.backend.Conversations,
		func(all []records.Conversation) {
			s.conversations = all
			for _, c := range all {
				if !c.Review && !slices.Contains(s.box.History, c.Statement) {
					s.box.History = append(s.box.History, c.Statement)
				}
			}
		})
}

// Layout implements shell.Screen.
func (s *Screen) Layout(width, height int) widget.Box {
	s.wide = width >= widget.Wide
	s.trust.Note, s.box.Note = look.Faint.Line(s.grid.note()), s.box.Summary()
	s.box.Placeholder = "What should be done? Your files stay as they are until you apply it."
	if s.deck.Focus != &s.box.Pane {
		s.box.Placeholder = "Press n to give a student a task in " + s.sh.Folder() + "."
	}
	if s.needs.Note = ""; s.overview != nil && len(s.overview.Waiting) > 0 {
		s.needs.Note = look.Warn(strconv.Itoa(len(s.overview.Waiting)))
	}
	middle := widget.Of(&s.needs)
	if s.wide {
		middle = widget.Row(middle, widget.Of(&s.now).Sized(width*9/20))
	}
	rest := 12
	if !s.wide && s.needs.Note == "" && !s.firstRun && len(s.sh.Queue.Active()) == 0 { // it holds one suggestion
		rest = 8
	}
	return widget.Stack(widget.Of(&s.trust).Sized(min(s.grid.height()+2, height-rest)), middle, widget.Of(&s.box.Pane).Sized(s.box.Height(width)))
}

// Actions implements shell.Screen.
func (s *Screen) Actions() []keys.Action {
	return []keys.Action{
		keys.New.Does("new task", s.sh.To.NewTask),
		keys.Test.Does("test", func() { s.sh.Test("") }),
		s.sh.Action(keys.Models, "models", "setup", nil),
		keys.Sleep.Does("sleep", func() { s.sh.To.Sleep("") }),
		keys.Named("Show the trust map of one course", s.grid.askCourse),
	}
}
