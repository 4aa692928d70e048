package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agentschool/model"
)

// makingTime is when a run is stopped. The tasks that it has stored by then count.
const makingTime = 3 * time.Minute

// made is a run of `school course mine` or `school course mutate`.
type made struct {
	cost
	added int
}

func (m made) perMinute() float64 { return 60 * float64(m.added) / m.wall }

// perCPUMinute is the steadier figure on a busy machine.
func (m made) perCPUMinute() float64 { return 60 * float64(m.added) / m.cpu }

// taskSpeed makes tasks in real repositories, with this version and with an earlier one. Each run has a fresh home, and the
// default number of tasks.
func (s *session) taskSpeed(ctx context.Context) error {
	earlier, repositories := os.Getenv("SCHOOL_EARLIER"), filepath.SplitList(os.Getenv("SCHOOL_CLONES"))
	if earlier == "" || len(repositories) == 0 {
		return skipped("set SCHOOL_EARLIER to an earlier school, and SCHOOL_CLONES to a list of full clones with their dependencies; see docs/benchmarks.md")
	}
	for _, repository := range repositories {
		for _, c := range []struct {
			command string
			limit   int
			gain    float64
		}{{"mine", 30, 1.5}, {"mutate", 100, 2}} {
			now, err := s.makeTasks(ctx, "", repository, c.command, c.limit)
			if err != nil {
				return err
			}
			then, err := s.makeTasks(ctx, earlier, repository, c.command, c.limit)
			if err != nil {
				return err
			}
			name, gain := filepath.Base(repository)+", "+c.command, now.perMinute()/then.perMinute()
			s.report(fmt.Sprintf("%s: %d tasks in %s, against %d in %s: %.1f times as many a minute (CPU %.1f)",
				name, now.added, now.cost, then.added, then.cost, gain, now.perCPUMinute()/then.perCPUMinute()), fmt.Sprint(c.gain), gain >= c.gain)
			if c.command == "mutate" {
				s.report(fmt.Sprintf("%s: %d tasks in %.0f s", name, now.added, now.wall), "100 in 180 s", now.added == c.limit && now.wall <= 180)
			}
		}
	}
	return nil
}

// makeTasks runs a command in a repository. An empty program is this version.
func (s *session) makeTasks(ctx context.Context, program, repository, command string, limit int) (made, error) {
	h, err := s.newHome(ctx)
	if err != nil {
		return made{}, err
	}
	defer os.RemoveAll(h.dir)
	if program != "" {
		h.program = program
	}
	limited, cancel := context.WithTimeout(ctx, makingTime)
	defer cancel()
	cmd := endsWithChildren(h.command(limited, "course", command, "--name", "made", "--limit", strconv.Itoa(limit)))
	cmd.Dir = repository
	spent, err := timed(cmd.Run)
	if err != nil && limited.Err() == nil {
		return made{}, fmt.Errorf("%s, in %s: %w", cmd, repository, err)
	}
	out, _, err := h.run(ctx, "course", "list")
	if err != nil {
		return made{}, err
	}
	courses, err := readLines[model.Course](out)
	if i := slices.IndexFunc(courses, func(c model.Course) bool { return c.Name == "made" }); i >= 0 {
		return made{spent, courses[i].Tasks}, err
	}
	return made{cost: spent}, err
}
