package scoring

import (
	"context"
	"sync"
	"time"

	"agentschool/internal/text/lazy"
	"agentschool/model"
)

// worthSplitting is the time of a whole run above which running the targets first saves more than it costs.
const worthSplitting = time.Second

// Check is Final for a try, whose grade is feedback. In a slow suite it runs the targets first, and the other tests only if
// those pass. A live task's Final then takes a pass from here, instead of running the same tests again.
func (g *Grader) Check(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	_, passed := g.candidates.Load(runKey(ws, task, work))
	if want := task.Checks.All; !passed && task.Checks.Elapsed > worthSplitting && len(want.Targets) > 0 && len(want.Guards) > len(want.Targets) {
		grade, err := g.gradeTargets(ctx, ws, task, work, timeout)
		if err == nil && !grade.Passed && (failsAsAtFirst(grade, task) || g.standAlone(ctx, ws, task, timeout)) {
			return grade, nil
		}
	}
	grade, err := g.Final(ctx, ws, task, work, timeout)
	if err == nil && grade.Passed && task.Course == model.LiveCourse {
		g.passes.Store(runKey(ws, task, work), grade)
	}
	return grade, err
}

// GradeCandidate is Grade for one of many candidates. In a live task, the grade that follows takes a pass from here.
func (g *Grader) GradeCandidate(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	grade, err := g.Grade(ctx, ws, task, work, timeout)
	if err == nil && grade.Passed && task.Course == model.LiveCourse {
		g.candidates.Store(runKey(ws, task, work), grade)
	}
	return grade, err
}

// gradeTargets runs the targets, and as few other tests as the runner allows.
func (g *Grader) gradeTargets(ctx context.Context, ws model.Workspace, task model.Task, work model.Files, timeout time.Duration) (model.Grade, error) {
	targets := task.Checks.All.Targets
	task.Checks.Scope, task.Checks.All.Guards = ScopeOf(ws, task, targets), nil
	return g.gradeOnly(ctx, ws, task, work, timeout, targets)
}

// standAlone reports whether the targets, run by themselves on the starting tree, fail just as they did among the other tests.
// If they do not, they may need those tests, and would then fail by themselves on correct work too.
func (g *Grader) standAlone(ctx context.Context, ws model.Workspace, task model.Task, timeout time.Duration) bool {
	once, _ := g.alone.LoadOrStore(runKey(ws, task, nil), sync.OnceValue(func() bool {
		grade, err := g.gradeTargets(ctx, ws, task, nil, timeout)
		return err == nil && failsAsAtFirst(grade, task)
	}))
	return once.(func() bool)()
}

// incidental matches what differs between two runs that fail alike: addresses, temporary paths and times.
var incidental = lazy.Regexp(`0x[0-9a-f]{6,}|/tmp/\S+|\b\d+\.\d+ ?m?s\b`)

func failsAsAtFirst(grade model.Grade, task model.Task) bool {
	return incidental().ReplaceAllString(grade.Feedback, "") == incidental().ReplaceAllString(task.Checks.Failure, "")
}

// runKey identifies a run of a task's tests on some work.
func runKey(ws model.Workspace, task model.Task, work model.Files) string {
	task.Checks.Flaky = nil // a check is not told of them
	return model.Hash([]any{ws.Root, ws.Files, task.Hidden, task.Checks, work})
}
