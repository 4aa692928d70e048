package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// historyMemory imports a quarter of the transcripts, and then all of them, each time into an empty database.
func (s *session) historyMemory(ctx context.Context) error {
	folder, err := filepath.Abs(filepath.Join(os.Getenv("SCHOOL_DATA"), "transcripts"))
	files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl")) // a bad pattern finds nothing
	if err != nil || len(files) == 0 {
		return skipped("set SCHOOL_DATA to a folder with transcripts/*.jsonl; see docs/benchmarks.md")
	}
	var counts, peakKB [2]int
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
		if took, err = timed(func() error { return runWatched(cmd, &peakKB[i]) }); err != nil {
			return fmt.Errorf("school history import: %w", err)
		}
		if peakKB[i] == 0 {
			return skipped("peak memory is read from /proc, which this system lacks")
		}
	}
	growth := float64(peakKB[1]) / float64(peakKB[0])
	s.report(fmt.Sprintf("%d files %d MiB, %d files %d MiB (%s): %.2fx", counts[0], peakKB[0]/1024, counts[1], peakKB[1]/1024, took, growth), "at most 1.25x", growth <= 1.25)
	return nil
}
