package students

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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

// versus is a second student, who shares the axes with the selected one.
type versus struct {
	name       string
	query      async.Query
	profile    profile.Profile
	comparison model.Comparison
	// split holds the solved attempts on tasks that the other student failed.
	split []model.Attempt
}

// Compare asks whom to compare a student with. An empty name is the selected student.
func (s *Screen) Compare(name string) {
	s.Open(name)
	async.Load(s.sh.Pool, &async.Query{}, async.InTurn(s.sh.Fits, s.backend.Glance), func(overview status.Status) {
		name = cmp.Or(name, s.selected())
		var options []widget.Option
		for _, st := range busiest(overview) {
			if st.Student != name {
				options = append(options, widget.Option{Name: st.Student, Note: profile.Solves(st.Tally), Do: func() {
					s.versus = &versus{name: st.Student}
					s.readVersus()
				}})
			}
		}
		given := shell.Values{"Student": name}
		s.sh.Open(widget.NewPicker("Compare "+name+" with", append(options,
			widget.Option{Name: "Its exam before the last", Note: "runs nothing", Do: func() { s.sh.Run(s.sh.Command("compare"), given) }},
			widget.Option{Name: "Itself, with and without…", Note: "its rules, a role or a file", Do: func() { s.sh.Begin(s.sh.Command("compare --ablate"), given) }})))
	})
}

func (s *Screen) readVersus() {
	v, name, other, since := s.versus, s.selected(), s.versus.name, s.from()
	async.Load(s.sh.Pool, &v.query, async.InTurn(s.sh.Fits, func(ctx context.Context) (read versus, err error) {
		if read.profile, err = s.backend.Profile(ctx, other, since); err != nil {
			return read, err
		}
		if read.comparison, err = s.backend.CompareStudents(ctx, name, other); err != nil {
			return read, err
		}
		read.split, err = s.readSplit(ctx, name, other)
		return read, err
	}), func(read versus) { v.profile, v.comparison, v.split = read.profile, read.comparison, read.split })
}

// readSplit sets two students' latest results side by side, among their recent attempts.
func (s *Screen) readSplit(ctx context.Context, names ...string) (split []model.Attempt, _ error) {
	const recent, most = 1000, 100
	var latest [2]map[[2]string]model.Attempt
	for i, name := range names {
		attempts, err := s.backend.Attempts(ctx, model.AttemptFilter{Student: name, Graded: true, Limit: recent})
		if err != nil {
			return nil, err
		}
		latest[i] = map[[2]string]model.Attempt{}
		for _, a := range slices.Backward(attempts) {
			if a.Counts() {
				latest[i][[2]string{a.Course, a.TaskInfo.ID}] = a
			}
		}
	}
	for i := range latest {
		for task, a := range latest[i] {
			if other, tried := latest[1-i][task]; tried && a.Outcome == model.Solved && other.Outcome != model.Solved {
				split = append(split, a)
			}
		}
	}
	slices.SortFunc(split, func(a, b model.Attempt) int { return cmp.Compare(b.ID, a.ID) })
	return split[:min(len(split), most)], nil
}

func (s *Screen) drawSplit(f *widget.Figures) {
	for _, a := range s.versus.split {
		f.Link(fmt.Sprint(a.ID), look.Spread(look.Plain.Line(a.TaskInfo.ID), look.Toned(words.Good, "only "+look.ShortName(a.Student, 20)), f.Width-2),
			keys.Enter.Does("see the attempts", func() { s.sh.To.Attempts(a.TaskInfo.ID, model.AttemptFilter{Course: a.Course, Task: a.TaskInfo.ID}) }))
	}
	f.Text(look.Faint, 0, look.If(len(s.versus.split) == 0 && !s.versus.query.Pending, "None, among the recent tasks that both tried."))
}
