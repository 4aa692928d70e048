package memory

import (
	"context"
	"path/filepath"
	"slices"

	"agentschool/internal/code/source"
	"agentschool/model"
	"agentschool/store/index"
)

// code selects code for the brief, including the work's changes so far, within the context budget. It takes what the
// student changed, then the best matches for the statement and the failing output.
func (m Memory) code(ctx context.Context, start model.Workspace, e model.Envelope, hits [][]Hit) (brief model.Brief, err error) {
	if e.Task.Tree.Base == "" {
		return newTree(start, nil, e.Work.Files).brief(ctx, start, e, hits)
	}
	err = m.indexed(ctx, e.Task.Tree, start, e.Work.Files, func(t *tree) error {
		brief, err = t.brief(ctx, start, e, hits)
		return err
	})
	return brief, err
}

// Index brings the index of a stored tree up to date, and counts its source files.
func (m Memory) Index(ctx context.Context, of model.Tree, start model.Workspace) (files int, err error) {
	err = m.indexed(ctx, of, start, nil, func(t *tree) error {
		files = len(t.sources)
		return nil
	})
	return files, err
}

func (m Memory) indexed(ctx context.Context, of model.Tree, start model.Workspace, work model.Files, use func(*tree) error) error {
	stored, err := m.Trees.Entries(of.Base)
	if err != nil {
		return err
	}
	cache := filepath.Join(IndexFolder(m.Cache), filepath.Base(of.Project+"-"+indexVersion+".db"))
	var bloated bool
	err = index.Use(ctx, cache, func(x *index.Index) (err error) {
		t := newTree(start, stored, work)
		if bloated, err = t.attach(ctx, x); err != nil {
			return err
		}
		return use(t)
	})
	if bloated {
		_ = index.Remove(cache) // if it is in use, a later brief tries again
	}
	return err
}

func (t *tree) brief(ctx context.Context, start model.Workspace, e model.Envelope, hits [][]Hit) (model.Brief, error) {
	for _, f := range t.files {
		_, worked := e.Work.Files[f.path]
		if worked && f.path != model.AnswerFile || f.key == "" && source.Is(f.path) {
			if err := t.load(ctx, f); err != nil {
				return model.Brief{}, err
			}
		}
	}
	c, err := t.gather(ctx, e)
	if err != nil {
		return model.Brief{}, err
	}
	if err := t.shortlist(ctx, c); err != nil {
		return model.Brief{}, err
	}
	leads, err := t.leads(ctx, hits)
	if err != nil {
		return model.Brief{}, err
	}
	pieces := t.pieces()
	score(pieces, c)
	for _, l := range leads {
		for _, p := range l.find(pieces) {
			p.score += l.weight
		}
	}
	raiseChanged(pieces, start, e.Work.Files)
	slices.SortFunc(pieces, byRelevance)

	k := packer{page: page{room: e.Limits.Context, excerpts: map[*file]model.Excerpt{}}, budget: e.Limits.Context, clues: c}
	if !k.packAll(t, pieces, e.Task.Checks.Failure != "") {
		k.packBest(pieces, e.Task.Kind.Written())
	}
	var brief model.Brief
	if len(e.Task.Checks.Visible.Targets) > 0 {
		if brief.Suspects = suspects(pieces, c); len(c.failing) > 0 {
			brief.Failing = new(c.failing[0].suspect())
		}
	}
	for _, f := range k.files {
		brief.Excerpts = append(brief.Excerpts, k.excerpts[f])
	}
	if !k.quiet {
		brief.Omitted, brief.More = k.omitted(t, pieces)
	}
	return brief, nil
}

// omitted names the most relevant code that is not shown, source before tests, and counts the other source files.
func (g *page) omitted(t *tree, pieces []*piece) (names []string, more int) {
	const most = 5
	told := map[*file]bool{}
	for _, tests := range []bool{false, true} {
		for _, p := range pieces {
			_, shown := g.excerpts[p.file]
			switch {
			case len(names) == most, p.file.test != tests, told[p.file], g.shows(p):
			case !shown:
				names, told[p.file] = append(names, p.file.path), true
			case p.Name != "":
				names = append(names, p.file.path+":"+p.FullName())
			}
		}
	}
	for _, f := range t.sources {
		if _, shown := g.excerpts[f]; !shown && !told[f] {
			more++
		}
	}
	return names, more
}
