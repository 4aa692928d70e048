package look

import (
	"fmt"
	"math"
	"strings"
)

// BandPoint is a value with its interval, at a place on the x axis.
type BandPoint struct {
	X, Low, Value, High float64
	Marked, Slept       bool
}

// Scale is the range of an axis. Charts that share one can be compared by eye.
type Scale struct{ Low, High float64 }

// Share places a value from 0 to 1.
func (s Scale) Share(v float64) float64 {
	if s.High <= s.Low {
		return 0.5
	}
	return (v - s.Low) / (s.High - s.Low)
}

// ScaleOf holds every value, and the intervals of each line's later half. The first
// few are so wide that they would flatten the line, so they run off the chart.
func ScaleOf(lines ...[]BandPoint) Scale {
	s := Scale{math.Inf(1), math.Inf(-1)}
	for _, points := range lines {
		for i, p := range points {
			if i < len(points)/2 {
				p.Low, p.High = p.Value, p.Value
			}
			s = Scale{min(s.Low, p.Low), max(s.High, p.High)}
		}
	}
	return s
}

// Band draws a line on its shaded interval, in height rows above an axis that is labelled
// at both ends and has a caret at each marked point and a z after a sleep. There must be a point.
func Band(points []BandPoint, scale Scale, from, to string, width, height int) string {
	const margin = 6 // holds the y axis and its labels
	columns := sample(points, max(width-margin, 2))
	row := func(v float64) int { return cell(scale.Share(v), height) }
	var lines []string
	for y := height - 1; y >= 0; y-- {
		var line runs
		if y == 0 || y == height-1 || y == height/2 {
			line.add(&Faint, fmt.Sprintf("%+4.1f ┤", scale.Low+(scale.High-scale.Low)*float64(y)/float64(height-1)))
		} else {
			line.add(&Faint, "     │")
		}
		for x, p := range columns {
			switch stroke := strokeAt(y, row(columns[max(x-1, 0)].Value), row(p.Value)); {
			case stroke != "":
				line.add(&Key, stroke)
			case p.Slept:
				line.add(&Warn, "┊")
			case y >= row(p.Low) && y <= row(p.High):
				line.add(&Faint, "░")
			default:
				line.add(&Faint, " ")
			}
		}
		lines = append(lines, line.String())
	}
	return strings.Join(append(lines, axis(columns), strings.Repeat(" ", margin)+Spread(Faint.Line(from), Faint.Line(to), len(columns))), "\n")
}

// axis puts a sleep's mark before the caret of the set-up that it brought.
func axis(columns []BandPoint) string {
	var line runs
	line.add(&Faint, "     ╰")
	for x, p := range columns {
		switch next := columns[min(x+1, len(columns)-1)]; {
		case p.Slept && (!p.Marked || x == 0), !p.Marked && next.Slept && next.Marked:
			line.add(&Warn, "z")
		case p.Marked:
			line.add(&Bold, "^")
		default:
			line.add(&Faint, "─")
		}
	}
	return line.String()
}

// strokeAt draws, in row y, a line that comes from one row and goes on in another.
func strokeAt(y, from, to int) string {
	switch {
	case y < min(from, to) || y > max(from, to):
		return ""
	case from == to:
		return "─"
	case y == from && from < to:
		return "╯"
	case y == from:
		return "╮"
	case y == to && from < to:
		return "╭"
	case y == to:
		return "╰"
	}
	return "│"
}

// sample interpolates a point for each of n columns.
func sample(points []BandPoint, n int) []BandPoint {
	span := Scale{points[0].X, points[len(points)-1].X}
	column := func(i int) int {
		if span.High <= span.Low {
			return cell(float64(i)/float64(max(len(points)-1, 1)), n)
		}
		return cell(span.Share(points[i].X), n)
	}
	columns := make([]BandPoint, n)
	for i, p := range points {
		next := min(i+1, len(points)-1)
		q, start, end := points[next], column(i), column(next)
		if next == i {
			end = n - 1
		}
		for x := start; x <= end; x++ {
			along := float64(x-start) / float64(max(end-start, 1))
			c := &columns[x]
			c.Low, c.Value, c.High = p.Low+along*(q.Low-p.Low), p.Value+along*(q.Value-p.Value), p.High+along*(q.High-p.High)
		}
		columns[start].Marked = columns[start].Marked || p.Marked
		columns[start].Slept = columns[start].Slept || p.Slept
	}
	return columns
}

// Spark draws the course of a line in width cells.
func Spark(points []BandPoint, width int) string {
	if len(points) < 2 {
		return strings.Repeat(" ", width)
	}
	blocks, scale, line := []rune("▁▂▃▄▅▆▇"), ScaleOf(points), make([]rune, width)
	for x, p := range sample(points, width) {
		line[x] = blocks[cell(scale.Share(p.Value), len(blocks))]
	}
	return Accent(string(line))
}

// Interval draws a value within its interval in width cells. All three are shares of the width.
func Interval(low, value, high float64, width int) string {
	width = max(width, 1)
	l, v, h := cell(low, width), cell(value, width), cell(high, width)
	return Faint(strings.Repeat("·", l)) + Accent(strings.Repeat("━", v-l)) + Key("●") + Accent(strings.Repeat("━", h-v)) + Faint(strings.Repeat("·", width-1-h))
}

func cell(share float64, cells int) int {
	return max(0, min(int(math.Round(share*float64(cells-1))), cells-1))
}

// runs builds a line cell by cell, and styles each run of like cells once.
type runs struct {
	drawn, run strings.Builder
	style      *Style
}

func (r *runs) add(style *Style, text string) {
	if style != r.style {
		r.flush()
	}
	r.style = style
	r.run.WriteString(text)
}

func (r *runs) flush() {
	if r.run.Len() > 0 {
		r.drawn.WriteString((*r.style)(r.run.String()))
		r.run.Reset()
	}
}

func (r *runs) String() string {
	r.flush()
	return r.drawn.String()
}
