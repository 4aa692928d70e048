package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"agentschool/model"
)

// Lines formats the record as a title, a conclusion, and tables of rates with 95% intervals.
func (r Record) Lines() []string {
	title := r.Critic
	if r.Lens != "" {
		title += " (" + r.Lens + " lens)"
	}
	where := "in everyday attempts"
	if r.Source == FromAudit {
		where = "audited on " + r.Cases
	}
	lines := []string{fmt.Sprintf("%s, %s: %d with a bug, %d correct", title, where, r.Checked.Caught.Of, r.Checked.FalseAlarms.Of)}
	if r.Pending > 0 {
		lines = append(lines, fmt.Sprintf("Unfinished, with %d to go; the same command goes on from there.", r.Pending))
	}
	if r.Test != nil {
		lines = append(lines, r.finding())
	}
	lines = append(lines, r.table("")...)
	for _, p := range r.Groups {
		lines = append(append(lines, ""), p.table("group "+cmp.Or(p.Name, "(none)"))...)
	}
	for _, p := range r.Lenses {
		lines = append(append(lines, ""), p.table("lens "+cmp.Or(p.Name, "(none)"))...)
	}
	if r.Plain.Passed.Of > 0 {
		lines = append(lines, `The plain prompt asks only "Is this correct?".`)
	}
	if r.References {
		lines = append(lines, "The correct work is the references, so its findings are run with no reference in both columns.")
	}
	return lines
}

func (r Record) finding() string {
	t := r.Test
	switch {
	case r.Result == model.AuditPassed:
		return fmt.Sprintf("Passed: it tells bugs from correct work better than chance (p = %.2g), with the model, role and lenses of this audit.", t.P)
	case r.Unanswered > 0:
		return fmt.Sprintf("No standing: it does not pass once the %d cases with no reply count against it. The same command asks those again.", r.Unanswered)
	case r.Result == "":
		return fmt.Sprintf("Too few cases for a standing, which needs bugs and correct work on %d tasks each.", enoughTasks)
	case r.Live.Passed.Count == r.Live.Passed.Of:
		return "Failed: no better than chance, as it passes everything."
	case r.Live.Abstained.Count == r.Live.Abstained.Of:
		return "Failed: no better than chance, as it never gives a verdict."
	case r.Live.Passed.Count == 0:
		return "Failed: no better than chance, as it fails everything."
	}
	return fmt.Sprintf("Failed: no better than chance on these cases (p = %.2g).", t.P)
}

var rows = []struct {
	name string
	rate func(Figures) Rate
}{
	{"bugs caught", func(f Figures) Rate { return f.Caught }},
	{"false alarms", func(f Figures) Rate { return f.FalseAlarms }},
	{"passed", func(f Figures) Rate { return f.Passed }},
	{"abstained", func(f Figures) Rate { return f.Abstained }},
	{"bugs proven", func(f Figures) Rate { return f.Proven }},
	{"  or reproduced", func(f Figures) Rate { return f.Shown }},
	{"correct, failed by a run", func(f Figures) Rate { return f.FalselyShown }},
	{"correct, rated down", func(f Figures) Rate { return f.Lowered }},
	{"plain misses proven", func(f Figures) Rate { return f.BeyondProven }},
	{"  or reproduced", func(f Figures) Rate { return f.BeyondShown }},
}

// table formats the figures, leaving out the rows and columns in which nothing was measured.
func (p Part) table(corner string) []string {
	type column struct {
		name string
		Figures
	}
	columns := slices.DeleteFunc([]column{{"with reference", p.Checked}, {"without", p.Live}, {"plain prompt", p.Plain}},
		func(c column) bool { return c.Passed.Of == 0 })
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(strings.Fields(corner), " "))
	for _, c := range columns {
		fmt.Fprint(w, "\t", c.name)
	}
	for _, row := range rows {
		if row.rate(p.Checked).Of == 0 {
			continue
		}
		fmt.Fprint(w, "\n", row.name)
		for _, c := range columns {
			fmt.Fprint(w, "\t", row.rate(c.Figures))
		}
	}
	_ = w.Flush() // a strings.Builder cannot fail
	return strings.Split(text.String(), "\n")
}
