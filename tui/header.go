package tui

import (
	"strings"

	"charm.land/lipgloss/v2"

	"agentschool/tui/internal/look"
)

// header draws the tabs and the rule below them, in the roomiest form that fits.
func (r *root) header() []string {
	name := look.Bold(" Agent School ") + " "
	for _, form := range []struct{ lead, gap string }{{name, "  "}, {"", "  "}, {"", " "}} {
		if bar := form.lead + strings.Join(r.tabLabels(func(t string) string { return look.Accent(digit(t)) + " " + t }), form.gap); lipgloss.Width(bar) <= r.width {
			return []string{bar, look.Rule(r.width)}
		}
	}
	// Each digit moves into the rule, below its name.
	labels, rule := r.tabLabels(func(t string) string { return t }), ""
	if bar := strings.Join(labels, " "); lipgloss.Width(bar) <= r.width {
		for i, t := range tabs {
			if room := lipgloss.Width(labels[i]); t == r.current.title() {
				rule += look.Rule(room + 1)
			} else {
				rule += look.Accent(digit(t)) + look.Rule(room)
			}
		}
		return []string{bar, rule + look.Rule(r.width-lipgloss.Width(rule))}
	}
	return []string{strings.Join(r.tabLabels(func(t string) string { return look.Accent(digit(t)) }), " "), look.Rule(r.width)}
}

// tabLabels brackets the screen in sight, and leaves the others to label.
func (r *root) tabLabels(label func(title string) string) []string {
	var labels []string
	for _, t := range tabs {
		if t == r.current.title() {
			labels = append(labels, look.Chosen("["+digit(t)+" "+t+"]"))
		} else {
			labels = append(labels, label(t))
		}
	}
	return labels
}
