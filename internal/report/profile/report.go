package profile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/text/plain"
	"agentschool/model"
)

// shownWeeks limits the rows of the tables by week. The JSON output has every week.
const shownWeeks = 12

// Section is a part of a report: sentences, then a table. Either may be empty.
type Section struct {
	Title   string
	Lines   []string
	Columns []string
	Rows    [][]any
}

// Report lays a profile out for reading.
func Report(p Profile) []Section {
	name := plain.Line(p.Student)
	summary := Section{Title: "Summary"}
	if p.Attempted == 0 && len(p.Everyday) > 0 {
		return []Section{Everyday(p)}
	}
	if p.Attempted == 0 {
		summary.Lines = []string{fmt.Sprintf("%s has no graded attempts. Start some with `school run --course starter --student %[1]s`.", name)}
		if suspected := Suspected(p); suspected != "" {
			summary.Lines = append(summary.Lines, suspected)
		}
		if p.NextStep != "" {
			summary.Lines = append(summary.Lines, p.NextStep)
		}
		return []Section{summary}
	}
	summary.Lines = []string{fmt.Sprintf("%s solved %d of %d, with a mean score of %.0f.", name, p.Solved, p.Attempted, p.MeanScore), Ability(p)}
	if suspected := Suspected(p); suspected != "" {
		summary.Lines = append(summary.Lines, suspected)
	}
	if p.WeaklyLinked {
		summary.Lines = append(summary.Lines, WeakLink)
	}
	summary.Lines = append(summary.Lines, Growth(p), Notable(p))
	if next := Next(p); next != "" {
		summary.Lines = append(summary.Lines, "Next: "+next)
	}
	counts := func(t model.Tally, more ...any) []any {
		return append([]any{t.Group, t.Attempted, t.Solved, fmt.Sprintf("%.0f", t.MeanScore)}, more...)
	}
	columns := func(group string, more ...string) []string {
		return append([]string{group, "Attempted", "Solved", "Mean score"}, more...)
	}
	return slices.DeleteFunc([]Section{
		summary,
		{Title: "Work", Lines: Work(p)},
		Everyday(p),
		tabulate("Levels", columns("Level"), p.ByLevel, func(t model.Tally) []any { return counts(t) }),
		tabulate("Domains", columns("Domain", "Chance"), p.ByDomain, func(d DomainTally) []any { return counts(d.Tally, Figure(d.Ability)) }),
		tabulate("Weeks", columns("Week", "Mean level", "Hardest solved"), latest(p.ByWeek), func(w WeekTally) []any {
			level, hardest := "", ""
			if w.MeanLevel != nil {
				level = fmt.Sprintf("%.1f", *w.MeanLevel)
			}
			if w.HardestSolved > 0 {
				hardest = fmt.Sprint(w.HardestSolved)
			}
			return counts(w.Tally, level, hardest)
		}),
		trajectory(p.Trajectory),
		tabulate("Recurring errors", []string{"Error", "Count", "Earlier", "Later", "Trend"}, p.Errors, func(e RecurringError) []any {
			return []any{e.Signature, e.Count, percent(e.Earlier), percent(e.Later), e.Trend}
		}),
		tabulate("Escalations", []string{"Week", "Offered", "Passed up"}, latest(p.Escalations), func(w model.EscalationRate) []any {
			return []any{w.Week, w.Offered, w.Passed}
		}),
		reliability("Stated confidence", "Stated", p.Stated),
		reliability("Calibrated estimate", "Estimated", p.Estimated),
	}, func(s Section) bool { return len(s.Lines)+len(s.Rows) == 0 })
}

func latest[T any](items []T) []T { return items[max(len(items)-shownWeeks, 0):] }

func tabulate[T any](title string, columns []string, items []T, row func(T) []any) Section {
	s := Section{Title: title, Columns: columns}
	for _, item := range items {
		s.Rows = append(s.Rows, row(item))
	}
	return s
}

// trajectory keeps the last point of each week and set-up.
func trajectory(points []model.AbilityPoint) Section {
	var ends []model.AbilityPoint
	for _, p := range points {
		if last := len(ends) - 1; last >= 0 && ends[last].Week == p.Week && !p.SetupChanged {
			p.SetupChanged, p.Slept, ends = ends[last].SetupChanged, p.Slept || ends[last].Slept, ends[:last]
		}
		ends = append(ends, p)
	}
	if len(ends) < 2 {
		return Section{}
	}
	return tabulate("Trajectory", []string{"Week", "Chance", "Tasks", "Set-up", "Sleep"}, latest(ends), func(p model.AbilityPoint) []any {
		setup, sleep := "", ""
		if p.SetupChanged {
			setup = "changed"
		}
		if p.Slept {
			sleep = "slept"
		}
		return []any{p.Week, Figure(&p.Estimate), p.N, setup, sleep}
	})
}

func reliability(title, column string, c *Calibration) Section {
	if c == nil {
		return Section{}
	}
	return tabulate(title, []string{column, "Attempts", "Mean forecast", "Solved"}, c.Bins, func(b ReliabilityBin) []any {
		return []any{fmt.Sprintf("%.0f-%s", 100*b.From, percent(b.To)), b.N, percent(b.Forecast), percent(b.Solved)}
	})
}

// markup matches characters that could start a Markdown link, image, HTML, emphasis or table cell.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#$]")

func escape(text string) string { return markup.ReplaceAllString(plain.Line(text), `\$0`) }

// command matches a command in one of the report's own sentences.
var command = regexp.MustCompile("`school [^`]*`")

// sentence escapes Markdown, except in commands: a code span is harmless, and must stay copyable.
func sentence(text string) string {
	text = plain.Line(text)
	var out strings.Builder
	from := 0
	for _, span := range command.FindAllStringIndex(text, -1) {
		out.WriteString(markup.ReplaceAllString(text[from:span[0]], `\$0`) + text[span[0]:span[1]])
		from = span[1]
	}
	return out.String() + markup.ReplaceAllString(text[from:], `\$0`)
}

// Markdown writes a profile as a report card.
func Markdown(p Profile) string {
	lines := []string{"# Report card: " + escape(p.Student)}
	row := func(cells []string) { lines = append(lines, "| "+strings.Join(cells, " | ")+" |") }
	for _, s := range Report(p) {
		lines = append(lines, "", "## "+s.Title, "")
		for _, line := range s.Lines {
			lines = append(lines, "- "+sentence(line))
		}
		if len(s.Rows) > 0 {
			row(s.Columns)
			lines = append(lines, strings.Repeat("|---", len(s.Columns))+"|")
		}
		for _, values := range s.Rows {
			cells := make([]string, len(values))
			for i, v := range values {
				cells[i] = escape(fmt.Sprint(v))
			}
			row(cells)
		}
	}
	return strings.Join(append(lines, "", ChanceNote), "\n")
}
