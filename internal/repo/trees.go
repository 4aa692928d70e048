// Package repo opens the trees that tasks start from.
package repo

import (
	"context"

	"agentschool/model"
)

// Trees opens trees on this machine.
type Trees struct{}

// Open returns the tree as a workspace.
func (Trees) Open(_ context.Context, tree model.Tree) (model.Workspace, error) {
	return model.Workspace{Files: tree.Files}, nil
}
