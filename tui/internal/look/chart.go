package look

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"agentschool/model"
	"agentschool/scoring/growth"
)

// BandPoint is a share from 0 to 1 with its interval, at a place on the x axis.
type BandPoint struct {
	X, Low, Value, High float64
	// Marked is a change of set-up, and Slept a sleep, just before the point.
	Marked, Slept bool
}

// Chart draws one or two lines on an axis of percentages.
type Chart struct {
	// Line must have a point. Its interval is shaded, unless there is an Other line.
	Line, Other []BandPoint
	From, To    string
	// Cursor is the index of a point of Line to mark.
	Cursor int
	// Tint is the background that shades the interval. With none, dots do.
	Tint Style
}

// Tint returns a background that is just off a dark or a light terminal's own.
func Tint(dark bool) Style {
	return style(lipgloss.NewStyle().Background(lipgloss.LightDark(dark)(lipgloss.ANSIColor(254), lipgloss.ANSIColor(236))))
}

// View draws the chart in height lines, of which the last two are the x axis and its labels.
func (c Chart) View(width, height int) string {
	const margin = 6 // holds the y axis and its labels
	base, step, rows := scale(slices.Concat(c.Line, c.Other), max(height-2, 2))
	n := max(width-margin, 2)
	row := func(share float64) int { return cell((100*share-float64(base))/float64(step*(rows-1)), rows) }
	columns, cursor := sample(c.Line, n), columnOf(c.Line, c.Cursor, n)
	var others []BandPoint
	if len(c.Other) > 0 {
		others = sample(c.Other, n)
	}
	stroke := func(line []BandPoint, x, y int) string {
		return strokeAt(y, row(line[max(x-1, 0)].Value), row(line[x].Value))
	}
	shade, shaded := Faint, "·"
	if c.Tint != nil {
		shade, shaded = c.Tint, " "
	}
	var lines []string
	for y := rows - 1; y >= 0; y-- {
		var line runs
		line.add(&Faint, cmp.Or(If(y%2 == 0 || rows < 6, fmt.Sprintf("%3d%% ┤", base+y*step)), "     │"))
		for x, p := range columns {
			switch {
			case x == cursor && y == row(p.Value):
				line.add(&Key, "●")
			case stroke(columns, x, y) != "":
				line.add(&Key, stroke(columns, x, y))
			case others != nil && stroke(others, x, y) != "":
				line.add(&Plain, dashed.Replace(stroke(others, x, y)))
			case p.Slept:
				line.add(&Violet, "┊")
			case others == nil && y >= row(p.Low) && y <= row(p.High):
				line.add(&shade, shaded)
			default:
				line.add(&Plain, " ")
			}
		}
		lines = append(lines, line.String())
	}
	return strings.Join(append(lines, axis(columns), strings.Repeat(" ", margin)+Spread(Faint.Line(c.From), Faint.Line(c.To), n)), "\n")
}

// scale returns the finest axis of round percentages that holds some points in at most some rows: its lowest value, its step and its rows.
func scale(points []BandPoint, most int) (base, step, rows int) {
	low, high := 100.0, 0.0
	for _, p := range points {
		low, high = min(low, 100*p.Value-5), max(high, 100*p.Value+5)
	}
	for _, step = range []int{5, 10, 20, 25, 50, 100} { // any finer would make noise look like change
		rows = min(most, 100/step+1)
		first, last := int(max(low, 0))/step, int(math.Ceil(min(high, 100)/float64(step)))
		if spare := rows - 1 - (last - first); spare >= 0 {
			return step * min(max(first-spare/2, 0), 100/step+1-rows), step, rows
		}
	}
	return 0, step, rows
}

var dashed = strings.NewReplacer("─", "╌", "│", "╎")

func axis(columns []BandPoint) string {
	var line runs
	line.add(&Faint, "     ╰")
	for _, p := range columns {
		switch {
		case p.Slept:
			line.add(&Violet, "z")
		case p.Marked:
			line.add(&Plain, "◆")
		default:
			line.add(&Faint, "─")
		}
	}
	return line.String()
}

// Spark draws the course of a line in width cells. There must be a point.
func Spark(points []BandPoint, width int) string {
	blocks, line := []rune("▁▂▃▄▅▆▇█"), make([]rune, width)
	for x, p := range sample(points, width) {
		line[x] = blocks[cell(p.Value, len(blocks))]
	}
	return Accent(string(line))
}

// columnOf places a point among n columns.
func columnOf(points []BandPoint, i, n int) int {
	if span := points[len(points)-1].X - points[0].X; span > 0 {
		return cell((points[i].X-points[0].X)/span, n)
	}
	return cell(float64(i)/float64(max(len(points)-1, 1)), n)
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
	columns := make([]BandPoint, n)
	for i, p := range points {
		next := min(i+1, len(points)-1)
		q, start, end := points[next], columnOf(points, i, n), columnOf(points, next, n)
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

// Chances turns a course of abilities into chances of solving a task of some difficulty.
func Chances(points []model.AbilityPoint, weekly bool, difficulty float64) []BandPoint {
	band := make([]BandPoint, len(points))
	for i, p := range points {
		band[i] = BandPoint{
			X: float64(p.Results), Marked: p.SetupChanged, Slept: p.Slept,
			Low: growth.Typical(p.Low - difficulty), Value: growth.Typical(p.Value - difficulty), High: growth.Typical(p.High - difficulty),
		}
		if weekly {
			band[i].X = float64(p.At.Unix())
		}
	}
	return band
}
