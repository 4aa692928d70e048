package trust

import (
	"math"
	"slices"
)

// wider is how many times as many shared tasks it takes to weigh the ladders again without some students.
const wider = 1.25

// Advice is a Choice with the tasks that it rests on.
type Advice struct {
	Choice
	// Tasks counts the tasks that the students share, and Planted the planted bugs among them.
	Tasks   int `json:"tasks"`
	Planted int `json:"planted"`
	// LeftOut names the students that share too few tasks with the others.
	LeftOut []string `json:"left_out"`
	// SetAside names the students that earned no place on their few tasks, so that the others were weighed on more.
	SetAside []string `json:"set_aside"`
}

// Advise chooses a ladder from the results in a scope. free reports whether a student with no recorded cost costs nothing.
// The Choice is empty if the students share fewer than FewestShared tasks.
//
// An assessment drops a weak student after a few tasks, and those few must not decide between the others. So the students with
// fewest tasks stay only if one of them is the best, or adds to the ladder that the others' tasks support.
func (r *Results) Advise(scope Scope, students []string, free func(student string) bool, falsePass float64) Advice {
	table := r.Shared(scope, students)
	a := Advice{Tasks: table.Tasks, Planted: table.Planted, LeftOut: append([]string{}, table.LeftOut...), SetAside: []string{}}
	if table.Tasks < FewestShared {
		return a
	}
	attempted := make([]int, len(table.Students))
	for i, e := range table.Students {
		if attempted[i] = r.Attempted(e.Student, scope); e.USD == nil && free(e.Student) {
			table.Students[i].USD = make([]float64, table.Tasks)
		}
	}
	a.Choice = Choose(table.Students, falsePass)
	// A few tasks on which two ladders agree do not show that they always will.
	if margin := 3 / float64(a.Tasks); len(a.Ladder) > 1 {
		a.Gain.Low = math.Max(min(a.Gain.Low, a.Gain.Value-margin), -a.Against.SolveRate)
		a.Gain.High = math.Min(max(a.Gain.High, a.Gain.Value+margin), 1-a.Against.SolveRate)
	}
	var few, rest []string
	for i, e := range table.Students {
		if float64(attempted[i]) < wider*float64(slices.Min(attempted)) {
			few = append(few, e.Student)
		} else {
			rest = append(rest, e.Student)
		}
	}
	if len(rest) < 2 || slices.Contains(few, a.Against.Student) {
		return a
	}
	without := r.Advise(scope, rest, free, falsePass)
	unused := func(student string) bool { return !slices.Contains(a.Ladder, student) }
	addsTo := len(a.Ladder) > len(without.Ladder) && !slices.ContainsFunc(without.Ladder, unused) &&
		slices.ContainsFunc(few, func(student string) bool { return !unused(student) })
	if addsTo || float64(without.Tasks) < wider*float64(a.Tasks) {
		return a
	}
	without.LeftOut, without.SetAside = append(without.LeftOut, a.LeftOut...), append(without.SetAside, few...)
	return without
}
