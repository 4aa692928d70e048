package courses

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/host/repo"
	"agentschool/internal/learn/history"
	"agentschool/internal/report/words"
	"agentschool/model"
)

// transcripts are the files that an import of history looks at.
type transcripts struct {
	history.Reader
	project repo.Project
	places  []string
	// named is set if the user gave the place.
	named bool
}

func (svc *CourseService) transcripts(ctx context.Context, path string) (t transcripts, err error) {
	if t.project, err = svc.ProjectSvc.FindProject(ctx); err != nil {
		return t, err
	}
	t.Keys, t.Roots, t.places = svc.Settings().Roster.Keys(), []string{t.project.Root}, history.Folders()
	if t.named = path != ""; t.named {
		t.places = []string{path}
	}
	worktrees, err := t.project.Git(ctx, "worktree", "list", "--porcelain")
	for line := range strings.Lines(string(worktrees)) {
		if root, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree "); ok {
			t.Roots = append(t.Roots, filepath.Clean(root))
		}
	}
	return t, err
}

func (t transcripts) walk(ctx context.Context, visit func(path string, from history.Origin) error) error {
	for _, place := range t.places {
		switch err := t.Walk(ctx, place, visit); {
		case errors.Is(err, fs.ErrNotExist) && t.named:
			return core.Usagef("there is no %s; give a transcript or a folder of them, or no path to look where Claude Code and Codex keep theirs", place)
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}
	return nil
}

// FindHistory counts the transcripts that ImportHistory would read, so that the user can be asked. It stores nothing. An empty
// path means the agents' own folders.
func (svc *CourseService) FindHistory(ctx context.Context, path string) (words.HistoryFound, error) {
	t, err := svc.transcripts(ctx, path)
	if err != nil {
		return words.HistoryFound{}, err
	}
	counts := map[history.Origin]int{}
	err = t.walk(ctx, func(_ string, from history.Origin) error { counts[from]++; return nil })
	found := words.HistoryFound{
		Path: path, Places: t.places, Transcripts: counts[history.ThisProject], Others: counts[history.OtherProject] + counts[history.Elsewhere],
		Skipped: counts[history.Unreadable] + counts[history.NoTranscript],
	}
	// Transcripts that were copied here, or made before the project moved, name a folder that does not exist.
	if t.named && found.Transcripts == 0 {
		found.Moved, found.Transcripts, found.Others = true, counts[history.Elsewhere], counts[history.OtherProject]
	}
	if err == nil && found.Transcripts == 0 {
		err = errors.New(found.None())
	}
	return found, err
}

// ImportHistory stores an episode for each request in the transcripts that were found. Each conversation is stored as it is
// read, so stopping loses none, and importing again adds only what is new.
func (svc *CourseService) ImportHistory(ctx context.Context, found words.HistoryFound, progress func(core.Progress)) (done words.HistoryImported, err error) {
	t, err := svc.transcripts(ctx, found.Path)
	if err != nil {
		return done, err
	}
	commits, err := history.ReadCommits(ctx, t.project)
	if err != nil {
		return done, err
	}
	wanted := history.ThisProject
	if found.Moved {
		wanted = history.Elsewhere
	}
	err = t.walk(ctx, func(path string, from history.Origin) error {
		if from != wanted {
			return nil
		}
		progress(core.Progress{Stage: "reading transcripts", Done: done.Transcripts, Total: found.Transcripts, Kept: done.Added})
		conversation, err := t.Read(ctx, path)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
		ledTo, err := commits.LedTo(ctx, conversation)
		if err != nil {
			return err
		}
		added, updated, err := svc.Store.PutHistory(ctx, t.project.ID(), conversation.Episodes(), ledTo)
		done.Count(added, updated, conversation.Unreadable)
		return err
	})
	if err == nil {
		done.Offers, err = svc.HistoryOffers(ctx)
	}
	return done, err
}

// historyTried names the record of which offered commits have been tried, whatever course they were tried for.
func historyTried(p repo.Project) string { return "history/" + p.ID() }

// HistoryOffers lists the commits with tests that imported conversations led to, and that have not been tried as tasks.
func (svc *CourseService) HistoryOffers(ctx context.Context) ([]model.HistoryCommit, error) {
	p, err := svc.ProjectSvc.FindProject(ctx)
	if err != nil {
		return nil, err
	}
	tried, err := svc.Store.Tried(ctx, historyTried(p))
	if err != nil {
		return nil, err
	}
	offers, err := svc.Store.HistoryCommits(ctx, p.ID())
	return slices.DeleteFunc(offers, func(c model.HistoryCommit) bool { return tried[c.Hash] }), err
}

// AcceptOffers makes a task of each offered commit, as Mine does, but with the user's requests as its statement.
func (svc *CourseService) AcceptOffers(ctx context.Context, offers []model.HistoryCommit, req GenerateRequest, progress func(core.Progress)) (Generated, error) {
	m, err := svc.newGenerator(ctx, req, "-history", progress)
	if err != nil {
		return Generated{}, err
	}
	commits, err := m.untriedCommits(ctx)
	if err != nil {
		return m.result, err
	}
	miner := m.miner()
	miner.Statements = map[string]string{}
	for _, offer := range offers {
		miner.Statements[offer.Hash] = offer.Statement
	}
	commits = slices.DeleteFunc(commits, func(r repo.Revision) bool { return miner.Statements[r.Hash] == "" })
	left, err := m.tryCandidates(ctx, "trying commits", m.commitCandidates(commits, miner.Task), cmp.Or(req.Limit, len(commits)))
	m.result.Left = len(left)
	tried, triedErr := svc.Store.Tried(context.WithoutCancel(ctx), m.result.Name)
	for _, offer := range offers {
		if tried[offer.Hash] {
			triedErr = cmp.Or(triedErr, svc.Store.AddTried(context.WithoutCancel(ctx), historyTried(m.project.Project), offer.Hash))
		}
	}
	if err = cmp.Or(err, triedErr); err == nil && m.result.Added == 0 {
		return m.result, nil // the reasons are in Dropped, and the import itself went well
	}
	return m.finish(ctx, err, "")
}

// History lists the current project's imported episodes.
func (svc *CourseService) History(ctx context.Context, f model.HistoryFilter) ([]model.HistoryEpisode, error) {
	p, err := svc.ProjectSvc.FindProject(ctx)
	if err != nil {
		return nil, err
	}
	f.Projects = []string{p.ID()}
	return svc.Store.History(ctx, f)
}

// RemoveHistory deletes the current project's imported episodes and counts them. Transcripts and tasks stay.
func (svc *CourseService) RemoveHistory(ctx context.Context) (int, error) {
	p, err := svc.ProjectSvc.FindProject(ctx)
	if err != nil {
		return 0, err
	}
	return svc.Store.RemoveHistory(ctx, p.ID())
}
