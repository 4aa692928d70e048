package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"agentschool/internal/batch"
	"agentschool/internal/roster"
	"agentschool/internal/spell"
	"agentschool/model"
)

// CourseRun asks a student to attempt a course. Zero values are the defaults.
type CourseRun struct {
	Course   string
	Split    model.Split
	Tasks    []string
	Limit    int
	Tries    int
	Jobs     int `json:"-"` // no part of what is resumed
	Student  string
	Critics  []string
	NoReview bool
}

// RunCourse runs a batch on a course. Asked again after an interruption, it resumes that batch.
func (a *App) RunCourse(ctx context.Context, run CourseRun, sink model.Sink) error {
	s := a.settings()
	tasks, err := a.selectTasks(ctx, run)
	if err != nil {
		return err
	}
	plan, err := s.newPlan(ctx, run, sink)
	if err != nil {
		return err
	}
	if tasks, err = a.runnable(ctx, tasks, plan.Student, sink); err != nil {
		return err
	}
	if tasks, err = a.leastAttempted(ctx, tasks, plan.Student, run.Limit); err != nil {
		return err
	}
	return s.runner.Run(ctx, batch.Request{
		Key: model.Hash([]any{run, plan}), Tasks: ids(tasks), Jobs: cmp.Or(run.Jobs, s.Jobs),
		Items: func(chosen []string) (int, iter.Seq2[batch.Item, error]) {
			return len(chosen), func(yield func(batch.Item, error) bool) {
				for _, id := range chosen {
					if !yield(batch.Item{Course: run.Course, Task: id, Plan: plan}, nil) {
						return
					}
				}
			}
		},
	}, sink)
}

// newPlan settles who works and who reviews. It refuses a critic of the
// student's family before any call, and then makes sure that each server answers.
func (s *settings) newPlan(ctx context.Context, run CourseRun, sink model.Sink) (plan model.Plan, err error) {
	plan = s.planDefaults()
	plan.Limits.Tries = cmp.Or(run.Tries, s.Tries)
	if plan.Student, err = s.roster.Student(run.Student); err != nil {
		return plan, usageError{err}
	}
	if plan.Student.Kind == model.Baseline {
		plan.Limits.Tries = 1 // its search would only repeat itself
		notify(sink, "baseline is not a model: it is a fixed search over small edits, the yardstick for models.")
	}
	if run.NoReview && len(run.Critics) > 0 {
		return plan, Usagef("--no-review and --critic contradict each other; leave one out")
	}
	if !run.NoReview {
		if plan.Critics, err = s.roster.Critics(run.Critics); err != nil {
			return plan, usageError{err}
		}
	}
	if err := roster.CheckFamilies(plan.Student, plan.Critics); err != nil {
		return plan, err
	}
	if plan.Student, err = s.roster.Reach(ctx, plan.Student); err != nil {
		return plan, err
	}
	if err := s.reachCritics(ctx, plan.Critics); err != nil {
		return plan, err
	}
	return plan, checkFamilies(plan.Student, plan.Critics, sink)
}

func (s *settings) planDefaults() model.Plan {
	return model.Plan{
		Action: model.Fix, Purpose: model.Practice, Limits: model.Limits{Tries: 1, Context: s.Context},
		Policy: model.Policy{MinConfidence: s.Gate.MinConfidence, Auto: s.Gate.Auto},
	}
}

func (s *settings) reachCritics(ctx context.Context, critics []model.Worker) (err error) {
	for i := range critics {
		if critics[i], err = s.roster.Reach(ctx, critics[i]); err != nil {
			return err
		}
	}
	return nil
}

func checkFamilies(student model.Worker, critics []model.Worker, sink model.Sink) error {
	for _, critic := range critics {
		if warning := roster.UnknownFamily(student, critic); warning != "" {
			notify(sink, "%s.", warning)
		}
	}
	return roster.CheckFamilies(student, critics)
}

func notify(sink model.Sink, format string, args ...any) {
	sink(model.Event{Kind: model.Notice, Text: fmt.Sprintf(format, args...)})
}

func ids(tasks []model.TaskInfo) []string {
	all := make([]string, len(tasks))
	for i, t := range tasks {
		all[i] = t.ID
	}
	return all
}

func unknownTask(course, id string, tasks []model.TaskInfo) string {
	return fmt.Sprintf("the course %s has no task %q; %s", course, id, spell.Hint(id, ids(tasks)))
}

// selectTasks returns the tasks that a run names, or else those of its split.
func (a *App) selectTasks(ctx context.Context, run CourseRun) ([]model.TaskInfo, error) {
	tasks, err := a.Tasks(ctx, run.Course)
	if err != nil {
		return nil, err
	}
	if run.Split != "" && !slices.Contains(model.Splits(), run.Split) {
		return nil, Usagef("there is no split %q; choose from practice, quiz, exam", run.Split)
	}
	for _, id := range run.Tasks {
		i := slices.Index(ids(tasks), id)
		if i < 0 {
			return nil, Usagef("%s", unknownTask(run.Course, id, tasks))
		}
		if run.Split != "" && tasks[i].Split != run.Split {
			return nil, Usagef("%s is in the %s split, not the %s split; leave out --split", id, tasks[i].Split, run.Split)
		}
	}
	split := run.Split
	if len(run.Tasks) == 0 {
		split = cmp.Or(split, model.PracticeSplit)
	}
	tasks = slices.DeleteFunc(tasks, func(t model.TaskInfo) bool {
		return split != "" && t.Split != split || len(run.Tasks) > 0 && !slices.Contains(run.Tasks, t.ID)
	})
	if len(tasks) == 0 {
		return nil, Usagef("the %s split of %s is empty; see `school course tasks %[2]s` and choose another --split", split, run.Course)
	}
	return tasks, nil
}

// runnable leaves out, with a notice, the tasks that this machine or this student cannot take.
func (a *App) runnable(ctx context.Context, tasks []model.TaskInfo, student model.Worker, sink model.Sink) ([]model.TaskInfo, error) {
	if _, err := a.sandbox.Level(ctx); err != nil {
		return nil, err
	}
	skipped := map[string]int{}
	var reasons []string
	tasks = slices.DeleteFunc(tasks, func(t model.TaskInfo) bool {
		reason := ""
		if student.Kind == model.Baseline && t.Kind != model.Code {
			reason = "baseline attempts only code"
		} else if t.Language != "" {
			if _, err := a.sandbox.Toolchain(ctx, t.Language); errors.Is(err, model.ErrNoToolchain) {
				reason = err.Error()
			}
		}
		if skipped[reason]++; reason != "" && skipped[reason] == 1 {
			reasons = append(reasons, reason)
		}
		return reason != ""
	})
	if len(tasks) == 0 {
		return nil, fmt.Errorf("no task can be attempted: %s", reasons[0])
	}
	for _, reason := range reasons {
		notify(sink, "Skipping %d of the tasks: %s", skipped[reason], reason)
	}
	return tasks, nil
}

// leastAttempted orders and limits tasks so that short runs work their way through a course.
func (a *App) leastAttempted(ctx context.Context, tasks []model.TaskInfo, student model.Worker, limit int) ([]model.TaskInfo, error) {
	tallies, err := a.store.TallyTasks(ctx, student.Name, tasks[0].Course)
	attempted := map[string]int{}
	for _, t := range tallies {
		attempted[t.Group] = t.Attempted
	}
	slices.SortStableFunc(tasks, func(x, y model.TaskInfo) int { return attempted[x.ID] - attempted[y.ID] })
	return tasks[:min(len(tasks), cmp.Or(limit, len(tasks)))], err
}
