package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agentschool/model"
)

const (
	answerRounds = 3
	jobsRounds   = 9 // these runs are short, and a shared host slows some by 20%
	peerProgram  = "evaluate_functional_correctness"
	// timedOut is the text in a grade's feedback that marks a timeout.
	timedOut = "Timeout: still running"
)

func (s *session) agreement(ctx context.Context) error {
	g, err := s.humanEval(ctx)
	if err != nil {
		return err
	}
	agreed := 0
	for i, a := range g.answers {
		if got := g.attempts[i]; a.Published == (got.Outcome == model.Solved) {
			agreed++
		} else {
			fmt.Printf("  %s by %s: published pass %t, here %s %.160q\n", a.Task, a.Model, a.Published, got.Outcome, got.Feedback)
		}
	}
	share := 100 * float64(agreed) / float64(len(g.answers))
	s.report(fmt.Sprintf("%d of %d verdicts are as published: %.1f%%", agreed, len(g.answers), share), "at least 99%", share >= 99)
	return nil
}

func (s *session) againstPeer(ctx context.Context) error {
	if _, err := exec.LookPath(peerProgram); err != nil {
		return skipped(peerProgram + " is not on PATH; `pip install human-eval` has it. It runs the answers with no sandbox")
	}
	g, err := s.humanEval(ctx)
	if err != nil {
		return err
	}
	// human-eval prepends the prompt, so the answer redefines the prompt's function.
	file := filepath.Join(s.scratch, "samples.jsonl")
	var samples []map[string]string
	for _, a := range g.answers {
		samples = append(samples, map[string]string{"task_id": a.Task, "completion": "\n" + a.Solution})
	}
	if err := writeLines(file, samples); err != nil {
		return err
	}
	ours, theirs, err := sideBySide(answerRounds, g.timer(ctx, g.answers, 2), func() (cost, error) {
		return timed(func() error {
			return command(ctx, s.scratch, peerProgram, file, "--problem_file="+g.tasks, "--n_workers=2", "--timeout="+timeoutSeconds)
		})
	})
	if err != nil {
		return err
	}
	passed, err := peerPasses(file + "_results.jsonl")
	if err != nil {
		return err
	}
	fmt.Printf("  of %d answers school passes %d and human-eval %d\n", len(g.answers), solved(g.attempts), passed)
	ratio := theirs.over(ours)
	s.report(fmt.Sprintf("school %v, human-eval %v: %.2fx as fast (CPU %.2fx)", ours, theirs, ratio.wall, ratio.cpu), "at least 2.2x", ratio.wall >= 2.2)
	return nil
}

// peerPasses counts human-eval's passes, to confirm that it really graded the answers.
func peerPasses(path string) (int, error) {
	type result struct{ Passed bool }
	results, err := readFile[result](path)
	return len(slices.DeleteFunc(results, func(r result) bool { return !r.Passed })), err
}

func (s *session) twoJobs(ctx context.Context) error {
	g, err := s.humanEval(ctx)
	if err != nil {
		return err
	}
	answers := g.finishing()
	one, two, err := sideBySide(jobsRounds, g.timer(ctx, answers, 1), g.timer(ctx, answers, 2))
	if err != nil {
		return err
	}
	gain := one.over(two).wall
	s.report(fmt.Sprintf("%d answers: one job %v, two %v: %.2fx", len(answers), one, two, gain), "at least 1.7x", gain >= 1.7)
	return nil
}

func (s *session) flatMemory(ctx context.Context) error {
	g, err := s.humanEval(ctx)
	if err != nil {
		return err
	}
	// Skip answers that time out, which would add minutes but no memory.
	answers := slices.Repeat(g.finishing(), 11)
	few, many := len(g.answers), min(10*len(g.answers), len(answers))
	var peaks [2]float64
	for i, count := range []int{few, many} {
		run, err := g.grade(ctx, answers[:count], 2)
		if err != nil {
			return err
		}
		if run.peakMB == 0 {
			return skipped("peak memory is read from /proc, which this system lacks")
		}
		peaks[i] = run.peakMB
	}
	growth := peaks[1] / peaks[0]
	s.report(fmt.Sprintf("%d answers %.1f MiB, %d answers %.1f MiB: %.2fx", few, peaks[0], many, peaks[1], growth), "at most 1.25x", growth <= 1.25)
	return nil
}

func (g *grading) finishing() []answer {
	var answers []answer
	for i, a := range g.answers {
		if !strings.Contains(g.attempts[i].Feedback, timedOut) {
			answers = append(answers, a)
		}
	}
	return answers
}

func (g *grading) timer(ctx context.Context, answers []answer, jobs int) func() (cost, error) {
	return func() (cost, error) {
		run, err := g.grade(ctx, answers, jobs)
		return run.cost, err
	}
}
