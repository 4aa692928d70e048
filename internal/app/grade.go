package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"time"

	"agentschool/internal/batch"
	"agentschool/internal/config"
	"agentschool/internal/course"
	"agentschool/model"
)

// GradeRun asks for answers made elsewhere to be graded. They are reviewed only if Critics names any.
type GradeRun struct {
	Course  string
	Path    string `json:"-"`
	Jobs    int    `json:"-"`
	Timeout time.Duration
	Critics []string
}

// GradeAnswers grades a file of answers, whose order gives the events' positions.
// It reads the whole file first, so one with a bad line stores nothing. A student's answers
// that were graded before, in any order, keep their sitting, so statistics count them once.
func (a *App) GradeAnswers(ctx context.Context, run GradeRun, sink model.Sink) error {
	s := a.settings()
	tasks, err := a.Tasks(ctx, run.Course)
	if err != nil {
		return err
	}
	plan := s.planDefaults()
	plan.Purpose, plan.Limits.Timeout = model.Exam, run.Timeout
	if err := a.bindOwn(ctx, &plan, PlanInvariants{}, site{}, false, sink); err != nil {
		return err
	}
	if len(run.Critics) > 0 {
		if plan.Critics, err = s.roster.Critics(run.Critics); err != nil {
			return usageError{err}
		}
	}
	path, remove, err := rereadable(run.Path)
	if err != nil {
		return err
	}
	defer remove()
	file, err := s.scanAnswers(path, run.Course, tasks)
	if err != nil {
		return err
	}
	for _, student := range file.students {
		if err := checkFamilies(student, plan.Critics, sink); err != nil {
			return err
		}
	}
	if err := s.reachCritics(ctx, plan.Critics); err != nil {
		return err
	}
	if err := a.canRun(ctx); err != nil {
		return err
	}
	sittings := map[string]int64{}
	for name, answers := range file.given {
		slices.Sort(answers)
		if sittings[name], err = a.store.Sitting(ctx, model.Hash([]any{run.Course, name, answers})); err != nil {
			return err
		}
	}
	items := func(yield func(batch.Item, error) bool) {
		for answer, err := range course.Answers(path) {
			plan.Student, plan.Answer, plan.Sitting = file.students[answer.Model], &answer.Answer, sittings[answer.Model]
			if !yield(batch.Item{Course: run.Course, Task: answer.Task, Plan: plan}, err) {
				return
			}
		}
	}
	return s.runner.Run(ctx, batch.Request{
		Key: model.Hash([]any{run, plan, file.hash}), Jobs: cmp.Or(run.Jobs, s.usualJobs()),
		Items: func([]string) (int, iter.Seq2[batch.Item, error]) { return file.answers, items },
	}, sink)
}

// rereadable copies a pipe to a file, since answers are read twice and not held in memory.
func rereadable(path string) (file string, remove func(), err error) {
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() || info.IsDir() {
		return path, func() {}, err
	}
	pipe, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	defer pipe.Close()
	spool, err := os.CreateTemp("", "school-answers-*.jsonl")
	if err != nil {
		return "", nil, err
	}
	defer spool.Close()
	remove = func() { os.Remove(spool.Name()) }
	if _, err := io.Copy(spool, pipe); err != nil {
		remove()
		return "", nil, err
	}
	return spool.Name(), remove, nil
}

type answersFile struct {
	answers  int
	hash     string
	students map[string]model.Worker
	// given holds the hashes of each student's answers.
	given map[string][]string
}

func (s *settings) scanAnswers(path, name string, tasks []model.TaskInfo) (answersFile, error) {
	known := map[string]bool{}
	for _, t := range tasks {
		known[t.ID] = true
	}
	file := answersFile{students: map[string]model.Worker{}, given: map[string][]string{}}
	for answer, err := range course.Answers(path) {
		if err != nil {
			return file, err
		}
		if !known[answer.Task] {
			return file, fmt.Errorf("%s:%d: %s", path, answer.Line, unknownTask(name, answer.Task, tasks))
		}
		if config.BuiltIn(answer.Model) {
			return file, fmt.Errorf("%s:%d: %q is a built-in name, whose record must stay its own; give the model another", path, answer.Line, answer.Model)
		}
		if _, seen := file.students[answer.Model]; !seen {
			file.students[answer.Model] = s.roster.Imported(answer.Model)
		}
		file.answers++
		hash := model.Hash([]any{answer.Task, answer.Answer})
		file.given[answer.Model] = append(file.given[answer.Model], hash)
		file.hash = model.Hash([]any{file.hash, answer.Model, hash})
	}
	if file.answers == 0 {
		return file, fmt.Errorf(`%s holds no answers; write one to a line, such as {"task_id": %q, "solution": "..."}`, path, tasks[0].ID)
	}
	return file, nil
}
