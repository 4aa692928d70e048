// Package students is the Students screen: whether a student grew, what it can do, the mistakes that it repeats, and its cost.
package students

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app/status"
	"agentschool/internal/report/profile"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// Backend is what the screen needs.
type Backend interface {
	Status(context.Context) (status.Status, error)
	StudentNames(context.Context) ([]string, error)
	Glance(context.Context) (status.Status, error)
	Profile(ctx context.Context, student string, since time.Time) (profile.Profile, error)
	CompareStudents(ctx context.Context, student, other string) (model.Comparison, error)
	Attempts(context.Context, model.AttemptFilter) ([]model.Attempt, error)
}

// Screen shows the selected student's profile, and perhaps another's on the same axes.
type Screen struct {
	sh      *shell.Shell
	backend Backend

	profile          profile.Profile
	versus           *versus
	period           int       // an index of periods
	since            time.Time // stands in for the period, if it is set
	listing, reading async.Query

	deck                                    widget.Deck
	list                                    widget.List
	chart                                   chart
	roll, growth, skills, mistakes, expense widget.Pane
}

// periods are the numbers of days over which growth can be judged.
var periods = []int{7, 30, 90, 365}

// New returns the screen.
func New(sh *shell.Shell, backend Backend) *Screen {
	s := &Screen{sh: sh, backend: backend}
	s.chart.screen = s
	s.list.Empty = func(width int) string { return sh.Unready(&s.listing, false, width) }
	s.list.OnSelect = func(string) {
		s.versus, s.chart.back = nil, 0
		s.read()
	}
	s.roll, s.growth.Body = widget.Pane{Title: "Students", Body: &s.list}, &s.chart
	s.skills = widget.Pane{Title: "What it can do", Body: s.sheet(s.drawSkills)}
	s.mistakes.Body, s.expense.Body = s.sheet(s.drawMistakes), s.sheet(s.drawExpense)
	return s
}

// sheet draws only once the selected student's profile has come.
func (s *Screen) sheet(draw func(*widget.Figures)) *widget.Sheet {
	return &widget.Sheet{Draw: func(f *widget.Figures) {
		if s.profile.Student == s.selected() && s.profile.Attempted > 0 {
			draw(f)
		}
	}}
}

func (s *Screen) selected() string { return s.list.Selected().ID }

// Panes implements shell.Screen.
func (s *Screen) Panes() *widget.Deck { return &s.deck }

// List returns the list that a filter narrows.
func (s *Screen) List() *widget.List { return &s.list }

// Terms implements shell.Screen.
func (*Screen) Terms() [][2]string {
	return [][2]string{
		{"%", "The share of its tasks that a student solved."},
		{"grew", "It solved more of the same exam tasks than before, by more than luck explains."},
		{"points", "Percentage points: from 40% to 60% of tasks is 20 points."},
		{"the line", "Its chance of solving a task like those that it has had, allowing for how hard each task was. The shade is how unsure that is."},
		{"z and ◆", "A sleep, and a change of its model, role or rules."},
		{"passed up", "The task went to a stronger student, or to you. Also called an escalation."},
	}
}

// Open shows a student.
func (s *Screen) Open(name string) {
	s.list.Seek(name)
	s.sh.Visit(s)
}

// Refresh implements shell.Screen.
func (s *Screen) Refresh() {
	async.Load(s.sh.Pool, &s.listing, async.InTurn(s.sh.Fits, s.readRoll), func(all []status.StudentStatus) {
		items := make([]widget.Item, len(all))
		for i, st := range all {
			items[i] = widget.Item{ID: st.Student, Words: st.Student, Draw: func(width int) string { return drawRow(st, width) }}
		}
		s.list.SetItems(items)
	})
	s.read()
}

// readRoll lists the students that have graded work, and then the others.
func (s *Screen) readRoll(ctx context.Context) ([]status.StudentStatus, error) {
	overview, err := s.backend.Status(ctx)
	if err != nil {
		return nil, err
	}
	all := busiest(overview)
	names, err := s.backend.StudentNames(ctx)
	for _, name := range names {
		if !slices.ContainsFunc(all, func(st status.StudentStatus) bool { return st.Student == name }) {
			all = append(all, status.StudentStatus{Student: name})
		}
	}
	return all, err
}

func busiest(overview status.Status) []status.StudentStatus {
	return slices.SortedStableFunc(slices.Values(overview.Students), func(a, b status.StudentStatus) int { return b.Attempted - a.Attempted })
}

func drawRow(st status.StudentStatus, width int) string {
	record := fmt.Sprintf("%d%%", 100*st.Solved/max(st.Attempted, 1))
	if st.Attempted < 10 {
		record = look.Faint(cmp.Or(look.If(st.Attempted == 0, "-"), fmt.Sprintf("%d/%d", st.Solved, st.Attempted)))
	}
	grew, _ := profile.Grew(st.GrowthDetail, st.LastSitting)
	record += cmp.Or(map[words.Tone]string{words.Good: look.Good(" ↑"), words.Bad: look.Bad(" ↓")}[grew.Tone], "  ")
	return look.Spread(look.Plain.Line(look.ShortName(st.Student, width-look.Width(record)-1)), record, width)
}

func (s *Screen) from() time.Time {
	return cmp.Or(s.since, time.Now().AddDate(0, 0, -periods[s.period]))
}

func (s *Screen) read() {
	name, since := s.selected(), s.from()
	if name == "" {
		return
	}
	async.Load(s.sh.Pool, &s.reading, async.InTurn(s.sh.Fits, func(ctx context.Context) (profile.Profile, error) { return s.backend.Profile(ctx, name, since) }),
		func(p profile.Profile) { s.profile = p })
	if s.versus != nil {
		s.readVersus()
	}
}

// Layout implements shell.Screen.
func (s *Screen) Layout(width, height int) widget.Box {
	s.growth.Title, s.growth.Note = s.selected(), look.Faint("[ ] since "+s.from().Format("Jan 2, 2006"))
	s.mistakes.Title, s.expense.Title = "Mistakes it repeats", "What it costs, and what to do next"
	if at := slices.IndexFunc(s.sh.Place.Students, func(w model.Worker) bool { return w.Name == s.selected() }); at >= 0 {
		s.growth.Title = look.Facts(s.selected(), shell.Describe(s.sh.Place.Students[at]))
	}
	if s.versus != nil {
		s.growth.Title, s.growth.Note = s.selected()+" against "+s.versus.name, look.Faint("esc ends the comparison")
		s.mistakes.Title, s.expense.Title = "Tasks that only one solved", "Side by side"
	}
	top := widget.Row(widget.Of(&s.roll).Sized(min(max(width/4, 22), 36)), widget.Of(&s.growth))
	if s.profile.Student == s.selected() && s.profile.Attempted == 0 {
		return top
	}
	if width < widget.Wide || height < 26 {
		return widget.Stack(top, s.deck.Folded(&s.skills, &s.mistakes, &s.expense).Sized(height*2/5))
	}
	return widget.Stack(top, widget.Row(widget.Of(&s.skills), widget.Of(&s.mistakes)).Sized(height/4), widget.Of(&s.expense).Sized(height/5))
}

// Actions implements shell.Screen.
func (s *Screen) Actions() []keys.Action {
	name := s.selected()
	if name == "" {
		return nil
	}
	turn := func(by int) func() {
		return func() {
			s.period, s.since = s.period+by, time.Time{}
			s.read()
		}
	}
	actions := []keys.Action{
		s.attempts("", model.AttemptFilter{}),
		keys.Test.Does("test", func() { s.sh.Test(name) }),
		keys.Compare.Does("compare", func() { s.Compare(name) }),
		keys.Sleep.Does("sleep", func() { s.sh.To.Sleep(name) }),
		keys.Copy.Does("copy", func() { s.sh.Copy("its report card, as Markdown", profile.Markdown(s.profile)) }),
		keys.Previous.Does("longer period", turn(1)).Unless(s.period == len(periods)-1, "That is the longest period.").QuietIf(true),
		keys.Next.Does("shorter period", turn(-1)).Unless(s.period == 0, "That is the shortest period.").QuietIf(true),
		keys.Named("Judge growth from a date", s.askSince),
		keys.Named("Show every figure of this student", s.showReport),
		keys.Named("Export this student's report card", func() {
			s.sh.Begin(s.sh.Command("profile --report"), shell.Values{"Student": name, "Since": s.from().Format(time.DateOnly)})
		}),
	}
	if s.versus != nil {
		actions = append(actions, keys.Back.Does("end the comparison", func() { s.versus = nil }))
	}
	return actions
}

// attempts opens the graded attempts behind a figure. what follows the student's name in their heading.
func (s *Screen) attempts(what string, filter model.AttemptFilter) keys.Action {
	filter.Student, filter.Graded = s.selected(), true
	return keys.Enter.Does("see the attempts", func() { s.sh.To.Attempts(filter.Student+what, filter) })
}

func (s *Screen) askSince() {
	s.sh.Begin(shell.Command{ID: "since", Name: "Judge growth from a date", Looks: true, Fields: []widget.Field{shell.Since()}, Open: func(v shell.Values) {
		s.since = v.Since()
		s.read()
	}}, nil)
}
