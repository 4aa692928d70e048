package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"agentschool/internal/host/sandbox"
	"agentschool/model"
	"agentschool/scoring"
)

// gradeRounds is high because the timing noise of one round is larger than the performance targets' margins.
const gradeRounds = 61

func (s *session) oneMoreGoGrade(ctx context.Context) error {
	return s.oneMoreGrade(ctx, goProject, "go", "test", "-count=1", "./...")
}

func (s *session) oneMorePytestGrade(ctx context.Context) error {
	// Use the interpreter directly, because a version manager's shim would slow down only the bare run.
	python, err := exec.CommandContext(ctx, "python3", "-c", "import pytest, sys; print(sys.executable)").Output()
	if err != nil {
		return skipped("python3 cannot import pytest; install it with `python3 -m pip install pytest`")
	}
	return s.oneMoreGrade(ctx, pytestProject, strings.TrimSpace(string(python)), "-m", "pytest", "-q")
}

// oneMoreGrade compares a grade with making the same edit in a checkout and running the tests there.
func (s *session) oneMoreGrade(ctx context.Context, p project, bare ...string) error {
	const target = 1.10
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	// This cache persists between runs, as the bare run's build cache does.
	box := sandbox.New(filepath.Join(cache, "school-bench"))
	defer box.Close()
	for _, size := range []int{10, 10_000} {
		dir := filepath.Join(s.scratch, fmt.Sprint(p.language, size))
		runGrade, err := p.grader(ctx, scoring.New(box), dir+"-tree", size)
		if err != nil {
			return err
		}
		if _, err := p.generate(dir, size); err != nil {
			return err
		}
		runBare := func() (cost, error) {
			if err := os.WriteFile(filepath.Join(dir, p.edited), p.fix(), 0o644); err != nil {
				return cost{}, err
			}
			return timed(func() error { return command(ctx, dir, bare[0], bare[1:]...) })
		}
		if _, _, err := sideBySide(1, runGrade, runBare); err != nil { // warms both up
			return err
		}
		graded, plain, err := sideBySide(gradeRounds, runGrade, runBare)
		if err != nil {
			return err
		}
		ratio := graded.over(plain)
		s.report(fmt.Sprintf("%d files: grade %v, bare %v: %.2fx (CPU %.2fx)", size, graded, plain, ratio.wall, ratio.cpu),
			fmt.Sprintf("at most %.2fx", target), ratio.wall <= target)
	}
	return nil
}

// grader generates and validates a task, and returns a function that grades a new fix for it.
func (p project) grader(ctx context.Context, g *scoring.Grader, root string, size int) (func() (cost, error), error) {
	ws, err := p.generate(root, size)
	if err != nil {
		return nil, err
	}
	task := model.Task{TaskInfo: model.TaskInfo{ID: "add", Kind: model.Code, Language: p.language}, Solution: model.Files{p.edited: {Data: p.fix()}}}
	if task.Checks, err = g.Validate(ctx, ws, task, 0); err != nil {
		return nil, err
	}
	return func() (cost, error) {
		return timed(func() error {
			grade, err := g.Grade(ctx, ws, task, model.Files{p.edited: {Data: p.fix()}}, 0)
			if err == nil && !grade.Passed {
				return fmt.Errorf("a correct fix failed: %s", grade.Feedback)
			}
			return err
		})
	}, nil
}
