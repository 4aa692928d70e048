package sleep

import (
	"fmt"
	"slices"
	"testing"

	"agentschool/model"
)

func TestClustersMergeInStagesAndCountDistinctTasks(t *testing.T) {
	var occurrences []Occurrence
	add := func(count int, c Cause, change func(*model.Attempt)) {
		for range count {
			trace := failure(len(occurrences)+1, model.Go, "", "", "")
			if change != nil {
				change(&trace.Attempt)
			}
			occurrences = append(occurrences, Occurrence{trace, c})
		}
	}
	told := func(mistake, thing string) Cause { return Cause{Mistake: mistake, Thing: thing, Basis: model.Stated} }
	add(5, told("unused import", `"fmt"`), nil)
	add(2, told("unused import", `"os"`), nil)
	add(2, told("unused import", `"io"`), nil)
	add(1, told("unused import", `"fmt"`), func(a *model.Attempt) { a.Project = "other" })
	add(4, told("missing return", ""), func(a *model.Attempt) { a.Siblings = "one" })
	add(5, Cause{Mistake: "nil map", Basis: model.FromSuccess}, nil)
	add(2, Cause{Mistake: "ignores empty lists", Basis: model.Shown, Signature: "a"}, nil)
	add(1, Cause{Mistake: "the code ignored an empty list", Basis: model.Cited, Signature: "b"}, nil)
	add(1, Cause{Mistake: "sorts the list backwards", Basis: model.Shown, Signature: "a"}, nil)
	groups, err := Cluster(occurrences, Alike)
	var got []string
	for _, g := range groups {
		got = append(got, fmt.Sprint(g.Mistake, " ", len(g.Occurrences), " ", g.recurs(), " ", g.basis()))
	}
	want := []string{
		`unused import "fmt" 5 true stated`, "unused import 4 true stated", "ignores empty lists 3 true cited", "nil map 5 false success",
		`unused import 1 false stated`, "missing return 4 false stated", "sorts the list backwards 1 false shown",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	if words := groups[1].draft(); words != "Leave out `import \"io\"` or `import \"os\"` unless the file uses it." {
		t.Error(words)
	}
}
