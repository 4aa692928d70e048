package app

import (
	"context"
	"fmt"
	"time"

	"agentschool/internal/sleep"
	"agentschool/model"
)

// SleepRun asks for a sleep. Zero values are the defaults.
type SleepRun struct {
	// Student is empty for all who have practised.
	Student string
	// IfDue makes it an automatic sleep: only for those who are due, and spending no money unless the config allows.
	IfDue    bool
	NoTrials bool
	// Placebo sets each rule that wins against a placebo too.
	Placebo bool
	// Tries is for each attempt in a trial.
	Tries  int
	Jobs   int
	Budget Budget
}

// SleepForecast is what a student's sleep would take.
type SleepForecast struct {
	Student string `json:"student"`
	// Failures counts those that it would read, and Analyses those of them that would go to the Janitor, if there is one.
	Failures int    `json:"failures"`
	Analyses int    `json:"analyses"`
	Janitor  string `json:"janitor,omitempty"`
}

func (f SleepForecast) String() string {
	return fmt.Sprintf("%s has %d failures to sleep on.", f.Student, f.Failures)
}

// DueSleep says why a student should sleep now.
type DueSleep struct {
	Student string `json:"student"`
	Reason  string `json:"reason"`
}

// SleepEstimate forecasts the sleep of one student, or of each who has practised if none is named.
func (a *App) SleepEstimate(context.Context, string) ([]SleepForecast, error) { return nil, nil }

// SleepDue lists the students who are due to sleep. active is when the user last did something
// that left no attempt, such as pressing a key, or zero. It calls no model.
func (a *App) SleepDue(_ context.Context, active time.Time) ([]DueSleep, error) { return nil, nil }

// Sleep runs sleep for one student, or for all if none is named. Students that have not practised are left out.
func (a *App) Sleep(ctx context.Context, run SleepRun, _ model.Sink) ([]model.Sleep, error) {
	student := run.Student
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
