package exams

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"agentschool/internal/agent/audit"
	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/guidance"
	"agentschool/internal/host/repo"
	"agentschool/internal/loop/batch"
	"agentschool/internal/task/course"
	"agentschool/internal/task/library"
	"agentschool/model"
	"agentschool/store"
)

// CriticService audits critics.
type CriticService struct {
	Store       *store.Store
	Trees       *repo.Trees
	Settings    func() *core.Settings
	BriefingSvc *guidance.BriefingService
	CourseSvc   *courses.CourseService
}

// auditCases is the default number of cases in an audit of a course.
const auditCases = 40

// AuditRequest asks for critics to be audited. Zero values are the defaults.
type AuditRequest struct {
	Critics []string
	// Answers is a file of labelled answers to Course. If empty, the cases are the course's references and their mutants.
	Course, Answers, Lens string
	Limit, Seed, Jobs     int
}

// AuditCritics audits a panel, and stores each model critic's result. With an
// error it still returns any figures so far.
func (svc *CriticService) AuditCritics(ctx context.Context, req AuditRequest, progress func(core.Progress)) ([]audit.Record, error) {
	s := svc.Settings()
	req.Course = cmp.Or(req.Course, course.StarterName)
	sample, err := svc.auditSample(ctx, req)
	if err != nil {
		return nil, err
	}
	auditor, err := svc.auditor(ctx, s, req.Critics)
	if err != nil {
		return nil, err
	}
	if req.Lens != "" && len(auditor.Critics) == 1 {
		err := core.Usagef("prober looks through no lens; leave out the lens, or name a model as critic")
		return nil, core.WithAdvice(err, model.SetOption, "critic")
	}
	covers, err := coveredLenses(req)
	if err != nil {
		return nil, err
	}
	tally := func(sitting audit.Progress) []audit.Record {
		if len(sitting.Results) == 0 {
			return nil
		}
		sitting.Covers = covers
		records := audit.Tally(sitting, auditor.Critics, s.PlanDefaults().Policy)
		for i := range records {
			records[i].Cases, records[i].LeftOut = filepath.Base(cmp.Or(req.Answers, req.Course)), sitting.LeftOut
		}
		return records
	}
	progress(core.Progress{Stage: "Auditing", Total: len(sample)})
	sitting, err := audit.Run(ctx, sample, cmp.Or(req.Jobs, s.DefaultJobs()), svc.caseJudge(s, auditor, req.Lens), func(sitting audit.Progress) error {
		progress(core.Progress{Stage: "Auditing", Done: len(sample) - sitting.Pending, Total: len(sample), Kept: len(sitting.Results)})
		return svc.saveAudit(context.WithoutCancel(ctx), req, auditor.Critics, tally(sitting))
	})
	if err == nil && len(sitting.Results) == 0 {
		err = fmt.Errorf("no case could be judged: %s\nTry another course, or give labelled answers", sitting.LeftOut[0])
		err = core.WithAdvice(err, model.SetOption, "answers")
	}
	records := tally(sitting)
	if err == nil && slices.ContainsFunc(records, func(r audit.Record) bool { return r.Unanswered > 0 }) {
		err = errors.New("too many cases got no reply for a critic to pass; run the audit again once the model answers")
		err = core.WithAdvice(err, model.RunDoctor, nil)
	}
	return records, err
}

// coveredLenses returns the lenses that an audit's result also applies to: all built-in lenses if the request
// names no lens, and otherwise none. No course has tasks for every lens, so one audit has to cover them all.
func coveredLenses(req AuditRequest) (covers []model.Lens, err error) {
	builtIn, err := library.Load()
	if err != nil || req.Lens != "" {
		return nil, err
	}
	for _, lens := range builtIn.Lenses() {
		covers = append(covers, model.Lens{Name: lens.Name, Look: lens.Look})
	}
	return covers, nil
}

func (svc *CriticService) auditSample(ctx context.Context, req AuditRequest) ([]audit.Case, error) {
	tasks, err := svc.CourseSvc.Tasks(ctx, req.Course)
	if err != nil {
		return nil, err
	}
	if req.Answers == "" {
		if tasks, err = svc.Settings().Runnable(ctx, tasks, model.Worker{}, func(model.Event) {}); err != nil {
			return nil, err
		}
		cases := audit.CourseCases(tasks)
		if len(cases) == 0 {
			err := core.Usagef("%s has no task at code to plant a bug in; choose another course, or give labelled answers", req.Course)
			return nil, core.WithAdvice(err, model.SetOption, "answers")
		}
		return audit.Sample(cases, req.Seed, cmp.Or(req.Limit, auditCases)), nil
	}
	path, remove, err := courses.Rereadable(req.Answers)
	if err != nil {
		return nil, err
	}
	defer remove()
	cases, err := audit.AnswerCases(path, func(id string) (model.TaskInfo, error) {
		if i := slices.IndexFunc(tasks, func(t model.TaskInfo) bool { return t.ID == id }); i >= 0 {
			return tasks[i], nil
		}
		return model.TaskInfo{}, errors.New(courses.UnknownTask(req.Course, id, tasks))
	})
	return audit.Sample(cases, req.Seed, req.Limit), err
}

func (svc *CriticService) auditor(ctx context.Context, s *core.Settings, names []string) (*audit.Auditor, error) {
	critics, err := s.Roster.Critics(names)
	if err != nil {
		return nil, core.Usage(err)
	}
	if err := s.ReachCritics(ctx, critics); err != nil {
		return nil, err
	}
	if err := svc.Settings().CanRun(ctx); err != nil {
		return nil, err
	}
	return &audit.Auditor{Executor: s.Runner.Conductor.Executor, Store: svc.Store, Trees: svc.Trees, Critics: critics, Build: core.Build()}, nil
}

// caseJudge returns a function that judges a case with the guidance that a plan on its task would have. Each task is prepared once.
func (svc *CriticService) caseJudge(s *core.Settings, auditor *audit.Auditor, lens string) func(context.Context, audit.Case) (audit.Result, error) {
	base := model.Plan{Critics: auditor.Critics, Guidance: model.Guidance{Lens: model.Lens{Name: lens}}}
	var plans sync.Map
	return func(ctx context.Context, c audit.Case) (audit.Result, error) {
		once, _ := plans.LoadOrStore(c.Task.ID, sync.OnceValues(func() (model.Plan, error) { return svc.auditPlan(ctx, s, c.Task, base) }))
		plan, err := once.(func() (model.Plan, error))()
		if err != nil {
			return audit.Result{}, err
		}
		return auditor.Judge(ctx, c, plan)
	}
}

func (svc *CriticService) auditPlan(ctx context.Context, s *core.Settings, info model.TaskInfo, plan model.Plan) (_ model.Plan, err error) {
	if plan.Task, err = svc.Store.Task(ctx, info.Course, info.ID); err != nil {
		return plan, err
	}
	if err := svc.BriefingSvc.CompletePlan(ctx, &plan); err != nil {
		return plan, err
	}
	if plan.Task.Checks.Runner == "" {
		plan.Task.Checks, err = s.Runner.Validate(ctx, plan.Task)
	}
	if errors.Is(err, batch.ErrInvalid) {
		err = fmt.Errorf("%w: the task is %w", audit.ErrLeftOut, err)
	}
	return plan, err
}

// saveAudit stores the figures so far. With too few cases, a critic keeps its earlier result.
func (svc *CriticService) saveAudit(ctx context.Context, req AuditRequest, critics []model.Worker, records []audit.Record) error {
	var names []string
	for _, critic := range critics {
		names = append(names, critic.Name)
	}
	for i, r := range records {
		who := r.Critic
		if i == len(critics) {
			who = strings.Join(names, "\n")
		} else if critics[i].Kind != model.Prober {
			if err := svc.Store.SetAuditResults(ctx, r.Earned); err != nil {
				return err
			}
		}
		if err := svc.Store.PutAudit(ctx, model.Hash([]string{who, req.Lens, req.Course, req.Answers}), r); err != nil {
			return err
		}
	}
	return nil
}

// CriticRecords lists each critic's latest audit on each set of cases, oldest first. These are
// followed by each critic's figures, by lens, from its reviews of ordinary course attempts.
func (svc *CriticService) CriticRecords(ctx context.Context) ([]audit.Record, error) {
	stored, err := svc.Store.Audits(ctx)
	if err != nil {
		return nil, err
	}
	records := make([]audit.Record, len(stored))
	for i, figures := range stored {
		if err := json.Unmarshal(figures, &records[i]); err != nil {
			return nil, err
		}
	}
	reviews, err := svc.Store.CheckedReviews(ctx)
	var tasks map[bool]int // by whether the work was solved
	for i, r := range reviews {
		if i == 0 || r.Critic != reviews[i-1].Critic || r.Lens != reviews[i-1].Lens {
			records = append(records, audit.Record{Critic: r.Critic, Lens: r.Lens, Source: audit.FromEveryday})
			tasks = map[bool]int{}
		}
		figures := &records[len(records)-1].Checked
		for range r.Times {
			figures.Add(r.Judgement, r.Solved)
		}
		tasks[r.Solved] = r.Tasks
		figures.BoundByTasks(tasks[false], tasks[true])
	}
	return records, err
}

// CheckAudit returns a core.Shortfall that names the critics that failed their audit.
// The prober is on every panel whether asked for or not, so it counts only when it is alone.
func CheckAudit(records []audit.Record) error {
	var failed []string
	for _, r := range records {
		if r.Result == model.AuditFailed && (r.Critic != string(model.Prober) || len(records) == 1) {
			failed = append(failed, r.Critic)
		}
	}
	if len(failed) == 0 {
		return nil
	}
	failure := core.Shortfall(strings.Join(failed, " and ") + " did no better than chance, and cannot earn auto; try another critic, or more cases")
	return core.WithAdvice(failure, model.SetOption, "limit")
}
