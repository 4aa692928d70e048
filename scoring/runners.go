package scoring

import (
	"slices"

	"agentschool/model"
	"agentschool/scoring/internal/gotest"
	"agentschool/scoring/internal/python"
	"agentschool/scoring/internal/run"
)

// runner is one way of running tests and reading their results.
type runner struct {
	name       string
	language   string
	detect     func(model.Workspace) bool
	holdsTests func(path string) bool
	// warm fills the build cache without running anything; nil where there is none.
	warm func(ws model.Workspace, secret model.Files) model.Job
	job  func(run.Request) model.Job
	// read gives an error only for what the work cannot have caused.
	read func(run.Request, model.JobResult) (run.Report, error)
}

// runners is in order of preference.
var runners = []runner{
	{"go test", model.Go, gotest.Detect, gotest.HoldsTests, gotest.Warm, gotest.Job, gotest.Read},
	{"pytest", model.Python, python.DetectPytest, python.HoldsTests, nil, python.PytestJob, python.Read},
	{"unittest", model.Python, python.Detect, python.HoldsTests, nil, python.UnittestJob, python.Read},
}

// detect picks the first runner that has tests to run, and prefers the task's
// language in a tree that has several.
func detect(ws model.Workspace, language string) (runner, bool) {
	fitting := slices.DeleteFunc(slices.Clone(runners), func(r runner) bool { return !r.hasTests(ws) || !r.detect(ws) })
	if len(fitting) == 0 {
		return runner{}, false
	}
	return fitting[max(0, slices.IndexFunc(fitting, func(r runner) bool { return r.language == language }))], true
}

func (r runner) hasTests(ws model.Workspace) bool {
	return slices.ContainsFunc(ws.Paths(), r.holdsTests)
}
