// Package folderlock is a read-write lock on a cache folder, within a process and between
// processes. Users of the folder share the lock, and cleanup takes it exclusively.
package folderlock

import (
	"cmp"
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// Share waits for a shared lock. Like Own and TryOwn, it creates the folder if it is missing.
func Share(dir string) (release func(), err error) { return wait(dir, (*flock.Flock).RLock) }

// Own waits for the exclusive lock.
func Own(dir string) (release func(), err error) { return wait(dir, (*flock.Flock).Lock) }

// TryOwn takes the exclusive lock, and fails if the folder is in use or its disk has no locks.
func TryOwn(dir string) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return TryOwnFile(dir)
}

// TryOwnFile is TryOwn for a file that stands for a folder, as one must if the folder may be renamed. The file must exist.
func TryOwnFile(file string) (release func(), err error) {
	lock := newLock(file)
	if locked, err := lock.TryLock(); !locked {
		return nil, cmp.Or(err, errors.New(file+" is in use"))
	}
	return func() { lock.Close() }, nil
}

// ShareFile is Share for such a file.
func ShareFile(file string) (release func()) { return lockFile(file, (*flock.Flock).RLock) }

func wait(dir string, take func(*flock.Flock) error) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return lockFile(dir, take), nil
}

func lockFile(file string, take func(*flock.Flock) error) (release func()) {
	lock := newLock(file)
	_ = take(lock) // some network disks cannot lock a folder; carry on without the lock
	return func() { lock.Close() }
}

func newLock(file string) *flock.Flock { return flock.New(file, flock.SetFlag(os.O_RDONLY)) }
