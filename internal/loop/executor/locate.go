package executor

import (
	"context"
	"slices"
	"time"

	"agentschool/internal/code/cover"
	"agentschool/model"
	"agentschool/scoring"
)

// quickSuite is the longest run that is traced whole. More passing tests clear more lines, but tracing slows them.
const quickSuite = 2 * time.Second

// locate runs the visible tests with coverage, and ranks the code that the failing ones ran. It only helps a brief, so a run
// that goes wrong gives no suspects and no error.
func (x *Executor) locate(ctx context.Context, task model.Task, ws model.Workspace) model.Located {
	want := task.Checks.All
	if task.Checks.Elapsed > quickSuite || task.Language == model.Go {
		task.Checks.Scope = scoring.ScopeOf(ws, task, want.Targets)
	}
	coverage, _ := x.Grader.Cover(ctx, ws, task)
	return model.Located{Suspects: cover.Suspects(ws, coverage, slices.Concat(want.Guards, want.Ignored, task.Checks.Flaky))}
}
