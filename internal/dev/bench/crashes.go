package main

import (
	"context"
	_ "embed" // the script
	"fmt"
	"os"
	"os/exec"

	"agentschool/internal/cli/crashtest"
)

// crashes kills school at random moments, and fails if an attempt is lost or a check fails.
func (s *session) crashes(ctx context.Context) error {
	if _, err := exec.LookPath("python3"); err != nil {
		return skipped("install python3")
	}
	h, err := s.newHome(ctx)
	if err != nil {
		return err
	}
	const kills, processes, answers = 200, 8, 50
	t, err := crashtest.Kill(ctx, h.program, h.dir, kills, answers, 1)
	if err != nil {
		return err
	}
	fmt.Printf("  %d kills (%d in the first command, %d at the start of a run, %d while grading): all %d attempts are stored once, and every check passes\n",
		t.Kills(), t.Creating, t.Starting, t.Grading, t.Attempts)
	if err := crashtest.Crowd(ctx, h.program, h.dir, processes, answers); err != nil {
		return err
	}
	fmt.Printf("  %d processes at once: all %d attempts are stored once, and every check passes\n", processes, processes*answers)
	return nil
}

//go:embed testdata/disturb.sh
var disturb string

// disturbedDay fills the disk under each command that stores a kind of record, and kills it.
func (s *session) disturbedDay(ctx context.Context) error {
	if command(ctx, "", "unshare", "-Urm", "python3", "--version") != nil {
		return skipped("it needs python3, and unshare with user namespaces")
	}
	h, err := s.newHome(ctx)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "unshare", "-Urm", "sh", "-c", disturb, "sh", h.program)
	cmd.Dir, cmd.Stdout, cmd.Stderr = h.dir, os.Stdout, os.Stderr
	return cmd.Run()
}
