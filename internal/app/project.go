package app

import (
	"context"

	"agentschool/internal/config"
	"agentschool/internal/repo"
	"agentschool/model"
)

// project is the repository around the current folder, as it is now.
type project struct {
	repo.Project
	tree      model.Tree
	workspace model.Workspace
	settings  config.Project
}

func (a *App) snapshot(ctx context.Context) (p project, err error) {
	if p.Project, err = repo.Find(ctx, "."); err != nil {
		return p, err
	}
	if p.tree, err = a.trees.Snapshot(ctx, p.Project); err != nil {
		return p, err
	}
	if p.workspace, err = a.trees.Open(ctx, p.tree); err != nil {
		return p, err
	}
	p.settings, err = config.LoadProject(p.workspace)
	return p, err
}
