package card

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"agentschool/internal/report/profile"
	"agentschool/model"
	"agentschool/scoring/growth"
	"agentschool/scoring/trust"
)

//go:embed card.html
var pageTemplate string

// Page is a report card. Advice is nil if there is none.
type Page struct {
	Map      Map
	Advice   *Advice
	Profiles []profile.Profile
	Date     time.Time
}

// Write writes the page as HTML that runs no script and loads nothing.
func (p Page) Write(w io.Writer) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"answer": Answer, "chance": Chance, "expense": Expense, "percent": percent, "chart": newChart,
		"ability": profile.Ability, "growth": profile.Growth, "legend": func() string { return Legend },
		"scale": func(share float64) string { return fmt.Sprintf("%.1f", 100*share) },
		"width": func(c trust.Cell) float64 { return c.High - c.Low },
		"symbol": func(w trust.Word) string {
			return map[trust.Word]string{trust.Trust: "●", trust.Check: "◐", trust.Avoid: "○", trust.Unknown: "?"}[w]
		},
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

// The plot area of a chart, in the units of its view box. card.html draws the axes to match.
const chartLeft, chartWidth, chartTop, chartHeight = 36, 276, 8, 100

// chart is a student's chance over time, as SVG point lists.
type chart struct {
	Line, Band  string
	Sleeps      []float64
	First, Last string
}

// newChart spaces the points evenly. It returns nil if there are too few to draw a line.
func newChart(points []model.AbilityPoint) *chart {
	if len(points) < 2 {
		return nil
	}
	c := &chart{First: points[0].At.Format(time.DateOnly), Last: points[len(points)-1].At.Format(time.DateOnly)}
	if c.First == c.Last {
		c.First, c.Last = "first attempts", "latest"
	}
	var line, upper, lower []string
	for i, p := range points {
		x := chartLeft + chartWidth*float64(i)/float64(len(points)-1)
		at := func(ability float64) string {
			return fmt.Sprintf("%.1f,%.1f", x, chartTop+chartHeight*(1-growth.Typical(ability)))
		}
		line, upper, lower = append(line, at(p.Value)), append(upper, at(p.High)), append(lower, at(p.Low))
		if p.Slept {
			c.Sleeps = append(c.Sleeps, x)
		}
	}
	slices.Reverse(lower)
	c.Line, c.Band = strings.Join(line, " "), strings.Join(append(upper, lower...), " ")
	return c
}
