package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentschool/internal/loop/batch"
	"agentschool/model"
)

// lab is a persistent home, so that an interrupted run on real models can resume.
type lab struct{ home }

// openLab gives a benchmark its own folder under SCHOOL_LAB, with a copy of SCHOOL_LAB/config.yaml.
func (s *session) openLab(ctx context.Context, name string) (lab, error) {
	if os.Getenv("SCHOOL_LAB") == "" {
		return lab{}, skipped("set SCHOOL_LAB to a folder whose config.yaml has the students junior and senior; see docs/benchmarks.md")
	}
	top, err := filepath.Abs(os.Getenv("SCHOOL_LAB"))
	if err != nil {
		return lab{}, err
	}
	config, err := os.ReadFile(filepath.Join(top, "config.yaml"))
	if err != nil {
		return lab{}, err
	}
	h, err := s.newHome(ctx)
	if err != nil {
		return lab{}, err
	}
	h.dir = filepath.Join(top, name)
	if err := os.MkdirAll(h.dir, 0o755); err != nil {
		return lab{}, err
	}
	return lab{h}, os.WriteFile(filepath.Join(h.dir, "config.yaml"), config, 0o644)
}

// step runs a command unless its output is already saved, and returns its JSON lines.
func step[T any](ctx context.Context, l lab, name string, args ...string) ([]T, error) {
	kept := filepath.Join(l.dir, name+".jsonl")
	if _, err := os.Stat(kept); errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(os.Stderr, "  running %s\n", name)
		out, _, err := l.run(ctx, args...)
		if err != nil && (args[0] != "sleep" || !strings.Contains(err.Error(), batch.ErrBudget.Error())) { // a sleep may use up its time
			return nil, err
		}
		if err := os.WriteFile(kept, out.Bytes(), 0o644); err != nil {
			return nil, err
		}
	}
	return readFile[T](kept)
}

func (l lab) importMBPP(ctx context.Context, tasks int) error {
	if os.Getenv("SCHOOL_DATA") == "" {
		return skipped("set SCHOOL_DATA to a folder with mbpp.jsonl.gz; see docs/benchmarks.md")
	}
	rows, err := readFile[json.RawMessage](filepath.Join(os.Getenv("SCHOOL_DATA"), "mbpp.jsonl.gz"))
	if err != nil {
		return err
	}
	if err := writeLines(filepath.Join(l.dir, "mbpp.jsonl"), rows[:min(tasks, len(rows))]); err != nil {
		return err
	}
	_, err = step[any](ctx, l, "import", "course", "import", "mbpp.jsonl", "--name", "mbpp")
	return err
}

func solved(attempts []model.Attempt) (n int) {
	for _, a := range attempts {
		if a.Outcome == model.Solved {
			n++
		}
	}
	return n
}

func tally(attempts []model.Attempt) string {
	var spent model.Spending
	for _, a := range attempts {
		s := model.Output{Usage: a.Usage}.Spending()
		spent.Seconds, spent.Tokens, spent.USD = spent.Seconds+a.Seconds, spent.Tokens+s.Tokens, spent.USD+s.USD
	}
	return fmt.Sprintf("solved %d of %d for %s", solved(attempts), len(attempts), spent)
}
