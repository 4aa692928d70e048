// Package tui is the dashboard.
//
// The root only routes. Each screen is a file that declares the part of the
// backend that it uses, and each key is a line of the table in keys.go.
package tui

import (
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"
)

type backend interface {
	FirstRun() bool
	setupBackend
	sessionBackend
	runFormBackend
	attemptsBackend
	profileBackend
	memoryBackend
	libraryBackend
	resultBackend
	examBackend
	escalationsBackend
	transferBackend
	plansBackend
}

// Run shows the dashboard until the user quits or ctx ends. When it returns,
// all work that it started has ended, so the backend may be closed.
func Run(ctx context.Context, b backend) error {
	r := newRoot(ctx, b)
	defer r.pool.Close()
	_, err := tea.NewProgram(r, tea.WithContext(ctx)).Run()
	if err != nil && ctx.Err() == nil && !errors.Is(err, tea.ErrInterrupted) {
		return fmt.Errorf("the dashboard stopped: %w; `school --help` lists the commands that need no terminal", err)
	}
	return nil
}
