package scoring

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/cargo"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
)

// Change is an edit submitted for review. Unlike in a student's work, its edits to tests are kept and run.
type Change struct {
	// Tests are added to the starting tree, and Code is graded as the work.
	Tests, Code model.Files
}

// SplitChange divides a change's files into tests and code.
func SplitChange(ws model.Workspace, files model.Files) Change {
	isTest := func(name string) bool { return IsTestIn(ws, name) }
	return Change{Tests: files.Only(isTest), Code: files.Only(func(name string) bool { return !isTest(name) })}
}

func (c Change) files() model.Files { return c.Tests.With(c.Code) }

// ChangeSuites returns the suites that a change to ws can affect. It runs no test, so there are no targets or guards.
func (g *Grader) ChangeSuites(ctx context.Context, ws model.Workspace, task model.Task, change Change) model.Checks {
	f := g.reached(ctx, ws.With(change.files()), task, change)
	return model.Checks{Runner: cmp.Or(runnerNames(f.suites), model.NoRunner), Suites: f.suites, OwnTests: true}
}

func (g *Grader) reached(ctx context.Context, tree model.Workspace, task model.Task, change Change) found {
	f := g.find(ctx, tree, task)
	return f.prefer(f.reachedBy(tree, change.files().Paths()))
}

// changeRuns holds the runs of the tests for one change.
type changeRuns struct {
	*Grader
	Change
	ws              model.Workspace // without the change
	task            model.Task
	changed, before found
	// scope holds the tests that are near the changed files. Empty means all.
	scope []string
	// now is the whole change. without is its tests on the old code, stale the old tests on its code, and old
	// has none of it.
	now, without, stale, old []outcome
}

// GradeChange runs the suites that a change to ws can affect, and returns its grade with the targets and guards
// that it found. Tests that fail both with and without the change are ignored.
//
// If everything passes, the suites run whole only once. The runs that compare are made beside that one, and only on
// the tests near the changed files.
func (g *Grader) GradeChange(ctx context.Context, ws model.Workspace, task model.Task, change Change) (model.Grade, model.Checks, error) {
	task.Checks = model.Checks{OwnTests: true}
	c := &changeRuns{Grader: g, Change: change, ws: ws, task: task}
	c.changed, c.before = g.reached(ctx, ws.With(c.files()), task, change), g.reached(ctx, ws, task, change)
	if !hasInlineTests(ws, change.Code) {
		c.scope = Affected(ws.With(c.files()), c.files().Paths())
	}
	for _, suite := range c.changed.suites {
		_ = g.warm(ctx, ws.Root, suite, ws, nil) // the run reports any error again
	}
	c.runAll(ctx)
	if ctx.Err() != nil {
		return model.Grade{}, task.Checks, ctx.Err()
	}
	grade, checks, err := c.grade(ctx)
	return grade, checks, cmp.Or(ctx.Err(), err)
}

func (c *changeRuns) runOn(ctx context.Context, layer model.Files, f found, scope []string) []outcome {
	req := request(c.ws.With(layer), c.task, nil, firstTimeout)
	req.Scope = scope
	return c.warmAndRun(ctx, f.suites, req)
}

// runOld is runOn for the code without the change.
func (c *changeRuns) runOld(ctx context.Context, tests model.Files, f found, scope []string) []outcome {
	req := request(c.ws.With(tests), c.task, nil, firstTimeout)
	req.Scope = scope
	outcomes, keep := c.runBase(ctx, f.suites, req)
	if keep != nil && clean(outcomes) {
		keep()
	}
	return outcomes
}

// runAll makes the runs that the change needs. The one with the whole change is stopped if it takes far longer than the
// tests did before, so that an endless loop does not hold up the review.
func (c *changeRuns) runAll(ctx context.Context) {
	timed, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		c.now = c.runOn(timed, c.files(), c.changed, nil)
	}()
	var stale sync.WaitGroup
	if c.editsTests() {
		stale.Go(func() { c.stale = c.runOn(timed, c.withOldTests(), c.before, c.scope) })
	}
	c.without = c.runOld(ctx, c.Tests, c.changed, c.scope)
	compared := c.without
	if !waitFor(ended, patience(compared)) || !clean(c.now) {
		if c.scope != nil || len(c.Tests) > 0 {
			c.old = c.runOld(ctx, nil, c.before, nil)
			compared = c.old
		} else {
			c.old = c.without
		}
		if len(c.Tests) == 0 {
			c.without = c.old
		}
		if limit := patience(compared); !waitFor(ended, limit) {
			stop()
			<-ended
			c.now = stopped(c.now, limit)
		}
	}
	defer time.AfterFunc(patience(compared), stop).Stop()
	stale.Wait()
	switch {
	case c.old != nil:
	case len(c.Tests) == 0 && c.scope != nil && len(merge(c.without).Failed()) > 0:
		// A test may fail only because it ran without the others.
		c.old = c.runOld(ctx, nil, c.before, nil)
		c.without = c.old
	case len(c.Tests) == 0:
		c.old = c.without
	case c.staleDiffers():
		c.old = c.runOld(ctx, nil, c.before, c.scope)
	}
}

// patience is how much longer to wait for a run, given a comparable one.
func patience(compared []outcome) time.Duration {
	var took time.Duration
	for _, o := range compared {
		took += o.elapsed
	}
	return max(defaultTimeout, 4*took)
}

func waitFor(ended <-chan struct{}, limit time.Duration) bool {
	select {
	case <-ended:
		return true
	case <-time.After(limit):
		return false
	}
}

// stopped reports the runs that were cancelled as having timed out.
func stopped(outcomes []outcome, limit time.Duration) []outcome {
	for i, o := range outcomes {
		if o.err != nil {
			outcomes[i].err, outcomes[i].report = nil, run.Aborted(run.Stopped(model.TimeLimit, limit.Round(time.Second)))
		}
	}
	return outcomes
}

// clean reports whether every suite ran to its end and passed.
func clean(outcomes []outcome) bool {
	return len(outcomes) > 0 && !slices.ContainsFunc(outcomes, func(o outcome) bool {
		return o.err != nil || o.report.Fatal != nil || len(o.report.Failed()) > 0 || !slices.ContainsFunc(o.report.Names(), o.report.Passed)
	})
}

// editsTests reports whether the change touches tests, or their settings, that were there before.
func (c *changeRuns) editsTests() bool {
	return replaces(c.ws, c.Tests) || len(c.Tests.Only(func(name string) bool { return languageOf(name) == model.Python && !holdsTests(name) })) > 0 ||
		model.Hash(c.codeWithOldTests()) != model.Hash(c.Code)
}

func (c *changeRuns) codeWithOldTests() model.Files {
	return python.RestoreDoctests(c.ws, cargo.RestoreTests(c.ws, c.Code))
}

// staleDiffers reports whether an old test fails on the new code, or is no longer run.
func (c *changeRuns) staleDiffers() bool {
	stale := merge(c.stale)
	return stale.Fatal != nil || len(stale.Failed()) > 0 || len(lost(passing(stale), merge(c.now))) > 0
}

func passing(report run.Report) []string {
	return slices.DeleteFunc(report.Names(), func(name string) bool { return !report.Passed(name) })
}
