package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// historyMemory imports a quarter of the transcripts, and then all of them, each time into an empty database.
func (s *session) historyMemory(ctx context.Context) error {
	folder, err := filepath.Abs(filepath.Join(os.Getenv("SCHOOL_DATA"), "transcripts"))
	files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl")) // a bad pattern finds nothing
	if err != nil || len(files) == 0 {
		return skipped("set SCHOOL_DATA to a folder with transcripts/*.jsonl; see docs/benchmarks.md")
	}
	var counts [2]int
	var peaks [2]watched
	var took cost
	for i, every := range []int{4, 1} {
		dir := filepath.Join(s.scratch, "history-"+strconv.Itoa(every))
		h, err := s.newHome(ctx)
		err = errors.Join(err, command(ctx, s.scratch, "git", "init", "-q", dir))
		for n := 0; n < len(files) && err == nil; n += every {
			counts[i], err = counts[i]+1, os.Symlink(files[n], filepath.Join(dir, filepath.Base(files[n])))
		}
		if err != nil {
			return err
		}
		cmd := h.command(ctx, "history", "import", dir, "--yes")
		cmd.Dir = dir
		if took, err = timed(func() (err error) { peaks[i], err = watch(cmd, 100*time.Millisecond); return err }); err != nil {
			return fmt.Errorf("school history import: %w", err)
		}
		if peaks[i].peakMB == 0 {
			return skipped("peak memory is read from /proc, which this system lacks")
		}
	}
	growth := peaks[1].peakMB / peaks[0].peakMB
	s.report(fmt.Sprintf("%d files %.0f MiB, %d files %.0f MiB (%s): %.2fx", counts[0], peaks[0].peakMB, counts[1], peaks[1].peakMB, took, growth), "at most 1.25x", growth <= 1.25)
	return nil
}
