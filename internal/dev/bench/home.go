package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// home is a built `school` with its own SCHOOL_HOME.
type home struct {
	program, dir string
	// project, if set, is the folder in which commands run.
	project string
}

func (s *session) newHome(ctx context.Context) (home, error) {
	program := filepath.Join(s.scratch, "school")
	if _, err := os.Stat(program); err != nil {
		if err := command(ctx, "", "go", "build", "-o", program, "agentschool/cmd/school"); err != nil {
			return home{}, err
		}
	}
	dir, err := os.MkdirTemp(s.scratch, "home-")
	return home{program: program, dir: dir}, err
}

func (h home) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, h.program, args...)
	cmd.Dir, cmd.Env = cmp.Or(h.project, h.dir), append(os.Environ(), "SCHOOL_HOME="+h.dir)
	return cmd
}

// run returns what a command wrote with --json.
func (h home) run(ctx context.Context, args ...string) (*bytes.Buffer, cost, error) {
	var stdout, stderr bytes.Buffer
	cmd := h.command(ctx, append(args, "--json")...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	c, err := timed(cmd.Run)
	if err != nil {
		err = fmt.Errorf("school %v: %w\n%s", args, err, &stderr)
	}
	return &stdout, c, err
}

// importResults stores a table whose first row is its header.
func (h home) importResults(ctx context.Context, rows [][]string) (cost, error) {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return cost{}, err
	}
	file := filepath.Join(h.dir, "results.csv")
	if err := os.WriteFile(file, text.Bytes(), 0o644); err != nil {
		return cost{}, err
	}
	_, c, err := h.run(ctx, "results", "import", file)
	return c, err
}
