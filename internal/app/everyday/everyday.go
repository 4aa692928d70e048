// Package everyday takes part in the user's own work with a coding agent: it connects the agent, reviews its work
// when it says "done", and answers its tools.
package everyday

import (
	"context"
	"errors"

	"agentschool/internal/app/assess"
	"agentschool/internal/app/core"
	"agentschool/internal/app/records"
	"agentschool/internal/app/runs"
	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/model"
	"agentschool/store"
)

// EverydayService connects coding agents, and reviews and records their work.
type EverydayService struct { //nolint:revive // App embeds every service, so their names must differ
	Places     config.Places
	Store      *store.Store
	Trees      *repo.Trees
	Settings   func() *core.Settings
	ProjectSvc *core.ProjectService
	RecordSvc  *records.RecordService
	LiveSvc    *runs.LiveService
	TrustSvc   *assess.TrustService
}

// EverydayWork lists the connected agents' work in the current project, or outside one in all, newest first.
func (svc *EverydayService) EverydayWork(ctx context.Context, limit int) ([]model.Piece, error) {
	project, err := svc.projectID(ctx)
	if err != nil {
		return nil, err
	}
	return svc.Store.Pieces(ctx, model.PieceFilter{Project: project, Limit: limit})
}

// projectID is empty outside a project.
func (svc *EverydayService) projectID(ctx context.Context) (string, error) {
	p, err := svc.ProjectSvc.FindProject(ctx)
	if errors.Is(err, repo.ErrNoProject) {
		return "", nil
	}
	return p.ID(), err
}
