package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"agentschool/internal/app"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

// fewAttempts is the count under which a profile warns that it says little.
const fewAttempts = 10

type profileBackend interface {
	Students(context.Context) ([]app.Student, error)
	Profile(ctx context.Context, student string) (model.Profile, error)
}

// profileScreen shows what each student's graded attempts add up to.
type profileScreen struct {
	*shell
	backend             profileBackend
	query, profileQuery work.Query
	rows                widget.Browser[app.Student]
	profile             model.Profile
}

func newProfile(sh *shell, b profileBackend) *profileScreen {
	s := &profileScreen{shell: sh, backend: b}
	s.rows = widget.Browser[app.Student]{
		ID: func(st app.Student) string { return st.Name },
		Row: func(st app.Student, width int) string {
			return look.Spread(look.Plain.Line(st.Name), look.Faint(fmt.Sprint(st.Attempts)), width)
		},
		Detail: s.detail, OnSelect: s.read, ListWidth: 24,
	}
	return s
}

func (s *profileScreen) title() string { return "Profile" }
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
	work.Load(s.pool, &s.profileQuery,
		func(ctx context.Context) (model.Profile, error) { return s.backend.Profile(ctx, st.Name) },
		func(p model.Profile) { s.profile = p })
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
	p, all := &look.Page{Width: width}, s.profile.Tally
	p.Text(look.Bold, 0, st.Name)
	p.Text(look.Faint, 0, describeStudent(st))
	if all.Attempted == 0 {
		p.Add(look.Empty("No graded attempts yet.", "Press 1 for Session, then n to run this student.", width))
		return p.String()
	}
	p.Text(look.Plain, 0, fmt.Sprintf("Solved %d of %d, with a mean score of %.0f.", all.Solved, all.Attempted, all.MeanScore))
	if s.profile.Ability != nil {
		p.Text(look.Plain, 0, fmt.Sprintf("Ability %+.2f.", *s.profile.Ability))
	}
	if all.Attempted < fewAttempts {
		p.Text(look.Warn, 0, "Too few attempts to say much; run more tasks.")
	}
	drawTallies(p, "Solved by level", s.profile.ByLevel)
	drawTallies(p, "Solved by domain", s.profile.ByDomain)
	drawTallies(p, "Solved by day", s.profile.ByDay)
	return p.String()
}

func drawTallies(p *look.Page, title string, tallies []model.Tally) {
	p.Section(title)
	for _, t := range tallies {
		figures := fmt.Sprintf(" %3d/%-3d", t.Solved, t.Attempted) + look.Faint(fmt.Sprintf(" score %3.0f", t.MeanScore))
		p.Add(look.Plain.Cell(cmp.Or(t.Group, "none"), 12) + " " + look.Bar(int64(t.Solved), int64(t.Attempted), min(p.Width-33, 40)) + figures)
	}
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

func (s *profileScreen) keys() []binding { return nil }
