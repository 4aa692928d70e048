package tui

import (
	"fmt"

	"agentschool/model"
	"agentschool/tui/internal/look"
)

func escalationLook(result model.Outcome) (mark string, style look.Style) {
	switch result {
	case model.Pending:
		return "•", look.Accent
	case model.PassedOn:
		return "↑", look.Faint
	case model.Dismissed:
		return "-", look.Faint
	}
	return outcomeLook(result)
}

func escalationRow(e model.Escalation, width int) string {
	mark, style := escalationLook(e.Result)
	way := ""
	if width >= 48 {
		way = look.Faint.Cell(e.From+" → "+e.To, (width-12)/2)
	}
	return style(mark) + " " + look.Plain.Cell(e.Task, width-12-look.Width(way)) + " " + way + style.Cell(string(e.Result), 9)
}

// headline gives the queue and the trend in one line.
func (s *escalationsScreen) headline(width int) string {
	queue := look.Faint("Nothing waits for you")
	if n := s.summary.Waiting; n > 0 {
		queue = look.Warn(fmt.Sprintf("%d in your queue", n))
	}
	weeks, trend := s.summary.Weeks, ""
	for i, r := range weeks[max(len(weeks)-4, 0):] {
		trend += when(i > 0, " → ") + fmt.Sprintf("%d%%", 100*r.Passed/max(r.Offered, 1))
	}
	return look.Spread(queue, when(trend != "", look.Faint("passed up, by week: ")+trend), width)
}

func (s *escalationsScreen) detail(e model.Escalation, width int) string {
	p := look.Page{Width: width}
	mark, style := escalationLook(e.Result)
	p.Add(look.Flow([]string{look.Bold.Line(e.Task), style.Line(mark + " " + string(e.Result)), look.Faint.Line(e.Course + e.At.Local().Format(", Jan 2 15:04"))}, "  ", width))
	p.Text(look.Plain, 0, fmt.Sprintf("%s: %s.", e.From, e.Route))
	if e.Result == model.Waiting {
		p.Text(look.Accent, 0, "Press e to solve it in your editor, or d to drop it.")
	}
	if state := unready(&s.taskQuery, true, "the task", width); state != "" {
		p.Add(state)
	} else if s.statement != "" {
		p.Section("Task")
		p.Text(look.Plain, 0, clip(s.statement))
	}
	if e.Attempt != 0 {
		p.Section(fmt.Sprint("What went wrong in attempt ", e.Attempt))
		p.Text(look.Plain, 0, clip(e.Feedback))
		p.Text(look.Faint, 0, "Press v to read its work.")
	}
	p.Section("Passed up, by week")
	for _, r := range s.summary.Weeks[max(len(s.summary.Weeks)-mostWeeks, 0):] {
		p.Add(rateRow(r, width))
	}
	for i, ladder := range s.summary.Ladders {
		if i == 0 {
			p.Section("Cost")
		}
		p.Text(look.Plain, 0, ladder.String())
	}
	return p.String()
}
