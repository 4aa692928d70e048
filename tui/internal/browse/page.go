// Package browse holds the pages that list something beside the details of the selected row: attempts, verdicts,
// escalations, plans, courses, the library and models. The command palette opens them, and esc goes back.
package browse

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"agentschool/internal/text/plain"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// row is one line of a page, with its details.
type row struct {
	widget.Item
	// detail draws the details. If they take a read of their own, read returns the function that draws them.
	detail func(*look.Page)
	read   func(context.Context) (func(*look.Page), error)
}

// line returns a row with a drawn mark, a name, and a note at its right.
func line(id, mark, name, note string, actions ...keys.Action) row {
	return row{Item: widget.Item{ID: id, Words: name + " " + note, Actions: actions, Draw: func(width int) string {
		note := look.Faint(ansi.Truncate(plain.Line(note), width/2, "…"))
		return look.Spread(look.If(mark != "", mark+" ")+look.Plain.Line(name), note, width)
	}}}
}

func (r row) with(detail func(*look.Page)) row {
	r.detail = detail
	return r
}

// Page is a screen with a list and the selected row's details.
type Page struct {
	title, empty string
	// rows reads up to limit rows in the background. If it returns that many, it is asked for more as the user scrolls.
	rows func(ctx context.Context, limit int) ([]row, error)
	// actions are those that need no row.
	actions []keys.Action
	// once is set if reading the rows calls servers, so that only opening the page does it.
	once bool

	sh               *shell.Shell
	byID             map[string]row
	limit            int
	listing, reading async.Query
	draw             func(*look.Page)
	drawn            look.Drawing

	deck        widget.Deck
	list        widget.List
	text        widget.Text
	left, right widget.Pane
}

const firstRows = 200

// open shows the page.
func (p *Page) open(sh *shell.Shell) *Page {
	p.sh, p.limit = sh, firstRows
	p.left, p.right = widget.Pane{Title: p.title, Body: &p.list}, widget.Pane{Title: "Details", Body: &p.text}
	p.list.Empty = func(width int) string {
		return cmp.Or(sh.Unready(&p.listing, false, width), look.Plain.Block(p.empty, 0, width))
	}
	p.list.OnSelect = func(string) {
		p.draw, p.drawn = nil, look.Drawing{}
		p.text.Rewind()
		p.readDetail()
		if len(p.byID) == p.limit && p.list.Below() < firstRows/4 && !p.listing.Pending {
			p.limit *= 2
			p.load()
		}
	}
	p.text.Draw = func(width int) string {
		if state := cmp.Or(sh.Unready(&p.listing, true, width), sh.Unready(&p.reading, p.draw != nil, width)); state != "" || p.draw == nil {
			return state
		}
		return p.drawn.At(width, 0, p.draw)
	}
	sh.Visit(p)
	return p
}

// Refresh implements shell.Screen.
func (p *Page) Refresh() {
	if !p.once || p.byID == nil {
		p.load()
	}
}

func (p *Page) load() {
	limit := p.limit
	async.Load(p.sh.Pool, &p.listing, func(ctx context.Context) ([]row, error) { return p.rows(ctx, limit) }, func(rows []row) {
		items, was := make([]widget.Item, len(rows)), p.list.Selected().ID
		p.byID = make(map[string]row, len(rows))
		for i, r := range rows {
			items[i], p.byID[r.ID] = r.Item, r
		}
		if p.list.SetItems(items); p.list.Selected().ID == was {
			p.readDetail()
		}
	})
}

func (p *Page) readDetail() {
	r := p.byID[p.list.Selected().ID]
	use := func(draw func(*look.Page)) { p.draw, p.drawn = draw, look.Drawing{} }
	if r.read == nil {
		p.reading.Drop()
		use(r.detail)
		return
	}
	async.Load(p.sh.Pool, &p.reading, r.read, use)
}

// Panes implements shell.Screen.
func (p *Page) Panes() *widget.Deck { return &p.deck }

// List returns the list that a filter narrows.
func (p *Page) List() *widget.List { return &p.list }

// Terms implements shell.Screen.
func (*Page) Terms() [][2]string { return nil }

// Layout implements shell.Screen.
func (p *Page) Layout(width, height int) widget.Box {
	p.left.Note = look.Faint(look.If(len(p.byID) == p.limit, "newest ") + look.If(len(p.byID) > 0, strconv.Itoa(len(p.byID))))
	switch {
	case len(p.byID) == 0:
		return widget.Of(&p.left)
	case width >= widget.Wide:
		return widget.Row(widget.Of(&p.left).Sized(min(width*9/20, 72)), widget.Of(&p.right))
	}
	return widget.Stack(widget.Of(&p.left).Sized(min(len(p.byID)+2, height/2)), widget.Of(&p.right))
}

// Actions implements shell.Screen.
func (p *Page) Actions() []keys.Action {
	return slices.Concat(p.list.Actions(), p.actions, []keys.Action{
		keys.Enter.Does("read", func() { p.deck.Focus = &p.right }).Unless(p.draw == nil, "There is nothing to open here.").QuietIf(p.deck.Focus == &p.right),
		keys.Copy.Does("copy", func() { p.sh.Copy("the details", p.text.Draw(100)) }).QuietIf(true),
	})
}
