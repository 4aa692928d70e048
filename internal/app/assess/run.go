package assess

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/loop/batch"
	"agentschool/internal/report/card"
	"agentschool/model"
	"agentschool/scoring/trust"
	"agentschool/store"
)

// The defaults of an assessment.
const (
	DefaultTime  = 20 * time.Minute
	DefaultUSD   = 5.0
	DefaultTasks = 100
)

// Run asks for an assessment. Zero values are the defaults.
type Run struct {
	// Students is by default every configured student, or baseline if there is none.
	Students []string
	// Course is by default the current repository's. A course that came from elsewhere is used as it is.
	Course string
	// Tasks is the size to which the repository's course grows.
	Tasks int
	// All has every student attempt every task, even once its cells are settled.
	All         bool
	Tries, Jobs int
	// Budget covers making tasks and all students' attempts together.
	Budget batch.Budget
	// DryRun only makes the forecast, and calls no server. Confirm shows the forecast and asks the user whether to start.
	DryRun, Confirm bool
}

// Assessment is how a run ended, with the map and the advice from all results on its course.
type Assessment struct {
	Forecast card.Forecast
	// Ending says what was spent, why the run stopped, and how to go on.
	Ending string
	Map    card.Map
	// Advice is nil if the students share too few tasks. NoAdvice then says so.
	Advice   *card.Advice
	NoAdvice string
}

// Assess grows a course from the current repository while the students attempt it, until the map is settled or the budget
// is spent. It never repeats a student's attempt on a task, so the same request goes on where the last one stopped. If a student
// fails to run, the others go on, and the error comes with their Assessment.
func (svc *TrustService) Assess(ctx context.Context, run Run, sink model.Sink) (result Assessment, err error) {
	a := &assessment{TrustService: svc, s: svc.Settings(), run: run, sink: sink, plans: map[string]model.Plan{}, barred: map[[2]string]bool{}}
	if result.Forecast, err = a.prepare(ctx); err != nil || run.DryRun {
		return result, err
	}
	if err := a.reachStudents(ctx); err != nil {
		return result, err
	}
	if !run.Confirm {
		core.Notify(sink, "%s", result.Forecast)
	} else if yes, err := model.Ask(ctx, sink, model.Question{Text: "Start?", Detail: result.Forecast.String()}); err != nil || !yes {
		return result, cmp.Or(err, errors.New("nothing was started"))
	}
	lease, err := svc.Store.Acquire("assess-" + model.Hash(a.course))
	if errors.Is(err, store.ErrBusy) {
		err = fmt.Errorf("another school process is assessing %s; wait for it, or stop it", a.course)
	}
	if err != nil {
		return result, err
	}
	defer lease.Release()
	if result.Ending, err = a.work(ctx); err != nil {
		return result, err
	}
	v, err := svc.view(ctx, a.course)
	if err != nil {
		return result, err
	}
	result.Map = svc.draw(v, func(student string) bool { return slices.Contains(a.run.Students, student) })
	advice, err := svc.Advise(ctx, AdviceRequest{Course: a.course})
	if err == nil {
		result.Advice = &advice
	} else if errors.Is(err, ErrTooFew) {
		result.NoAdvice, err = fmt.Sprintf("No advice yet: it takes %d tasks that the models share.", trust.FewestShared), nil
		if slices.Contains(a.run.Students, string(model.Baseline)) {
			result.NoAdvice += " baseline is not a model, so it is never advised."
		}
	}
	return result, errors.Join(err, a.failure)
}

// prepare fills in the request's defaults and finds its course. It calls no server.
func (a *assessment) prepare(ctx context.Context) (f card.Forecast, err error) {
	run := &a.run
	if run.Tasks < 0 || run.Tries < 0 || run.Jobs < 0 {
		return f, core.Usagef("the numbers of tasks, tries and jobs must be 1 or more")
	}
	if len(run.Students) == 0 {
		run.Students = a.s.Roster.Names()
		if len(run.Students) > 1 {
			run.Students = slices.DeleteFunc(run.Students, func(name string) bool { return name == string(model.Baseline) })
		}
	}
	run.Tasks, run.Tries, run.Jobs = cmp.Or(run.Tasks, DefaultTasks), cmp.Or(run.Tries, a.s.Tries), cmp.Or(run.Jobs, a.s.DefaultJobs())
	run.Budget.Time, a.mostUSD = cmp.Or(run.Budget.Time, DefaultTime), cmp.Or(run.Budget.USD, DefaultUSD)
	if err := a.findCourse(ctx); err != nil {
		return f, err
	}
	f = card.Forecast{Course: a.course, Tasks: len(a.tasks), Seconds: run.Budget.Time.Seconds(), CostUSD: a.mostUSD}
	if a.growing {
		f.ToMake = run.Tasks - len(a.tasks)
	}
	results, err := a.results(ctx)
	if err != nil {
		return f, err
	}
	named := run.Students
	run.Students = nil
	for _, name := range named {
		student, err := a.s.Roster.Student(name)
		switch {
		case err != nil:
			return f, core.Usage(err)
		case student.Kind == model.Human:
			return f, core.Usagef("an assessment runs unattended, so it cannot include %s; give that student an exam instead", name)
		case slices.Contains(run.Students, student.Name):
			continue
		}
		expense, err := a.expense(ctx, student)
		if err != nil {
			return f, err
		}
		expense.Attempted = min(results.Attempted(student.Name, trust.Scope{Course: a.course}), len(a.tasks))
		a.earlier += expense.Attempted
		run.Students, f.Students = append(run.Students, student.Name), append(f.Students, expense)
	}
	return f, nil
}

// expense estimates one attempt from the student's history, or else from its price and the size of a brief.
func (a *assessment) expense(ctx context.Context, student model.Worker) (e card.StudentForecast, err error) {
	const charactersPerToken, replyTokens, million = 3, 800, 1e6
	e = card.StudentForecast{Student: student.Name, Unpriced: student.Paid && !a.s.Roster.Priced(student)}
	e.Seconds, e.CostUSD, err = a.StudentSvc.EstimateExpense(ctx, student.Name, a.course, 1, 1)
	if price := a.s.Students[student.Name].Price; e.CostUSD == nil && price != nil {
		e.CostUSD = new(float64(a.run.Tries) * (price.Input*float64(a.s.Context)/charactersPerToken + price.Output*replyTokens) / million)
	} else if e.CostUSD == nil && !student.Paid {
		e.CostUSD = new(0.0)
	}
	return e, err
}

// findCourse chooses the course, loads its tasks, and decides whether it grows.
func (a *assessment) findCourse(ctx context.Context) (err error) {
	p, noProject := a.ProjectSvc.FindProject(ctx)
	if a.course = a.run.Course; a.course == "" {
		if noProject != nil {
			return core.Usagef("%w; run this in the repository to assess, or name a course such as starter", noProject)
		}
		a.course = courses.DefaultName(p)
	}
	if err := a.loadTasks(ctx); err != nil {
		return err
	}
	// The default name may be that of a built-in course, or of another repository's.
	if a.run.Course == "" && (len(a.tasks) > 0 && a.project != p.ID() || a.course == model.LiveCourse) {
		a.course += "-" + p.ID()[:6]
		if err := a.loadTasks(ctx); err != nil {
			return err
		}
	}
	if len(a.tasks) == 0 {
		if noProject != nil {
			_, err := a.CourseSvc.Tasks(ctx, a.course)
			return err
		}
		a.project = p.ID()
	}
	a.own = noProject == nil && a.project == p.ID()
	a.growing = a.own && len(a.tasks) < a.run.Tasks
	return nil
}

func (a *assessment) loadTasks(ctx context.Context) (err error) {
	if a.tasks, err = a.Store.Tasks(ctx, a.course); err != nil || len(a.tasks) == 0 {
		return err
	}
	first, err := a.Store.Task(ctx, a.course, a.tasks[0].ID)
	a.project = first.Tree.Project
	return err
}

// reachStudents makes each student's plan, which checks that its server answers. Only the prober reviews: it is free, and of no model's family.
func (a *assessment) reachStudents(ctx context.Context) error {
	if err := a.s.CanRun(ctx); err != nil {
		return err
	}
	var plans []model.Plan
	for _, student := range a.run.Students {
		plan, err := a.s.NewPlan(ctx, core.RunOptions{Student: student, Tries: a.run.Tries, Critics: []string{string(model.Prober)}}, a.sink)
		if err != nil {
			return err
		}
		plan.Purpose = model.Exam // an exam writes nothing to memory, so no attempt helps a later one
		a.plans[student], plans = plan, append(plans, plan)
	}
	return a.s.CheckBudget(a.run.Budget, a.sink, plans...)
}

// cannot reports whether an attempt would be impossible or unfair.
func (a *assessment) cannot(p trust.Pick) bool {
	task := p.Task
	if a.barred[[2]string{p.Student, task.ID}] || task.Has(model.GivesAway) || task.Has(model.Vague) || task.Has(model.ModelWritten) {
		return true
	}
	// The baseline tries the very edits that plant bugs, so it gets them only if there is nothing else.
	return a.plans[p.Student].Student.Kind == model.Baseline && (task.Kind != model.Code ||
		task.Has(model.Planted) && slices.ContainsFunc(a.tasks, func(t model.TaskInfo) bool { return !t.Has(model.Planted) }))
}
