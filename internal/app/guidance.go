package app

import (
	"context"

	"agentschool/internal/library"
	"agentschool/model"
)

// complete gives a plan what follows from its task: its guidance, and whether the project's settings are trusted.
func (a *App) complete(ctx context.Context, plan *model.Plan) error {
	ws, err := a.trees.Open(ctx, plan.Task.Tree)
	if err != nil {
		return err
	}
	if plan.Policy.Untrusted, err = a.untrusted(ctx, plan.Task.Tree.Project, ws); err != nil {
		return err
	}
	if plan.Guidance.Teacher, err = library.LoadRole(library.Teacher); err != nil {
		return err
	}
	if kind := plan.Student.Kind; kind == model.Chat || kind == model.Command {
		plan.Guidance.Student, err = library.LoadRole(library.Student)
		plan.Student.Setup = model.Hash([]string{plan.Student.Setup, plan.Guidance.Student.Version})
	}
	return err
}
