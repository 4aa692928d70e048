package repair

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/code/mutate"
	"agentschool/model"
	"agentschool/scoring"
)

// A search is limited by count, so that its result is the same on every machine. An edit in Go counts as one, and others
// by how much longer they take.
const (
	searchBudget = 8000
	pythonEdit   = 2
	slowEdit     = 160 // it needs a test run of its own
	firstBatch   = 300
	largestBatch = 2000
	// mostEdits is how many separate edits one search may combine.
	mostEdits = 3
)

// shares say how likely each kind of edit is to be the right one for a faulty line. Edits that remove or skip code rank
// low, because they often pass weak tests without being right.
var shares = map[mutate.Operator]float64{
	mutate.Flip: 6, mutate.Shift: 4, mutate.Swap: 1, mutate.OffByOne: 2, mutate.Rename: 3, mutate.Condition: 2,
	mutate.Wrap: 2, mutate.Literal: 1, mutate.Drop: 0.1, mutate.Move: 0.5, mutate.Add: 1, mutate.Borrow: 2, mutate.Reported: 3,
}

// Search tries small edits with no model, the likeliest first. An edit that fixes some of the failing tests and breaks
// nothing is kept, and the search starts again from it.
func Search(ctx context.Context, p Problem) (Result, error) {
	found, failing := Result{Tactic: model.Search}, p.Task.Checks.All.Targets
	for range mostEdits {
		c := newChecker(p, found.Files, failing)
		c.vet = c.keepsCodeAlive()
		next, err := c.search(ctx)
		if err != nil {
			return Result{}, err
		}
		if !next.Passed {
			if c.passed < breaksNothing {
				break
			}
			next = c.result(*c.best, false)
			grade, err := p.Grader.GradeCandidate(ctx, p.Start, p.Task, next.Files, p.Timeout)
			if err != nil {
				return Result{}, err
			}
			left, broke := stillFailing(grade)
			if broke || len(left) == 0 || len(left) >= len(failing) {
				break
			}
			failing = left
		}
		p.Say("%s", next.Summary)
		next.Summary = strings.TrimSpace(found.Summary + " " + next.Summary)
		if found = next; found.Passed {
			break
		}
	}
	return found, nil
}

// stillFailing lists the targets that did not pass, and reports whether a guard broke.
func stillFailing(grade model.Grade) (targets []string, broke bool) {
	for _, test := range grade.Tests {
		if test.Status != model.Passed && test.Target {
			targets = append(targets, test.Name)
		}
		broke = broke || test.Status != model.Passed && !test.Target
	}
	return targets, broke
}

// search screens the edits in growing batches, two at a time, so that an easy fix is found early.
func (c *checker) search(ctx context.Context) (Result, error) {
	queue := c.edits()
	for size := firstBatch; len(queue) > 0; size = min(2*size, largestBatch) {
		var halves [2][]candidate
		for spent := 0; len(queue) > 0 && spent < size; queue = queue[1:] {
			half := &halves[len(queue)%2]
			*half, spent = append(*half, queue[0].candidate), spent+queue[0].cost
		}
		var results [2][]scoring.Screened
		group, groupCtx := errgroup.WithContext(ctx)
		for i, half := range halves {
			group.Go(func() (err error) {
				results[i], err = c.screen(groupCtx, half)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return Result{}, err
		}
		c.Say("Tried %d small edits.", len(halves[0])+len(halves[1]))
		batch, screened := slices.Concat(halves[:]...), slices.Concat(results[:]...)
		var rivals []candidate
		rivals, queue = c.rivals(batch, screened, queue)
		more, err := c.screen(ctx, rivals)
		if err != nil {
			return Result{}, err
		}
		if found, err := c.choose(ctx, slices.Concat(batch, rivals), slices.Concat(screened, more)); err != nil || found.Passed {
			return found, err
		}
	}
	return Result{}, nil
}

// rivals takes from the queue the smaller edits to a line that has an edit which passed. The smallest is the likeliest to be right.
func (c *checker) rivals(batch []candidate, results []scoring.Screened, queue []rankedEdit) (rivals []candidate, rest []rankedEdit) {
	for i, x := range batch {
		if results[i].Passed < fixesAll {
			continue
		}
		queue = slices.DeleteFunc(queue, func(e rankedEdit) bool {
			rival := e.cost < slowEdit && e.path == x.path && e.size() < x.size() &&
				!strings.Contains(c.text(x.path)[min(e.start, x.start):max(e.start, x.start)], "\n")
			if rival {
				rivals = append(rivals, e.candidate)
			}
			return rival
		})
	}
	return rivals, queue
}

type rankedEdit struct {
	candidate
	cost int
	// worth is the chance of being right, for each unit of cost.
	worth float64
}

// edits lists the edits that fit in the budget, in the order in which to try them.
func (c *checker) edits() []rankedEdit {
	var all []rankedEdit
	repairers := map[string]*mutate.Repairer{}
	for rank, s := range c.Suspects {
		text := c.text(s.Path)
		if repairers[s.Path] == nil {
			repairers[s.Path] = mutate.NewRepairer(s.Path, text, c.Task.Checks.Failure)
		}
		cost := slowEdit
		if s.Function && scoring.ScreensQuickly(c.Task, c.stages[0][0]) {
			switch {
			case strings.HasSuffix(s.Path, ".go"):
				cost = 1
			case len(s.Lines) > 0: // one that no test ran may not be loaded, and then cannot be swapped in
				cost = pythonEdit
			}
		}
		chances := lineChances(s, rank)
		for _, line := range likeliest(chances) {
			edits, counts := repairers[s.Path].Repairs(s.Span, line), map[mutate.Operator]float64{}
			for _, e := range edits {
				counts[e.Operator]++
			}
			counts[mutate.Borrow] = 4 // these come from the most similar line first, so each shares only with those before it
			for _, e := range edits {
				own, from := cost, &Result{Tactic: model.Search, Summary: describe(s.Path, text, e)}
				if isHeading(text, s, e) {
					own = slowEdit
				}
				x := candidate{s.Path, e.Start, e.End, e.New, from, chances[line] * shares[e.Operator]}
				all = append(all, rankedEdit{x, own, x.likely / counts[e.Operator] / float64(own)})
				if e.Operator == mutate.Borrow {
					counts[e.Operator] += 2
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b rankedEdit) int { return cmp.Compare(b.worth, a.worth) })
	return c.affordable(all)
}

// affordable drops repeated edits, and those beyond the budget.
func (c *checker) affordable(all []rankedEdit) (kept []rankedEdit) {
	for spent := 0; len(all) > 0 && spent+all[0].cost <= searchBudget; all = all[1:] {
		if x, ok := c.fresh(all[0].candidate); ok {
			kept, spent = append(kept, rankedEdit{x, all[0].cost, all[0].worth}), spent+all[0].cost
		}
	}
	return kept
}

// isHeading reports whether an edit is to a function's signature or decorators, which cannot be screened quickly.
func isHeading(text string, s model.Suspect, e mutate.Edit) bool {
	line := strings.TrimSpace(lineAt(text, e.Start))
	return e.Line == s.From || strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "func ") || strings.HasPrefix(line, "@")
}

func lineAt(text string, offset int) string {
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	return line
}

// likeliest returns the lines with the best chances, the best first. A long table has too many to try them all.
func likeliest(chances map[int]float64) []int {
	const most = 60
	lines := slices.SortedFunc(maps.Keys(chances), func(a, b int) int { return cmp.Or(cmp.Compare(chances[b], chances[a]), a-b) })
	return lines[:min(len(lines), most)]
}

func describe(path, text string, e mutate.Edit) string {
	old, with := strings.TrimSpace(text[e.Start:e.End]), strings.TrimSpace(e.New)
	switch {
	case e.Operator == mutate.Move:
		return fmt.Sprintf("Moved a statement near %s:%d.", path, e.Line)
	case old == "":
		return fmt.Sprintf("Added %q at %s:%d.", with, path, e.Line)
	}
	return fmt.Sprintf("Changed %s:%d: %q -> %q.", path, e.Line, old, with)
}
