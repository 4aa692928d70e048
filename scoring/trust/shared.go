package trust

import (
	"math/bits"
	"slices"
)

// FewestShared is how many shared tasks advice needs.
const FewestShared = 6

// Table holds students' results on the tasks that all of them attempted.
type Table struct {
	Students []Entry
	// Tasks counts the shared tasks, with one for each group of siblings. Planted counts the planted bugs among them.
	Tasks, Planted int
	// LeftOut names the students that have results, but share too few tasks with the others.
	LeftOut []string
}

// Entry is one student's mean result on each shared task. USD and Seconds are nil if unknown.
type Entry struct {
	Student              string
	Solved, USD, Seconds []float64
}

// taskSet is a bit for each task.
type taskSet []uint64

func (s taskSet) overlap(other taskSet) (n int) {
	for i := range s {
		n += bits.OnesCount64(s[i] & other[i])
	}
	return n
}

// Shared tabulates as many of the students as share enough tasks in a scope. Work that was handed up is left out:
// it would make a ladder's first student share only its failures with the next.
func (r *Results) Shared(scope Scope, students []string) (t Table) {
	var names []string
	var standings [][]standing
	var sets []taskSet
	for _, student := range students {
		own := slices.DeleteFunc(r.standings(student, scope), func(s standing) bool { return s.HandedUp })
		set := make(taskSet, len(r.Tasks)/64+1)
		for _, s := range own {
			set[s.Task/64] |= 1 << (s.Task % 64)
		}
		if len(own) > 0 {
			names, standings, sets = append(names, student), append(standings, own), append(sets, set)
		}
	}
	if len(names) == 0 {
		return t
	}
	chosen, shared := mostShared(sets)
	column, seen := make([]int, len(r.Tasks)), make([]bool, len(r.Tasks)) // column is one more than a task's position
	for i, task := range r.Tasks {
		if shared[i/64]>>(i%64)&1 == 1 && !seen[task.Cluster] {
			t.Tasks++
			column[i], seen[task.Cluster] = t.Tasks, true
			t.Planted += family(r.Kinds[task.Kind].Planted)
		}
	}
	for i, name := range names {
		if chosen[i] {
			t.Students = append(t.Students, entry(name, standings[i], column, t.Tasks))
		} else {
			t.LeftOut = append(t.LeftOut, name)
		}
	}
	return t
}

// mostShared starts from the two students that share most tasks, and adds every other that leaves a fair share of those.
func mostShared(sets []taskSet) (chosen []bool, shared taskSet) {
	const plenty = 100
	first, most := 0, 0
	for i := range sets {
		for _, other := range sets[:i] {
			if n := sets[i].overlap(other); n > most {
				first, most = i, n
			}
		}
	}
	chosen, shared = make([]bool, len(sets)), slices.Clone(sets[first])
	chosen[first] = true
	for needed := min(most, max(FewestShared, min(most/5, plenty))); ; {
		next, kept := -1, needed-1
		for i, set := range sets {
			if n := set.overlap(shared); !chosen[i] && n > kept {
				next, kept = i, n
			}
		}
		if next < 0 {
			return chosen, shared
		}
		chosen[next] = true
		for i := range shared {
			shared[i] &= sets[next][i]
		}
	}
}

// entry gives a task with no known cost the student's mean cost.
func entry(student string, standings []standing, column []int, tasks int) Entry {
	e := Entry{student, make([]float64, tasks), make([]float64, tasks), make([]float64, tasks)}
	var all tally
	for _, s := range standings {
		all.add(s, 1)
	}
	for _, s := range standings {
		if i := column[s.Task] - 1; i >= 0 {
			e.Solved[i], e.Seconds[i], e.USD[i] = s.rate(), s.seconds/float64(s.attempts), all.usd/float64(max(all.priced, 1))
			if s.priced > 0 {
				e.USD[i] = s.usd / float64(s.priced)
			}
		}
	}
	if all.priced == 0 {
		e.USD = nil
	}
	if all.seconds == 0 {
		e.Seconds = nil
	}
	return e
}
