package sandbox

import (
	"context"

	"agentschool/model"
)

// warmPool holds the warm interpreters. Its zero value is ready, and it is safe
// for concurrent use. A Sandbox has one, and calls close from Close.
type warmPool struct{}

// run runs a job in a fork of a warm interpreter. Call it at the namespaces
// level only, once the job's defaults are filled in. When ok is false nothing of
// the job has run, and the caller takes the ordinary path.
func (*warmPool) run(context.Context, *view, model.Job) (result model.JobResult, ok bool, err error) {
	return model.JobResult{}, false, nil
}

// close ends the interpreters.
func (*warmPool) close() {}
