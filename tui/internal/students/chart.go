package students

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/report/profile"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

// chart is the body that answers in words whether a student grew, and then draws its growth.
type chart struct {
	screen *Screen
	back   int // how many points the cursor is from the latest
}

// View implements widget.Body.
func (c *chart) View(width, height int, _ bool) (drawn, place string) {
	s, p := c.screen, &look.Page{Width: width}
	own := s.profile
	if state := s.sh.Unready(&s.reading, own.Student == s.selected(), width); state != "" || s.selected() == "" {
		return state, ""
	}
	if everyday := profile.Everyday(own); own.Attempted == 0 && len(own.Everyday) > 0 {
		p.Text(look.Bold, 0, everyday.Title)
		p.Text(look.Plain, 0, strings.Join(everyday.Lines, "\n"))
		return p.String(), ""
	}
	if own.Attempted == 0 {
		p.Text(look.Bold, 0, own.Student+" has not been tested yet.")
		p.Text(look.Plain, 0, "Press t to give it practice or an exam.")
		return p.String(), ""
	}
	answer, certainty := profile.Grew(own.GrowthDetail.Difference, own.LastSitting)
	if v := s.versus; v != nil {
		if state := s.sh.Unready(&v.query, v.profile.Student != "", width); state != "" {
			return state, ""
		}
		answer, certainty = profile.Gap(v.comparison.Difference, v.name)
	} else {
		certainty += " In all, it " + profile.Solves(own.Tally) + "."
	}
	if answer.Tone == words.Plain {
		p.Text(look.Bold, 0, answer.Text)
	} else {
		p.Item(look.Mark(answer.Tone), look.Bold, answer.Text)
	}
	p.Text(look.Plain, 0, certainty)
	if len(own.Trajectory) > 1 && height-p.Height() >= 6 {
		c.plot(p, height)
	}
	return p.String(), ""
}

func (c *chart) plot(p *look.Page, height int) {
	own, versus := c.screen.profile, c.screen.versus
	points := own.Trajectory
	c.back = min(c.back, len(points)-1)
	difficulty := profile.OwnDifficulty(points, own.Tally) // the other student is drawn for the same tasks
	plot := look.Chart{
		Line: look.Chances(points, own.Weekly, difficulty), Cursor: len(points) - 1 - c.back, Tint: c.screen.sh.Tint,
		From: "first attempts", To: "latest",
	}
	if own.Weekly && versus == nil {
		plot.From, plot.To = "week of "+points[0].Week, points[len(points)-1].Week
	}
	at, point := plot.Line[plot.Cursor], points[plot.Cursor]
	reading := look.Key("● ") + fmt.Sprintf("%.0f%%", 100*at.Value) + look.Faint(fmt.Sprintf(" (%.0f-%.0f%%) after %d", 100*at.Low, 100*at.High, point.Results))
	if slices.ContainsFunc(points, func(p model.AbilityPoint) bool { return p.Slept }) && p.Width > 50 {
		reading = look.Violet("z") + look.Faint(" slept  ") + reading
	}
	if versus != nil {
		plot.Other = look.Chances(versus.profile.Trajectory, versus.profile.Weekly, difficulty)
		reading = look.Key.Line("── "+look.ShortName(own.Student, 12)) + "  " + look.Plain.Line("╌╌ "+look.ShortName(versus.name, 12))
	}
	if height-p.Height() >= 10 {
		p.Add("")
	}
	p.Add(look.Spread(cmp.Or(look.If(p.Width > 70, "Chance of solving a typical task"), "Chance of solving"), reading, p.Width))
	p.Add(plot.View(p.Width, height-p.Height()))
}

// Move implements widget.Body.
func (c *chart) Move(m widget.Motion) {
	c.back = max(c.back+map[widget.Motion]int{widget.Left: 1, widget.Right: -1}[m], 0)
}

// Click implements widget.Body.
func (*chart) Click(_, _ int) {}

// Actions implements widget.Body.
func (*chart) Actions() []keys.Action { return nil }
