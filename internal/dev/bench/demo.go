package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentschool/internal/app/demo"
	"agentschool/model"
)

const recordingFile = "internal/app/demo/recording.db.gz"

// learnShort has the default student sit an exam on short Go tasks, practise, sleep and sit it again.
func (s *session) learnShort(ctx context.Context) (lab, error) {
	l, err := s.openLab(ctx, "demo")
	if err == nil {
		err = writeShortCourse(ctx, filepath.Join(l.dir, "short"))
	}
	const exam = "exam --course short --repeats 1 --tries 1 --no-review"
	for i, line := range []string{"course import short --name short", exam, "run --course short --tries 1 --no-review", "sleep --tries 1", exam} {
		if args := strings.Fields(line); err == nil {
			_, err = step[any](ctx, l, fmt.Sprint(i, "-", args[0]), args...)
		}
	}
	return l, err
}

// recordDemo adds a second student, escalations and reviews to learnShort's work, and compresses its
// database as the demo recording.
func (s *session) recordDemo(ctx context.Context) error {
	l, err := s.learnShort(ctx)
	if err != nil {
		return err
	}
	for _, run := range []struct {
		name string
		args []string
	}{
		{"junior-exam", []string{"exam", "--course", "short", "--student", "junior", "--repeats", "1", "--tries", "1", "--no-review"}},
		{"model-critic", []string{"run", "--course", "starter", "--student", "baseline", "--critic", "senior", "--limit", "3"}},
		{"ladder", []string{"run", "--course", "short", "--student", "junior", "--escalate", "--tries", "1", "--limit", "12"}},
	} {
		attempts, err := step[model.Attempt](ctx, l, run.name, run.args...)
		if err != nil {
			return err
		}
		fmt.Printf("  %s: %s\n", run.name, tally(attempts))
	}
	return l.pack()
}

// recordScenes adds a task and a review on a real repository to the recording, which the demo then replays. It takes them from
// SCHOOL_LAB/scenes: the checkout repo, which has a failing test, and task.txt, hint.txt and change.patch. If that folder has a
// school.db, it is recorded in place of the present recording.
func (s *session) recordScenes(ctx context.Context) error {
	l, err := s.openLab(ctx, "scenes")
	if err != nil {
		return err
	}
	task, err := os.ReadFile(filepath.Join(l.dir, "task.txt"))
	hint, hintErr := os.ReadFile(filepath.Join(l.dir, "hint.txt"))
	if err := errors.Join(err, hintErr); err != nil {
		return skipped(fmt.Sprintf("%v; see CONTRIBUTING.md", err))
	}
	if _, err := os.Stat(filepath.Join(l.dir, "school.db")); err != nil {
		if _, err := demo.Unpack(filepath.Join(l.dir, "school.db")); err != nil {
			return err
		}
	}
	var last model.Attempt
	school := func(args ...string) error {
		cmd := l.command(ctx, append(args, "--json")...)
		cmd.Dir, cmd.Stderr = filepath.Join(l.dir, "repo"), os.Stderr
		out, err := cmd.Output()
		if cmd.ProcessState.ExitCode() == 3 { // work that falls short is recorded as it went
			err = nil
		}
		if lines := bytes.Split(bytes.TrimSpace(out), []byte("\n")); err == nil {
			err = json.Unmarshal(lines[len(lines)-1], &last)
			fmt.Printf("  %s: attempt %d is %s\n", args[0], last.ID, last.Outcome)
		}
		return err
	}
	if err := school("run", strings.TrimSpace(string(task))); err != nil {
		return err
	}
	if last.Outcome != model.Solved {
		if err := school("retry", fmt.Sprint(last.ID), "--hint", strings.TrimSpace(string(hint))); err != nil {
			return err
		}
	}
	if err := school("review", filepath.Join(l.dir, "change.patch")); err != nil {
		return err
	}
	return l.pack()
}

// pack compresses the lab's database as the recording.
func (l lab) pack() error {
	database, err := os.ReadFile(filepath.Join(l.dir, "school.db"))
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // fails only for an unknown level
	w.Comment = "Recording of real runs, " + time.Now().Format(time.DateOnly)
	if _, err := w.Write(database); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	fmt.Printf("  wrote %s, %d KiB\n", recordingFile, packed.Len()>>10)
	return os.WriteFile(recordingFile, packed.Bytes(), 0o644)
}
