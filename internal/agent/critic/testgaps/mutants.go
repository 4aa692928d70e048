package testgaps

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"agentschool/internal/code/mutate"
	"agentschool/model"
	"agentschool/scoring"
)

const maxMutants = 5

type mutant struct {
	path string
	edit mutate.Edit
	turn int // the number of earlier mutants on the same line
}

// choose picks the mutants to try. Every line gets one mutant before any line gets a second.
func choose(work model.Files, changed lines) []mutant {
	var all []mutant
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		turns := map[int]int{}
		for _, edit := range mutate.Find(path, string(work[path].Data)) {
			if slices.Contains(changed[path], edit.Line) {
				all = append(all, mutant{path, edit, turns[edit.Line]})
				turns[edit.Line]++
			}
		}
	}
	slices.SortStableFunc(all, func(a, b mutant) int { return cmp.Or(a.turn-b.turn, int(a.edit.Operator-b.edit.Operator)) })
	return all[:min(len(all), maxMutants)]
}

// caughtEarly runs each mutant on the tests that cover its line, all in one job, and reports which of them failed a test.
// It is far quicker than a grade for each.
func caughtEarly(ctx context.Context, grader *scoring.Grader, req Request, mutants []mutant, coverage model.Coverage) map[int]bool {
	var variants []scoring.Variant
	var ids []int
	for id, m := range mutants {
		var tests []string
		for _, test := range coverage {
			if test.Name != "" && !test.Failed && slices.Contains(test.Lines[m.path], m.edit.Line) {
				tests = append(tests, test.Name)
			}
		}
		if len(tests) > 0 && scoring.ScreensQuickly(req.Task, tests[0]) {
			// The second changes nothing, and shows that these tests pass without the others.
			v := scoring.Variant{Path: m.path, Start: m.edit.Start, End: m.edit.End, New: m.edit.New, Stages: [][]string{tests}}
			same := v
			same.New = string(req.Work[m.path].Data[v.Start:v.End])
			variants, ids = append(variants, v, same), append(ids, id)
		}
	}
	results, err := grader.Screen(ctx, req.Workspace.With(req.Work), req.Task, variants)
	caught := map[int]bool{}
	for i, id := range ids {
		caught[id] = err == nil && results[2*i].Failed != "" && results[2*i+1].Passed > 0 // a grade reports any error again
	}
	return caught
}

// tryMutants grades mutants until ctx ends. whole runs the tests on the work itself, and says how long they took.
func (r *Report) tryMutants(ctx context.Context, grader *scoring.Grader, req Request, mutants []mutant, coverage model.Coverage, whole func() (time.Duration, error)) error {
	tried, unbuilt, survived, caught := 0, 0, 0, caughtEarly(ctx, grader, req, mutants, coverage)
	for id, m := range mutants {
		if caught[id] {
			tried, r.Exercised = tried+1, true
			continue
		}
		file := req.Work[m.path]
		text := string(file.Data)
		file.Data = []byte(m.edit.Apply(text))
		var grade model.Grade
		took, err := whole()
		if err == nil { // a mutant may loop for ever, so it gets a short timeout
			grade, err = grader.Grade(ctx, req.Workspace, req.Task, req.Work.With(model.Files{m.path: file}), time.Second+2*took)
		}
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		tried++
		if !grade.Passed {
			// If no test ran, the mutant did not build.
			caught := slices.ContainsFunc(grade.Tests, func(t model.TestResult) bool { return t.Status == model.Failed })
			if r.Exercised = r.Exercised || caught; !caught && grade.Signature != "timeout" {
				unbuilt++
			}
			continue
		}
		survived++
		change := "is dropped"
		if m.edit.Operator != mutate.Drop {
			change = "becomes `" + lineOf(string(file.Data), m.edit.Line) + "`"
		}
		gap := fmt.Sprintf("The visible tests still pass when line %d of %s %s", m.edit.Line, m.path, change)
		r.Notes = append(r.Notes, note(m.path, text, m.edit.Line, gap, "Add a test that tells the two apart, unless they do the same."))
	}
	if tried > unbuilt {
		r.Said = append(r.Said, fmt.Sprintf("mutants that the visible tests let through: %d of %d", survived, tried-unbuilt))
	}
	if tried < len(mutants) {
		r.Said = append(r.Said, fmt.Sprintf("mutants cut for lack of time: %d", len(mutants)-tried))
	}
	return nil
}
