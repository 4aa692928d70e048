package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agentschool/store"
)

// Backup is a copy of the database and the trees.
type Backup struct {
	Folder string `json:"folder"`
	// RestoreTo is the data folder that it was made from.
	RestoreTo string `json:"restore_to"`
}

func (b Backup) String() string {
	return fmt.Sprintf("Backed up to %s.\nTo restore it: close school, move school.db, school.db-wal and school.db-shm out of %s, "+
		"and copy all that is in the backup there.", b.Folder, b.RestoreTo)
}

// Backup copies the database and the trees to a new or empty folder, all or nothing, while other work goes on.
// The default is a folder named for the time, in backups/ beside the database.
func (a *App) Backup(ctx context.Context, folder string) (b Backup, err error) {
	lease, err := a.upkeep()
	if err != nil {
		return b, err
	}
	defer lease.Release()
	if folder == "" {
		folder = filepath.Join(a.places.Data, "backups", time.Now().Format("2006-01-02-150405.000"))
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return b, err
	}
	if err := a.checkBackupFolder(folder); err != nil {
		return b, err
	}
	if err := a.store.Check(ctx); err != nil {
		return b, fmt.Errorf("no backup was made: %w", err)
	}
	if err := a.copyData(ctx, folder); err != nil {
		return b, fmt.Errorf("no backup was made; name a folder that you can write to and that has room: %w", err)
	}
	return Backup{folder, a.places.Data}, nil
}

func (a *App) checkBackupFolder(folder string) error {
	if rest, err := filepath.Rel(filepath.Join(a.places.Data, "trees"), folder); err == nil && filepath.IsLocal(rest) {
		return Usagef("%s is among the things to be copied; name a folder elsewhere", folder)
	}
	info, err := os.Stat(folder)
	if entries, _ := os.ReadDir(folder); err == nil && (!info.IsDir() || len(entries) > 0) {
		return Usagef("%s exists already; name a new folder", folder)
	}
	return nil
}

// copyData puts the database in last, so a folder that has it is a whole backup.
func (a *App) copyData(ctx context.Context, folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	database := filepath.Base(a.places.Database())
	draft, err := os.MkdirTemp(folder, "unfinished-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	// The trees are copied second, so they include all that the database names.
	if err := a.store.Backup(ctx, filepath.Join(draft, database)); err != nil {
		return err
	}
	if err := a.trees.CopyTo(draft); err != nil {
		return err
	}
	for _, name := range []string{"trees", database} {
		if err := os.Rename(filepath.Join(draft, name), filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// upkeep keeps a prune from taking trees that a backup has yet to copy.
func (a *App) upkeep() (*store.Lease, error) {
	lease, err := a.store.Acquire("upkeep")
	if errors.Is(err, store.ErrBusy) {
		err = errors.New("a backup or a prune is running already; wait for it to end")
	}
	return lease, err
}
