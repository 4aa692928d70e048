package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"agentschool/internal/host/folderlock"
)

const (
	// Recent is how many of the most recently used trees stay stored and unpacked, even if nothing refers to them.
	Recent = 20
	// fewestRemoved is the fewest trees worth deleting at once, since each deletion reads every remaining tree's file list.
	fewestRemoved = 5
)

// use records when a tree was used, and marks this process as a user of trees until Release.
func (t *Trees) use(base string) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.leave == nil {
		t.leave, err = folderlock.Share(filepath.Join(t.dir, "lists"))
	}
	if base != "" {
		_ = os.Chtimes(t.list(base), time.Time{}, time.Now()) // fails if the tree is not stored
	}
	return err
}

// Release marks this process as done with its trees, and reports whether it used any.
func (t *Trees) Release() (used bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.leave == nil {
		return false
	}
	for _, release := range t.opened {
		release()
	}
	clear(t.opened)
	t.leave()
	t.leave = nil
	return true
}

// Has reports whether a tree is stored.
func (t *Trees) Has(base string) bool { return exists(t.list(base)) }

// Tidy deletes the trees that are neither needed nor recent, and the unpacked folders of those that are not recent.
// While any process is using trees, every tree used within the grace period counts as recent.
func (t *Trees) Tidy(needed func() ([]string, error)) error {
	if lists, err := t.byLastUse(); err != nil || len(lists) <= Recent {
		return err
	}
	leave, shared := folderlock.TryOwn(filepath.Join(t.dir, "lists"))
	if shared == nil {
		defer leave()
	}
	release, err := folderlock.TryOwn(t.dir)
	if err != nil {
		return err
	}
	defer release()
	lists, err := t.byLastUse()
	if err != nil {
		return err
	}
	recent := Recent
	if shared != nil {
		recent = len(lists)
	}
	idle, _ := partition(lists, nil, recent)
	if err := t.closeAll(idle); err != nil || len(idle) < fewestRemoved {
		return err
	}
	used, err := needed()
	if err != nil {
		return err
	}
	if gone, kept := partition(lists, used, recent); len(gone) >= fewestRemoved {
		_, err = t.remove(gone, kept, false)
	}
	return err
}

func (t *Trees) closeAll(lists []fs.FileInfo) (err error) {
	for _, list := range lists {
		err = errors.Join(err, t.close(list.Name()))
	}
	return err
}
