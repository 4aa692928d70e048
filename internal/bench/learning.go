package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"agentschool/model"
)

func (s *session) learnGo(ctx context.Context) error {
	l, err := s.openLab(ctx, "learn-go")
	if err != nil {
		return err
	}
	if err := writeShortCourse(ctx, filepath.Join(l.dir, "short")); err != nil {
		return err
	}
	if _, err := step[any](ctx, l, "import", "course", "import", "short", "--name", "short"); err != nil {
		return err
	}
	return l.learn(ctx, "short")
}

func (s *session) learnMBPP(ctx context.Context) error {
	l, err := s.openLab(ctx, "learn-mbpp")
	if err == nil {
		err = l.importMBPP(ctx, 200)
	}
	if err != nil {
		return err
	}
	return l.learn(ctx, "mbpp")
}

// learn has the config's student sit the exam, practise, sleep and sit it again, with one try at each task.
func (l lab) learn(ctx context.Context, course string) error {
	work := []string{"--course", course, "--tries", "1", "--no-review"}
	exam := slices.Concat([]string{"exam", "--repeats", "1"}, work)
	before, err := step[model.Attempt](ctx, l, "exam-before", exam...)
	if err != nil {
		return err
	}
	practice, err := step[model.Attempt](ctx, l, "practice", append([]string{"run"}, work...)...)
	if err != nil {
		return err
	}
	sleeps, err := step[model.Sleep](ctx, l, "sleep", "sleep", "--tries", "1", "--placebo")
	if err != nil {
		return err
	}
	after, err := step[model.Attempt](ctx, l, "exam-after", exam...)
	if err != nil {
		return err
	}
	gain, err := step[model.Comparison](ctx, l, "gain", "compare", "--student", before[0].Student)
	if err != nil {
		return err
	}
	fmt.Printf("  first exam: %s\n  practice: %s\n  sleep: %s\n  second exam: %s\n", tally(before), tally(practice), sleeps[0].Spent, tally(after))
	fmt.Printf("  %s\n", gain[0].Summary())
	for _, level := range gain[0].ByLevel {
		fmt.Printf("    level %d: %s\n", level.Level, model.Comparison{Difference: level.Difference}.Summary())
	}
	for _, c := range sleeps[0].Clusters {
		if c.Rule != 0 {
			fmt.Printf("  rule %d, from %d tasks, as %s: %s\n", c.Rule, len(c.Tasks), c.Form, c.Text)
		}
	}
	for _, trial := range sleeps[0].Trials {
		fmt.Printf("  %s\n", trial.Summary)
	}
	return nil
}
