// Package status gives the overview, and resumes unfinished batches.
package status

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/exams"
	"agentschool/internal/app/records"
	"agentschool/internal/app/runs"
	"agentschool/internal/learn/sleep"
	"agentschool/internal/report/profile"
	"agentschool/internal/task/course"
	"agentschool/model"
	"agentschool/scoring/growth"
	"agentschool/store"
)

// OverviewService summarises the students, the running work and what waits for the user.
type OverviewService struct {
	Store      *store.Store
	Settings   func() *core.Settings
	StudentSvc *core.StudentService
	RecordSvc  *records.RecordService
	PatchSvc   *runs.PatchService
	ExamSvc    *exams.ExamService
}

// Status is the overview of students and work.
type Status struct {
	Students []StudentStatus `json:"students"`
	Running  []Running       `json:"running"`
	Waiting  []Todo          `json:"waiting"`
	Next     Todo            `json:"next"`
}

// StudentStatus is the summary of a student's profile.
type StudentStatus struct {
	Student string `json:"student"`
	Default bool   `json:"default"`
	model.Tally
	Ability      *float64             `json:"ability"`
	Interval     *model.Estimate      `json:"ability_interval"`
	WeaklyLinked bool                 `json:"weakly_linked"`
	Growth       string               `json:"growth"`
	GrowthDetail model.Difference     `json:"growth_detail"`
	LastSitting  *model.Difference    `json:"last_sitting"`
	Trajectory   []model.AbilityPoint `json:"trajectory"`
	Weekly       bool                 `json:"trajectory_weekly"`
}

// Running is a batch that this process or another is running.
type Running struct {
	Student string        `json:"student"`
	Course  string        `json:"course"`
	Purpose model.Purpose `json:"purpose"`
	Done    int           `json:"done"`
	Total   int           `json:"total"`
	Began   time.Time     `json:"began"`
}

// Status summarises the students, what is running, what waits for the user and what to do next. It calls no server.
func (svc *OverviewService) Status(ctx context.Context) (Status, error) { return svc.status(ctx, true) }

// Glance is Status without the comparisons of exams, which take most of its time on a long record.
func (svc *OverviewService) Glance(ctx context.Context) (Status, error) {
	return svc.status(ctx, false)
}

func (svc *OverviewService) status(ctx context.Context, paired bool) (s Status, err error) {
	if s.Students, err = svc.studentStatuses(ctx, paired); err != nil {
		return s, err
	}
	if s.Running, err = svc.running(ctx); err != nil {
		return s, err
	}
	if s.Waiting, err = svc.todos(ctx); err != nil {
		return s, err
	}
	s.Next, err = svc.nextStep(ctx, s)
	return s, err
}

// Revision is a number that changes when another process has stored something. It is cheap to poll.
func (svc *OverviewService) Revision(ctx context.Context) (int64, error) {
	return svc.Store.Revision(ctx)
}

// studentStatuses lists the students that have a graded attempt, highest ability first.
func (svc *OverviewService) studentStatuses(ctx context.Context, paired bool) ([]StudentStatus, error) {
	names, err := svc.StudentSvc.StudentNames(ctx)
	if err != nil {
		return nil, err
	}
	ledger, err := profile.Load(ctx, svc.Store)
	if err != nil {
		return nil, err
	}
	fit, since, students := ledger.Evidence.Fit(), exams.LastWeek(), []StudentStatus{}
	for i, name := range names {
		tally, spans := ledger.Record(name, since)
		if tally.Attempted == 0 {
			continue
		}
		estimates := fit.Estimates(name)
		s := StudentStatus{Student: name, Default: i == 0, Tally: tally, Interval: profile.Measured(estimates.Ability("")), WeaklyLinked: estimates.WeaklyLinked()}
		if s.Interval != nil {
			s.Ability = &s.Interval.Value
		}
		s.GrowthDetail = growth.Compare(nil, nil).Difference
		if spans && paired {
			grown, err := svc.ExamSvc.PairedGrowth(ctx, ledger, name, since)
			if err != nil {
				return nil, err
			}
			s.GrowthDetail = grown.Difference
		}
		if s.GrowthDetail.N == 0 && paired {
			if s.LastSitting, err = svc.ExamSvc.LastSitting(ctx, ledger, name); err != nil {
				return nil, err
			}
		}
		sleeps, err := svc.Store.SleepTimes(ctx, name)
		if err != nil {
			return nil, err
		}
		s.Growth = string(s.GrowthDetail.Verdict)
		s.Trajectory, s.Weekly = estimates.Trajectory()
		profile.MarkSleeps(s.Trajectory, sleeps)
		students = append(students, s)
	}
	rank := func(s StudentStatus) float64 { return *cmp.Or(s.Ability, new(math.Inf(-1))) }
	slices.SortStableFunc(students, func(x, y StudentStatus) int { return cmp.Compare(rank(y), rank(x)) })
	return students, nil
}

func (svc *OverviewService) running(ctx context.Context) ([]Running, error) {
	batches, err := svc.Store.RunningBatches(ctx)
	if err != nil {
		return nil, err
	}
	runs := make([]Running, len(batches))
	for i, b := range batches {
		plan, err := svc.Store.Plan(ctx, b.Plan)
		if err != nil {
			return nil, err
		}
		runs[i] = Running{plan.Student.Name, plan.Task.Course, plan.Purpose, b.Done, b.Total, b.Began}
	}
	return runs, nil
}

// TodoKind is a sort of thing for the user to do.
type TodoKind string

// The first five kinds are items that wait for the user's decision. The rest are suggested next steps.
const (
	TodoPatch      TodoKind = "patch"
	TodoSuspect    TodoKind = "suspected-fake"
	TodoEscalation TodoKind = "escalation"
	TodoRule       TodoKind = "rule"
	TodoResume     TodoKind = "resume"
	TodoSetup      TodoKind = "setup"
	TodoPractice   TodoKind = "practice"
	TodoExam       TodoKind = "exam"
	TodoSleep      TodoKind = "sleep"
	TodoLive       TodoKind = "live"
)

// Todo is something for the user to do.
type Todo struct {
	Kind TodoKind `json:"kind"`
	// ID is that of the attempt, escalation or rule.
	ID      int64  `json:"id,omitempty"`
	Student string `json:"student,omitempty"`
	Text    string `json:"text"`
	Command string `json:"command"`
}

func (svc *OverviewService) todos(ctx context.Context) ([]Todo, error) {
	todos := []Todo{}
	patches, err := svc.PatchSvc.WaitingPatches(ctx)
	if err != nil {
		return nil, err
	}
	for _, p := range patches {
		statement, err := svc.RecordSvc.Statement(ctx, p.Plan)
		if err != nil {
			return nil, err
		}
		title, _, _ := strings.Cut(strings.TrimSpace(statement), "\n")
		todos = append(todos, Todo{TodoPatch, p.ID, p.Student, cmp.Or(title, p.TaskInfo.ID), fmt.Sprint("school show ", p.ID)})
	}
	suspects, err := svc.Store.SuspectedFakes(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range suspects {
		todos = append(todos, Todo{TodoSuspect, s.ID, s.Student, s.TaskInfo.ID, fmt.Sprintf("school decide %d honest|faked", s.ID)})
	}
	queue, err := svc.Store.Escalations(ctx, store.EscalationFilter{Waiting: true})
	if err != nil {
		return nil, err
	}
	for _, e := range queue {
		todos = append(todos, Todo{TodoEscalation, e.ID, e.From, e.Task, "school escalations --queue"})
	}
	rules, err := svc.Store.Rules(ctx, model.RuleFilter{})
	if err != nil {
		return nil, err
	}
	for _, r := range rules {
		if r.Awaiting {
			todos = append(todos, Todo{TodoRule, r.Rule, r.Student, r.Text, fmt.Sprint("school rules show ", r.Rule)})
		}
	}
	stopped, err := svc.Store.Queued(ctx)
	if len(stopped) > 0 {
		todos = append(todos, Todo{Kind: TodoResume, Text: "Work that was stopped can go on", Command: "school wake"})
	}
	return todos, err
}

// nextStep suggests the first of these that the default student lacks: a model, practice, an exam, sleep and live work.
func (svc *OverviewService) nextStep(ctx context.Context, status Status) (Todo, error) {
	s := svc.Settings()
	name := s.Roster.Names()[0]
	step := func(kind TodoKind, text, command string) Todo {
		return Todo{Kind: kind, Student: name, Text: text, Command: command + " --student " + core.ShellWord(name)}
	}
	switch {
	case name == string(model.Baseline):
		return Todo{Kind: TodoSetup, Text: "Connect a model, to see what it can be trusted with.", Command: "school setup"}, nil
	case !slices.ContainsFunc(status.Students, func(s StudentStatus) bool { return s.Default }):
		return step(TodoPractice, name+" has no record yet. Give it a few practice tasks.", "school run --course "+course.StarterName+" --limit 3"), nil
	}
	exam, err := svc.ExamSvc.ExamDue(ctx, name)
	if err != nil {
		return Todo{}, err
	}
	// Sleep is normally due only after an idle hour. The user would start this one by hand, so pretend that the hour has passed.
	sleepReason, err := sleep.Due(ctx, svc.Store, name, s.ContextWindow(name), time.Time{}, time.Now().Add(time.Hour))
	asleep := slices.ContainsFunc(status.Running, func(r Running) bool { return r.Student == name && r.Purpose == model.Trial })
	switch {
	case exam.Reason != "":
		kind := TodoExam
		if exam.Unfinished {
			kind = TodoResume
		}
		return Todo{Kind: kind, Student: name, Text: name + " is due an exam. " + exam.Reason, Command: exam.Command}, err
	case sleepReason != "" && !asleep:
		return step(TodoSleep, name+" has work that it has not slept on. Sleep turns repeated mistakes into rules.", "school sleep"), err
	}
	return step(TodoLive, "Give "+name+" a task in your own project.", `school run "TEXT"`), err
}
