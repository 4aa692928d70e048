package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// stopHook times the hooks in a Go module of 20,000 files: when the agent changed nothing, and against `school review`.
func (s *session) stopHook(ctx context.Context) error {
	const files, rounds = 20_000, 9
	h, err := s.newHome(ctx)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.scratch, "watched")
	write := func(name, text string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	edits := 0
	edit := func() error {
		edits++
		return write("calc.go", fmt.Sprintf("package calc\n\nconst edits = %d\n\nfunc Add(a, b int) int { return a + b + edits - %[1]d }\n", edits))
	}
	err = errors.Join(edit(), write("go.mod", "module calc\n\ngo 1.22\n"),
		write("calc_test.go", "package calc\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fail()\n\t}\n}\n"))
	for i := 3; i < files && err == nil; i++ {
		err = write(fmt.Sprintf("data/%d/%d/%d.txt", i/500, i/10%50, i), strings.Repeat(fmt.Sprintln("file", i), 20))
	}
	if err != nil {
		return err
	}
	// The second look at the files follows a pause, so that git trusts their times, as in a repository that is not new.
	err = command(ctx, dir, "sh", "-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qm start && sleep 1 && git status")
	if err != nil {
		return err
	}
	school := func(args ...string) (cost, error) {
		cmd := h.command(ctx, args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(`{"session_id": "bench", "prompt": "tidy Add"}`)
		var out []byte
		c, err := timed(func() (err error) { out, err = cmd.CombinedOutput(); return err })
		if err != nil || args[0] == "hook" && len(out) > 0 {
			return c, errors.Join(fmt.Errorf("school %v said: %s", args, out), err)
		}
		return c, nil
	}
	start := func() (cost, error) { return school("hook", "start") }
	stop := func() (cost, error) { return school("hook", "stop") }

	if err := edit(); err != nil { // the user's own uncommitted work
		return err
	}
	if _, err := start(); err != nil {
		return err
	}
	prompt, idle, err := sideBySide(51, start, stop)
	if err != nil {
		return err
	}
	s.report(fmt.Sprintf("the Stop hook with nothing changed in %d files: %s", files, idle), "under 0.100 s", idle.wall < 0.100)
	s.report(fmt.Sprintf("the prompt hook: %s", prompt), "under 0.100 s", prompt.wall < 0.100)

	after := func(review func() (cost, error)) func() (cost, error) {
		return func() (cost, error) {
			if _, err := start(); err != nil {
				return cost{}, err
			}
			if err := edit(); err != nil {
				return cost{}, err
			}
			c, err := review()
			if err == nil {
				_, err = stop() // ends the turn, if the review was not the hook's
			}
			return c, err
		}
	}
	hook, review, err := sideBySide(rounds, after(stop), after(func() (cost, error) { return school("review") }))
	if err != nil {
		return err
	}
	ratio := hook.over(review)
	s.report(fmt.Sprintf("the Stop hook after an edit: %s, against school review: %s; %.2fx (CPU %.2fx)", hook, review, ratio.wall, ratio.cpu), "at most 1.00x", ratio.wall <= 1)
	return nil
}
