package assess

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/loop/batch"
	"agentschool/internal/report/card"
	"agentschool/model"
	"agentschool/scoring/trust"
)

// mostUngraded is how many attempts in a row may end without a grade before their student is dropped.
const mostUngraded = 4

// assessment is one run. Only the goroutine in work touches it, except for the fields under mu.
type assessment struct {
	*TrustService
	s     *core.Settings
	run   Run
	plans map[string]model.Plan

	course, project string
	tasks           []model.TaskInfo
	// own is set if the course came from the current project, and growing while more tasks may come.
	own, growing bool

	// earlier counts the attempts of earlier runs, which this one does not repeat.
	earlier int
	began   time.Time
	sitting int64
	mostUSD float64
	running []trust.Pick
	// barred holds each student and task that this run has begun, so that an attempt without a grade is not made again.
	barred map[[2]string]bool
	// failure is why any students were dropped.
	failure error

	mu    sync.Mutex
	sink  model.Sink
	spent model.Spending
}

// ended is the end of one attempt. attempt is nil if the task was skipped or the attempt failed.
type ended struct {
	trust.Pick
	attempt *model.Attempt
	err     error
}

func (a *assessment) emit(e model.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if e.Kind == model.StepFinished && e.Output != nil {
		more := e.Output.Spending()
		a.spent.Tokens, a.spent.USD = a.spent.Tokens+more.Tokens, a.spent.USD+more.USD
	}
	a.sink(e)
}

// spending returns what the run has spent, and whether that reaches any bound of its budget.
func (a *assessment) spending() (spent model.Spending, all bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	b := a.run.Budget
	a.spent.Seconds = time.Since(a.began).Seconds()
	return a.spent, a.spent.Seconds >= b.Time.Seconds() || a.spent.USD >= a.mostUSD || b.Tokens > 0 && a.spent.Tokens >= float64(b.Tokens)
}

// work makes tasks and attempts side by side, and returns how that ended.
func (a *assessment) work(ctx context.Context) (string, error) {
	results, err := a.results(ctx)
	if err == nil {
		a.sitting, err = a.Store.AddSitting(ctx, "assessment")
	}
	if err != nil {
		return "", err
	}
	a.began = time.Now()
	a.emit(model.Event{Kind: model.BatchStarted, Total: a.mostAttempts()})
	growth, stopGrowing := context.WithTimeout(ctx, a.run.Budget.Time)
	defer stopGrowing()
	made, grown, done := make(chan model.TaskInfo), make(chan error), make(chan ended)
	if a.growing {
		go func(limit int) { grown <- a.grow(growth, limit, made) }(a.run.Tasks - len(a.tasks))
	}
	end, ungraded := card.Ending{}, map[string]int{}
	var growErr error
	for started := 0; ; {
		_, spent := a.spending()
		if spent || len(a.run.Students) == 0 {
			stopGrowing()
		}
		survey := trust.Survey{Project: a.project, Students: a.run.Students, Tasks: a.tasks, Barred: a.cannot, Running: a.running, All: a.run.All}
		if !spent && ctx.Err() == nil && len(a.running) < a.run.Jobs {
			if pick, found := results.Next(survey); found {
				a.running, a.barred[[2]string{pick.Student, pick.Task.ID}] = append(a.running, pick), true
				go func(position, total int) { done <- a.attempt(ctx, pick, position, total) }(started, a.mostAttempts())
				started++
				continue
			}
		}
		if len(a.running) == 0 && !a.growing {
			survey.All = true
			_, tasksLeft := results.Next(survey)
			end.Spent, _ = a.spending()
			end.OutOfBudget, end.Settled, end.Tasks = spent, !spent && tasksLeft, len(a.tasks)
			mined := slices.DeleteFunc(slices.Clone(a.tasks), func(t model.TaskInfo) bool { return t.Has(model.Planted) })
			best, _ := trust.Interval(float64(len(mined)), float64(len(mined)))
			end.CanGrow, end.FewReal = a.own && len(a.tasks) >= a.run.Tasks, a.own && best < trust.Threshold
			break
		}
		select {
		case task := <-made:
			a.tasks = append(a.tasks, task)
		case growErr = <-grown:
			a.growing = false
		case e := <-done:
			a.running = slices.DeleteFunc(a.running, func(p trust.Pick) bool { return p.Student == e.Student && p.Task.ID == e.Task.ID })
			if e.attempt != nil {
				results.Add(*e.attempt)
				end.Attempts++
				if ungraded[e.Student]++; e.attempt.Graded() {
					ungraded[e.Student] = 0
				} else if ungraded[e.Student] >= mostUngraded {
					e.err = fmt.Errorf("%d attempts in a row got no grade, the last because: %s", mostUngraded, e.attempt.Feedback)
				}
			}
			if e.err != nil && !errors.Is(e.err, batch.ErrBudget) && ctx.Err() == nil {
				a.drop(e.Student, e.err)
			}
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case len(a.tasks) == 0:
		return "", cmp.Or(growErr, errors.New("the time was up before any task was made; give it more time"))
	case growErr != nil:
		core.Notify(a.emit, "No more tasks could be made: %v", growErr)
	}
	end.Dropped = len(a.run.Students) == 0
	return end.String(), nil
}

func (a *assessment) mostAttempts() int {
	if a.growing {
		return len(a.plans)*a.run.Tasks - a.earlier
	}
	return len(a.plans)*len(a.tasks) - a.earlier
}

func (a *assessment) drop(student string, why error) {
	if i := slices.Index(a.run.Students, student); i >= 0 {
		a.run.Students = slices.Delete(a.run.Students, i, i+1)
		a.failure = errors.Join(a.failure, fmt.Errorf("%s could not go on: %w", student, why))
		core.Notify(a.emit, "Going on without %s: %v", student, why)
	}
}

// grow adds tasks to the course, and sends each as soon as it can be run. Being stopped is no error.
func (a *assessment) grow(ctx context.Context, limit int, made chan<- model.TaskInfo) error {
	const every = 10
	var last core.Progress
	request := courses.GenerateRequest{Name: a.course, Limit: limit, Jobs: a.run.Jobs, OnTask: func(t model.TaskInfo) { made <- t }}
	_, err := a.CourseSvc.Grow(ctx, request, func(p core.Progress) {
		if p.Stage != last.Stage || p.Kept/every != last.Kept/every {
			core.Notify(a.emit, "Making tasks: %s; %d of %d made.", p.Stage, p.Kept, limit)
		}
		last = p
	})
	if ctx.Err() == nil {
		return err
	}
	return nil
}

// attempt runs one attempt as a batch of its own, so that a later run resumes it if it is cut short.
func (a *assessment) attempt(ctx context.Context, pick trust.Pick, position, total int) ended {
	plan, budget, result := a.plans[pick.Student], a.run.Budget, ended{Pick: pick}
	key := model.Hash([]any{"assess", a.course, pick.Task.ID, plan})
	plan.Sitting, budget.Time = a.sitting, max(budget.Time-time.Since(a.began), time.Millisecond)
	request := batch.Request{Key: key, Jobs: 1, Budget: budget, Items: core.Items(batch.Item{Course: a.course, Task: pick.Task.ID, Plan: plan})}
	result.err = a.s.Runner.Run(ctx, request, func(e model.Event) {
		if e.Kind == model.AttemptDone {
			result.attempt = e.Attempt
		}
		if e.Task != "" { // the others are about the batch of one
			e.Position, e.Total = position, total
			a.emit(e)
		}
	})
	return result
}
