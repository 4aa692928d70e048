// Package card puts the map, the advice and an assessment into words, and writes them as an HTML report card.
package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/scoring/trust"
)

// Map is a map with what it covers.
type Map struct {
	trust.Map
	// Covers names the results that it is drawn from, such as "the course mine".
	Covers string
}

// Legend explains the words of a map.
const Legend = "trust: surely solves 8 in 10 or more. check: read its work first. avoid: surely under half. unknown: too few tasks."

// Tone is how much attention a cell's word deserves.
func Tone(w trust.Word) words.Tone {
	return map[trust.Word]words.Tone{trust.Trust: words.Good, trust.Check: words.Warn, trust.Avoid: words.Bad, trust.Unknown: words.Faint}[w]
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Money writes dollars with two significant digits or more. It is empty for an unknown amount.
func Money(usd *float64) string {
	switch {
	case usd == nil:
		return ""
	case *usd == 0:
		return "free"
	case *usd < 0.0001:
		return "under $0.0001"
	case *usd < 0.0995:
		return fmt.Sprintf("$%.2g", *usd)
	}
	return fmt.Sprintf("$%.2f", *usd)
}

// Time writes seconds. It is empty for an unknown time.
func Time(seconds *float64) string {
	switch {
	case seconds == nil:
		return ""
	case *seconds < 10:
		return fmt.Sprintf("%.1f s", *seconds)
	case *seconds < 120:
		return fmt.Sprintf("%.0f s", *seconds)
	}
	d := time.Duration(*seconds) * time.Second
	if d >= time.Hour {
		d = d.Round(time.Minute)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// Expense writes a cost and a time, as far as they are known.
func Expense(usd, seconds *float64) string {
	return strings.Trim(Money(usd)+", "+Time(seconds), ", ")
}

// Chance writes a cell's chance, with its interval or else a note that it is borrowed. It is empty if there is none.
func Chance(c trust.Cell) string {
	if c.Chance == nil {
		return ""
	}
	chance := percent(min(max(*c.Chance, 0.01), 0.99)) // no results make a student certain
	if c.Borrowed {
		return chance + " (borrowed)"
	}
	return fmt.Sprintf("%s (%.0f-%s)", chance, 100*c.Low, percent(c.High))
}

// Cheapest returns the cheapest student that can be trusted with a row's work. Cost decides where it is known, and then time.
func Cheapest(row []trust.Cell) (trust.Cell, bool) {
	trusted := slices.DeleteFunc(slices.Clone(row), func(c trust.Cell) bool { return c.Trust != trust.Trust || unfair(c) })
	if len(trusted) == 0 {
		return trust.Cell{}, false
	}
	const unknown = 1e18
	figure := func(x *float64) float64 { return *cmp.Or(x, new(unknown)) }
	return slices.MinFunc(trusted, func(a, b trust.Cell) int {
		return cmp.Or(cmp.Compare(figure(a.CostUSD), figure(b.CostUSD)), cmp.Compare(figure(a.Seconds), figure(b.Seconds)), cmp.Compare(b.Low, a.Low))
	}), true
}

func unfair(c trust.Cell) bool { return c.Planted && c.Student == string(model.Baseline) }

// Answer says in a sentence who should get a row's work.
func Answer(row []trust.Cell) string {
	if c, found := Cheapest(row); found {
		return fmt.Sprintf("Give it to %s, which solved %d of %d.", c.Student, c.Solved, c.Attempted)
	}
	known := slices.DeleteFunc(slices.Clone(row), func(c trust.Cell) bool { return c.Trust == trust.Unknown || unfair(c) })
	if len(known) == 0 {
		return "Too few tasks to say."
	}
	best := slices.MaxFunc(known, func(a, b trust.Cell) int { return cmp.Compare(*a.Chance, *b.Chance) })
	if best.Trust == trust.Avoid {
		return "Do it yourself: no student that was tested enough solves half."
	}
	return fmt.Sprintf("No student is proven. %s comes closest, with %d of %d; read its work.", best.Student, best.Solved, best.Attempted)
}

// Notes returns the caveats that apply to a map.
func (m Map) Notes() (notes []string) {
	cells := slices.Concat(m.Cells...)
	note := func(applies func(trust.Cell) bool, text string) {
		if slices.ContainsFunc(cells, applies) {
			notes = append(notes, text)
		}
	}
	note(func(c trust.Cell) bool { return c.Borrowed }, "A borrowed chance rests mostly on the student's other work. It never earns trust.")
	note(func(c trust.Cell) bool { return c.Planted }, "Planted bugs are small made-up faults, so they are counted only in their own rows.")
	note(func(c trust.Cell) bool { return unfair(c) && c.Attempted > 0 }, "baseline tries the very edits that plant bugs, so its results on them mean little.")
	return notes
}
