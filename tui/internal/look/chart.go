package look

import (
	"fmt"
	"math"
	"strings"

	"github.com/guptarohit/asciigraph"
)

// BandPoint is a value with its interval, at a place on the x axis.
type BandPoint struct {
	X, Low, Value, High float64
	Marked, Slept       bool
}

// Band draws a line between its dotted bounds, over an axis that is labelled at both ends
// and has a caret at each marked point, or a z after a sleep. There must be a point.
func Band(points []BandPoint, from, to string, width int) string {
	const height, margin = 6, 7 // margin holds the y axis and its labels
	columns := max(width-margin, 2)
	first, span := points[0].X, points[len(points)-1].X-points[0].X
	column := func(i int) int {
		share := float64(i) / float64(max(len(points)-1, 1))
		if span > 0 {
			share = (points[i].X - first) / span
		}
		return cell(share, columns)
	}
	series := [][]float64{make([]float64, columns), make([]float64, columns), make([]float64, columns)}
	axis := []rune(strings.Repeat("─", columns))
	for i, p := range points {
		next := min(i+1, len(points)-1)
		for c := column(i); c < columns; c++ {
			q, along := points[next], min(float64(c-column(i))/float64(max(column(next)-column(i), 1)), 1)
			between := func(a, b float64) float64 { return a + along*(b-a) }
			series[0][c], series[1][c], series[2][c] = between(p.Low, q.Low), between(p.High, q.High), between(p.Value, q.Value)
		}
		if p.Marked {
			axis[column(i)] = '^'
		}
		if p.Slept {
			axis[column(i)] = 'z'
		}
	}
	dots := asciigraph.CreateCharSet("·")
	plot := asciigraph.PlotMany(series, asciigraph.Height(height), asciigraph.SeriesChars(dots, dots, asciigraph.DefaultCharSet),
		asciigraph.YAxisValueFormatter(func(v float64) string { return fmt.Sprintf("%+5.1f", v) }))
	indent := strings.Repeat(" ", margin)
	return plot + "\n" + Faint(indent+string(axis)) + "\n" + indent + Spread(Faint.Line(from), Faint.Line(to), columns)
}

// Interval draws a value within its interval in width cells. All three are shares of the width.
func Interval(low, value, high float64, width int) string {
	width = max(width, 1)
	l, v, h := cell(low, width), cell(value, width), cell(high, width)
	return Faint(strings.Repeat("·", l)) + Accent(strings.Repeat("▒", v-l)+"█"+strings.Repeat("▒", h-v)) + Faint(strings.Repeat("·", width-1-h))
}

func cell(share float64, cells int) int {
	return max(0, min(int(math.Round(share*float64(cells-1))), cells-1))
}
