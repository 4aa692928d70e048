package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"agentschool/model"
)

const recordingFile = "internal/app/demo/recording.db.gz"

// recordDemo adds a second student, escalations and reviews to the Go learning experiment, and compresses its
// database as the demo recording.
func (s *session) recordDemo(ctx context.Context) error {
	l, err := s.learnShort(ctx)
	if err != nil {
		return err
	}
	var last []model.Attempt
	for _, run := range []struct {
		name string
		args []string
	}{
		{"junior-exam", []string{"exam", "--course", "short", "--student", "junior", "--repeats", "1", "--tries", "1", "--no-review"}},
		{"model-critic", []string{"run", "--course", "starter", "--student", "baseline", "--critic", "senior", "--limit", "3"}},
		{"ladder", []string{"run", "--course", "short", "--student", "junior", "--escalate", "--tries", "1", "--limit", "12"}},
	} {
		if last, err = step[model.Attempt](ctx, l, run.name, run.args...); err != nil {
			return err
		}
		fmt.Printf("  %s: %s\n", run.name, tally(last))
	}
	database, err := os.ReadFile(filepath.Join(l.dir, "school.db"))
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // fails only for an unknown level
	w.Comment = "Recording of real runs, " + last[0].At.Format(time.DateOnly)
	if _, err := w.Write(database); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	fmt.Printf("  wrote %s, %d KiB\n", recordingFile, packed.Len()>>10)
	return os.WriteFile(recordingFile, packed.Bytes(), 0o644)
}

const pictureFile = "docs/dashboard.svg"

// Freeze cannot draw faint text, so it is replaced with grey.
var faint = regexp.MustCompile(`\x1b\[(39;|22;)*2m`)

const grey = "\x1b[38;5;244m"

// takePicture opens the recording in a terminal, and has Charm's freeze draw a student's profile from it.
func (s *session) takePicture(ctx context.Context) error {
	h, err := s.newHome(ctx)
	if err != nil {
		return err
	}
	d := h.openDashboard(ctx, "demo")
	d.await("Better than before")
	time.Sleep(time.Second) // for the rest of the frame
	var screen string
	if d.err == nil {
		screen = d.term.Styled()
	}
	if err := d.quit(); err != nil {
		return err
	}
	freeze := exec.CommandContext(ctx, "go", "run", "github.com/charmbracelet/freeze@v0.2.2",
		"--language", "ansi", "--font.family", "Menlo, DejaVu Sans Mono, monospace", "--output", pictureFile)
	freeze.Stdin = strings.NewReader(faint.ReplaceAllString(screen, grey))
	if output, err := freeze.CombinedOutput(); err != nil {
		return fmt.Errorf("freeze: %w\n%s", err, output)
	}
	fmt.Println("  wrote", pictureFile)
	return nil
}
