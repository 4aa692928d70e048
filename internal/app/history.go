package app

import (
	"context"
	"errors"
	"slices"

	"agentschool/internal/spell"
	"agentschool/model"
	"agentschool/store"
)

// Student is a student that is configured, built in or has a record.
type Student struct {
	model.Worker
	Default  bool
	Attempts int // graded ones
	Ability  *float64
}

// Students lists the students, the default first.
func (a *App) Students(ctx context.Context) ([]Student, error) {
	tallies, err := a.store.TallyStudents(ctx)
	if err != nil {
		return nil, err
	}
	r := a.settings().roster
	names, attempts := r.Names(), map[string]int{}
	for _, t := range tallies {
		attempts[t.Group] = t.Attempted
		if !slices.Contains(names, t.Group) {
			names = append(names, t.Group)
		}
	}
	students := make([]Student, len(names))
	for i, name := range names {
		worker, err := r.Student(name)
		if err != nil {
			worker = r.Imported(name)
		}
		students[i] = Student{Worker: worker, Default: i == 0, Attempts: attempts[name]}
	}
	return students, nil
}

func (a *App) studentNames(ctx context.Context) ([]string, error) {
	students, err := a.Students(ctx)
	names := make([]string, len(students))
	for i, s := range students {
		names[i] = s.Name
	}
	return names, err
}

func (a *App) checkStudent(ctx context.Context, name string) error {
	names, err := a.studentNames(ctx)
	if err == nil && !slices.Contains(names, name) {
		return Usagef("there is no student %q; %s", name, spell.Hint(name, names))
	}
	return err
}

// Attempts lists attempts, newest first.
func (a *App) Attempts(ctx context.Context, f model.AttemptFilter) ([]model.Attempt, error) {
	return a.store.Attempts(ctx, f)
}

// Transcript returns an attempt with all its records.
func (a *App) Transcript(ctx context.Context, id int64) (model.Transcript, error) {
	t, _, err := a.transcript(ctx, id)
	return t, err
}

func (a *App) transcript(ctx context.Context, id int64) (t model.Transcript, plan model.Plan, err error) {
	if t.Attempt, err = a.store.Attempt(ctx, id); errors.Is(err, store.ErrNotFound) {
		err = Usagef("there is no attempt %d; `school attempts` lists them", id)
	}
	if err != nil {
		return t, plan, err
	}
	if plan, err = a.store.Plan(ctx, t.Attempt.Plan); err != nil {
		return t, plan, err
	}
	t.Statement = plan.Task.Statement
	t.Records, err = a.store.Records(ctx, plan.ID)
	return t, plan, err
}

// Profile returns a student's results by level, domain and day.
func (a *App) Profile(ctx context.Context, student string) (model.Profile, error) {
	if err := a.checkStudent(ctx, student); err != nil {
		return model.Profile{}, err
	}
	return a.store.Profile(ctx, student)
}
