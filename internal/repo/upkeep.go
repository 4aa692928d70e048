package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentschool/internal/folderlock"
	"agentschool/model"
)

// grace is how long a tree is kept without an owner. Work that has just stored one has yet to store its plan or its task.
const grace = 24 * time.Hour

// store runs collect, which stores content, and adds its list. Prune cannot come between the two.
func (t *Trees) store(p Project, collect func() ([]Entry, error)) (model.Tree, error) {
	release, err := folderlock.Share(t.dir)
	if err != nil {
		return model.Tree{}, err
	}
	defer release()
	entries, err := collect()
	if err != nil {
		return model.Tree{}, err
	}
	return t.add(p, entries)
}

// Prune deletes the trees that are not in use, with the content that only they hold, and counts them. With dry it only counts.
func (t *Trees) Prune(used []string, dry bool) (trees int, bytes int64, err error) {
	release, err := folderlock.Own(t.dir)
	if err != nil {
		return 0, 0, err
	}
	defer release()
	lists, err := os.ReadDir(filepath.Join(t.dir, "lists"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, 0, err
	}
	used = slices.Sorted(slices.Values(used))
	needed := map[string]bool{}
	var doomed []string // lists before content, so that an interrupted prune leaves no tree in part
	for _, list := range lists {
		base := list.Name()
		if base[0] == '.' {
			continue
		}
		info, err := list.Info()
		if err != nil {
			return 0, 0, err
		}
		if _, inUse := slices.BinarySearch(used, base); !inUse && time.Since(info.ModTime()) > grace {
			trees, bytes = trees+1, bytes+info.Size()
			doomed = append(doomed, t.list(base))
			continue
		}
		entries, err := t.Entries(base)
		if err != nil {
			return 0, 0, fmt.Errorf("no tree was pruned, since the list %s cannot be read: %w", base, err)
		}
		for _, e := range entries {
			needed[t.object(e)] = true
		}
	}
	objects, _ := fs.Glob(os.DirFS(t.dir), "objects/*/*") // the pattern is sound
	for _, name := range objects {
		if file := filepath.Join(t.dir, name); !needed[file] {
			if info, err := os.Lstat(file); err == nil {
				doomed, bytes = append(doomed, file), bytes+info.Size()
			}
		}
	}
	if dry {
		return trees, bytes, nil
	}
	for i, file := range doomed {
		if i < trees {
			err = t.close(filepath.Base(file))
		}
		if err = errors.Join(err, os.Remove(file)); err != nil {
			return 0, 0, err
		}
	}
	return trees, bytes, nil
}

// close deletes a tree's opened folder. That is moved first, since Open takes a folder that is there to be whole.
func (t *Trees) close(base string) error {
	root, aside := filepath.Join(t.cache, base), filepath.Join(t.cache, ".pruned")
	if err := os.RemoveAll(aside); err != nil || !exists(root) {
		return err
	}
	return errors.Join(os.Rename(root, aside), os.RemoveAll(aside))
}

// CopyTo copies every tree to another data folder.
func (t *Trees) CopyTo(dataDir string) error {
	release, err := folderlock.Own(t.dir)
	if err != nil {
		return err
	}
	defer release()
	to := filepath.Join(dataDir, filepath.Base(t.dir))
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	return os.CopyFS(to, os.DirFS(t.dir))
}
