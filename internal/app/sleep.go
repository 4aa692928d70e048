package app

import (
	"context"
	"time"

	"agentschool/internal/sleep"
	"agentschool/model"
)

// Sleep runs sleep for one student, or for all if none is named. Students that have not practised are left out.
func (a *App) Sleep(ctx context.Context, student string) ([]model.Sleep, error) {
	names, err := a.studentNames(ctx)
	if student != "" {
		names, err = []string{student}, a.checkStudent(ctx, student)
	}
	if err != nil {
		return nil, err
	}
	var sleeps []model.Sleep
	for _, name := range names {
		s, err := sleep.Run(ctx, a.store, name, time.Now())
		if err != nil {
			return sleeps, err
		}
		if s.ID != 0 {
			sleeps = append(sleeps, s)
		}
	}
	return sleeps, nil
}

// Sleeps lists the stored summaries, newest first.
func (a *App) Sleeps(ctx context.Context) ([]model.Sleep, error) { return a.store.Sleeps(ctx) }
