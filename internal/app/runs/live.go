// Package runs starts work and handles its results: practice, live tasks, reviews, retries, plan corrections and patches.
package runs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/invariants"
	"agentschool/internal/app/records"
	"agentschool/internal/app/upkeep"
	"agentschool/internal/code/workkind"
	"agentschool/internal/host/repo"
	"agentschool/internal/host/secret"
	"agentschool/internal/loop/batch"
	"agentschool/internal/task/course"
	"agentschool/internal/task/intake"
	"agentschool/internal/text/textfile"
	"agentschool/model"
	"agentschool/scoring"
)

// LiveService runs tasks on the user's own project, and reviews changes to it.
type LiveService struct {
	Trees        *repo.Trees
	Grader       *scoring.Grader
	Settings     func() *core.Settings
	ProjectSvc   *core.ProjectService
	LibrarySvc   *core.LibraryService
	StorageSvc   *upkeep.StorageService
	PlanSvc      *PlanService
	InvariantSvc *invariants.InvariantService
	RecordSvc    *records.RecordService
}

// LiveRun asks for work on the current project. Zero values are the defaults.
type LiveRun struct {
	core.RunOptions
	// Text is a statement, or the JSON that `gh issue list` writes.
	Text   string
	Action string
	// Tests names the targets. ApproveTest asks the user, with an Asked event, to approve any test that the teacher writes.
	Tests       []string
	ApproveTest bool
	Domain      string
	Level       int
	// NoEscalate stops tasks from being passed to the next student on the ladder.
	NoEscalate bool
	// Given is the user's own output for some phases, at most one of each kind. Models do only the phases after the
	// last given one. If Action is empty, it is "feature" when an analysis or a plan is given, and otherwise "fix".
	Given []model.Material `json:",omitempty"`
	// OnePhase stops the plan after each phase, until it is resumed.
	OnePhase bool `json:",omitempty"`
	// masked names the given files in which secrets were replaced with placeholders.
	masked []string
}

// RunLive attempts live tasks on a snapshot of the working tree. It changes the user's files only if the gate decides auto.
func (svc *LiveService) RunLive(ctx context.Context, run LiveRun, sink model.Sink) error {
	s := svc.Settings()
	s.Roster.Keys().HideIn(&run)
	core.NotifyWithheld(model.Withheld{Masked: run.masked}, sink)
	if run.Action = cmp.Or(run.Action, defaultAction(run.Given)); strings.EqualFold(run.Action, model.ReviewAction) {
		return svc.runReview(ctx, run, sink)
	}
	if strings.TrimSpace(run.Text) == "" && len(run.Given) > 0 {
		run.Text = "Do what " + run.Given[len(run.Given)-1].Name + " sets out."
	}
	requests, err := course.Requests(run.Text)
	if err != nil {
		return core.Usage(err)
	}
	if len(requests) > 1 && len(run.Given) > 0 {
		return core.Usagef("%s can be for one task only, and there are %d; run that task by itself", run.Given[0].Name, len(requests))
	}
	if err := core.CheckLevel(run.Level); err != nil {
		return err
	}
	defer svc.StorageSvc.TidyHourly()
	p, err := svc.ProjectSvc.Snapshot(ctx)
	if err != nil {
		return err
	}
	core.NotifyWithheld(p.Tree.Withheld, sink)
	if err := svc.ProjectSvc.OfferNeighbours(ctx, p.ID(), &p.Workspace, sink); err != nil {
		return err
	}
	plan, stages, err := svc.livePlan(ctx, run, p, sink)
	if err != nil {
		return err
	}
	if err := svc.InvariantSvc.AttachInvariants(ctx, &plan, run.PlanInvariants, invariants.Locate(p), run.ResumeKey == "", sink); err != nil {
		return err
	}
	if err := svc.checkNamed(ctx, plan.Task, p.Workspace, run, sink); err != nil {
		return err
	}
	items := make([]batch.Item, len(requests))
	for i, r := range requests {
		own := plan
		own.Task.ID, own.Task.Statement, own.Stages = r.Name, r.Statement, stages
		own.Task.WorkType, own.Task.Part = workkind.Type(r.Statement), workkind.Named(r.Statement, p.Workspace.Listing)
		if len(stages) == 1 {
			own = own.ForStage(stages[0])
		}
		items[i] = batch.Item{Task: r.Name, Plan: own}
	}
	return s.Runner.Run(ctx, batch.Request{
		Key: model.Hash([]any{run, plan, stages, p.Tree}), Jobs: s.JobsFor(run.RunOptions, plan), Budget: run.Budget,
		Again: run.Saved("Live", run, plan.Student, svc.ProjectSvc.WorkingDir), Resumes: run.ResumeKey,
		Items: core.Items(items...),
	}, svc.PlanSvc.withFollowUp(ctx, true, sink))
}

// checkNamed refuses a named test that cannot be a target, before anything is stored or any model is called.
func (svc *LiveService) checkNamed(ctx context.Context, task model.Task, ws model.Workspace, run LiveRun, sink model.Sink) error {
	if len(run.Tests) == 0 || run.ResumeKey != "" {
		return nil
	}
	core.Notify(sink, "Looking for the tests that you named.")
	_, err := svc.Grader.Aim(ctx, ws, task, run.Tests)
	if _, misnamed := errors.AsType[scoring.NamingError](err); misnamed {
		return core.Usage(err)
	}
	return ctx.Err() // the plan will meet any other failure again, and record it
}

// livePlan returns the template for all plans of a run, and the stages of their action.
func (svc *LiveService) livePlan(ctx context.Context, run LiveRun, p core.Snapshot, sink model.Sink) (plan model.Plan, stages []model.Stage, err error) {
	s := svc.Settings()
	action, err := svc.LibrarySvc.ActionIn(p.Workspace, run.Action)
	if err != nil {
		return plan, nil, err
	}
	if stages, err = stagesOf(action, run.Given); err != nil {
		return plan, nil, err
	}
	for _, m := range run.Given {
		if err := checkMaterial(m, p.Workspace); err != nil {
			return plan, nil, err
		}
	}
	if plan, err = newLivePlan(ctx, s, run, stages, sink); err != nil {
		return plan, nil, err
	}
	plan.Action, plan.Purpose, plan.OnePhase = action.Name, model.Live, run.OnePhase
	plan.Aim = model.Targeting{Tests: run.Tests, Approve: run.ApproveTest}
	if run.Student == "" && len(stages) == 1 && plan.Student.Prompted() {
		if plan.SearchFirst, err = s.Roster.Student(string(model.Baseline)); err != nil {
			return plan, nil, err
		}
	}
	learner := plan.Student
	if learner.Kind == model.Imported {
		learner = model.Worker{} // the user supplied the work, so there is no student model to use as the teacher
	}
	if plan.Aim.Teacher, err = s.Roster.Teacher(learner); err != nil {
		return plan, nil, err
	}
	plan.Task = model.Task{Tree: p.Tree, Command: p.Config.Test, Lints: p.Config.Checks, TaskInfo: model.TaskInfo{
		Course: model.LiveCourse, Split: model.PracticeSplit, Domain: strings.ToLower(run.Domain), Level: run.Level, Language: p.Language(),
	}}
	if err := assignWorkers(ctx, s, plan, stages, sink); err != nil {
		return plan, nil, err
	}
	var children []model.Plan
	for _, stage := range stages {
		child := plan.ForStage(stage)
		children = append(children, child)
		if _, err := svc.Settings().Runnable(ctx, []model.TaskInfo{child.Task.TaskInfo}, child.Student, sink); err != nil {
			return plan, nil, err
		}
	}
	return plan, stages, s.CheckBudget(run.Budget, sink, children...)
}

// runReview runs ReviewChange as a live run, on the given patch or else on all uncommitted work.
func (svc *LiveService) runReview(ctx context.Context, run LiveRun, sink model.Sink) error {
	review := ReviewRun{Statement: run.Text, Critics: run.Critics, Lens: run.Lens, PlanInvariants: run.PlanInvariants}
	for _, m := range run.Given {
		if m.Kind != model.Code || review.Patch != "" {
			return core.Usagef("review takes one patch, and not %s; the action feature grades an analysis or a plan too", m.Name)
		}
		review.Patch, review.Author = m.Text, model.User
	}
	ctx, cancel := run.Budget.Deadline(ctx, time.Now())
	defer cancel()
	r, err := svc.ReviewChange(ctx, review, sink)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	info := model.PlanInfo{ID: r.Plan, Action: model.ReviewAction, State: model.PlanDone, Gate: r.Gate, Attempt: r.ID}
	err = r.Check()
	if _, fails := errors.AsType[core.Shortfall](err); fails {
		info.State, info.Why = model.PlanStopped, r.Objections[0]
		core.Notify(sink, "The change fails its review: %s", strings.Join(r.Objections, "\n"))
	} else if err != nil {
		return err
	}
	sink(model.Event{Kind: model.PlanEnded, Total: 1, Task: r.TaskInfo.ID, Plan: &info})
	return nil
}

// LiveRequest is a live run as the user typed it, before Intake has chosen its action.
type LiveRequest struct {
	LiveRun
	// With names the files that hold the user's own analysis, plan or patch.
	With []string
	// Choice is the letter of the option chosen for an IntakeQuestion. Detail is any further input that the option needs.
	Choice, Detail string

	read []intake.Piece
}

// Intake turns a request into a run, or fails with an *intake.Question. It calls no server.
// The request keeps the text of its files for the call that answers the question, since a pipe can be read only once.
func (svc *LiveService) Intake(ctx context.Context, r *LiveRequest) (LiveRun, error) {
	for _, path := range r.With[len(r.read):] {
		text, err := readMaterial(path)
		if err != nil {
			return LiveRun{}, err
		}
		r.read = append(r.read, intake.Piece{Name: path, Text: text})
	}
	var names []string
	if strings.Contains(r.Text, "/") {
		actions, _, err := svc.LibrarySvc.Actions(ctx)
		if err != nil {
			return LiveRun{}, err
		}
		for _, action := range actions {
			names = append(names, action.Name)
		}
	}
	route, err := intake.Decide(intake.Request{Text: r.Text, Action: r.Action, With: r.read, Choice: r.Choice, Detail: r.Detail}, names)
	if q, asks := errors.AsType[*intake.Question](err); asks {
		return LiveRun{}, q
	} else if err != nil {
		return LiveRun{}, core.Usage(err)
	}
	run := r.LiveRun
	run.Action, run.Text, run.Given = route.Action, route.Text, route.Given
	return run, svc.maskMaterial(&run, r.read)
}

// maskMaterial replaces the secrets in the given files with placeholders. It skips patches, since a masked patch would not apply.
func (svc *LiveService) maskMaterial(run *LiveRun, pieces []intake.Piece) (err error) {
	texts := []*string{&run.Text}
	for i, m := range run.Given {
		if m.Kind != model.Code {
			texts = append(texts, &run.Given[i].Text)
		}
	}
	for _, p := range pieces {
		secrets := secret.Find(p.Name, p.Text)
		for _, text := range texts {
			if !slices.ContainsFunc(secrets, func(value string) bool { return strings.Contains(*text, value) }) {
				continue
			}
			if *text, err = svc.Trees.MaskText(*text, secrets); err != nil {
				return err
			}
			run.masked = slices.Compact(append(run.masked, p.Name))
		}
	}
	return nil
}

func readMaterial(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return "", core.Usagef("%s is a folder; name each file of material by itself", path)
	}
	if secret.Credentials(filepath.Base(path)) {
		return "", core.Usagef("%s is named as a file of secrets, so it is not sent or stored; give a copy of the part that matters, under another name", path)
	}
	text, err := textfile.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", core.Usagef("there is no file %s; material is given by the path of a file that holds it", path)
	case err != nil:
		return "", core.Usage(err)
	case strings.TrimSpace(text) == "":
		return "", core.Usagef("%s is empty; fill it, or leave it out", path)
	}
	return text, nil
}
