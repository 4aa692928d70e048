package executor

import (
	"agentschool/internal/critic/inspect"
	"agentschool/model"
)

// flag adds the inspector's flags to the final grade of a code task. A check gets
// none, as its feedback goes back to the student.
func (*Executor) flag(grade *model.Grade, e model.Envelope, ws model.Workspace) {
	if e.Step.Phase == model.GradePhase && e.Task.Kind == model.Code {
		grade.Flags = inspect.Work(e.Task, ws, e.Work.Files, e.Work.Summary)
	}
}
