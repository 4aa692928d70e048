package rules

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/code/workkind"
	"agentschool/internal/learn/trial"
	"agentschool/model"
)

// quiz finds and makes the tasks that rules are tried on.
type quiz struct {
	*RuleService
	// arms is nil when the tasks are only to be counted.
	arms *arms
}

// sources returns the latest few attempts that each rule was learned from, with their tasks.
func (q *quiz) sources(ctx context.Context, rules []model.Rule) (tasks []model.Task, attempts []model.Attempt, err error) {
	const enough = 20
	for _, r := range rules {
		for _, id := range r.Sources[max(0, len(r.Sources)-enough):] {
			attempt, err := q.Store.Attempt(ctx, id)
			if err != nil {
				return nil, nil, err
			}
			plan, err := q.Store.Plan(ctx, attempt.Plan)
			if err != nil {
				return nil, nil, err
			}
			tasks, attempts = append(tasks, plan.Task), append(attempts, attempt)
		}
	}
	return tasks, attempts, nil
}

// Tasks lists the quiz tasks of the same kinds as the tasks that the rules were learned from, except their siblings.
func (q *quiz) Tasks(ctx context.Context, rules []model.Rule) ([]model.TaskInfo, error) {
	sources, _, err := q.sources(ctx, rules)
	if err != nil {
		return nil, err
	}
	tasks, err := q.Store.QuizTasks(ctx, rules[0].Student, rules[0].Project, rules[0].Language)
	if err != nil {
		return nil, err
	}
	tasks = slices.DeleteFunc(tasks, func(t model.Task) bool {
		return rules[0].Approach != nil && rules[0].Approach.Work != cmp.Or(t.WorkType, workkind.Type(t.Statement)) ||
			len(sources) > 0 && !slices.ContainsFunc(sources, func(s model.Task) bool { return s.Kind == t.Kind }) ||
			slices.ContainsFunc(sources, func(s model.Task) bool { return s.Cluster() == t.Cluster() })
	})
	if q.arms == nil {
		sources = nil
	}
	return trial.Rank(tasks, sources), nil
}

// Plant adds quiz tasks by planting bugs in the files of the rules' source tasks. It works only in the rules' own project.
func (q *quiz) Plant(ctx context.Context, rules []model.Rule, count int, spent map[string]bool) error {
	if rules[0].Project == "" {
		return nil
	}
	if _, err := q.arms.left(); err != nil {
		return err
	}
	if err := q.plant(ctx, rules, count, spent); err != nil && ctx.Err() == nil {
		core.Notify(q.arms.sink, "The quiz has run low, and no bug could be planted: %v.", err) // other trials may still have tasks
	}
	return ctx.Err()
}

func (q *quiz) plant(ctx context.Context, rules []model.Rule, count int, spent map[string]bool) error {
	if here, err := q.ProjectSvc.FindProject(ctx); err != nil || here.ID() != rules[0].Project {
		return errors.New("that takes a sleep in the rules' own project")
	}
	files, course, err := q.sourceFiles(ctx, rules)
	if err != nil {
		return err
	}
	taken, err := q.Store.QuizTasks(ctx, rules[0].Student, rules[0].Project, "")
	if err != nil {
		return err
	}
	for _, t := range taken {
		spent[t.Cluster()] = true
	}
	return q.CourseSvc.PlantQuiz(ctx, courses.QuizRequest{
		Course: course, Language: rules[0].Language, Files: files, Spent: spent, Count: count, Jobs: q.arms.jobs,
	}, q.arms.sink)
}

// sourceFiles returns the files that the rules' source tasks touched, and the course of any such task that was planted.
func (q *quiz) sourceFiles(ctx context.Context, rules []model.Rule) (files map[string]bool, course string, err error) {
	sources, attempts, err := q.sources(ctx, rules)
	if err != nil {
		return nil, "", err
	}
	files = map[string]bool{}
	for i, task := range sources {
		if slices.Contains(task.Marks, model.Planted) {
			course = task.Course
		}
		records, err := q.Store.Records(ctx, attempts[i].Plan)
		if err != nil {
			return nil, "", err
		}
		touched := task.Solution
		for _, r := range records {
			if r.Output.Work != nil {
				touched = touched.With(r.Output.Work.Files)
			}
		}
		for path := range touched {
			files[path] = true
		}
	}
	return files, course, nil
}
