// Package look holds the dashboard's styles and text layout. It keeps the terminal's background
// and, but for amber, its palette, so it suits light and dark alike.
package look

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/text/plain"
)

// Style draws outside text: it makes the text safe, then styles it.
type Style func(string) string

// The styles. Each colour has one meaning, and always comes with a symbol: green is good, amber is
// to be checked, red is bad, cyan is running or in focus, and violet is sleep.
var (
	Plain  = style(lipgloss.NewStyle())
	Bold   = style(lipgloss.NewStyle().Bold(true))
	Faint  = style(lipgloss.NewStyle().Faint(true))
	Accent = style(lipgloss.NewStyle().Foreground(lipgloss.Cyan))
	Key    = style(lipgloss.NewStyle().Foreground(lipgloss.Cyan).Bold(true))
	Chosen = style(lipgloss.NewStyle().Reverse(true).Bold(true))
	Good   = style(lipgloss.NewStyle().Foreground(lipgloss.Green))
	Bad    = style(lipgloss.NewStyle().Foreground(lipgloss.Red))
	Warn   = style(lipgloss.NewStyle().Foreground(lipgloss.ANSIColor(172))) // amber, since the palette's yellow is lost on white
	Violet = style(lipgloss.NewStyle().Foreground(lipgloss.Magenta))
	Italic = style(lipgloss.NewStyle().Italic(true))
)

// style finds the codes that s puts around text once, as rendering each line anew is slow.
func style(s lipgloss.Style) Style {
	on, off, _ := strings.Cut(s.Render("x"), "x")
	return func(text string) string {
		if text == "" {
			return ""
		}
		return on + strings.ReplaceAll(strings.ReplaceAll(plain.Text(text), "\t", "    "), "\n", off+"\n"+on) + off
	}
}

// Cell draws outside text on one line of exactly width cells.
func (s Style) Cell(text string, width int) string { return s(Pad(plain.Line(text), width)) }

// Line draws outside text on one line.
func (s Style) Line(text string) string { return s(plain.Line(text)) }

// Block draws outside text wrapped to width, each line indented.
func (s Style) Block(text string, indent, width int) string {
	text = strings.ReplaceAll(plain.Text(strings.TrimRight(text, "\n")), "\t", "    ")
	margin := strings.Repeat(" ", indent)
	room := max(width-indent, 1)
	// Wrap can leave a line too long after a hyphen.
	text = ansi.Hardwrap(ansi.Wrap(text, room, ""), room, true)
	return margin + strings.ReplaceAll(s(text), "\n", "\n"+margin)
}

// Pad cuts or pads one drawn line to exactly width cells.
func Pad(line string, width int) string {
	has := Width(line)
	if has > width {
		line = ansi.Truncate(line, max(width, 0), "…")
		has = Width(line)
	}
	return line + strings.Repeat(" ", max(width-has, 0))
}

// Width counts the cells of one drawn line.
func Width(line string) int { return ansi.StringWidth(line) }

// Overlay draws a mark over a drawn line, from a column on.
func Overlay(line, mark string, column int) string {
	return Pad(ansi.Truncate(line, column, ""), column) + ansi.ResetStyle + mark + ansi.TruncateLeft(line, column+Width(mark), "")
}

// Box cuts or pads drawn text to exactly height lines of width cells.
func Box(text string, width, height int) []string {
	lines := make([]string, max(height, 0))
	copy(lines, strings.Split(text, "\n"))
	for i, line := range lines {
		lines[i] = Pad(line, width)
	}
	return lines
}

// Spread puts two drawn texts at the two ends of a line.
func Spread(left, right string, width int) string {
	if right == "" {
		return Pad(left, width)
	}
	return Pad(left, width-ansi.StringWidth(right)-1) + " " + right
}

// Flow joins drawn items with a gap, breaking lines only between them.
func Flow(items []string, gap string, width int) string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+gap+item) <= width {
			lines[last] += gap + item
		} else {
			lines = append(lines, item)
		}
	}
	return strings.Join(lines, "\n")
}

// Rule draws a line across width cells.
func Rule(width int) string { return Faint(strings.Repeat("─", max(width, 0))) }

// Heading draws a title with a rule after it.
func Heading(title string, width int) string {
	title = Bold.Line(title) + " "
	return title + Rule(width-ansi.StringWidth(title))
}

// Bar draws part of a whole in width cells. Only the whole fills it.
func (s Style) Bar(part, whole, width int) string {
	width = max(width, 0)
	filled := int(int64(min(max(part, 0), whole)) * int64(width) / int64(max(whole, 1)))
	return s(strings.Repeat("■", filled)) + Faint(strings.Repeat("·", width-filled))
}

// Indent moves drawn text to the right.
func Indent(drawn string, by int) string {
	margin := strings.Repeat(" ", by)
	return margin + strings.ReplaceAll(drawn, "\n", "\n"+margin)
}

// Hint draws a key with what it does.
func Hint(key, does string) string { return Key(key) + " " + Plain.Line(does) }
