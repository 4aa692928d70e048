package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"agentschool/model"
)

// maxFile is the size above which a file is left out of a tree: it is a data set or a build, not code.
const maxFile = 64 << 20

// neverWork is left out of a snapshot unless git tracks it, even where .gitignore forgets it.
var neverWork = []string{
	"--exclude-standard", "--exclude=.env", "--exclude=.env.*", "--exclude=node_modules/", "--exclude=.venv/", "--exclude=venv/",
	"--exclude=__pycache__/", "--exclude=.pytest_cache/",
}

// Snapshot stores the working tree as it is now: tracked files with their
// uncommitted changes, untracked ones that are not ignored, and submodules.
// It leaves out an untracked file for which private, if given, holds.
func (t *Trees) Snapshot(ctx context.Context, p Project, private func(name string, data []byte) bool) (model.Tree, error) {
	tree, err := t.store(p, func() ([]Entry, error) { return t.snapshot(ctx, p, private) })
	if err != nil {
		return model.Tree{}, fmt.Errorf("cannot take a snapshot of %s: %w", p.Root, err)
	}
	t.mu.Lock()
	delete(t.ignored, p.Root) // dependencies may have been installed since
	t.mu.Unlock()
	return tree, nil
}

func (t *Trees) snapshot(ctx context.Context, p Project, private func(string, []byte) bool) ([]Entry, error) {
	lines, err := p.list(ctx, append([]string{"ls-files", "-zt", "--cached", "--others"}, neverWork...)...)
	if err != nil {
		return nil, err
	}
	untracked := map[string]bool{} // a conflict lists a file for each side
	for _, line := range lines {
		tag, name, _ := strings.Cut(line, " ")
		untracked[name] = tag == "?"
	}
	var entries []Entry
	for _, name := range slices.Sorted(maps.Keys(untracked)) {
		file := filepath.Join(p.Root, name)
		info, err := os.Lstat(file)
		var data []byte
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
		case info.IsDir():
			if sub, ok := p.submodule(name); ok {
				inner, err := t.snapshot(ctx, sub, private)
				if err != nil {
					return nil, err
				}
				entries = append(entries, under(name, inner)...)
			}
			continue
		case info.Mode().Type() == fs.ModeSymlink:
			var target string
			target, err = os.Readlink(file)
			data = []byte(target)
		case !info.Mode().IsRegular() || info.Size() > maxFile:
			continue
		default:
			data, err = os.ReadFile(file)
		}
		if err != nil {
			return nil, err
		}
		if untracked[name] && private != nil && private(name, data) {
			continue
		}
		link := !info.Mode().IsRegular()
		e := Entry{Path: name, Blob: BlobHash(data), Exec: !link && info.Mode()&0o100 != 0, Link: link}
		if err := put(t.object(e), data, e.mode()); err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, ctx.Err()
}

func under(dir string, entries []Entry) []Entry {
	for i := range entries {
		entries[i].Path = path.Join(dir, entries[i].Path)
	}
	return entries
}

// ignored lists what a snapshot leaves out, folders with a final slash.
func (p Project) ignored(ctx context.Context) ([]string, error) {
	return p.list(ctx, append([]string{"ls-files", "-z", "--others", "--ignored", "--directory"}, neverWork...)...)
}
