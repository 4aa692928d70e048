package repair

import (
	"context"
	"strings"
	"sync"

	"agentschool/model"
	"agentschool/scoring"
)

// keepsCodeAlive returns a check that a candidate leaves no line unreachable that a passing test used to run. A search often
// passes weak tests by switching a branch off, as with `len(x) == -1`, and that is almost never the fix.
func (c *checker) keepsCodeAlive() func(context.Context, candidate) (bool, error) {
	task := c.Task
	task.Checks.Scope = scoring.ScopeOf(c.Start, task, task.Checks.All.Targets)
	var before model.Coverage
	return func(ctx context.Context, x candidate) (bool, error) {
		var first sync.WaitGroup
		if before == nil {
			first.Go(func() { before, _ = c.Grader.Cover(ctx, c.Start.With(c.kept), task) }) // with no coverage, no line counts as lost
		}
		files := c.files(x)
		after, err := c.Grader.Cover(ctx, c.Start.With(files), task)
		first.Wait()
		old, edited := c.text(x.path), string(files[x.path].Data)
		lines, alive := strings.Split(old, "\n"), linesRun(after, x.path, edited)
		from, to := strings.Count(old[:x.start], "\n"), strings.Count(old[:x.end], "\n")
		for text := range linesRun(before, x.path, old) {
			if !alive[text] && len(after) > 0 && !strings.Contains(strings.Join(lines[from:to+1], "\n"), text) {
				return false, err
			}
		}
		return true, err
	}
}

// linesRun returns the text of each line of a file that a passing test ran, since an edit may change the lines' numbers.
func linesRun(coverage model.Coverage, path, text string) map[string]bool {
	lines, run := strings.Split(text, "\n"), map[string]bool{}
	for _, test := range coverage {
		for _, n := range test.Lines[path] {
			if !test.Failed && n >= 1 && n <= len(lines) {
				run[lines[n-1]] = true
			}
		}
	}
	return run
}
