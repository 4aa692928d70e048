package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentschool/internal/host/folderlock"
	"agentschool/model"
)

// grace is how long an unreferenced tree is kept. A tree is stored before the plan or task that refers to it.
const grace = 24 * time.Hour

// store runs collect, which stores content, and then adds the file list. Prune cannot run between the two steps.
func (t *Trees) store(p Project, collect func() ([]Entry, error)) (model.Tree, error) {
	release, err := t.share("")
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

// share keeps trees from being deleted until release is called. It locks t.dir after the lock in use, the same order as Tidy.
func (t *Trees) share(base string) (release func(), err error) {
	if err := t.use(base); err != nil {
		return nil, err
	}
	return folderlock.Share(t.dir)
}

// Prune deletes the trees that are not in use, and the content that only they refer to. With dry it only counts them.
func (t *Trees) Prune(used []string, dry bool) (trees int, bytes int64, err error) {
	release, err := folderlock.Own(t.dir)
	if err != nil {
		return 0, 0, err
	}
	defer release()
	lists, err := t.byLastUse()
	if err != nil {
		return 0, 0, err
	}
	gone, kept := partition(lists, used, len(lists))
	bytes, err = t.remove(gone, kept, dry)
	return len(gone), bytes, err
}

// byLastUse lists the stored trees, the latest first.
func (t *Trees) byLastUse() (lists []fs.FileInfo, err error) {
	files, err := os.ReadDir(filepath.Join(t.dir, "lists"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if info, err := file.Info(); err == nil && file.Name()[0] != '.' {
			lists = append(lists, info)
		}
	}
	slices.SortFunc(lists, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return lists, nil
}

// partition keeps the trees in used, and any of the first few trees that was used within the grace period.
func partition(lists []fs.FileInfo, used []string, few int) (gone, kept []fs.FileInfo) {
	used = slices.Sorted(slices.Values(used))
	for i, list := range lists {
		if _, inUse := slices.BinarySearch(used, list.Name()); inUse || i < few && time.Since(list.ModTime()) <= grace {
			kept = append(kept, list)
		} else {
			gone = append(gone, list)
		}
	}
	return gone, kept
}

// remove deletes trees, and all content that no kept tree has. With dry it only counts the bytes.
func (t *Trees) remove(gone, kept []fs.FileInfo, dry bool) (bytes int64, err error) {
	var doomed []string // lists go before content, so that an interruption leaves no partial tree
	for _, list := range gone {
		doomed, bytes = append(doomed, t.list(list.Name())), bytes+list.Size()
	}
	needed := map[string]bool{}
	for _, list := range kept {
		entries, err := t.Entries(list.Name())
		if err != nil {
			return 0, fmt.Errorf("no tree was pruned, since the list %s cannot be read: %w", list.Name(), err)
		}
		for _, e := range entries {
			needed[t.object(e)] = true
		}
	}
	objects, _ := fs.Glob(os.DirFS(t.dir), "objects/*/*") // the pattern is valid
	for _, name := range objects {
		if file := filepath.Join(t.dir, name); !needed[file] {
			if info, err := os.Lstat(file); err == nil {
				doomed, bytes = append(doomed, file), bytes+info.Size()
			}
		}
	}
	if dry {
		return bytes, nil
	}
	for i, file := range doomed {
		if i < len(gone) {
			err = t.close(filepath.Base(file))
		}
		if err = errors.Join(err, os.Remove(file)); err != nil {
			return 0, err
		}
	}
	return bytes, nil
}

// close deletes a tree's unpacked folder. It renames the folder first, because Open assumes that an existing folder is
// complete.
func (t *Trees) close(base string) error {
	root, aside := t.folder(base), filepath.Join(t.cache, ".pruned")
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
