package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
)

// Item is one line of a list.
type Item struct {
	ID string
	// Words is what the filter searches.
	Words   string
	Draw    func(width int) string
	Actions []keys.Action
}

// List is a body that lists any number of lines, and draws only those in sight. The selection follows an item's id as the list changes.
type List struct {
	// Empty draws the body while it has no items. OnSelect is optional.
	Empty    func(width int) string
	OnSelect func(id string)

	all, shown         []Item
	filter, id, sought string
	at, top, height    int
}

// SetItems replaces the items.
func (l *List) SetItems(items []Item) {
	l.all, l.shown = items, items
	if terms := strings.Fields(strings.ToLower(l.filter)); len(terms) > 0 {
		l.shown = slices.DeleteFunc(slices.Clone(items), func(item Item) bool {
			text := strings.ToLower(item.Words)
			return slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
		})
	}
	if at := l.index(l.sought); l.sought != "" && at >= 0 {
		l.sought = ""
		l.selectAt(at)
	} else {
		l.selectAt(max(l.index(l.id), 0))
	}
}

func (l *List) index(id string) int {
	return slices.IndexFunc(l.shown, func(item Item) bool { return item.ID == id })
}

// Seek selects the item with an id, now or when it is listed, unless the user moves first.
func (l *List) Seek(id string) {
	l.sought = id
	l.SetFilter("")
}

// Filter returns the words that a listed item must have.
func (l *List) Filter() string { return l.filter }

// SetFilter lists only the items that have every word of filter.
func (l *List) SetFilter(filter string) {
	l.filter = filter
	l.SetItems(l.all)
}

// Selected returns the selected item, which is zero if none is listed.
func (l *List) Selected() Item {
	if len(l.shown) == 0 {
		return Item{}
	}
	return l.shown[l.at]
}

// Below counts the items that are listed after the selected one.
func (l *List) Below() int { return len(l.shown) - l.at - 1 }

func (l *List) selectAt(at int) {
	l.at = at
	if id := l.Selected().ID; id != l.id {
		if l.id = id; l.OnSelect != nil {
			l.OnSelect(id)
		}
	}
}

// Move implements Body.
func (l *List) Move(m Motion) {
	l.sought = ""
	l.selectAt(m.From(l.at, l.height, len(l.shown)-1))
}

// Click implements Body.
func (l *List) Click(_, y int) {
	if y >= 0 && y < l.height && l.top+y < len(l.shown) {
		l.selectAt(l.top + y)
	}
}

// Actions implements Body.
func (l *List) Actions() []keys.Action { return l.Selected().Actions }

// View implements Body.
func (l *List) View(width, height int, focused bool) (drawn, place string) {
	switch {
	case len(l.all) == 0:
		return l.Empty(width), ""
	case len(l.shown) == 0:
		return look.Plain.Block(fmt.Sprintf("Nothing matches %q. Press esc to go back.", l.filter), 0, width), ""
	}
	l.height = height
	l.top = max(min(l.top, l.at, len(l.shown)-height), l.at-height+1, 0)
	var lines []string
	for i := l.top; i < min(l.top+height, len(l.shown)); i++ {
		lines = append(lines, cmp.Or(look.If(i == l.at, Cursor(focused)), "  ")+l.shown[i].Draw(width-2))
	}
	return strings.Join(lines, "\n"), look.If(len(l.shown) > height, fmt.Sprintf("%d of %d", l.at+1, len(l.shown)))
}
