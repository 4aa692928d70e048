package tui

import (
	"context"
	"testing"

	"agentschool/internal/app"
)

func (f *fake) Backup(_ context.Context, folder string) (app.Backup, error) {
	return app.Backup{Folder: folder, RestoreTo: "data"}, nil
}

func (f *fake) Prune(_ context.Context, keepDays int, dryRun bool) (app.Pruned, error) {
	return app.Pruned{DryRun: dryRun, Transcripts: keepDays}, nil
}

func TestBackupSaysHowToRestoreAndPruneAsksFirst(t *testing.T) {
	drive(t, &fake{}, func(d driver) {
		d.root.show(d.root.library)
		d.press("B")
		d.paste("saved")
		d.press("enter")
		d.sees("Backed up to saved", "To restore it")

		d.press("P enter")
		d.sees("Prune them?", "transcripts: 90")
		d.press("esc")
		d.misses("Pruned")
		d.press("P 7 enter enter")
		d.sees("Pruned transcripts: 7")
	})
}
