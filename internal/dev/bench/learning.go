package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentschool/model"
	"agentschool/scoring/growth"
)

const (
	// leastExamTasks counts sibling tasks once.
	leastExamTasks = 60
	// timeForEachTask holds in both exams. A task that took longer counts as unsolved.
	timeForEachTask = 5 * time.Minute
)

func (s *session) growthOnMBPP(ctx context.Context) error {
	l, err := s.openLab(ctx, "growth-mbpp")
	if err == nil {
		err = l.importMBPP(ctx, 240)
	}
	if err != nil {
		return err
	}
	return s.measureGrowth(ctx, l, "mbpp")
}

// growthOnRepository makes its course from one clone: first from real commits, and then from planted bugs.
func (s *session) growthOnRepository(ctx context.Context) error {
	if os.Getenv("SCHOOL_CLONE") == "" {
		return skipped("set SCHOOL_CLONE to a full clone with its dependencies; see docs/benchmarks.md")
	}
	clone, err := filepath.Abs(os.Getenv("SCHOOL_CLONE"))
	if err != nil {
		return err
	}
	course := strings.ToLower(filepath.Base(clone))
	l, err := s.openLab(ctx, "growth-"+course)
	l.project = clone
	for _, source := range [][2]string{{"mine", "90"}, {"mutate", "300"}} {
		if err == nil {
			_, err = step[any](ctx, l, source[0], "course", source[0], "--name", course, "--limit", source[1])
		}
	}
	if err != nil {
		return err
	}
	return s.measureGrowth(ctx, l, course)
}

// measureGrowth has the default student sit the exam, practise, sleep and sit it again, all with School's defaults.
func (s *session) measureGrowth(ctx context.Context, l lab, course string) error {
	if err := l.fixSplits(ctx, course); err != nil {
		return err
	}
	exam := []string{"exam", "--course", course, "--repeats", "1"}
	before, err := step[model.Attempt](ctx, l, "exam-before", exam...)
	if err != nil {
		return err
	}
	practice, err := step[model.Attempt](ctx, l, "practice", "run", "--course", course)
	if err != nil {
		return err
	}
	sleeps, err := step[model.Sleep](ctx, l, "sleep", "sleep", "--max-time", cmp.Or(os.Getenv("SCHOOL_SLEEP_TIME"), "8h"))
	if err != nil {
		return err
	}
	after, err := step[model.Attempt](ctx, l, "exam-after", exam...)
	if err != nil {
		return err
	}
	late := inTime(before) + inTime(after)
	fmt.Printf("  first exam: %s\n  practice: %s\n  second exam: %s\n  solved too late to count: %d\n", tally(before), tally(practice), tally(after), late)
	for _, slept := range sleeps {
		fmt.Printf("  sleep: %s\n  %s\n", slept.Spent, strings.ReplaceAll(slept.Note, "\n", "\n  "))
	}
	gain := growth.Compare(after, before)
	s.report(gain.Summary(), "+15 points, with an interval above zero", gain.Effect >= 0.15 && gain.Low > 0)
	byImports, err := l.gainedByImports(ctx, before, after)
	net := solved(after) - solved(before)
	s.report(fmt.Sprintf("%+d tasks, and an import was fixed in %d newly solved", net, byImports), "at most half from imports", net > 0 && 2*byImports <= net)
	return err
}

// fixSplits writes a course's splits into the repository, and goes on only if that file is committed as it stands.
func (l lab) fixSplits(ctx context.Context, course string) error {
	tasks, err := step[model.TaskInfo](ctx, l, "tasks", "course", "tasks", course)
	if err != nil {
		return err
	}
	text, exam := "", map[string]bool{}
	for _, t := range tasks {
		if text += fmt.Sprintf("%s %s\n", t.Split, t.ID); t.Split == model.ExamSplit {
			exam[t.Cluster()] = true
		}
	}
	if len(exam) < leastExamTasks {
		return fmt.Errorf("%s has %d independent exam tasks, and needs %d; choose a larger repository", course, len(exam), leastExamTasks)
	}
	file := "internal/dev/bench/testdata/splits-" + course + ".txt"
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		return err
	}
	if command(ctx, "", "git", "ls-files", "--error-unmatch", file) != nil || command(ctx, "", "git", "diff", "--quiet", "HEAD", "--", file) != nil {
		return skipped(fmt.Sprintf("commit %s, which has %d exam tasks, and run this again", file, len(exam)))
	}
	return nil
}

// inTime marks as unsolved the attempts that took too long, and counts them.
func inTime(attempts []model.Attempt) (late int) {
	for i, a := range attempts {
		if a.Outcome == model.Solved && a.Seconds > timeForEachTask.Seconds() {
			attempts[i].Outcome, late = model.Unsolved, late+1
		}
	}
	return late
}

// gainedByImports counts the newly solved tasks in which an autofix changed imports. That is the most that imports can explain.
func (l lab) gainedByImports(ctx context.Context, before, after []model.Attempt) (gained int, err error) {
	for _, a := range after {
		if a.Outcome != model.Solved || slices.ContainsFunc(before, func(b model.Attempt) bool { return b.TaskInfo.ID == a.TaskInfo.ID && b.Outcome == model.Solved }) {
			continue
		}
		out, _, err := l.run(ctx, "show", fmt.Sprint(a.ID))
		if err != nil {
			return 0, err
		}
		var t model.Transcript
		if err := json.Unmarshal(out.Bytes(), &t); err != nil {
			return 0, err
		}
		gained += count(slices.ContainsFunc(t.Records, func(r model.Record) bool {
			return r.Output.Work != nil && slices.ContainsFunc(r.Output.Work.Autofixes, func(f model.AppliedFix) bool { return strings.HasSuffix(f.Tool, "-imports") })
		}))
	}
	return gained, nil
}
