package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"agentschool/internal/code/mutate"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/sandbox"
	"agentschool/model"
	"agentschool/scoring"
)

// candidates is how many edits are tried for each bug. It is also how many a weak model writes from one prompt.
const candidates = 8

// rejection holds the median seconds to reject a wrong candidate.
type rejection struct{ bare, try, screened float64 }

// rejectCandidates takes the first bug of each checkout, and times the verdict on the small edits nearest to its fault.
func (s *session) rejectCandidates(ctx context.Context) error {
	bugs, err := readBugs()
	if err != nil {
		return err
	}
	box := sandbox.New(filepath.Join(s.scratch, "reject-cache"))
	defer box.Close()
	var tries, screenings []float64
	for _, b := range slices.CompactFunc(bugs, func(a, b failingBug) bool { return a.Checkout == b.Checkout }) {
		r, err := s.reject(ctx, scoring.New(box), b)
		if err != nil {
			return fmt.Errorf("%s: %w", b.folder, err)
		}
		tries, screenings = append(tries, r.bare/r.try), append(screenings, r.bare/r.screened)
		fmt.Printf("  %s: bare %.2f s; a try %.2f s, %.1fx; one of %d candidates %.3f s, %.1fx\n",
			filepath.Base(b.folder), r.bare, r.try, r.bare/r.try, candidates, r.screened, r.bare/r.screened)
	}
	s.report(fmt.Sprintf("a try by itself: %.1fx as fast", median(tries)), "at least 5x", median(tries) >= 5)
	s.report(fmt.Sprintf("one of %d candidates: %.1fx as fast", candidates, median(screenings)), "at least 5x", median(screenings) >= 5)
	return nil
}

// reject fails if School and the bare tests differ on a candidate.
func (s *session) reject(ctx context.Context, g *scoring.Grader, b failingBug) (rejection, error) {
	dir, trees := filepath.Join(s.scratch, filepath.Base(b.folder)), repo.NewTrees(s.scratch, filepath.Join(s.scratch, "reject-cache"))
	if err := b.checkOut(ctx, dir); err != nil {
		return rejection{}, err
	}
	tree, err := trees.Snapshot(ctx, repo.Project{Root: dir}, nil)
	ws, openErr := trees.Open(ctx, tree)
	file, readErr := ws.Read(b.File)
	if err := cmp.Or(err, openErr, readErr); err != nil {
		return rejection{}, err
	}
	task := model.Task{TaskInfo: model.TaskInfo{Course: model.LiveCourse}}
	if task.Checks, err = g.Aim(ctx, ws, task, nil); err != nil {
		return rejection{}, err
	}
	edits := mutate.Find(b.File, string(file.Data))
	distance := func(e mutate.Edit) int { return max(e.Line-b.Lines[0], b.Lines[0]-e.Line) }
	slices.SortStableFunc(edits, func(x, y mutate.Edit) int { return distance(x) - distance(y) })
	var bares, tries []float64
	var variants []scoring.Variant
	for _, e := range edits[:min(len(edits), candidates)] {
		edited := []byte(e.Apply(string(file.Data)))
		if err := os.WriteFile(filepath.Join(dir, b.File), edited, 0o644); err != nil {
			return rejection{}, err
		}
		var passes bool
		var grade model.Grade
		try, err := timed(func() (err error) {
			grade, err = g.Check(ctx, ws, task, model.Files{b.File: {Data: edited}}, 0)
			return err
		})
		bare, _ := timed(func() error { passes = b.passes(ctx, dir); return nil })
		if err != nil || grade.Passed != passes {
			return rejection{}, errors.Join(err, fmt.Errorf("with %+v the bare tests pass %t, and the try %t", e, passes, grade.Passed))
		}
		if !passes {
			bares, tries = append(bares, bare.wall), append(tries, try.wall)
			variants = append(variants, scoring.Variant{Path: b.File, Start: e.Start, End: e.End, New: e.New, Stages: [][]string{task.Checks.All.Targets}})
		}
	}
	if len(variants) == 0 {
		return rejection{}, errors.New("no edit is wrong")
	}
	screened, err := timed(func() error {
		results, err := g.Screen(ctx, ws, task, variants)
		for i, v := range variants[:len(results)] {
			if results[i].Passed > 0 { // a survivor is graded, as in a live task
				work := model.Files{b.File: {Data: slices.Concat(file.Data[:v.Start], []byte(v.New), file.Data[v.End:])}}
				if grade, err := g.Grade(ctx, ws, task, work, 0); err != nil || grade.Passed {
					return cmp.Or(err, fmt.Errorf("%+v passes here, and fails the bare tests", v))
				}
			}
		}
		return err
	})
	return rejection{median(bares), median(tries), screened.wall / float64(len(variants))}, err
}
