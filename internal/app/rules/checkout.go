package rules

import (
	"context"
	"errors"
	"strings"

	"agentschool/internal/host/repo"
	"agentschool/internal/learn/sleep"
	"agentschool/model"
)

// checkout reads the current project, and the lines that its last 200 commits added.
func (svc *SleepService) checkout(ctx context.Context) (sleep.Checkout, error) {
	p, err := svc.RuleSvc.ProjectSvc.Snapshot(ctx)
	if errors.Is(err, repo.ErrNoProject) {
		return sleep.Checkout{}, nil
	} else if err != nil {
		return sleep.Checkout{}, err
	}
	log, err := p.Git(ctx, "-c", "core.quotePath=false", "log", "--max-count=200", "--patch", "--unified=0", "--format=",
		"--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--dst-prefix=b/", "--ignore-missing", "HEAD", "--")
	here, path := sleep.Checkout{ID: p.ID(), Code: p.Workspace, History: model.Files{}}, ""
	for line := range strings.Lines(string(log)) {
		if name, ok := strings.CutPrefix(line, "+++ b/"); ok {
			path = strings.TrimSpace(name)
		} else if added, ok := strings.CutPrefix(line, "+"); ok {
			here.History[path] = model.File{Data: append(here.History[path].Data, added...)}
		}
	}
	return here, err
}
