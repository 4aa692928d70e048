package scoring

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentschool/model"
)

// ErrNoTests marks a tree in which no runner finds a test.
var ErrNoTests = errors.New("no tests were found")

// Survey is what one run of a suite showed.
type Survey struct {
	Runner string
	// Tests lists every test in order, and as failed each suite that did not build or load.
	Tests []model.TestResult
	// Failure is feedback on what failed, or empty if nothing did.
	Failure string
	Elapsed time.Duration
}

// Survey runs the tests in ws once, as they stand, and leaves the build cache
// warm. Of the task it reads the Language, the Command and Checks.Scope. timeout
// is as for Grade.
func (g *Grader) Survey(ctx context.Context, ws model.Workspace, task model.Task, timeout time.Duration) (Survey, error) {
	r, ok := detect(ws, task)
	if !ok {
		return Survey{}, fmt.Errorf("%w; %s", ErrNoTests, addTests)
	}
	if err := g.warm(ctx, r, ws, nil); err != nil {
		return Survey{}, err
	}
	began := time.Now()
	report, _, err := g.run(ctx, r, request(ws, task, nil, timeout))
	if err != nil {
		return Survey{}, err
	}
	if len(report.Names()) == 0 && report.Fatal == nil {
		return Survey{}, fmt.Errorf("%w by %s; %s", ErrNoTests, r.name, addTests)
	}
	survey := Survey{Runner: r.name, Elapsed: time.Since(began)}
	all, failed := model.Expected{Guards: report.Names()}, model.Expected{}
	survey.Tests = judge(report, model.Checks{All: all, Visible: all}).Tests
	for _, test := range survey.Tests {
		if test.Status == model.Failed {
			failed.Guards = append(failed.Guards, test.Name)
		}
	}
	survey.Failure = strings.TrimSpace(missingDependency(ws, report) + "\n" + judge(report, model.Checks{All: failed, Visible: failed}).Feedback)
	return survey, nil
}
