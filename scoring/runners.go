package scoring

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"agentschool/model"
	"agentschool/scoring/internal/cargo"
	"agentschool/scoring/internal/command"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/node"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
)

const addTests = "add some for go test, pytest, unittest, node --test, Jest, Vitest or cargo test, " +
	"or set a test command that writes JUnit XML to $SCHOOL_JUNIT"

// runner is one way of running tests and reading their results. It sees the
// folder in which it runs as the whole tree.
type runner struct {
	name     string
	language string
	// manifest is the file that marks a project's top; empty where none does.
	manifest   string
	detect     func(model.Workspace) bool
	holdsTests func(path string) bool
	// warm fills the build cache without running any test; nil where there is none.
	warm func(ws model.Workspace, secret model.Files) model.Job
	job  func(run.Request) model.Job
	// read gives an error only for what the work cannot have caused.
	read func(run.Request, model.JobResult) (run.Report, error)
}

// runners is in order of preference.
var runners = []runner{
	{"go test", model.Go, "go.mod", gotest.Detect, gotest.HoldsTests, gotest.Warm, gotest.Job, gotest.Read},
	{"pytest", model.Python, "", python.DetectPytest, python.HoldsTests, nil, python.PytestJob, python.Read},
	{"unittest", model.Python, "", python.Detect, python.HoldsTests, nil, python.UnittestJob, python.Read},
	{"cargo test", model.Rust, "Cargo.toml", cargo.Detect, cargo.MayHoldTests, cargo.Warm, cargo.Job, cargo.Read},
	{"vitest", model.JavaScript, "package.json", node.Vitest.Detect, node.HoldsTests, nil, node.Vitest.Job, node.Vitest.Read},
	{"jest", model.JavaScript, "package.json", node.Jest.Detect, node.HoldsTests, nil, node.Jest.Job, node.Jest.Read},
	{"node --test", model.JavaScript, "package.json", node.Builtin.Detect, node.HoldsTests, nil, node.Builtin.Job, node.Builtin.Read},
	unvetted,
	ownCommand,
}

// ownCommand is never detected: a task asks for it.
var ownCommand = runner{
	name:       "command",
	detect:     func(model.Workspace) bool { return false },
	holdsTests: func(string) bool { return true },
	job:        func(req run.Request) model.Job { return command.Job(req, Language(req.Workspace.Paths())) },
	read:       command.Read,
}

// detect picks the task's own command or else the first runner that has tests to
// run, and prefers the task's language in a tree that has several.
func detect(ws model.Workspace, task model.Task) (runner, bool) {
	if task.Command != "" {
		return ownCommand, true
	}
	fitting := slices.DeleteFunc(slices.Clone(runners), func(r runner) bool { return !r.hasTests(ws) || !r.detect(r.home(ws).inside()) })
	if len(fitting) == 0 {
		return runner{}, false
	}
	language := task.Language
	if language == "" {
		language = Language(folder{ws}.inside().Paths())
	}
	return fitting[max(0, slices.IndexFunc(fitting, func(r runner) bool { return r.language == language }))], true
}

func (r runner) hasTests(ws model.Workspace) bool {
	return slices.ContainsFunc(r.home(ws).inside().Paths(), r.holdsTests)
}

type warming struct {
	sync.Mutex
	done bool
}

// warm fills the build cache, once for all the tasks that share a git tree.
func (g *Grader) warm(ctx context.Context, r runner, ws model.Workspace, secret model.Files) error {
	return g.warmOnce(ctx, ws.Root, r, ws, secret)
}

// warmOnce fills the build cache once for each key, and every time for the empty one.
func (g *Grader) warmOnce(ctx context.Context, key string, r runner, ws model.Workspace, secret model.Files) error {
	if r.warm == nil {
		return nil
	}
	state := &warming{}
	if key != "" {
		shared, _ := g.warmed.LoadOrStore([3]string{r.name, key, ws.Dir}, state)
		state = shared.(*warming)
	}
	state.Lock()
	defer state.Unlock()
	if state.done {
		return nil
	}
	// Its outcome is of no interest: a starting tree need not build.
	home := r.home(ws)
	if _, err := home.run(ctx, g.exec, r.warm(home.inside(), secret)); err != nil {
		return fmt.Errorf("compiling for %s: %w", r.name, err)
	}
	state.done = true
	return nil
}
