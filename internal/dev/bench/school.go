package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agentschool/internal/text/gzipfile"
	"agentschool/model"
)

const timeoutSeconds = "3"

// answer is a line of humaneval-answers.jsonl.gz.
type answer struct {
	Task      string `json:"task_id"`
	Model     string `json:"model"`
	Solution  string `json:"solution"`
	Published bool   `json:"published_pass"`
}

// grading is a built `school` with HumanEval imported and validated.
type grading struct {
	validated home
	tasks     string
	answers   []answer
	attempts  []model.Attempt // from grading the answers once, which also warms up the machine
}

type graded struct {
	cost
	watched
	attempts []model.Attempt
}

// readHumanEval returns the path of HumanEval's tasks under SCHOOL_DATA, and the published answers.
func readHumanEval() (tasks string, answers []answer, err error) {
	if os.Getenv("SCHOOL_DATA") == "" {
		return "", nil, skipped("set SCHOOL_DATA to a folder with HumanEval.jsonl.gz and humaneval-answers.jsonl.gz; see docs/benchmarks.md")
	}
	data, err := filepath.Abs(os.Getenv("SCHOOL_DATA"))
	if err == nil {
		answers, err = readFile[answer](filepath.Join(data, "humaneval-answers.jsonl.gz"))
	}
	return filepath.Join(data, "HumanEval.jsonl.gz"), answers, err
}

func (s *session) humanEval(ctx context.Context) (_ *grading, err error) {
	if s.grading != nil {
		return s.grading, nil
	}
	g := &grading{}
	if g.tasks, g.answers, err = readHumanEval(); err != nil {
		return nil, err
	}
	if g.validated, err = s.newHome(ctx); err != nil {
		return nil, err
	}
	for _, args := range [][]string{{"course", "import", g.tasks, "--name", "he"}, {"course", "check", "he"}} {
		if _, _, err := g.validated.run(ctx, args...); err != nil {
			return nil, err
		}
	}
	first, err := g.grade(ctx, g.answers, 2)
	if err != nil {
		return nil, err
	}
	g.attempts, s.grading = first.attempts, g
	return g, nil
}

// grade runs `school grade` on a fresh copy of the validated store. A numbered comment makes each answer
// unique, so that no grade can be reused.
func (g *grading) grade(ctx context.Context, answers []answer, jobs int) (graded, error) {
	h := home{program: g.validated.program, dir: g.validated.dir + "-copy"}
	file := filepath.Join(h.dir, "answers.jsonl")
	defer os.RemoveAll(h.dir)
	if err := os.CopyFS(h.dir, os.DirFS(g.validated.dir)); err != nil {
		return graded{}, err
	}
	answers = slices.Clone(answers)
	for i := range answers {
		answers[i].Solution += fmt.Sprintf("\n# %d\n", i)
	}
	if err := writeLines(file, answers); err != nil {
		return graded{}, err
	}
	var run graded
	var stdout, stderr bytes.Buffer
	cmd := h.command(ctx, "grade", "--course", "he", file, "--json", "--jobs", strconv.Itoa(jobs), "--timeout", timeoutSeconds+"s")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var err error
	if run.cost, err = timed(func() (err error) { run.watched, err = watch(cmd, 100*time.Millisecond); return err }); err != nil {
		return graded{}, fmt.Errorf("school grade: %w\n%s", err, &stderr)
	}
	if run.attempts, err = readLines[model.Attempt](&stdout); err != nil {
		return graded{}, err
	}
	if len(run.attempts) != len(answers) {
		return graded{}, fmt.Errorf("school grade wrote %d lines for %d answers", len(run.attempts), len(answers))
	}
	for _, a := range run.attempts {
		if a.Outcome == model.Ungraded {
			return graded{}, fmt.Errorf("an answer was not graded: %s", a.Feedback)
		}
	}
	return run, nil
}

// readFile reads a file of JSON lines, which may be gzipped.
func readFile[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readLines[T](gzipfile.NewReader(file))
}

func readLines[T any](r io.Reader) ([]T, error) {
	var lines []T
	for decoder := json.NewDecoder(r); decoder.More(); {
		var line T
		if err := decoder.Decode(&line); err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func writeLines[T any](path string, lines []T) error {
	var text bytes.Buffer
	for _, line := range lines {
		if err := json.NewEncoder(&text).Encode(line); err != nil {
			return err
		}
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}
