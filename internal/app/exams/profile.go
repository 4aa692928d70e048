package exams

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"agentschool/internal/agent/connect"
	"agentschool/internal/app/core"
	"agentschool/internal/report/profile"
	"agentschool/model"
	"agentschool/scoring/growth"
)

// manyResults is the number of results above which reading them one by one is too slow for a screen.
const manyResults = 2000

// Profile returns what a student's attempts show, and its growth since a time: by default, a week ago.
func (svc *ExamService) Profile(ctx context.Context, student string, since time.Time) (profile.Profile, error) {
	if since.IsZero() {
		since = LastWeek()
	}
	everyday, err := svc.Store.TallyPieces(ctx, student)
	connectable := slices.Contains(connect.Agents(), student) // such an agent need not be a student
	if err == nil && len(everyday) == 0 && !connectable {
		err = svc.StudentSvc.CheckStudent(ctx, student)
	}
	if err != nil {
		return profile.Profile{}, err
	}
	ledger, err := profile.Load(ctx, svc.Store)
	if err != nil {
		return profile.Profile{}, err
	}
	// Fitting the ability model does not use the store, so it runs in parallel with the queries.
	fitted := make(chan profile.Profile, 1)
	go func() { fitted <- ledger.Profile(student, since) }()
	paired, growthErr := svc.PairedGrowth(ctx, ledger, student, since)
	due, dueErr := svc.ExamDue(ctx, student)
	rates, ratesErr := svc.Store.EscalationRates(ctx, student)
	sleeps, sleepsErr := svc.Store.SleepTimes(ctx, student)
	suspects, suspectsErr := svc.Store.SuspectedFakes(ctx)
	p := <-fitted
	p.SuspectedFakes, p.Everyday = []int64{}, everyday
	for _, s := range suspects {
		if s.Student == student {
			p.SuspectedFakes = append(p.SuspectedFakes, s.ID)
		}
	}
	profile.MarkSleeps(p.Trajectory, sleeps)
	p.Escalations, p.EscalationRate = rates, profile.EscalationRate(rates)
	p.Growth, p.GrowthDetail, p.NextStep = string(paired.Verdict), paired, due.String()
	if connectable && len(everyday) == 0 && p.Attempted == 0 {
		p.NextStep = fmt.Sprintf("No everyday work is recorded yet. After `school connect %s`, it appears here once the agent has changed a file and stopped.", student)
	}
	if paired.N > 0 {
		p.AbilityChange = nil
	} else if growthErr == nil {
		p.LastSitting, growthErr = svc.LastSitting(ctx, ledger, student)
	}
	return p, errors.Join(growthErr, dueErr, ratesErr, sleepsErr, suspectsErr)
}

// PairedGrowth is Growth, but skips its slow query if there are many tasks and none has results in both periods.
func (svc *ExamService) PairedGrowth(ctx context.Context, ledger *profile.Ledger, student string, since time.Time) (model.Comparison, error) {
	if tasks, both := ledger.Evidence.Overlap(student, since); tasks < manyResults || both > 0 {
		return svc.Growth(ctx, student, since)
	}
	c := growth.Compare(nil, nil)
	c.Advice = fmt.Sprintf("No task has results from both before and after %s. Sit one exam twice, a week apart, with `school exam`.", since.Format(time.DateOnly))
	return c, nil
}

// LastSitting compares the last two sittings. It is nil if they share too few tasks, or the student has manyResults or more.
func (svc *ExamService) LastSitting(ctx context.Context, ledger *profile.Ledger, student string) (*model.Difference, error) {
	if ledger.Attempted(student) >= manyResults {
		return nil, nil
	}
	c, err := svc.compareSitting(ctx, student, 0)
	if c.N < growth.FewestPairs {
		return nil, err
	}
	return &c.Difference, err
}

// WriteReportCard writes a student's profile to a new Markdown file.
func (svc *ExamService) WriteReportCard(ctx context.Context, student string, since time.Time, path string) error {
	p, err := svc.Profile(ctx, student, since)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return core.Usagef("%s exists already; choose another name", path)
	}
	if err != nil {
		return fmt.Errorf("cannot write the report card: %w", err)
	}
	_, err = fmt.Fprintln(file, profile.Markdown(p))
	return errors.Join(err, file.Close())
}

// LastWeek is the default start of the period over which growth is measured.
func LastWeek() time.Time { return time.Now().Add(-examInterval).Truncate(time.Second) }
