package scoring

import (
	"context"
	"fmt"
	"sync"

	"agentschool/model"
	"agentschool/scoring/internal/cargo"
	"agentschool/scoring/internal/discover"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
	"agentschool/scoring/internal/script"
)

// runner is one way of running tests and reading their results. It sees the
// suite's folder as the whole tree.
type runner struct {
	// warm fills the build cache without running any test; nil where there is none.
	warm func(req run.Request, secret model.Files) model.Job
	job  func(run.Request) model.Job
	// read returns an error only for failures that the work cannot have caused.
	read func(run.Request, model.JobResult) (run.Report, error)
}

func runnerOf(suite model.Suite) runner {
	switch suite.Runner {
	case discover.GoTest:
		return runner{gotest.Warm, gotest.Job, gotest.Read}
	case discover.Cargo:
		return runner{cargo.Warm, cargo.Job, cargo.Read}
	case discover.Pytest:
		return runner{nil, python.PytestJob, python.Read}
	case discover.Unittest, discover.Django:
		return runner{nil, python.UnittestJob, python.Read}
	}
	return runner{nil, script.Job, script.Read}
}

// toWarm limits a Go suite in a large tree to the packages in scope, since compiling them all could take many minutes.
func toWarm(suite model.Suite, ws model.Workspace, scope []string) model.Suite {
	const large = 2000
	scope = folderOf(ws, suite).paths(scope)
	if suite.Runner != discover.GoTest || len(scope) == 0 || len(ws.Listing) < large {
		return suite
	}
	suite.Args = gotest.Scoped(suite, scope)
	return suite
}

type warming struct {
	sync.Mutex
	done bool
}

// warm fills a suite's build cache. It does so only once for each key, but an empty key always runs.
func (g *Grader) warm(ctx context.Context, key string, suite model.Suite, ws model.Workspace, secret model.Files) error {
	r := runnerOf(suite)
	if r.warm == nil {
		return nil
	}
	state := &warming{}
	if key != "" {
		shared, _ := g.warmed.LoadOrStore(fmt.Sprint(key, suite), state)
		state = shared.(*warming)
	}
	state.Lock()
	defer state.Unlock()
	if state.done {
		return nil
	}
	var memo memo
	if key == ws.Root && len(secret) == 0 {
		memo = g.memory.memo(ctx, []model.Suite{suite}, model.Workspace{Root: ws.Root, Checkout: ws.Checkout, Ignored: ws.Ignored, Shared: ws.Shared}, "warm")
	}
	if memo.load(&state.done) {
		return nil
	}
	// A failed job is no error, because a starting tree may fail to build.
	home := folderOf(ws, suite)
	res, err := home.run(ctx, g.exec, r.warm(run.Request{Workspace: home.inside(), Suite: suite}, secret))
	if err != nil {
		return fmt.Errorf("compiling for %s: %w", suite.Name(), err)
	}
	if state.done = true; res.ExitCode == 0 {
		memo.save(true)
	}
	return nil
}
