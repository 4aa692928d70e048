package repo

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"agentschool/internal/host/folderlock"
)

func (t *Trees) folder(base string) string { return filepath.Join(t.cache, filepath.Base(base)) }

// unpack writes a tree into its folder, unless it is already there. The folder stays until Release. t.mu must be held.
func (t *Trees) unpack(base string, entries []Entry) error {
	if t.opened[base] == nil {
		t.opened[base] = folderlock.ShareFile(t.list(base))
	}
	root := t.folder(base)
	if exists(root) {
		return nil
	}
	if err := os.MkdirAll(t.cache, 0o700); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(t.cache, ".new-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	temp := filepath.Join(scratch, "tree")
	missing, err := t.reuse(entries, temp)
	if err != nil {
		return err
	}
	var files errgroup.Group
	for part := range slices.Chunk(missing, 1+len(missing)/runtime.GOMAXPROCS(0)) {
		files.Go(func() error { return t.placeAll(part, false, temp) })
	}
	if err := files.Wait(); err != nil {
		return err
	}
	// Links come last, so that no file is written through one.
	if err := t.placeAll(missing, true, temp); err != nil {
		return err
	}
	// Another process may have unpacked the same tree meanwhile.
	if err := os.Rename(temp, root); err != nil && !exists(root) {
		return err
	}
	return nil
}

// reuse makes the folder dir, and returns the entries that it lacks. If it can, it takes the folder of a similar tree that
// no process has open, and deletes what differs.
func (t *Trees) reuse(entries []Entry, dir string) (missing []Entry, err error) {
	const mostCompared = 3
	lists, _ := t.byLastUse() // without them, nothing is reused
	compared := 0
	for _, list := range lists {
		if compared == mostCompared {
			break
		}
		if !exists(t.folder(list.Name())) {
			continue
		}
		release, err := folderlock.TryOwnFile(t.list(list.Name()))
		if err != nil {
			continue
		}
		compared++
		old, err := t.Entries(list.Name())
		stale, missing := subtract(old, entries), subtract(entries, old)
		taken := err == nil && len(stale)+len(missing) < len(entries)/2 && os.Rename(t.folder(list.Name()), dir) == nil
		if release(); taken {
			return missing, removeFiles(dir, stale)
		}
	}
	return entries, os.Mkdir(dir, 0o700)
}

// subtract returns the entries of a that b lacks, and every link. Both are in order.
func subtract(a, b []Entry) (rest []Entry) {
	for _, e := range a {
		for len(b) > 0 && b[0].Path < e.Path {
			b = b[1:]
		}
		if len(b) == 0 || b[0] != e || e.Link {
			rest = append(rest, e)
		}
	}
	return rest
}

// removeFiles deletes files, and the folders that this leaves empty.
func removeFiles(dir string, entries []Entry) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, e := range entries {
		if err := root.RemoveAll(e.Path); err != nil {
			return err
		}
		for parent := path.Dir(e.Path); parent != "." && root.Remove(parent) == nil; {
			parent = path.Dir(parent)
		}
	}
	return nil
}

// placeAll writes either the links or the other files among entries.
func (t *Trees) placeAll(entries []Entry, links bool, root string) error {
	for _, e := range entries {
		if e.Link != links {
			continue
		}
		if err := t.place(e, root); err != nil {
			return err
		}
	}
	return nil
}

func (t *Trees) place(e Entry, root string) error {
	if !filepath.IsLocal(e.Path) {
		return fmt.Errorf("the path %q leads out of the tree", e.Path)
	}
	file := filepath.Join(root, e.Path)
	linked := func() bool { return !e.Link && os.Link(t.object(e), file) == nil }
	if linked() { // most files go into a folder that is there already
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil || linked() {
		return err
	}
	data, err := os.ReadFile(t.object(e))
	if err != nil {
		return err
	}
	if e.Link {
		return os.Symlink(string(data), file)
	}
	return os.WriteFile(file, data, e.mode()) // hard-linking failed, as it does across disks
}
