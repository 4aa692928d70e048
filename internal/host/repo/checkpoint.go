package repo

import (
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

// Checkpoint is a working tree at one moment: a commit, and the files that differed from it. Unlike a snapshot,
// its cost does not grow with the repository.
type Checkpoint struct {
	At   time.Time `json:"at"`
	Head string    `json:"head"`
	// Files has the zero Entry for a file that is absent.
	Files map[string]Entry `json:"files,omitempty"`
	// Content is the stored tree that holds the content of Files. The checkpoint lasts as long as that tree.
	Content  string         `json:"content,omitempty"`
	Withheld model.Withheld `json:"withheld,omitzero"`
}

// Checkpoint stores the uncommitted files of a state, with secrets withheld as in Snapshot.
func (t *Trees) Checkpoint(ctx context.Context, p Project, state State, keys secret.Keys) (Checkpoint, error) {
	c := Checkpoint{At: time.Now(), Head: state.Head, Files: map[string]Entry{}}
	if len(state.Dirty) == 0 {
		return c, nil
	}
	s, err := t.newSecretFilter(ctx, p, keys)
	if err != nil {
		return c, err
	}
	tree, err := t.store(p, func() ([]Entry, error) {
		entries, err := t.readFiles(ctx, p, s, state.Dirty)
		for _, name := range state.Dirty {
			c.Files[name] = Entry{}
		}
		maps.Copy(c.Files, byPath(entries))
		return entries, err
	})
	c.Content, c.Withheld = tree.Base, *s.withheld
	return c, err
}

// Holds reports whether a checkpoint's content is still stored.
func (t *Trees) Holds(c Checkpoint) bool { return c.Content == "" || t.Has(c.Content) }

// Edits is the difference between two checkpoints.
type Edits struct {
	// Before has the earlier version of each edited file. Delete a path from it to leave that edit out.
	Before map[string]Entry

	end   Checkpoint
	after map[string]Entry
}

// Edits returns the files that were edited between two checkpoints, whether or not the edits were committed.
// Files that came with a pull, a merge or another branch are not edits.
func (t *Trees) Edits(ctx context.Context, p Project, from, to Checkpoint) (Edits, error) {
	release, err := t.share(from.Content)
	if err != nil {
		return Edits{}, err
	}
	defer release()
	moves := p.moves(ctx, from, to.Head)
	heads := []string{from.Head, to.Head}
	for _, m := range moves {
		heads = append(heads, m.from, m.to)
	}
	commits := map[string]map[string]Entry{"": {}}
	for _, head := range heads {
		if commits[head] == nil {
			entries, err := t.commit(ctx, p, head)
			if err != nil {
				return Edits{}, err
			}
			commits[head] = byPath(entries)
		}
	}
	start := overlay(commits[from.Head], from.Files)
	e := Edits{end: to, after: overlay(commits[to.Head], to.Files)}
	e.Before = differing(e.after, start)
	for _, m := range moves {
		for name, brought := range differing(commits[m.from], commits[m.to]) {
			if _, edited := e.Before[name]; edited {
				e.Before[name] = brought
			}
		}
	}
	maps.DeleteFunc(e.Before, func(name string, before Entry) bool { return before == e.after[name] })
	return e, nil
}

// Hash identifies the edits by their content.
func (e Edits) Hash() string {
	pairs := map[string][2]Entry{}
	for name, before := range e.Before {
		pairs[name] = [2]Entry{before, e.after[name]}
	}
	return model.Hash(pairs)
}

// Sides stores the later checkpoint as a tree, without the edits and with them.
func (t *Trees) Sides(p Project, e Edits) (without, with model.Tree, err error) {
	var both errgroup.Group
	both.Go(func() (err error) { without, err = t.storeFiles(p, overlay(e.after, e.Before)); return err })
	both.Go(func() (err error) { with, err = t.storeFiles(p, e.after); return err })
	err = both.Wait()
	without.Withheld, with.Withheld = e.end.Withheld, e.end.Withheld
	return without, with, err
}

// Undone returns the later checkpoint as it would be without the edits.
func (t *Trees) Undone(p Project, e Edits) (Checkpoint, error) {
	c := e.end
	c.Files = map[string]Entry{}
	maps.Copy(c.Files, e.end.Files)
	maps.Copy(c.Files, e.Before)
	tree, err := t.storeFiles(p, overlay(map[string]Entry{}, c.Files))
	c.Content = tree.Base
	return c, err
}

func (t *Trees) storeFiles(p Project, files map[string]Entry) (model.Tree, error) {
	return t.store(p, func() ([]Entry, error) { return slices.Collect(maps.Values(files)), nil })
}

func byPath(entries []Entry) map[string]Entry {
	files := make(map[string]Entry, len(entries))
	for _, e := range entries {
		files[e.Path] = e
	}
	return files
}

// overlay returns files with top laid over them. A zero Entry in top removes its file.
func overlay(files, top map[string]Entry) map[string]Entry {
	files = maps.Clone(files)
	for name, e := range top {
		if files[name] = e; e == (Entry{}) {
			delete(files, name)
		}
	}
	return files
}

// differing returns b's version of each file in which a and b differ.
func differing(a, b map[string]Entry) map[string]Entry {
	found := map[string]Entry{}
	for _, side := range []map[string]Entry{a, b} {
		for name := range side {
			if a[name] != b[name] {
				found[name] = b[name]
			}
		}
	}
	return found
}
