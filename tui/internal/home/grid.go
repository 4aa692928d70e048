package home

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentschool/internal/report/card"
	"agentschool/internal/report/words"
	"agentschool/internal/text/plain"
	"agentschool/model"
	"agentschool/scoring/trust"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// grid is the body that draws the trust map, with a cursor on one cell.
type grid struct {
	screen *Screen
	query  async.Query
	course string // empty for this project, or all results
	loaded *card.Map

	row, column, top, left int
	// These are as last drawn, for clicks.
	labels, cellWidth, rows int
}

// headLines is what stands above the rows, and footLines what stands below.
const headLines, footLines = 2, 3

func (g *grid) read() {
	course := g.course
	async.Load(g.screen.sh.Pool, &g.query, func(ctx context.Context) (card.Map, error) { return g.screen.backend.Map(ctx, course) },
		func(m card.Map) { g.loaded = &m })
}

func (g *grid) askCourse() {
	g.screen.sh.Begin(shell.Command{
		ID: "map", Name: "Show the trust map of one course", Looks: true, Fields: []widget.Field{shell.Text("Course", "its name; empty for this project")},
		Open: func(v shell.Values) {
			g.course = v["Course"]
			g.read()
		},
	}, nil)
}

// shown is the map, with the usual kinds of work while it has no results, and the models that a first run has found.
func (g *grid) shown() card.Map {
	var m card.Map
	if g.loaded != nil {
		m = *g.loaded
	}
	if g.screen.firstRun {
		for _, name := range g.screen.found {
			if !slices.ContainsFunc(m.Students, func(c trust.Column) bool { return c.Student == name }) {
				m.Students = append(slices.Clip(m.Students), trust.Column{Student: name})
			}
		}
	}
	if len(m.Students) == 0 {
		m.Students = []trust.Column{{Student: string(model.Baseline)}}
	}
	if len(m.Rows) == 0 {
		m.Rows = []trust.Row{{Work: "fixes"}, {Work: "features"}, {Work: "new tests"}}
	}
	g.row, g.column = min(g.row, len(m.Rows)-1), max(min(g.column, len(m.Students)-1), 0)
	return m
}

func cellOf(m card.Map, row, column int) trust.Cell {
	if row < len(m.Cells) && column < len(m.Cells[row]) {
		return m.Cells[row][column]
	}
	return trust.Cell{Trust: trust.Unknown}
}

func (g *grid) height() int { return headLines + len(g.shown().Rows) + footLines }

func (g *grid) note() string {
	if g.loaded == nil || len(g.loaded.Rows) == 0 {
		return ""
	}
	return look.Facts("solved / tried", g.loaded.Covers)
}

// View implements widget.Body.
func (g *grid) View(width, height int, focused bool) (drawn, place string) {
	if state := g.screen.sh.Unready(&g.query, g.loaded != nil, width); state != "" {
		return state, ""
	}
	m := g.shown()
	g.labels = 0
	for _, row := range m.Rows {
		g.labels = max(g.labels, min(look.Width(row.Work)+4, width/3))
	}
	g.cellWidth = min(max((width-g.labels)/max(len(m.Students), 1), 19), 30)
	columns := max(min((width-g.labels)/g.cellWidth, len(m.Students)), min(len(m.Students), 1))
	answer := strings.Split(look.Plain.Block(g.answer(m), 0, width), "\n")
	g.rows = max(min(height-headLines-len(answer)-1, len(m.Rows)), 1)
	g.top, g.left = max(min(g.top, g.row), g.row-g.rows+1), max(min(g.left, g.column), g.column-columns+1, 0)
	lines := []string{look.Pad("", g.labels), "  " + look.Faint.Cell(look.If(len(m.Cells) > 0, "Per task"), g.labels-2)}
	for _, c := range m.Students[min(g.left, len(m.Students)):min(g.left+columns, len(m.Students))] {
		lines[0] += " " + look.Bold.Cell(look.ShortName(c.Student, g.cellWidth-2), g.cellWidth-1)
		lines[1] += " " + look.Faint.Cell(g.about(c), g.cellWidth-1)
	}
	for row := g.top; row < min(g.top+g.rows, len(m.Rows)); row++ {
		line := cmp.Or(look.If(focused && row == g.row, widget.Cursor(true)), "  ") + look.Plain.Cell(capital(m.Rows[row].Work), g.labels-2)
		for column := g.left; column < min(g.left+columns, len(m.Students)); column++ {
			line += drawCell(cellOf(m, row, column), g.cellWidth, focused && row == g.row && column == g.column)
		}
		lines = append(lines, line)
	}
	if len(lines)+len(answer)+2 <= height {
		lines = append(lines, "")
	}
	lines = append(append(lines, answer...), look.Good("●")+look.Faint(" surely 8 in 10 or better  ")+look.Warn("◐")+
		look.Faint(" read its work first  ")+look.Bad("○")+look.Faint(" surely under half"))
	more, below := len(m.Students)-columns, len(m.Rows)-g.rows
	return strings.Join(lines, "\n"), look.Facts(look.If(more > 0, "← → "+words.Count(more, "more student")), look.If(below > 0, look.If(focused, "↑ ↓ ")+words.Count(below, "more row")))
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if strings.ContainsAny(text, "./") || text == "" { // a path
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func (g *grid) about(c trust.Column) string {
	switch {
	case c.Student == string(model.Baseline):
		return "no model"
	case g.screen.firstRun && slices.Contains(g.screen.found, c.Student):
		return "found: press m"
	}
	return look.Facts(card.Money(c.CostUSD), card.Time(c.Seconds))
}

func drawCell(c trust.Cell, width int, selected bool) string {
	_, style := look.Tone(card.Tone(c.Trust))
	word := cmp.Or(map[trust.Word]string{trust.Trust: "● trust", trust.Check: "◐ check", trust.Avoid: "○ avoid"}[c.Trust], look.If(c.Attempted > 0, "? too few"), "? untested")
	text, count := style(word), fmt.Sprintf("%d/%d", c.Solved, c.Attempted)
	if selected {
		text = look.Chosen(word)
	}
	switch {
	case c.Attempted == 0:
	case c.Trust != trust.Unknown && width >= len(count)+18:
		text = look.Pad(text, 10) + style.Bar(c.Solved, c.Attempted, 5) + " " + count
	default:
		text += strings.Repeat(" ", max(min(10, width-2-len(count))-look.Width(word), 1)) + count
	}
	return cmp.Or(look.If(selected, look.Key("›")), " ") + look.Pad(text, width-1)
}

func (g *grid) answer(m card.Map) string {
	switch {
	case g.row < len(m.Cells):
		return capital(m.Rows[g.row].Work) + ": " + look.Brief(card.Answer(m.Cells[g.row]))
	case g.screen.looking.Pending:
		return "Looking for model servers and API keys…"
	case g.screen.firstRun && len(g.screen.found) == 0:
		return "No model was found on this machine. Press m to connect one."
	}
	return "Nothing is tested yet. Press t to find out whom to trust with what."
}

// Move implements widget.Body.
func (g *grid) Move(m widget.Motion) {
	g.column = max(g.column+map[widget.Motion]int{widget.Left: -1, widget.Right: 1}[m], 0)
	g.row = m.From(g.row, g.rows, len(g.shown().Rows)-1)
}

// Click implements widget.Body.
func (g *grid) Click(x, y int) {
	if y >= headLines && y < headLines+g.rows {
		g.row = g.top + y - headLines
	}
	if x >= g.labels && g.cellWidth > 0 {
		g.column = g.left + (x-g.labels)/g.cellWidth
	}
}

// Actions implements widget.Body.
func (g *grid) Actions() []keys.Action {
	sh, m := g.screen.sh, g.shown()
	student, c := m.Students[g.column].Student, cellOf(m, g.row, g.column)
	return []keys.Action{
		keys.Enter.Does("details", func() { g.explain(m, c) }).Unless(c.Attempted == 0, student+" has not tried such work. Press t to test it."),
		keys.Test.Does("test", func() { sh.Test(student) }),
		keys.Compare.Does("compare", func() { sh.To.Compare(student) }),
		keys.Copy.Does("copy", func() {
			all, _ := (&grid{screen: g.screen, loaded: g.loaded}).View(30*len(m.Students)+90, g.height(), false)
			sh.Copy("the map", regexp.MustCompile(` +\n`).ReplaceAllString(plain.Text(all), "\n"))
		}).QuietIf(true),
	}
}

func (g *grid) explain(m card.Map, c trust.Cell) {
	lines := []string{fmt.Sprintf("It solved %d of %d. Its chance on the next such task is about %s.", c.Solved, c.Attempted, card.Chance(c))}
	if expense := card.Expense(c.CostUSD, c.Seconds); expense != "" {
		lines = append(lines, "A solved task took: "+expense+".")
	}
	lines = slices.Concat(lines, []string{"", card.Answer(m.Cells[g.row]), ""}, m.Notes())
	filter := model.AttemptFilter{Student: c.Student, Course: g.course, Graded: true, Domain: look.If(c.By == "domain", c.Work)}
	g.screen.sh.Confirm(c.Student+" on "+c.Work, strings.Join(lines, "\n"), "see its attempts", func() {
		g.screen.sh.To.Attempts(c.Student+look.If(filter.Domain != "", " in "+filter.Domain), filter)
	})
}
