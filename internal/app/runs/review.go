package runs

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"agentschool/internal/agent/llm"
	"agentschool/internal/app/core"
	"agentschool/internal/code/edit"
	"agentschool/internal/config"
	"agentschool/internal/loop/batch"
	"agentschool/internal/loop/conductor"
	"agentschool/internal/loop/executor"
	"agentschool/model"
	"agentschool/scoring"
)

// defaultReviewTime limits a review for which no time is given.
const defaultReviewTime = 15 * time.Minute

// ReviewRun asks for a review of a change to the current project. The change is the one between two stored trees, or
// a patch's text, or commits, or what is staged, or by default all uncommitted work.
type ReviewRun struct {
	From, To       *model.Tree
	Patch, Commits string
	Staged         bool
	// Name, if set, is the id of the review's task, and Marks are put on that task.
	Name  string
	Marks []model.Mark
	// Statement says what the change is for. The default is its commits' messages.
	Statement string
	// Author is the student name to store the attempt under. Family is the family of the model that wrote the change.
	Author, Family string
	Critics        []string
	Lens           string
	core.PlanInvariants
	// Strict also fails a change on a critic's unproven verdict, or on a flag.
	Strict bool
	// SameBehaviour fails a change on any difference in behaviour.
	SameBehaviour bool
	// TestGaps also looks for what the tests miss in the changed lines, which takes several more runs of them.
	TestGaps bool
	// MaxTime is how long the review may take. What is left then is reported as unchecked.
	MaxTime time.Duration
}

// ErrNoChange reports that there is nothing to review.
var ErrNoChange = errors.New("there is no change to review; edit a file, or name a patch or a range of commits")

// ReviewChange has the panel review a change, and runs the tests on it. The project's settings are those of the change's base.
func (svc *LiveService) ReviewChange(ctx context.Context, run ReviewRun, sink model.Sink) (Reviewed, error) {
	ctx = executor.WithDeadline(ctx, time.Now().Add(cmp.Or(run.MaxTime, defaultReviewTime)))
	s := svc.Settings()
	p, err := svc.ProjectSvc.FindProject(ctx)
	if err != nil {
		return Reviewed{}, err
	}
	change, err := svc.proposal(ctx, p, run)
	if err != nil {
		return Reviewed{}, err
	}
	if err := change.dropSecrets(s.Roster.Keys(), sink); err != nil {
		return Reviewed{}, err
	}
	if len(change.files) == 0 {
		return Reviewed{}, ErrNoChange
	}
	plan, err := reviewPlan(ctx, s, run, sink)
	if err != nil {
		return Reviewed{}, err
	}
	if err := svc.InvariantSvc.AttachToChange(ctx, &plan, run.PlanInvariants, p, change.base, sink); err != nil {
		return Reviewed{}, err
	}
	if err := svc.planChange(ctx, &plan, change, sink); err != nil {
		return Reviewed{}, err
	}
	if plan.Guidance.Rules, err = svc.RecordSvc.Store.Checks(ctx, p.ID()); err != nil {
		return Reviewed{}, err
	}
	plan.Task.ID, plan.Task.Marks, plan.Task.Checks.Gaps = cmp.Or(run.Name, plan.Task.ID), run.Marks, run.TestGaps
	plan.Task.Statement = s.Roster.Keys().Hide(cmp.Or(run.Statement, change.message, model.NoStatement))
	key := model.Hash([]any{plan, plan.Task.Tree, plan.Task.Statement})
	ended, err := s.RunOne(ctx, key, batch.Item{Task: plan.Task.ID, Plan: plan}, sink)
	if err != nil {
		return Reviewed{}, err
	}
	if ended.Attempt == nil {
		return Reviewed{}, errors.New(ended.Text)
	}
	return svc.StoredReview(ctx, ended.Attempt.ID, run)
}

// StoredReview returns the result of an earlier review, or of any attempt's reviews. Of the request, only Strict and
// SameBehaviour matter.
func (svc *LiveService) StoredReview(ctx context.Context, attempt int64, run ReviewRun) (Reviewed, error) {
	t, plan, err := svc.RecordSvc.TranscriptAndPlan(ctx, attempt)
	if err != nil {
		return Reviewed{}, err
	}
	return judgeChange(t.Attempt, conductor.Case(plan, t.Records), run), nil
}

func reviewPlan(ctx context.Context, s *core.Settings, run ReviewRun, sink model.Sink) (plan model.Plan, err error) {
	plan = s.PlanDefaults()
	plan.Action, plan.Purpose, plan.Policy.Auto = model.ReviewAction, model.Live, false
	plan.Guidance.Lens.Name = run.Lens
	if config.BuiltIn(run.Author) {
		err := core.Usagef("%q is a built-in name, whose record must stay its own; give the author another, and name its family", run.Author)
		return plan, core.WithAdvice(err, model.SetOption, "family "+run.Author)
	}
	plan.Student = s.Roster.Imported(cmp.Or(run.Author, "author"))
	plan.Student.Family = cmp.Or(llm.Family(run.Family, ""), strings.ToLower(run.Family), plan.Student.Family)
	if plan.Critics, err = s.Roster.Critics(run.Critics); err != nil {
		return plan, core.Usage(err)
	}
	if err := core.CheckFamilies(plan.Student, plan.Critics, func(model.Event) {}); err != nil {
		return plan, err
	}
	if plan.Student.Family == "" && len(plan.Critics) > 1 {
		core.NotifyWithAdvice(sink, "If a model wrote this change, no critic of its family should review it: name the family", model.SetOption, "family")
	}
	return plan, s.ReachCritics(ctx, plan.Critics)
}

// planChange turns a change into a plan's task and answer. The change's own tests count, unlike a student's, so they
// go into the starting tree.
func (svc *LiveService) planChange(ctx context.Context, plan *model.Plan, change proposal, sink model.Sink) error {
	ws, err := svc.Trees.Open(ctx, change.base)
	if err != nil {
		return err
	}
	settings, err := config.LoadProject(ws)
	if err != nil {
		return err
	}
	action, err := svc.LibrarySvc.ActionIn(ws, model.ReviewAction)
	if err != nil {
		return err
	}
	plan.Phase = action.Phases[0]
	if err := svc.ProjectSvc.OfferNeighbours(ctx, change.base.Project, &ws, sink); err != nil {
		return err
	}
	parts, task := scoring.SplitChange(ws, change.files), settings.Task()
	task.TaskInfo = model.TaskInfo{
		Course: model.LiveCourse, ID: "review-" + change.name, Kind: model.Code, Split: model.PracticeSplit, Language: scoring.Language(change.files.Paths()),
	}
	task.Tree = change.base
	task.Tree.Files, task.Checks = parts.Tests, svc.Grader.ChangeSuites(ctx, ws, task, parts)
	plan.Task, plan.Answer = task, &model.Answer{Patch: new(edit.Diff(ws.With(parts.Tests), parts.Code))}
	return nil
}
