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
	keyed     []string // the untracked files that the tree lacks, since they hold a key
	workspace model.Workspace
	settings  config.Project
}

func (a *App) snapshot(ctx context.Context) (p project, err error) {
	if p.Project, err = repo.Find(ctx, "."); err != nil {
		return p, err
	}
	if p.tree, p.keyed, err = a.workingTree(ctx, p.Project); err != nil {
		return p, err
	}
	if p.workspace, err = a.trees.Open(ctx, p.tree); err != nil {
		return p, err
	}
	p.settings, err = config.LoadProject(p.workspace)
	return p, err
}

// workingTree stores the working tree, less the untracked files that hold a known key, which it names.
func (a *App) workingTree(ctx context.Context, p repo.Project) (tree model.Tree, keyed []string, err error) {
	keys := a.settings().roster.Keys()
	tree, err = a.trees.Snapshot(ctx, p, func(name string, data []byte) bool {
		private := keys.In(data) != ""
		if private {
			keyed = append(keyed, name)
		}
		return private
	})
	return tree, keyed, err
}
