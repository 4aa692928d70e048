package core

import (
	"context"
	"errors"
	"strings"
	"time"

	"agentschool/internal/host/repo"
	"agentschool/model"
)

// Place says where the user is working, and with whom.
type Place struct {
	// Folder is the project's root, or else the working directory. Branch is empty outside a project.
	Folder, Branch string
	// Students are those that can be given work, the default first. Critics names the configured critics.
	Students []model.Worker
	Critics  []string
	// SpentToday is what students' work has cost since local midnight, in dollars.
	SpentToday float64
	Mouse      bool
}

// Place describes the current project and settings. It calls no server and fits no abilities.
func (svc *ProjectService) Place(ctx context.Context) (Place, error) {
	s := svc.Settings()
	place := Place{Folder: svc.WorkingDir, Critics: s.Critics, Mouse: s.Mouse}
	for _, name := range s.Roster.Names() {
		if w, err := s.Roster.Student(name); err == nil {
			place.Students = append(place.Students, w)
		}
	}
	if p, err := svc.FindProject(ctx); err == nil {
		branch, _ := p.Git(ctx, "branch", "--show-current") // it is only a label
		place.Folder, place.Branch = p.Root, strings.TrimSpace(string(branch))
	}
	year, month, day := time.Now().Date()
	var err error
	place.SpentToday, err = svc.Store.CostSince(ctx, time.Date(year, month, day, 0, 0, 0, 0, time.Local))
	return place, err
}

// ProjectFiles lists the paths that git tracks or would track in the current project, and none outside a project.
func (svc *ProjectService) ProjectFiles(ctx context.Context) ([]string, error) {
	p, err := svc.FindProject(ctx)
	if errors.Is(err, repo.ErrNoProject) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	out, err := p.Git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}
