package tui

import (
	"fmt"
	"slices"

	"agentschool/model"
	"agentschool/tui/internal/look"
)

// chartFrame is the lines that a chart's section has beside its rows: a gap, heading, legend, axis and labels.
const chartFrame = 5

func abilityCell(e *model.Estimate, weaklyLinked bool) string {
	if e == nil {
		return look.Faint("-")
	}
	return fmt.Sprintf("%+.1f", e.Value) + look.Faint(fmt.Sprintf(" ±%.1f", e.High-e.Value)+when(weaklyLinked, "*"))
}

func growthStyle(d model.Difference, lastSitting *model.Difference) look.Style {
	if lastSitting != nil {
		d = *lastSitting
	}
	switch {
	case d.Verdict == model.Better:
		return look.Good
	case d.Verdict == model.Worse:
		return look.Bad
	case d.N == 0:
		return look.Faint
	}
	return look.Plain
}

func bandOf(points []model.AbilityPoint, weekly bool) []look.BandPoint {
	band := make([]look.BandPoint, len(points))
	for i, p := range points {
		x := float64(p.Results)
		if weekly {
			x = float64(p.At.Unix())
		}
		band[i] = look.BandPoint{X: x, Low: p.Low, Value: p.Value, High: p.High, Marked: p.SetupChanged, Slept: p.Slept}
	}
	return band
}

// abilityChart draws a trajectory below its legend. It must have a point.
func abilityChart(points []model.AbilityPoint, weekly bool, scale look.Scale, width, rows int) string {
	first, last := points[0], points[len(points)-1]
	legend, from, to := []string{look.Faint("by attempt")}, fmt.Sprint(first.Results), fmt.Sprint(last.Results)
	if weekly {
		legend, from, to = []string{look.Faint("by week")}, first.Week, last.Week
	}
	legend = append(legend, look.Faint("░ 95% interval"))
	if slices.ContainsFunc(points, func(p model.AbilityPoint) bool { return p.Slept }) {
		legend = append(legend, look.Warn("z")+look.Faint(" sleep"))
	}
	if slices.ContainsFunc(points, func(p model.AbilityPoint) bool { return p.SetupChanged }) {
		legend = append(legend, look.Bold("^")+look.Faint(" new set-up"))
	}
	return look.Flow(legend, "  ", width) + "\n" + look.Band(bandOf(points, weekly), scale, from, to, width, rows)
}
