package tui

import (
	"fmt"
	"slices"

	"agentschool/internal/profile"
	"agentschool/internal/readout"
	"agentschool/model"
	"agentschool/tui/internal/look"
)

// fewTasks is the count under which a profile warns that it says little.
const fewTasks = 10

// drawProfile puts ability and growth first, so that they are in sight at 80x24.
func drawProfile(p *look.Page, of readout.Profile) {
	p.Text(look.Plain, 0, fmt.Sprintf("Solved %d of %d, with a mean score of %.0f.", of.Solved, of.Attempted, of.MeanScore))
	p.Text(look.Plain, 0, profile.Ability(of))
	p.Text(look.Accent, 0, profile.Growth(of))
	switch {
	case of.Interval == nil || of.Interval.N < fewTasks:
		p.Text(look.Warn, 0, "Too few tasks to say much; run more.")
	case of.WeaklyLinked:
		p.Text(look.Warn, 0, "* "+profile.WeakLink)
	}
	if len(of.Trajectory) > 1 {
		drawTrajectory(p, of.Trajectory, of.Weekly)
	}
	if next := profile.Next(of); next != "" {
		p.Section("Next")
		p.Text(look.Plain, 0, next)
	}
	drawDomains(p, of)
	p.Section("Solved by level")
	for _, t := range of.ByLevel {
		drawTally(p, t, "")
	}
	if len(of.Errors) > 0 {
		p.Section("Recurring errors")
	}
	for _, e := range of.Errors {
		p.Add(look.Spread(look.Plain.Line(e.Signature), fmt.Sprintf("%dx", e.Count)+look.Faint(fmt.Sprintf(" trend %-7s", e.Trend)), min(p.Width, 73)))
	}
	if lines := profile.Work(of); len(lines) > 0 {
		p.Section("Work")
		for _, line := range lines {
			p.Item("-", look.Plain, line)
		}
	}
	drawReliability(p, "Stated confidence", of.Stated)
	drawReliability(p, "Calibrated estimate", of.Estimated)
	p.Section("Solved by week, and mean level")
	for _, w := range slices.Backward(of.ByWeek) {
		level := "    -"
		if w.MeanLevel != nil {
			level = fmt.Sprintf(" L%.1f", *w.MeanLevel)
		}
		drawTally(p, w.Tally, level)
	}
}

func drawTally(p *look.Page, t model.Tally, note string) {
	figures := fmt.Sprintf(" %4d/%-4d", t.Solved, t.Attempted) + look.Faint(fmt.Sprintf(" score %3.0f%s", t.MeanScore, note))
	p.Add(look.Plain.Cell(t.Group, 10) + " " + look.Bar(int64(t.Solved), int64(t.Attempted), min(p.Width-32-len(note), 40)) + figures)
}

func drawTrajectory(p *look.Page, points []model.AbilityPoint, weekly bool) {
	band := make([]look.BandPoint, len(points))
	for i, point := range points {
		x := float64(point.Results)
		if weekly {
			x = float64(point.At.Unix())
		}
		band[i] = look.BandPoint{X: x, Low: point.Low, Value: point.Value, High: point.High, Marked: point.SetupChanged, Slept: point.Slept}
	}
	first, last := points[0], points[len(points)-1]
	title, from, to := "Ability by attempt", fmt.Sprint(first.Results), fmt.Sprint(last.Results)
	if weekly {
		title, from, to = "Ability by week", first.Week, last.Week
	}
	title += ", ·· 95%"
	if slices.ContainsFunc(band, func(b look.BandPoint) bool { return b.Marked }) {
		title += ", ^ new set-up"
	}
	if slices.ContainsFunc(band, func(b look.BandPoint) bool { return b.Slept }) {
		title += ", z sleep"
	}
	p.Section(title)
	p.Add(look.Band(band, from, to, min(p.Width, 100)))
}

func drawDomains(p *look.Page, of readout.Profile) {
	domains := slices.DeleteFunc(slices.Clone(of.ByDomain), func(d readout.DomainTally) bool { return d.Ability == nil })
	if len(domains) == 0 {
		return
	}
	low, high := domains[0].Ability.Low, domains[0].Ability.High
	for _, d := range domains {
		low, high = min(low, d.Ability.Low), max(high, d.Ability.High)
	}
	p.Section("Ability by domain, with 95% intervals")
	for _, d := range domains {
		at := func(v float64) float64 { return (v - low) / (high - low) }
		e := d.Ability
		p.Add(look.Plain.Cell(d.Group, 12) + " " + look.Interval(at(e.Low), at(e.Value), at(e.High), min(p.Width-34, 40)) +
			fmt.Sprintf(" %+.1f ±%.1f", e.Value, e.High-e.Value) + look.Faint(fmt.Sprintf(" %4d/%d", d.Solved, d.Attempted)))
	}
	p.Text(look.Plain, 0, profile.Notable(of))
}

func drawReliability(p *look.Page, title string, c *readout.Calibration) {
	if c == nil {
		return
	}
	p.Section(title + " against solved")
	for _, b := range c.Bins {
		p.Add(fmt.Sprintf("said %3.0f%%  %s %3.0f%% of %d", 100*b.Forecast, look.Bar(int64(100*b.Solved), 100, min(p.Width-32, 40)), 100*b.Solved, b.N))
	}
}
