package sleep

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"agentschool/model"
)

// minTasks is how many distinct tasks a mistake must occur in to become a candidate rule.
const minTasks = 3

// Group holds the occurrences of one mistake, within one project and language.
type Group struct {
	Mistake           string
	Project, Language string
	Occurrences       []Occurrence // oldest first
}

// Cluster groups occurrences by mistake, most prevalent group first. Causes that a tool reported are grouped by kind
// and by the thing named, or by kind alone if that thing is rare. Causes that a model described join the most prevalent
// group with the same meaning: first among groups with the same error signature, and then among all.
func Cluster(occurrences []Occurrence, same func(a, b string) (bool, error)) ([]Group, error) {
	var told, found []Occurrence
	for _, s := range occurrences {
		if _, ok := kindOf(s.Cause, s.Attempt.Language); ok {
			told = append(told, s)
		} else {
			found = append(found, s)
		}
	}
	var groups []Group
	var rare []Occurrence
	for _, g := range groupBy(told, func(s Occurrence) string { return s.Mistake + " " + s.Thing }) {
		if g.Occurrences[0].Thing != "" && g.recurs() {
			groups = append(groups, g)
		} else {
			rare = append(rare, g.Occurrences...)
		}
	}
	groups = append(groups, groupBy(rare, func(s Occurrence) string { return s.Mistake })...)

	meant, err := merge(groupBy(found, func(s Occurrence) string { return s.Mistake }), func(a, b Group) (bool, error) {
		if a.signatures()[0] != b.signatures()[0] {
			return false, nil
		}
		return same(a.Mistake, b.Mistake)
	})
	if err != nil {
		return nil, err
	}
	meant, err = merge(meant, func(a, b Group) (bool, error) { return same(a.Mistake, b.Mistake) })
	return byPrevalence(append(groups, meant...)), err
}

func groupBy(occurrences []Occurrence, mistake func(Occurrence) string) []Group {
	var groups []Group
	for _, s := range occurrences {
		g := Group{Mistake: strings.TrimSpace(mistake(s)), Project: s.Attempt.Project, Language: s.Attempt.Language}
		i := slices.IndexFunc(groups, func(h Group) bool { return h.Mistake == g.Mistake && h.sameScope(g) })
		if i < 0 {
			i, groups = len(groups), append(groups, g)
		}
		groups[i].Occurrences = append(groups[i].Occurrences, s)
	}
	return byPrevalence(groups)
}

// merge compares each group only with the first member of a merged group, so that near matches cannot form a chain.
func merge(groups []Group, same func(a, b Group) (bool, error)) (merged []Group, err error) {
next:
	for _, g := range groups {
		for i, into := range merged {
			if !into.sameScope(g) {
				continue
			}
			alike, err := same(into, g)
			if err != nil {
				return nil, err
			}
			if alike {
				merged[i].Occurrences = slices.Concat(into.Occurrences, g.Occurrences)
				continue next
			}
		}
		merged = append(merged, g)
	}
	return byPrevalence(merged), nil
}

func byPrevalence(groups []Group) []Group {
	for _, g := range groups {
		slices.SortStableFunc(g.Occurrences, func(a, b Occurrence) int { return cmp.Compare(a.Attempt.ID, b.Attempt.ID) })
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.weight(), a.weight()) })
	return groups
}

func (g Group) sameScope(h Group) bool { return g.Project == h.Project && g.Language == h.Language }

// weight counts distinct tasks. A task counts half if the student always went on to solve it.
func (g Group) weight() (sum float64) {
	weights := map[string]float64{}
	for _, s := range g.Occurrences {
		weight := 1.0
		if s.Basis == model.FromSuccess {
			weight = 0.5
		}
		weights[s.task()] = max(weights[s.task()], weight)
	}
	for _, weight := range weights {
		sum += weight
	}
	return sum
}

func (g Group) recurs() bool { return g.weight() >= minTasks }

func (g Group) perTask() []Occurrence {
	return distinct(g.Occurrences, func(s Occurrence) string { return s.task() })
}

// drawn returns the occurrences that an autofix or a check is chosen on. The rest are kept to judge it.
func (g Group) drawn() []Occurrence {
	all := g.perTask()
	return all[:min(len(all), minTasks)]
}

// basis returns the strongest kind of evidence that, with all stronger kinds, covers minTasks, or else the group's weakest.
func (g Group) basis() (basis model.Basis) {
	var strong Group
	for _, b := range []model.Basis{model.Stated, model.Shown, model.Cited, model.FromSuccess} {
		for _, s := range g.Occurrences {
			if s.Basis == b {
				basis, strong.Occurrences = b, append(strong.Occurrences, s)
			}
		}
		if strong.recurs() {
			break
		}
	}
	return basis
}

func (g Group) attempts() []int64 {
	var ids []int64
	for _, s := range g.Occurrences {
		ids = append(ids, s.Attempt.ID)
	}
	return slices.Compact(ids)
}

func (g Group) signatures() []string {
	return g.commonest(func(s Occurrence) string { return s.Signature })
}

// things lists the few most common Cause.Thing values, for the rule to name.
func (g Group) things() []string {
	const most = 3
	things := slices.DeleteFunc(g.commonest(func(s Occurrence) string { return s.Thing }), func(t string) bool { return t == "" })
	return things[:min(len(things), most)]
}

func (g Group) commonest(of func(Occurrence) string) []string {
	counts := map[string]int{}
	for _, s := range g.Occurrences {
		counts[of(s)]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

func (g Group) kind() (kind, bool) { return kindOf(g.Occurrences[0].Cause, g.Language) }

// causeless reports whether the group's failures share only a symptom (missesExample), with no known cause.
func (g Group) causeless() bool { return g.Mistake == missesExample.name }
