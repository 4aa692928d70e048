package growth

import (
	"bytes"
	"encoding/gob"
	"slices"
	"time"

	"agentschool/model"
)

// fewAdded is how many attempts are added using linear search before the lookup maps are built.
const fewAdded = 20

// Evidence gathers the attempts that count toward ability. Its zero value is empty.
type Evidence struct {
	kept  kept
	added int
	// These indexes are built lazily, because most callers add few attempts or none.
	clusters, tasks, labels map[string]int32
}

// kept is the stored form of Evidence. Results refer to names by index.
type kept struct {
	Clusters []string
	Levels   []int32  // each cluster's highest level
	Siblings []string // the ids of tasks that have siblings
	Labels   []string // domains and setup hashes
	Results  map[string][]result
}

type result struct {
	Cluster, Sibling, Domain, Setup int32
	At                              int64 // Unix milliseconds
	Solved, Exam                    bool
}

func clusterKey(t model.TaskInfo) string { return t.Course + "\x00" + t.Cluster() }

// Add adds an attempt if it counts toward ability. Attempts may come in any order.
func (e *Evidence) Add(a model.Attempt) {
	if !a.Counts() || a.Purpose == model.Trial || a.Has(model.NotComparable) {
		return
	}
	e.added++
	k := &e.kept
	r := result{
		Cluster: e.intern(&e.clusters, &k.Clusters, clusterKey(a.TaskInfo)), Sibling: -1,
		Domain: e.intern(&e.labels, &k.Labels, a.Domain), Setup: e.intern(&e.labels, &k.Labels, a.Setup),
		At: a.At.UnixMilli(), Solved: a.Outcome == model.Solved, Exam: a.Purpose == model.Exam,
	}
	if a.Siblings != "" {
		r.Sibling = e.intern(&e.tasks, &k.Siblings, a.TaskInfo.ID)
	}
	if int(r.Cluster) == len(k.Levels) {
		k.Levels = append(k.Levels, 0)
	}
	// A live task's level comes from the student's diff, and a small wrong diff does not make the task easy.
	if a.Course != model.LiveCourse || r.Solved {
		k.Levels[r.Cluster] = max(k.Levels[r.Cluster], int32(a.Level))
	}
	if k.Results == nil {
		k.Results = map[string][]result{}
	}
	k.Results[a.Student] = append(k.Results[a.Student], r)
}

// Overlap counts the tasks on which a student has results, and how many of those have results both before and after at.
func (e *Evidence) Overlap(student string, at time.Time) (tasks, both int) {
	const before, after = 1, 2
	sides := make([]uint8, len(e.kept.Clusters))
	for _, r := range e.kept.Results[student] {
		if r.At < at.UnixMilli() {
			sides[r.Cluster] |= before
		} else {
			sides[r.Cluster] |= after
		}
	}
	for _, side := range sides {
		if side != 0 {
			tasks++
		}
		if side == before|after {
			both++
		}
	}
	return tasks, both
}

// intern returns a name's position among names, adding it if it is new.
func (e *Evidence) intern(index *map[string]int32, names *[]string, name string) int32 {
	if e.added <= fewAdded {
		i := slices.Index(*names, name)
		if i < 0 {
			i, *names = len(*names), append(*names, name)
		}
		return int32(i)
	}
	if *index == nil {
		*index = positions(*names)
	}
	i, ok := (*index)[name]
	if !ok {
		i = int32(len(*names))
		(*index)[name], *names = i, append(*names, name)
	}
	return i
}

func positions(names []string) map[string]int32 {
	index := make(map[string]int32, len(names))
	for i, name := range names {
		index[name] = int32(i)
	}
	return index
}

// MarshalBinary encodes the evidence for a cache. Only the same program version needs to read it.
func (e *Evidence) MarshalBinary() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(e.kept.sorted()) // sorted data is quick to sort again
	return data.Bytes(), err
}

// UnmarshalBinary decodes the output of MarshalBinary.
func (e *Evidence) UnmarshalBinary(data []byte) error {
	*e = Evidence{}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(&e.kept)
}
