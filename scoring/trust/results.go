package trust

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"agentschool/model"
)

// Results holds the attempts that are a fair measure of their students, in a form that is quick to store and to
// load. Its zero value is empty. The exported fields are for encoding only.
type Results struct {
	Kinds    []Kind
	Tasks    []Task
	Setups   []Setup
	Students map[string][]Result
	// PassedTo names the student that each escalated task is on its way to.
	PassedTo map[int32]string

	// These indexes are built on first use.
	kinds  map[Kind]int32
	tasks  map[uint64]int32
	setups map[[2]string]int32
}

// Kind is all that is known of a task before the work is done.
type Kind struct {
	Course, Project          string
	Planted                  bool
	Work, Size, Part, Domain string
}

// Task is a hash of a task's name, with the indexes of its kind and of the entry that stands for it and its siblings.
type Task struct {
	Key           uint64
	Kind, Cluster int32
}

// Setup is one configuration of a student, with a plan that ran under it. Plan is 0 for imported results.
type Setup struct {
	Student, Hash string
	Plan          int64
}

// Result is one attempt. USD is negative if unknown.
type Result struct {
	Task, Setup, Day int32
	Solved, Exam     bool
	USD, Seconds     float64
	// HandedUp is set if the student got the task because another failed it.
	HandedUp bool
}

// Add adds an attempt if it counts. Attempts come in the order in which they were stored.
func (r *Results) Add(a model.Attempt) {
	// A review grades someone else's change, and only its failures are graded.
	review := a.Course == model.LiveCourse && strings.HasPrefix(a.TaskInfo.ID, "review-")
	if !a.Counts() || a.Purpose == model.Trial || review {
		return
	}
	result := Result{
		Task: r.task(a.TaskInfo, a.Project), Day: int32(a.At.Unix() / (24 * 60 * 60)), Solved: a.Outcome == model.Solved,
		Exam: a.Purpose == model.Exam, USD: *cmp.Or(a.CostUSD, new(-1.0)), Seconds: a.Seconds,
	}
	if result.HandedUp = !result.Exam && r.PassedTo[result.Task] == a.Student; result.HandedUp {
		delete(r.PassedTo, result.Task)
	}
	if a.PassedTo != "" {
		r.PassedTo[result.Task] = a.PassedTo
	}
	result.Setup = intern(r.setups, &r.Setups, [2]string{a.Student, a.Setup}, Setup{a.Student, a.Setup, a.Plan})
	r.Students[a.Student] = append(r.Students[a.Student], result)
}

// task returns a task's index. The latest description of a task holds for all of its results.
func (r *Results) task(t model.TaskInfo, project string) int32 {
	r.index()
	key := func(parts ...string) uint64 {
		h := fnv.New64a()
		if t.Course == model.LiveCourse {
			parts = append(parts, project)
		}
		_, _ = h.Write([]byte(t.Course + "\x00" + strings.Join(parts, "\x00")))
		return h.Sum64()
	}
	own := key(t.ID)
	i := intern(r.tasks, &r.Tasks, own, Task{Key: own, Kind: -1})
	cluster := i
	if t.Siblings != "" {
		shared := key("", t.Siblings)
		cluster = intern(r.tasks, &r.Tasks, shared, Task{Key: shared, Kind: -1})
	}
	kind := Kind{t.Course, project, t.Has(model.Planted), string(t.WorkType), t.Size(), t.Part, t.Domain}
	if t.Kind.Written() {
		kind.Work = string(t.Kind)
	}
	if known := r.Tasks[i].Kind; known >= 0 { // an imported result names no project
		kind.Project = cmp.Or(project, r.Kinds[known].Project)
	}
	if kind.Project != "" || kind.Part != "" {
		kind.Domain = "" // in a repository a domain is a guess, and for live work one made from the student's own diff
	}
	r.Tasks[i].Kind, r.Tasks[i].Cluster = intern(r.kinds, &r.Kinds, kind, kind), cluster
	return i
}

func (r *Results) index() {
	if r.tasks != nil {
		return
	}
	r.kinds, r.tasks, r.setups = map[Kind]int32{}, make(map[uint64]int32, len(r.Tasks)), map[[2]string]int32{}
	for i, k := range r.Kinds {
		r.kinds[k] = int32(i)
	}
	for i, t := range r.Tasks {
		r.tasks[t.Key] = int32(i)
	}
	for i, s := range r.Setups {
		r.setups[[2]string{s.Student, s.Hash}] = int32(i)
	}
	if r.PassedTo == nil {
		r.PassedTo = map[int32]string{}
	}
	if r.Students == nil {
		r.Students = map[string][]Result{}
	}
}

func intern[K comparable, V any](index map[K]int32, values *[]V, key K, value V) int32 {
	i, ok := index[key]
	if !ok {
		i = int32(len(*values))
		index[key], *values = i, append(*values, value)
	}
	return i
}

// Forget drops the results that were made under some setups.
func (r *Results) Forget(outdated func(Setup) bool) {
	for i, s := range r.Setups {
		if outdated(s) {
			r.Students[s.Student] = slices.DeleteFunc(r.Students[s.Student], func(x Result) bool { return x.Setup == int32(i) })
		}
	}
}

// Scope selects tasks: those of a course if one is named, or else those of a project. The zero Scope selects all.
type Scope struct{ Course, Project string }

func (s Scope) holds(k Kind) bool {
	if s.Course != "" {
		return k.Course == s.Course
	}
	return s.Project == "" || k.Project == s.Project
}

// Has reports whether any task is in scope.
func (r *Results) Has(s Scope) bool { return slices.ContainsFunc(r.Kinds, s.holds) }

// HasCourseWork reports whether any task in scope is not a live one.
func (r *Results) HasCourseWork(s Scope) bool {
	return slices.ContainsFunc(r.Kinds, func(k Kind) bool { return s.holds(k) && k.Course != model.LiveCourse })
}

// Attempted counts the tasks in scope on which a student has a result.
func (r *Results) Attempted(student string, s Scope) int { return len(r.standings(student, s)) }

// Courses lists the courses that have results.
func (r *Results) Courses() (names []string) {
	for _, k := range r.Kinds {
		names = append(names, k.Course)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ProjectOf returns the project that every task in scope came from, or "".
func (r *Results) ProjectOf(s Scope) (project string) {
	for _, k := range r.Kinds {
		if s.holds(k) {
			if k.Project == "" || project != "" && k.Project != project {
				return ""
			}
			project = k.Project
		}
	}
	return project
}

// standing sums a student's current results on one task.
type standing struct {
	Result
	attempts, solved, priced int
	usd, seconds             float64
}

// standings returns a student's current results on each task in scope. A new setup, a first exam or a gap of a month replaces
// the earlier results on a task. Repeated practice is left out, because the student may remember the task.
func (r *Results) standings(student string, scope Scope) []standing {
	const month = 30
	at := make([]int32, len(r.Tasks)) // one more than the index in all
	all := make([]standing, 0, min(len(r.Tasks), len(r.Students[student])))
	for _, x := range r.Students[student] {
		if at[x.Task] == 0 {
			if !scope.holds(r.Kinds[r.Tasks[x.Task].Kind]) {
				continue
			}
			all = append(all, standing{Result: x})
			at[x.Task] = int32(len(all))
		}
		s := &all[at[x.Task]-1]
		switch {
		case s.attempts == 0:
		case x.Day < s.Day-month, !x.Exam && (s.Exam || x.Setup == s.Setup):
			continue
		case x.Setup != s.Setup, !s.Exam, x.Day > s.Day+month:
			*s = standing{Result: x}
		}
		s.attempts, s.seconds = s.attempts+1, s.seconds+x.Seconds
		if x.Solved {
			s.solved++
		}
		if x.USD >= 0 {
			s.priced, s.usd = s.priced+1, s.usd+x.USD
		}
	}
	return all
}

func (s standing) rate() float64 { return float64(s.solved) / float64(s.attempts) }
