package executor

import (
	"context"

	"agentschool/internal/code/autofix"
	"agentschool/internal/code/edit"
	"agentschool/model"
)

// autofixed applies the automatic fixes of a brief's rules, before the work is checked, reviewed or graded.
// It makes two passes, because one fix may create the need for another.
func (x *Executor) autofixed(ctx context.Context, w model.Work, rules []model.Guardrail, start model.Workspace) model.Work {
	for range 2 {
		for _, r := range rules {
			if files, changed := autofix.Run(ctx, x.Sandbox, r.Autofix, start, w.Files); changed {
				w.Autofixes = append(w.Autofixes, model.AppliedFix{Rule: r.Rule, Tool: r.Autofix, Diff: edit.Diff(start.With(w.Files), files)})
				w.Files, w.Diff = files, edit.Diff(start, files)
			}
		}
	}
	return w
}
