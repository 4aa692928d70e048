// Package app opens the database and wires the services that the front ends call. It holds no logic.
//
// The services are in the packages below it. Each imports only those listed before it:
//
//	core        settings, the current project, the library and the students
//	records     stored attempts, plans and escalations
//	guidance    the roles, lens, rules and memory that a plan is given
//	courses     courses, and results made elsewhere
//	invariants  invariants, and conflicts between them
//	upkeep      setup, doctor, backup and prune
//	runs        practice, live tasks, reviews, retries, plan corrections and patches
//	exams       exams, ablations, growth and audits of critics
//	assess      the map, the advice, assessments and the report card
//	everyday    connected coding agents: their settings, their work and their tools
//	rules       rules, their trials, sleep and the memory search
//	status      the overview, and the queue of unfinished batches
package app

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"agentschool/internal/agent/roster"
	"agentschool/internal/app/assess"
	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/everyday"
	"agentschool/internal/app/exams"
	"agentschool/internal/app/guidance"
	"agentschool/internal/app/invariants"
	"agentschool/internal/app/records"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/runs"
	"agentschool/internal/app/status"
	"agentschool/internal/app/upkeep"
	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/sandbox"
	"agentschool/internal/loop/batch"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/loop/executor"
	"agentschool/scoring"
	"agentschool/store"
)

// App is the open application. It embeds every service, and is safe for concurrent use.
type App struct {
	*core.ProjectService
	*core.LibraryService
	*core.StudentService
	*records.RecordService
	*guidance.BriefingService
	*courses.CourseService
	*upkeep.StorageService
	*upkeep.SetupService
	*runs.PatchService
	*runs.PlanService
	*invariants.InvariantService
	*runs.LiveService
	*runs.PracticeService
	*exams.ExamService
	*exams.CriticService
	*assess.TrustService
	*everyday.EverydayService
	*rules.RuleService
	*rules.SleepService
	*status.QueueService
	*status.OverviewService

	places  config.Places
	store   *store.Store
	sandbox *sandbox.Sandbox
	grader  *scoring.Grader
	trees   *repo.Trees
	cluster core.Cluster // nil on one machine

	// settings is replaced whenever the config changes, even while work is running.
	settings atomic.Pointer[core.Settings]
	// attended is set when a person can answer questions.
	attended atomic.Bool
	// recording labels the temporary home of the demo.
	recording string
}

// Open reads the config and opens the database, creating it on the first run.
func Open(ctx context.Context, places config.Places) (*App, error) {
	c, err := config.Load(places.ConfigFile())
	if err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		dir = "." // it may have been deleted, and most commands need no project
	}
	a := &App{places: places, sandbox: sandbox.New(places.Cache), trees: repo.NewTrees(places.Data, places.Cache)}
	a.grader = scoring.Remembering(a.sandbox, scoring.Memory{Folder: filepath.Join(places.Cache, "suites"), Build: core.Build(), Stamp: a.sandbox.Stamp})
	if a.store, err = store.Open(ctx, places.Database()); err != nil {
		return nil, err
	}
	a.wireServices(dir)
	a.OpenBackends(c)
	a.useConfig(c)
	if err := a.InstallStarter(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Attend records that a person is present to answer questions, which are sent as Asked events.
func (a *App) Attend() { a.attended.Store(true) }

// UseCluster sends work to a cluster from now on. Call it before any work has begun.
func (a *App) UseCluster(c core.Cluster) {
	a.cluster = c
	a.useConfig(a.settings.Load().Config)
}

// Close closes the application once its work has ended.
func (a *App) Close() error {
	a.CloseBackends()
	if a.trees.Release() {
		a.Tidy()
	}
	return errors.Join(a.sandbox.Close(), a.store.Close(), a.removeRecording())
}

func (a *App) wireServices(dir string) {
	settings := a.settings.Load
	a.ProjectService = &core.ProjectService{
		WorkingDir: dir, Places: a.places, Store: a.store, Trees: a.trees, Settings: settings, Attended: a.attended.Load,
	}
	a.LibraryService = &core.LibraryService{Places: a.places, Store: a.store, Reload: a.reloadConfig, ProjectSvc: a.ProjectService}
	a.StudentService = &core.StudentService{Store: a.store, Settings: settings}
	a.RecordService = &records.RecordService{Store: a.store, ProjectSvc: a.ProjectService, StudentSvc: a.StudentService}
	a.BriefingService = &guidance.BriefingService{
		Places: a.places, Store: a.store, Trees: a.trees, Settings: settings,
		ProjectSvc: a.ProjectService, LibrarySvc: a.LibraryService,
	}
	a.CourseService = &courses.CourseService{
		Store: a.store, Trees: a.trees, Sandbox: a.sandbox, Grader: a.grader, Settings: settings,
		ProjectSvc: a.ProjectService, StudentSvc: a.StudentService,
	}
	a.StorageService = &upkeep.StorageService{
		Places: a.places, Store: a.store, Trees: a.trees, Opened: time.Now(),
		RecordSvc: a.RecordService,
	}
	a.SetupService = &upkeep.SetupService{
		Places: a.places, Store: a.store, Sandbox: a.sandbox, Grader: a.grader, Settings: settings, Reload: a.reloadConfig,
		ProjectSvc: a.ProjectService,
	}
	a.PatchService = &runs.PatchService{
		Store: a.store, Trees: a.trees, Sandbox: a.sandbox, Grader: a.grader, Settings: settings,
		ProjectSvc: a.ProjectService, RecordSvc: a.RecordService,
	}
	a.PlanService = &runs.PlanService{
		Places: a.places, Store: a.store, Trees: a.trees, Grader: a.grader, Settings: settings,
		RecordSvc: a.RecordService, BriefingSvc: a.BriefingService, PatchSvc: a.PatchService,
	}
	a.InvariantService = &invariants.InvariantService{
		Places: a.places, Store: a.store, Trees: a.trees, Sandbox: a.sandbox, Settings: settings, Attended: a.attended.Load,
		ProjectSvc: a.ProjectService, LibrarySvc: a.LibraryService, RecordSvc: a.RecordService, PlanSvc: a.PlanService,
	}
	a.LiveService = &runs.LiveService{
		Trees: a.trees, Grader: a.grader, Settings: settings,
		ProjectSvc: a.ProjectService, LibrarySvc: a.LibraryService, StorageSvc: a.StorageService,
		PlanSvc: a.PlanService, InvariantSvc: a.InvariantService, RecordSvc: a.RecordService,
	}
	a.PracticeService = &runs.PracticeService{
		Store: a.store, Settings: settings,
		StudentSvc: a.StudentService, CourseSvc: a.CourseService, InvariantSvc: a.InvariantService,
	}
	a.ExamService = &exams.ExamService{
		Store: a.store, Settings: settings,
		ProjectSvc: a.ProjectService, LibrarySvc: a.LibraryService, StudentSvc: a.StudentService, CourseSvc: a.CourseService,
	}
	a.CriticService = &exams.CriticService{
		Store: a.store, Trees: a.trees, Settings: settings,
		BriefingSvc: a.BriefingService, CourseSvc: a.CourseService,
	}
	a.TrustService = &assess.TrustService{
		Places: a.places, Store: a.store, Settings: settings, Reload: a.reloadConfig,
		ProjectSvc: a.ProjectService, StudentSvc: a.StudentService, CourseSvc: a.CourseService, ExamSvc: a.ExamService,
	}
	a.EverydayService = &everyday.EverydayService{
		Places: a.places, Store: a.store, Trees: a.trees, Settings: settings,
		ProjectSvc: a.ProjectService, RecordSvc: a.RecordService, LiveSvc: a.LiveService, TrustSvc: a.TrustService,
	}
	a.RuleService = &rules.RuleService{
		Store: a.store, Settings: settings,
		ProjectSvc: a.ProjectService, StudentSvc: a.StudentService, BriefingSvc: a.BriefingService, CourseSvc: a.CourseService,
	}
	a.SleepService = &rules.SleepService{
		Store: a.store, Trees: a.trees, Grader: a.grader, Settings: settings,
		LibrarySvc: a.LibraryService, StudentSvc: a.StudentService, RuleSvc: a.RuleService,
		PracticeSvc: a.PracticeService, ExamSvc: a.ExamService,
	}
	a.QueueService = &status.QueueService{
		Places: a.places, Store: a.store, Trees: a.trees, Settings: settings,
		ProjectSvc: a.ProjectService, BriefingSvc: a.BriefingService, LiveSvc: a.LiveService,
		PracticeSvc: a.PracticeService, ExamSvc: a.ExamService, RuleSvc: a.RuleService,
	}
	a.OverviewService = &status.OverviewService{
		Store: a.store, Settings: settings,
		StudentSvc: a.StudentService, RecordSvc: a.RecordService, PatchSvc: a.PatchService, ExamSvc: a.ExamService,
	}
}

// useConfig rebuilds everything that depends on the config, and swaps in the new settings.
func (a *App) useConfig(c config.Config) {
	a.sandbox.Force(cmp.Or(os.Getenv("SCHOOL_SANDBOX"), c.Sandbox))
	workers := roster.New(c, a.places)
	var exec conductor.Executor = &executor.Executor{Roster: workers, Trees: a.trees, Secrets: a.trees, Sandbox: a.sandbox, Grader: a.grader}
	if a.cluster != nil {
		workers.Elsewhere = a.cluster.Reach
		exec = a.cluster.Executor(exec, a.trees)
	}
	runner := batch.Runner{Store: a.store, Complete: a.CompleteLadder, Refresh: a.LoadNotes, Conductor: &conductor.Conductor{
		Store:    a.store,
		Executor: exec,
		Briefer:  a.Briefer(c),
		Router:   batch.Router{Store: a.store, Now: time.Now, Rand: rand.Float64, Chance: a.ChanceOfSolving, BreakEven: a.BreakEven},
		Children: guidance.ChildStore{BriefingService: a.BriefingService},
		Now:      time.Now,
		Keys:     workers.Keys(),
	}}
	a.settings.Store(&core.Settings{Config: c, Roster: workers, Runner: runner, Cluster: a.cluster, Sandbox: a.sandbox})
}

func (a *App) reloadConfig() error {
	c, err := config.Load(a.places.ConfigFile())
	if err == nil {
		a.useConfig(c)
	}
	return err
}
