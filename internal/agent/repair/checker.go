// Package repair fixes a failing test by trying many small candidates: edits found by a search, or short replies from a
// weak model. Each is screened on one failing test, and only those that pass it are graded.
package repair

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring"
)

// Grader runs a task's tests.
type Grader interface {
	GradeCandidate(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error)
	Cover(ctx context.Context, ws model.Workspace, task model.Task) (model.Coverage, error)
	Screen(ctx context.Context, ws model.Workspace, task model.Task, variants []scoring.Variant) ([]scoring.Screened, error)
}

// Problem is a task with a failing test, and the places where its fault may be.
type Problem struct {
	Grader Grader
	Start  model.Workspace
	// Task has only its visible tests.
	Task     model.Task
	Suspects []model.Suspect
	// Timeout is as for GradeCandidate.
	Timeout time.Duration
	// Say reports progress, a line at a time.
	Say func(format string, args ...any)
}

// Result is the best change that was found. Files is empty if there is none.
type Result struct {
	Files  model.Files
	Passed bool
	Tactic model.Tactic
	// Summary says what was changed.
	Summary string
	// Prompt and Reply are the exchange that gave the change, if a model was asked.
	Prompt, Reply string
	Usage         model.Usage
}

// candidate replaces some bytes of a file.
type candidate struct {
	path       string
	start, end int
	with       string
	// from says where it came from. Its Files and Passed are not set.
	from *Result
	// likely is how likely a search finds its line and its kind of edit to be the right ones.
	likely float64
}

// size is how much a candidate changes. Replacing a byte counts as much as adding one.
func (c candidate) size() int { return max(c.end-c.start, len(c.with)) }

// The stages of screening. A candidate that passes the first two mends part of the task and breaks nothing near it.
const (
	fixesOne = 1 + iota
	breaksNothing
	fixesAll
)

// mostGrades limits the full test runs for one batch of candidates.
const mostGrades = 5

// checker tries candidates on top of the work that has been kept so far.
type checker struct {
	Problem
	kept   model.Files
	stages [][]string
	texts  map[string]string
	seen   map[[sha256.Size]byte]bool
	// best is the candidate that builds and passes the most stages, and passed is their number.
	best   *candidate
	passed int
	// vet, if set, may reject a candidate that passes every test.
	vet func(context.Context, candidate) (ok bool, err error)
}

func newChecker(p Problem, kept model.Files, failing []string) *checker {
	// A crash fails its whole package too, which is left to the grade.
	if tests := slices.DeleteFunc(slices.Clone(failing), func(name string) bool { return !strings.Contains(name, "::") }); len(tests) > 0 {
		failing = tests
	}
	// A parent fails if any of its sub-tests does, so a sub-test is the quicker and easier one to pass.
	first := failing[0]
	for _, test := range failing {
		if strings.HasPrefix(test, first+"/") || strings.HasPrefix(test, first+"[") {
			first = test
		}
	}
	group, _, _ := strings.Cut(first, "::")
	near := slices.DeleteFunc(slices.Concat(p.Task.Checks.All.Guards, p.Task.Checks.All.Targets), func(test string) bool {
		inClass := strings.HasPrefix(test, group+".")
		slow := slices.ContainsFunc(p.Task.Checks.Slow, func(name string) bool { return strings.HasPrefix(test+"/", name+"/") })
		return !inClass && !strings.HasPrefix(test, group+"::") || slow || slices.Contains(failing, test)
	})
	return &checker{Problem: p, kept: kept, stages: [][]string{{first}, near, failing}, texts: map[string]string{}, seen: map[[sha256.Size]byte]bool{}}
}

func (c *checker) text(path string) string {
	if _, read := c.texts[path]; !read {
		file, _ := c.Start.With(c.kept).Read(path) // a suspect's file has been read before
		c.texts[path] = string(file.Data)
	}
	return c.texts[path]
}

// fresh narrows a candidate to the bytes that it changes. ok is false if it changes none, or has been seen before.
func (c *checker) fresh(x candidate) (_ candidate, ok bool) {
	text := c.text(x.path)
	for x.start < x.end && x.with != "" && text[x.start] == x.with[0] && text[x.start] < 0x80 {
		x.start, x.with = x.start+1, x.with[1:]
	}
	for x.start < x.end && x.with != "" && text[x.end-1] == x.with[len(x.with)-1] && text[x.end-1] < 0x80 {
		x.end, x.with = x.end-1, x.with[:len(x.with)-1]
	}
	key := sha256.Sum256([]byte(fmt.Sprint(x.path, x.start, x.end, x.with)))
	ok, c.seen[key] = x.size() > 0 && !c.seen[key], true
	return x, ok
}

// files returns the kept work with a candidate added.
func (c *checker) files(x candidate) model.Files {
	file, _ := c.Start.Read(x.path)
	text := c.text(x.path)
	file.Data = []byte(text[:x.start] + x.with + text[x.end:])
	return c.kept.With(model.Files{x.path: file})
}

func (c *checker) result(x candidate, passed bool) Result {
	r := *x.from
	r.Files, r.Passed = c.files(x), passed
	return r
}

// screen runs the stages on each candidate. It may be called from several goroutines.
func (c *checker) screen(ctx context.Context, batch []candidate) ([]scoring.Screened, error) {
	variants := make([]scoring.Variant, len(batch))
	for i, x := range batch {
		variants[i] = scoring.Variant{Path: x.path, Start: x.start, End: x.end, New: x.with, Stages: c.stages}
	}
	return c.Grader.Screen(ctx, c.Start.With(c.kept), c.Task, variants)
}

// choose grades the candidates that passed their screening, the smallest first, until one passes every test.
func (c *checker) choose(ctx context.Context, batch []candidate, results []scoring.Screened) (Result, error) {
	var survivors []candidate
	for i, r := range results {
		if r.Passed == fixesAll {
			survivors = append(survivors, batch[i])
		} else if !r.Broken && (c.best == nil || r.Passed > c.passed || r.Passed == c.passed && r.Passed >= breaksNothing && batch[i].size() < c.best.size()) {
			c.best, c.passed = &batch[i], r.Passed
		}
	}
	slices.SortStableFunc(survivors, func(a, b candidate) int { return cmp.Or(a.size()-b.size(), cmp.Compare(b.likely, a.likely)) })
	for graded := 0; graded < mostGrades && len(survivors) > 0; graded++ {
		x := survivors[0]
		survivors = survivors[1:]
		grade, err := c.Grader.GradeCandidate(ctx, c.Start, c.Task, c.files(x), c.Timeout)
		if err == nil && grade.Passed && c.vet != nil {
			if grade.Passed, err = c.vet(ctx, x); !grade.Passed && err == nil {
				continue
			}
		}
		if err != nil || grade.Passed {
			c.best = &x
			return c.result(x, grade.Passed), err
		}
		if c.passed < fixesOne {
			c.best, c.passed = &x, fixesOne
		}
		if survivors, err = c.alsoRun(ctx, grade, survivors); err != nil {
			return Result{}, err
		}
	}
	return Result{}, nil
}

// alsoRun adds a guard that a survivor broke to the screening, since others tend to break the same one. It returns those that do not.
func (c *checker) alsoRun(ctx context.Context, grade model.Grade, others []candidate) (left []candidate, err error) {
	i := slices.IndexFunc(grade.Tests, func(t model.TestResult) bool { return t.Status == model.Failed && !t.Target })
	if i < 0 || slices.Contains(c.stages[1], grade.Tests[i].Name) {
		return others, nil
	}
	c.stages = [][]string{c.stages[0], append([]string{grade.Tests[i].Name}, c.stages[1]...), c.stages[2]}
	results, err := c.screen(ctx, others)
	for i, r := range results {
		if r.Passed == fixesAll {
			left = append(left, others[i])
		}
	}
	return left, err
}

// lineChances returns, for each line of a suspect, a rough chance that the fault is there. rank is the suspect's own, from 0.
func lineChances(s model.Suspect, rank int) map[int]float64 {
	chances, best, sum := maps.Clone(s.Lines), 0.0, 0.0
	if len(chances) == 0 {
		chances = map[int]float64{}
		for line := s.From; line <= s.To; line++ {
			chances[line] = 1
		}
	}
	for _, score := range chances {
		best = max(best, score)
	}
	// Missing code shows on no line, so even a line that every test runs keeps some chance.
	const floor = 0.15
	for _, line := range slices.Sorted(maps.Keys(chances)) {
		share := chances[line] / best
		chances[line] = floor + share*share
		sum += chances[line]
	}
	for line := range chances {
		// A long function has more room for a fault than a short one of the same rank, though not in proportion.
		const usual = 8
		chances[line] /= math.Sqrt(sum*max(min(sum, usual), 1)) * math.Pow(float64(rank+1), 1.5)
	}
	return chances
}
