package trust

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// fewestInRow is how many tasks a size or a part of the repository needs for a row of its own.
const fewestInRow = 3

// Row names a kind of work. A task is in several rows, but never in both a planted and a real one.
type Row struct {
	Work string `json:"work"`
	// By is "all", "type", "size", "part" or "domain".
	By      string `json:"by"`
	Planted bool   `json:"planted"`
	// Tasks counts the row's tasks, whoever attempted them.
	Tasks int `json:"-"`
}

var (
	rowOrder  = []string{"all", "type", "size", "part", "domain"}
	sizeOrder = []string{"small", "medium", "large"}
	plurals   = map[string]string{"fix": "fixes", "feature": "features", "tests": "new tests", "refactoring": "refactorings", "analysis": "analyses", "planning": "plans"}
)

// layout assigns the tasks in a scope to rows. It depends on the tasks alone, and not on anyone's results.
type layout struct {
	rows []Row
	// ofKind lists each kind's rows, from the widest to the narrowest.
	ofKind [][]int
}

func (r *Results) layout(scope Scope) layout {
	tasks := make([]int, len(r.Kinds))
	for _, t := range r.Tasks {
		if t.Kind >= 0 {
			tasks[t.Kind]++
		}
	}
	paths := map[string]int{}
	for i, k := range r.Kinds {
		if !scope.holds(k) {
			tasks[i] = 0
		} else if k.Part != "" {
			paths[k.Part] += tasks[i]
		}
	}
	parts, counts, named := divide(paths), map[Row]int{}, make([][]Row, len(r.Kinds))
	for i, k := range r.Kinds {
		if tasks[i] > 0 {
			named[i] = rowsOf(k, parts[k.Part])
		}
		for _, row := range named[i] {
			counts[row] += tasks[i]
		}
	}
	kept := withoutRepeats(named, counts)
	l := layout{rows: slices.SortedFunc(maps.Keys(kept), compareRows), ofKind: make([][]int, len(r.Kinds))}
	index := map[Row]int{}
	for i, row := range l.rows {
		index[row], l.rows[i].Tasks = i, counts[row]
	}
	for i, rows := range named {
		for _, row := range rows {
			if kept[row] {
				l.ofKind[i] = append(l.ofKind[i], index[row])
			}
		}
	}
	return l
}

// rowsOf lists a kind's rows. The first is the row of all planted or of all other work.
func rowsOf(k Kind, part string) []Row {
	all, work, noun := "all work", "work", plurals[k.Work]
	if k.Planted {
		all, work, noun = "planted bugs", "planted bugs", ""
	}
	rows := []Row{{Work: all, By: "all"}}
	add := func(known bool, by, name string) {
		if known {
			rows = append(rows, Row{Work: name, By: by})
		}
	}
	add(noun != "", "type", noun)
	add(k.Size != "", "size", k.Size+" "+cmp.Or(noun, work))
	add(part != "", "part", work+" in "+part)
	add(k.Domain != "", "domain", work+" on "+k.Domain)
	for i := range rows {
		rows[i].Planted = k.Planted
	}
	return rows
}

// withoutRepeats keeps one of the rows that hold the same tasks. Of types and sizes it keeps the narrowest, so that
// results on small fixes alone never stand for all work.
func withoutRepeats(named [][]Row, counts map[Row]int) map[Row]bool {
	kept := map[Row]bool{}
	for row := range counts {
		kept[row] = true
	}
	for _, rows := range named {
		for i := 1; i < len(rows); i++ {
			switch row := rows[i]; {
			case row.By == "type" || row.By == "size":
				if counts[row] == counts[rows[i-1]] {
					delete(kept, rows[i-1])
				} else if row.By == "size" && counts[row] < fewestInRow {
					delete(kept, row)
				}
			case counts[row] == counts[rows[0]], row.By == "part" && counts[row] < fewestInRow:
				delete(kept, row)
			}
		}
	}
	return kept
}

func compareRows(a, b Row) int {
	rank := func(r Row) []int {
		size, _, _ := strings.Cut(r.Work, " ")
		ranks := []int{0, slices.Index(rowOrder, r.By), slices.Index(sizeOrder, size)}
		if r.Planted {
			ranks[0] = 1
		}
		return ranks
	}
	return cmp.Or(slices.Compare(rank(a), rank(b)), cmp.Compare(a.Work, b.Work))
}

// divide maps each path to its part of the repository: its top folder, or a deeper one where a folder has most of the tasks.
func divide(tasks map[string]int) map[string]string {
	under, total := map[string]int{}, 0
	prefixes := func(path string) (found []string) {
		for i, c := range path {
			if c == '/' {
				found = append(found, path[:i])
			}
		}
		return append(found, path)
	}
	for path, n := range tasks {
		total += n
		for _, prefix := range prefixes(path) {
			under[prefix] += n
		}
	}
	parts := map[string]string{}
	for path, n := range tasks {
		for _, prefix := range prefixes(path) {
			if 2*under[prefix] <= total || prefix == path && n == under[path] {
				parts[path] = prefix
				break
			}
		}
	}
	return parts
}
