package students

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"

	"agentschool/internal/report/card"
	"agentschool/internal/report/profile"
	"agentschool/internal/report/words"
	"agentschool/internal/text/plain"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// mostWeeks is how many weeks are drawn as bars. The report card has them all.
const mostWeeks = 12

var levelNames = map[string]string{"1": "Very easy", "2": "Easy", "3": "Medium", "4": "Hard", "5": "Very hard", "unknown": "Unknown level"}

// bar draws a label, a share and its counts on one line.
func bar(style look.Style, label string, part, whole, width int) string {
	return look.Plain.Cell(label, min(width/3, 18)) + " " + style.Bar(part, whole, min(width/4, 20)) + fmt.Sprintf(" %3d/%d", part, whole)
}

func (s *Screen) drawSkills(f *widget.Figures) {
	p := s.profile
	// row adds the other student's figure, if there is one.
	row := func(label string, own model.Tally, others []model.Tally) string {
		drawn := bar(look.Accent, label, own.Solved, own.Attempted, f.Width-2)
		if at := slices.IndexFunc(others, func(t model.Tally) bool { return t.Group == own.Group }); at >= 0 {
			return look.Plain.Cell(label, f.Width/3) + look.Accent(fmt.Sprintf("%4d/%-4d", own.Solved, own.Attempted)) + fmt.Sprintf(" against %d/%d", others[at].Solved, others[at].Attempted)
		}
		return drawn + look.If(own.Attempted < 10, look.Faint("  too few"))
	}
	var other profile.Profile
	if s.versus != nil {
		other = s.versus.profile
	}
	for _, t := range p.ByLevel {
		level, _ := strconv.Atoi(t.Group) // an unknown level is stored as zero
		f.Link("level "+t.Group, row(levelNames[t.Group], t, other.ByLevel), s.attempts(" at level "+t.Group, model.AttemptFilter{Level: &level}))
	}
	var domains []model.Tally
	for _, d := range other.ByDomain {
		domains = append(domains, d.Tally)
	}
	for _, d := range p.ByDomain {
		if d.Group != "unknown" {
			f.Link("domain "+d.Group, row(d.Group, d.Tally, domains), s.attempts(" in "+d.Group, model.AttemptFilter{Domain: d.Group}))
		}
	}
	f.Text(look.Plain, 2, look.If(len(p.ByDomain) > 1, profile.Notable(p)))
	f.Text(look.Plain, 2, look.If(p.WeaklyLinked, profile.WeakLink))
}

func (s *Screen) drawMistakes(f *widget.Figures) {
	if s.versus != nil {
		s.drawSplit(f)
		return
	}
	for _, e := range s.profile.Errors {
		trend := cmp.Or(map[string]string{"rising": look.Bad("↑ more often"), "falling": look.Good("↓ less often")}[e.Trend], look.Faint("no trend    "))
		f.Link(e.Signature, look.Spread(look.Plain.Line(e.Signature), fmt.Sprintf("%d times  %s", e.Count, trend), f.Width-2),
			s.attempts(" failing with "+e.Signature, model.AttemptFilter{Signature: e.Signature}))
	}
	f.Text(look.Faint, 0, look.If(len(s.profile.Errors) == 0, "It has made no mistake twice."))
}

func (s *Screen) drawExpense(f *widget.Figures) {
	p := s.profile
	if s.versus != nil {
		f.Text(look.Plain, 0, s.sh.Advise(shell.Compared(s.versus.comparison), model.Advice{}))
		f.Text(look.Plain, 0, p.Student+": "+expense(p)+"\n"+s.versus.name+": "+expense(s.versus.profile))
		return
	}
	f.Text(look.Plain, 0, expense(p))
	if n := len(p.SuspectedFakes); n > 0 {
		f.Link("fakes", look.Toned(words.Warn, words.Count(n, "result")+" may be faked, and will not count until you decide."),
			keys.Enter.Does("read the first", func() { s.sh.To.Attempt(p.SuspectedFakes[0]) }))
	}
	f.Text(look.Plain, 0, strings.Join(profile.Everyday(p).Lines, " "))
	f.Text(look.Plain, 0, "Next: "+next(p))
	for i, r := range p.Escalations[max(len(p.Escalations)-mostWeeks, 0):] {
		f.Text(look.Bold, 0, look.If(i == 0, "Passed up to a stronger student, by week"))
		f.Link("up "+r.Week, bar(look.Warn, r.Week, r.Passed, r.Offered, f.Width-2),
			keys.Enter.Does("see the escalations", func() { s.sh.To.Escalations("from:" + p.Student + " " + r.Week) }))
	}
	for i, w := range p.ByWeek[max(len(p.ByWeek)-mostWeeks, 0):] {
		f.Text(look.Bold, 0, look.If(i == 0, "Solved, by week"))
		monday, _ := time.Parse(time.DateOnly, w.Group)
		f.Link("week "+w.Group, bar(look.Accent, w.Group, w.Solved, w.Attempted, f.Width-2)+look.Faint(look.If(w.HardestSolved > 0, fmt.Sprint("  up to level ", w.HardestSolved))),
			s.attempts(" in the week of "+w.Group, model.AttemptFilter{Since: monday, Until: monday.AddDate(0, 0, 7)}))
	}
}

func expense(p profile.Profile) string {
	var each *float64
	if p.CostUSD != nil && p.Solved > 0 {
		each = new(*p.CostUSD / float64(p.Solved))
	}
	text := "Its cost and time are unknown."
	if known := card.Expense(each, p.SecondsToSolve); known != "" {
		text = "A solved task takes " + strings.Replace(known, "free, ", "no money and ", 1) + "."
	}
	if p.FirstTryRate != nil {
		text += fmt.Sprintf(" %.0f%% are solved at the first try.", 100**p.FirstTryRate)
	}
	return text
}

// next advises a step by its key. The form that the key opens chooses the course.
func next(p profile.Profile) string {
	due, _, _ := strings.Cut(p.NextStep, "`")
	switch {
	case due != "":
		return due[:strings.LastIndex(due, ".")+1] + " Press t to give it an exam."
	case p.GrowthDetail.N == 0 && p.LastSitting == nil:
		return "Press t to give it an exam. A second one, later, shows whether it grew."
	case len(p.Errors) > 0:
		return fmt.Sprintf("Its main mistake is “%s”. Practice (t) gives sleep (z) more to learn from.", p.Errors[0].Signature)
	}
	return "Press n to give it a task of your own."
}

// showReport shows all that `school profile` prints.
func (s *Screen) showReport() {
	report := profile.Report(s.profile)
	s.sh.Open(&widget.Message{Title: s.profile.Student, Draw: func(p *look.Page) {
		for _, section := range report {
			p.Section(section.Title)
			p.Text(look.Plain, 0, s.sh.Advise(strings.Join(section.Lines, "\n"), model.Advice{}))
			if len(section.Rows) == 0 {
				continue
			}
			t := table.New().Border(lipgloss.HiddenBorder()).BorderTop(false).BorderBottom(false).BorderLeft(false).BorderHeader(false).
				Width(p.Width).Headers(section.Columns...)
			for _, row := range section.Rows {
				var cells []string
				for _, cell := range row {
					cells = append(cells, plain.Line(fmt.Sprint(cell)))
				}
				t.Row(cells...)
			}
			p.Add(t.String())
		}
	}})
}
