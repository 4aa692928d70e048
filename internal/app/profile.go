package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"agentschool/internal/profile"
	"agentschool/model"
)

// Profile returns what a student's attempts show, and its growth since a time: by default, a week ago.
func (a *App) Profile(ctx context.Context, student string, since time.Time) (model.Profile, error) {
	if since.IsZero() {
		since = time.Now().Add(-examInterval).Truncate(time.Second)
	}
	if err := a.checkStudent(ctx, student); err != nil {
		return model.Profile{}, err
	}
	ledger, err := profile.Load(ctx, a.store)
	if err != nil {
		return model.Profile{}, err
	}
	// The fit needs no store, so it runs beside the queries.
	fitted := make(chan model.Profile, 1)
	go func() { fitted <- ledger.Profile(student, since) }()
	paired, growthErr := a.Growth(ctx, student, since)
	due, dueErr := a.ExamDue(ctx, student)
	rates, ratesErr := a.store.EscalationRates(ctx, student)
	p := <-fitted
	p.Escalations, p.EscalationRate = rates, profile.EscalationRate(rates)
	p.Growth, p.GrowthDetail, p.NextStep = string(paired.Verdict), paired, due
	if paired.N > 0 {
		p.AbilityChange = nil
	}
	return p, errors.Join(growthErr, dueErr, ratesErr)
}

// WriteReportCard writes a student's profile to a new Markdown file.
func (a *App) WriteReportCard(ctx context.Context, student string, since time.Time, path string) error {
	p, err := a.Profile(ctx, student, since)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return Usagef("%s exists already; choose another name", path)
	}
	if err != nil {
		return fmt.Errorf("cannot write the report card: %w", err)
	}
	_, err = fmt.Fprintln(file, profile.Markdown(p))
	return errors.Join(err, file.Close())
}
