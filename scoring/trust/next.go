package trust

import (
	"cmp"
	"math"
	"slices"

	"agentschool/model"
)

// fewestToSettle is the fewest tasks that can settle a cell. A smaller row is no reason to go on.
const fewestToSettle = 6

// Pick is an attempt to make.
type Pick struct {
	Student string
	Task    model.TaskInfo
}

// Survey is the state of an assessment of one course.
type Survey struct {
	Project  string
	Students []string
	// Tasks are the course's tasks so far, in any order.
	Tasks []model.TaskInfo
	// Barred reports whether an attempt cannot be made, as when it is running or could not be graded.
	Barred func(Pick) bool
	// Running lists the attempts under way.
	Running []Pick
	// All treats no cell as settled.
	All bool
}

// Next chooses the student, and real or planted work, whose solve rate is least certain. It returns false if every cell is
// settled or out of tasks.
//
// Within real or planted work, all students take the tasks in one random order, and skip none but siblings. Passing over the
// tasks of settled rows would save attempts, but hard rows settle first, so the wider rows would be overrated.
func (r *Results) Next(s Survey) (best Pick, found bool) {
	if len(s.Tasks) == 0 {
		return best, false
	}
	index := make([]int32, len(s.Tasks))
	order := make([]int, len(s.Tasks))
	for i, t := range s.Tasks {
		index[i], order[i] = r.task(t, s.Project), i
	}
	// Tasks that another student has sat come first, so that the students share tasks while the course grows.
	unsat := slices.Repeat([]int{1}, len(r.Tasks))
	for _, student := range s.Students {
		for _, x := range r.Students[student] {
			if x.Exam {
				unsat[x.Task] = 0
			}
		}
	}
	for _, p := range s.Running {
		unsat[r.task(p.Task, s.Project)] = 0
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(unsat[index[a]]-unsat[index[b]], compareKeys(r.Tasks[index[a]].Key, r.Tasks[index[b]].Key))
	})
	scope, most := Scope{Course: s.Tasks[0].Course}, 0.0
	l := r.layout(scope)
	for _, student := range s.Students {
		standings := r.standings(student, scope)
		rec, done := r.record(standings, l), make([]bool, len(r.Tasks))
		for _, x := range standings {
			done[r.Tasks[x.Task].Cluster] = true
		}
		var running [2]float64
		for _, p := range s.Running {
			if p.Student == student {
				done[r.Tasks[r.task(p.Task, s.Project)].Cluster] = true
				running[family(p.Task.Has(model.Planted))]++
			}
		}
		open := make([]bool, len(l.rows))
		for i, t := range rec.rows {
			open[i] = s.All || (l.rows[i].Tasks >= fewestToSettle || rec.families[family(l.rows[i].Planted)].n < fewestToSettle) && !settled(t.passed, t.n)
		}
		var first [2]*model.TaskInfo
		var wanted [2]bool
		for _, i := range order {
			task := r.Tasks[index[i]]
			f := family(r.Kinds[task.Kind].Planted)
			if wanted[f] || done[task.Cluster] || s.Barred(Pick{student, s.Tasks[i]}) {
				continue
			}
			if first[f] == nil {
				first[f] = &s.Tasks[i]
			}
			wanted[f] = slices.ContainsFunc(l.ofKind[task.Kind], func(row int) bool { return open[row] })
		}
		// Real work says more about the user's own work than planted bugs do.
		for f, worth := range []float64{1.5, 1} {
			t := rec.families[f]
			p := (t.passed + 2) / (t.n + 4)
			if doubt := worth * math.Sqrt(p*(1-p)/(t.n+running[f]+1)); wanted[f] && doubt > most {
				best, found, most = Pick{student, *first[f]}, true, doubt
			}
		}
	}
	return best, found
}

// compareKeys orders hashes at random. Names that differ only at their ends have close FNV hashes, so it mixes them first.
func compareKeys(a, b uint64) int {
	const odd = 0x9e3779b97f4a7c15
	return cmp.Compare((a^a>>29)*odd, (b^b>>29)*odd)
}
