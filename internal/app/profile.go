package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"agentschool/internal/profile"
	"agentschool/internal/readout"
	"agentschool/model"
	"agentschool/scoring/growth"
)

// Profile returns what a student's attempts show, and its growth since a time: by default, a week ago.
func (a *App) Profile(ctx context.Context, student string, since time.Time) (readout.Profile, error) {
	if since.IsZero() {
		since = time.Now().Add(-examInterval).Truncate(time.Second)
	}
	if err := a.checkStudent(ctx, student); err != nil {
		return readout.Profile{}, err
	}
	ledger, err := profile.Load(ctx, a.store)
	if err != nil {
		return readout.Profile{}, err
	}
	// The fit needs no store, so it runs beside the queries.
	fitted := make(chan readout.Profile, 1)
	go func() { fitted <- ledger.Profile(student, since) }()
	paired, growthErr := a.pairedGrowth(ctx, ledger, student, since)
	due, dueErr := a.ExamDue(ctx, student)
	rates, ratesErr := a.store.EscalationRates(ctx, student)
	sleeps, sleepsErr := a.store.SleepTimes(ctx, student)
	p := <-fitted
	profile.MarkSleeps(p.Trajectory, sleeps)
	p.Escalations, p.EscalationRate = rates, profile.EscalationRate(rates)
	p.Growth, p.GrowthDetail, p.NextStep = string(paired.Verdict), paired, due
	if paired.N > 0 {
		p.AbilityChange = nil
	}
	return p, errors.Join(growthErr, dueErr, ratesErr, sleepsErr)
}

// pairedGrowth is Growth, which reads results task by task. That is spared where the
// tasks are very many and the ledger shows that none can pair.
func (a *App) pairedGrowth(ctx context.Context, ledger *profile.Ledger, student string, since time.Time) (model.Comparison, error) {
	const manyTasks = 2000
	if tasks, both := ledger.Evidence.Overlap(student, since); tasks < manyTasks || both > 0 {
		return a.Growth(ctx, student, since)
	}
	c := growth.Compare(nil, nil)
	c.Advice = fmt.Sprintf("No task has results from both before and after %s. Sit one exam twice, a week apart, with `school exam`.", since.Format(time.DateOnly))
	return c, nil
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
