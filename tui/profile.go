package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app"
	"agentschool/internal/profile"
	"agentschool/internal/readout"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

type profileBackend interface {
	Students(context.Context) ([]app.Student, error)
	Profile(ctx context.Context, student string, since time.Time) (readout.Profile, error)
	WriteReportCard(ctx context.Context, student string, since time.Time, path string) error
}

// profileScreen shows what each student's graded attempts add up to.
type profileScreen struct {
	*shell
	backend             profileBackend
	query, profileQuery work.Query
	rows                widget.Browser[app.Student]
	profile             readout.Profile
	since               time.Time // zero for the last 7 days
}

func newProfile(sh *shell, b profileBackend) *profileScreen {
	s := &profileScreen{shell: sh, backend: b}
	s.rows = widget.Browser[app.Student]{
		ID: func(st app.Student) string { return st.Name },
		Row: func(st app.Student, width int) string {
			ability := "-"
			if st.Ability != nil {
				ability = fmt.Sprintf("%+.1f", st.Ability.Value)
			}
			if st.WeaklyLinked {
				ability = "*" + ability
			}
			return look.Spread(look.Plain.Line(st.Name), look.Faint(ability), width)
		},
		Detail: s.detail, OnSelect: s.read, ListWidth: 24,
	}
	return s
}

func (s *profileScreen) title() string { return profileTitle }
func (s *profileScreen) list() list    { return &s.rows }

func (s *profileScreen) refresh() {
	work.Load(s.pool, &s.query, s.backend.Students, func(students []app.Student) {
		s.rows.SetItems(slices.SortedStableFunc(slices.Values(students), func(a, b app.Student) int { return b.Attempts - a.Attempts }))
	})
	if st, ok := s.rows.Selected(); ok {
		s.read(st)
	}
}

func (s *profileScreen) read(st app.Student) {
	since := s.since
	work.Load(s.pool, &s.profileQuery,
		func(ctx context.Context) (readout.Profile, error) { return s.backend.Profile(ctx, st.Name, since) },
		func(p readout.Profile) { s.profile = p })
}

func (s *profileScreen) view(width, height int) string {
	have := len(s.rows.Items()) > 0
	if state := unready(&s.query, have, "the students", width); state != "" {
		return state
	}
	if !have {
		return look.Empty("No students yet.", "Press m to connect a model.", width)
	}
	return s.rows.View(width, height)
}

func (s *profileScreen) detail(st app.Student, width int) string {
	if state := unready(&s.profileQuery, s.profile.Student == st.Name, "the profile", width); state != "" {
		return state
	}
	p := &look.Page{Width: width}
	p.Add(look.Flow([]string{look.Bold.Line(st.Name), look.Faint.Line(describeStudent(st))}, "  ", width))
	if s.profile.Attempted == 0 {
		p.Add(look.Empty("No graded attempts yet.", "Press E for a placement exam, or 2 for Session and then n to run this student.", width))
	} else {
		drawProfile(p, s.profile)
	}
	return p.String()
}

func describeStudent(s app.Student) string {
	switch s.Kind {
	case model.Baseline:
		return "not a model: a search over small edits"
	case model.Human:
		return "you, in your editor"
	case model.Command:
		return "a coding agent, family " + cmp.Or(s.Family, "unknown")
	case model.Imported:
		return "imported: its work was made elsewhere"
	}
	return s.Model + ", family " + cmp.Or(s.Family, "unknown")
}

// selected is the name of the student in sight, or empty.
func (s *profileScreen) selected() string {
	st, _ := s.rows.Selected()
	return st.Name
}

func (s *profileScreen) keys() []binding {
	noStudent := func(*root) string { return when(s.selected() == "", "Select a student first.") }
	return []binding{
		bind(s.title(), "S", "", "Judge growth from another date", func(*root) { s.askSince() }),
		bind(s.title(), "R", "", "Write the student's report card in Markdown", func(*root) { s.askForReportCard() }).guarded(noStudent),
	}
}

func (s *profileScreen) askSince() {
	date := &widget.Field{Label: "Since", Hint: "a date, as in 2026-03-01; empty for the last 7 days"}
	s.form = &widget.Form{Title: "Judge growth from a date", Fields: []*widget.Field{date}, Submit: func() error {
		since, err := profile.ParseSince(date.Value(), time.Now())
		if err == nil {
			s.since = since
			s.refresh()
		}
		return err
	}}
}

func (s *profileScreen) askForReportCard() {
	student, since := s.selected(), s.since
	file := &widget.Field{Label: "File", Hint: "a new file, such as report-card.md"}
	s.form = &widget.Form{Title: "Report card for " + student, Fields: []*widget.Field{file}, Submit: func() error {
		path := pathIn(file)
		if path == "" {
			return errors.New("give the file to write")
		}
		s.start("Writing the report card", func(ctx context.Context) error { return s.backend.WriteReportCard(ctx, student, since, path) },
			func() { s.say("Wrote " + path + ".") })
		return nil
	}}
}
