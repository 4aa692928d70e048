package scoring

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// sharedRuns holds two runs of a stored tree's tests.
type sharedRuns struct {
	sync.Mutex
	done          bool
	first, second run.Report
	elapsed       time.Duration
}

// reference runs the reference solution, as twice does. Tasks made by undoing commits all have the current tree as their
// reference, so its runs are made once for each scope.
func (v *validation) reference(ctx context.Context) (run.Report, func() (run.Report, error), error) {
	if !v.partial || !isStoredTree(v.ws.With(v.task.Solution).With(v.task.Hidden)) {
		return v.twice(ctx, v.task.Solution)
	}
	stored, _ := v.grader.references.LoadOrStore(fmt.Sprint(v.ws.Root, v.suites, v.task.Checks.Scope), &sharedRuns{})
	runs := stored.(*sharedRuns)
	runs.Lock()
	defer runs.Unlock()
	if !runs.done {
		v.passed = []string{} // other tasks have other targets
		first, again, err := v.twice(ctx, v.task.Solution)
		if err == nil {
			runs.second, err = again()
		}
		if err != nil {
			return run.Report{}, nil, err
		}
		runs.first, runs.elapsed, runs.done = first, v.elapsed, true
	}
	v.elapsed = max(v.elapsed, runs.elapsed)
	return runs.first, runs.again, nil
}

func (r *sharedRuns) again() (run.Report, error) { return r.second, nil }

// isStoredTree reports whether the files laid over a workspace's root change nothing.
func isStoredTree(ws model.Workspace) bool {
	root := model.Workspace{Root: ws.Root}
	for name, file := range ws.Files {
		if old, err := root.Read(name); err != nil || file.Deleted || !bytes.Equal(old.Data, file.Data) {
			return false
		}
	}
	return ws.Root != ""
}
