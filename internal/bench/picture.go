package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const pictureFile = "docs/dashboard.png"

// takePicture opens the recording in a terminal, and has Charm's freeze draw a student's profile from it.
func (s *session) takePicture(ctx context.Context) error {
	h, err := s.newHome(ctx)
	if err != nil {
		return err
	}
	d := h.openDashboard(ctx, "demo")
	d.await("better than last week?")
	d.press("3", "[3 Profile]")
	d.await("Ability")
	time.Sleep(time.Second) // for the rest of the frame
	var screen string
	if d.err == nil {
		screen = d.term.Styled()
	}
	if err := d.quit(); err != nil {
		return err
	}
	freeze := exec.CommandContext(ctx, "go", "run", "github.com/charmbracelet/freeze@v0.2.2", "--language", "ansi", "--output", pictureFile)
	freeze.Stdin = strings.NewReader(screen)
	if output, err := freeze.CombinedOutput(); err != nil {
		return fmt.Errorf("freeze: %w\n%s", err, output)
	}
	fmt.Println("  wrote", pictureFile)
	return nil
}
