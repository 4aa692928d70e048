package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"agentschool/internal/host/secret"
	"agentschool/model"
)

// maxFile is the size above which a file is left out of a tree: it is a data set or a build, not code.
const maxFile = 64 << 20

// alwaysIgnored holds git options that keep these folders out of a snapshot when untracked, even if .gitignore omits them.
var alwaysIgnored = []string{
	"--exclude-standard", "--exclude=.env/", "--exclude=.env.*/", "--exclude=node_modules/", "--exclude=.venv/", "--exclude=venv/",
	"--exclude=__pycache__/", "--exclude=.pytest_cache/",
}

// Snapshot stores the working tree as it is now: tracked files with their
// uncommitted changes, untracked ones that are not ignored, and submodules.
// It withholds the secrets that are not committed: the given keys, and those that it detects.
func (t *Trees) Snapshot(ctx context.Context, p Project, keys secret.Keys) (model.Tree, error) {
	s, err := t.newSecretFilter(ctx, p, keys)
	if err != nil {
		return model.Tree{}, err
	}
	tree, err := t.store(p, func() ([]Entry, error) { return t.snapshot(ctx, p, s) })
	if err != nil {
		return model.Tree{}, fmt.Errorf("cannot take a snapshot of %s: %w", p.Root, err)
	}
	tree.Withheld = *s.withheld
	t.mu.Lock()
	delete(t.ignored, p.Root) // dependencies may have been installed since
	t.mu.Unlock()
	return tree, nil
}

func (t *Trees) snapshot(ctx context.Context, p Project, s secretFilter) ([]Entry, error) {
	names, err := p.list(ctx, append([]string{"ls-files", "-z", "--cached", "--others"}, alwaysIgnored...)...)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	names = slices.Compact(names) // a conflict lists a file for each side
	stamps, entries := t.loadStamps(p), make([]Entry, 0, len(names))
	for _, file := range t.sight(p, stamps, names, s.head()) {
		found, withheld := []Entry{file.Entry}, s.count()
		if !file.unchanged {
			if found, err = t.readFiles(ctx, p, s, []string{file.Path}); err != nil {
				return nil, err
			}
		}
		// A file that is left out as a secret is stored as it was committed, but must be reported each time.
		if file.stamp != (stamp{}) && slices.Equal(found, []Entry{file.Entry}) && s.count() == withheld {
			stamps.kept[file.stamp] = true
		}
		entries = append(entries, found...)
	}
	stamps.save()
	return entries, nil
}

// readFiles stores the named files of the working tree, and skips those that are missing.
func (t *Trees) readFiles(ctx context.Context, p Project, s secretFilter, names []string) ([]Entry, error) {
	var entries []Entry
	for _, name := range names {
		file := filepath.Join(p.Root, name)
		info, err := os.Lstat(file)
		var data []byte
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			continue
		case err != nil:
		case info.IsDir():
			if sub, ok := p.submodule(name); ok {
				inner, err := t.snapshot(ctx, sub, s.within(ctx, sub, name))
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
		link := !info.Mode().IsRegular()
		e := Entry{Path: name, Blob: BlobHash(data), Exec: !link && info.Mode()&0o100 != 0, Link: link}
		if entries, err = t.putFiltered(ctx, s, entries, e, data); err != nil {
			return nil, err
		}
	}
	return entries, ctx.Err()
}

// putFiltered stores a file with its secrets withheld, and appends its entry.
func (t *Trees) putFiltered(ctx context.Context, s secretFilter, entries []Entry, e Entry, data []byte) ([]Entry, error) {
	if !e.Link {
		screened, ok := s.filter(ctx, e.Path, e.Blob, data)
		if !ok {
			return entries, nil
		}
		if !bytes.Equal(screened, data) {
			data, e.Blob = screened, BlobHash(screened)
		}
	}
	return append(entries, e), put(t.object(e), data, e.mode())
}

func under(dir string, entries []Entry) []Entry {
	for i := range entries {
		entries[i].Path = path.Join(dir, entries[i].Path)
	}
	return entries
}

// ignored lists the paths that a snapshot leaves out. Folders end in a slash.
func (p Project) ignored(ctx context.Context) ([]string, error) {
	return p.list(ctx, append([]string{"ls-files", "-z", "--others", "--ignored", "--directory"}, alwaysIgnored...)...)
}
