package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/code/edit"
	"agentschool/internal/host/repo"
	"agentschool/internal/loop/batch"
	"agentschool/internal/loop/conductor"
	"agentschool/model"
	"agentschool/scoring"
)

// RetryRequest asks for an attempt's task to be tried again, by default with the same student and critics.
type RetryRequest struct {
	core.RunOptions
	Attempt int64
	// Hint is advice for the student. From then on, its attempts on the task or a sibling do not count toward its ability.
	Hint string
	// Escalate gives the task to the next student on the ladder.
	Escalate bool
}

// Retry makes another attempt, and tells its student what the earlier one showed. A person starts from the earlier attempt's files.
func (svc *PlanService) Retry(ctx context.Context, r RetryRequest, sink model.Sink) error {
	t, earlier, err := svc.RecordSvc.TranscriptAndPlan(ctx, r.Attempt)
	if err != nil {
		return err
	}
	hint := svc.Settings().Roster.Keys().Hide(strings.TrimSpace(r.Hint))
	if err := checkRetry(t.Attempt, earlier, hint); err != nil {
		return err
	}
	if r.Student, err = svc.retryStudent(r, earlier.Student); err != nil {
		return err
	}
	if earlier.Parent != 0 {
		return svc.takeStep(ctx, earlier, t.Attempt, r.Student, sink)
	}
	if len(r.Critics) == 0 && !r.NoReview {
		r.NoReview = len(earlier.Critics) == 0
		for _, critic := range earlier.Critics {
			r.Critics = append(r.Critics, critic.Name)
		}
	}
	plan, err := svc.successor(ctx, t, earlier, r.RunOptions, sink)
	if err != nil {
		return err
	}
	if hint != "" && plan.Student.Kind == model.Baseline {
		return core.WithAdvice(core.Usagef("baseline is not a model and reads no hint; give the task to another student"), model.SetOption, "student")
	}
	plan.Hint = strings.TrimSpace(plan.Hint + "\n" + hint)
	if _, work := conductor.Result(earlier, t.Records); plan.Student.Kind == model.Human && len(work.Files) > 0 {
		plan.Draft, plan.Learned = work.Files, strings.TrimSpace("The files hold the work of "+t.Attempt.Student+".\n"+t.Attempt.Feedback)
	}
	if plan.Purpose == model.Live {
		sink = svc.withFollowUp(ctx, true, sink)
	}
	return svc.runSuccessor(ctx, r.Attempt, plan, sink)
}

func checkRetry(attempt model.Attempt, plan model.Plan, hint string) error {
	switch {
	case attempt.Plan == 0:
		return core.Usagef("attempt %d is an imported result, and has no task to try again", attempt.ID)
	case plan.Pruned && plan.Purpose == model.Live:
		return fmt.Errorf("attempt %d was pruned, with the files that it started from; run its task again", attempt.ID)
	case plan.Action == model.ReviewAction:
		return core.Usagef("attempt %d reviews a change of yours; fix the change, and review it again", attempt.ID)
	case attempt.Split != model.PracticeSplit || plan.Purpose == model.Trial || plan.Purpose == model.Exam:
		return core.Usagef("attempt %d measures its student, and help would spoil the measure; tutor practice or live work", attempt.ID)
	case plan.Parent != 0 && hint != "":
		err := core.Usagef("attempt %d is a part of plan %d; steer that with an invariant", attempt.ID, plan.Parent)
		return core.WithAdvice(err, model.AddInvariant, plan.Parent)
	}
	return nil
}

func (svc *PlanService) retryStudent(r RetryRequest, earlier model.Worker) (string, error) {
	next := svc.Settings().Students[earlier.Name].EscalateTo
	switch {
	case r.Escalate && r.Student != "":
		return "", core.Usagef("escalating and naming a student both say who is next; leave one out")
	case r.Escalate && next == "":
		err := core.Usagef("nobody is above %s; give it an `escalate_to` in config.yaml, or name a student", earlier.Name)
		return "", core.WithAdvice(err, model.SetOption, "student")
	case r.Escalate:
		return next, nil
	case r.Student == "" && earlier.Kind == model.Imported:
		return "", core.WithAdvice(core.Usagef("the work of %s was made elsewhere; say who tries again", earlier.Name), model.SetOption, "student")
	}
	return cmp.Or(r.Student, earlier.Name), nil
}

// successor returns a new plan on an attempt's task, with that attempt's targets, findings and hints.
func (svc *PlanService) successor(ctx context.Context, t model.Transcript, earlier model.Plan, options core.RunOptions, sink model.Sink) (model.Plan, error) {
	plan, err := svc.Settings().NewPlan(ctx, options, sink)
	if err != nil {
		return plan, err
	}
	plan.Action, plan.Purpose, plan.Learned = earlier.Action, earlier.Purpose, conductor.HandoverNote(earlier, t.Records)
	plan.Task, _ = conductor.Result(earlier, t.Records)
	plan.Phase, plan.Task.ByUser, plan.Constraints = earlier.Phase, false, earlier.Constraints
	plan.Retries, plan.Hint = cmp.Or(earlier.Retries, t.Attempt.ID), t.Hint
	// The retry counts as hinted if the student may see a solution: the earlier attempt solved the task, or was a person's work.
	plan.Guidance.Hinted = Accepted(t.Attempt) || earlier.Student.Kind == model.Human && plan.Student.Kind != model.Human
	if plan.Purpose == model.Live && plan.Task.Checks.Runner == "" { // the earlier plan ended before it found targets
		plan.Aim = earlier.Aim
	}
	_, err = svc.Settings().Runnable(ctx, []model.TaskInfo{plan.Task.TaskInfo}, plan.Student, sink)
	return plan, err
}

// runSuccessor runs a successor plan. If it solves the task, the task leaves the user's queue.
func (svc *PlanService) runSuccessor(ctx context.Context, attempt int64, plan model.Plan, sink model.Sink) error {
	if plan.Hint != "" || len(plan.Draft) > 0 || plan.Guidance.Hinted {
		if err := svc.Store.AddHint(ctx, plan.Student.Name, plan.Task); err != nil {
			return err
		}
	}
	item := batch.Item{Course: plan.Task.Course, Task: plan.Task.ID, Plan: plan}
	ended, err := svc.Settings().RunOne(ctx, model.Hash([]any{attempt, plan}), item, sink)
	if err != nil || ended.Attempt == nil || !Accepted(*ended.Attempt) {
		return err
	}
	return svc.RecordSvc.CloseEscalationOf(ctx, plan.Retries, model.Solved)
}

// NextUp returns the next student on a student's ladder, or "" if there is none.
func (svc *PlanService) NextUp(student string) string {
	return svc.Settings().Students[student].EscalateTo
}

// Take gives a task in the user's queue to the person or to another student, with what earlier
// attempts showed. The task leaves the queue once it is solved and not rejected.
func (svc *PlanService) Take(ctx context.Context, id int64, options core.RunOptions, sink model.Sink) error {
	e, err := svc.RecordSvc.WaitingEscalation(ctx, id)
	if err != nil {
		return err
	}
	t, earlier, err := svc.RecordSvc.TranscriptAndPlan(ctx, e.Attempt)
	if err != nil {
		return err
	}
	options.Student = cmp.Or(options.Student, string(model.Human))
	if earlier.Parent != 0 { // takeStep's correction also removes the task from the queue
		return svc.takeStep(ctx, earlier, t.Attempt, options.Student, sink)
	}
	plan, err := svc.successor(ctx, t, earlier, options, sink)
	if err != nil {
		return err
	}
	return svc.runSuccessor(ctx, e.Attempt, plan, sink)
}

// RegradeRequest asks for a live attempt's work to be graded again, by a test of the user's in place of the teacher's.
type RegradeRequest struct {
	Attempt int64
	// Test is the path of the file that replaces the teacher's test. If it is empty, the teacher's test is approved unchanged.
	Test string
}

func (svc *PlanService) regradable(ctx context.Context, id int64) (liveWork, error) {
	r, err := svc.PatchSvc.usableWork(ctx, id)
	switch {
	case err != nil:
		return r, err
	case r.task.Checks.TestFile == "":
		return r, core.Usagef("attempt %d was not graded by a test that a model wrote; correct your own tests, and run the task again", id)
	case r.attempt.Has(model.Regraded):
		return r, core.WithAdvice(core.Usagef("attempt %d has been graded again already; regrade the later attempt", id), model.ListAll, "attempt")
	case r.plan.Parent != 0:
		return r, core.WithAdvice(core.Usagef("attempt %d is a part of plan %d", id, r.plan.Parent), model.ReadPlan, r.plan.Parent)
	}
	return r, nil
}

// CopyTest writes the test that graded an attempt to a file for the user to edit, and returns its path. An
// existing copy is not overwritten, since it may hold the user's edits from a regrade that was refused.
func (svc *PlanService) CopyTest(ctx context.Context, id int64) (string, error) {
	r, err := svc.regradable(ctx, id)
	if err != nil {
		return "", err
	}
	name := r.task.Checks.TestFile
	file := filepath.Join(svc.testCopies(id), path.Base(name))
	if _, err := os.Stat(file); err == nil {
		return file, nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, r.task.Tree.Files[name].Data, 0o600)
}

func (svc *PlanService) testCopies(id int64) string {
	return filepath.Join(svc.Places.Data, "edited-tests", fmt.Sprint(id))
}

// Regrade grades the same work again as a new attempt, which replaces the earlier attempt in the
// student's results. No student is called.
func (svc *PlanService) Regrade(ctx context.Context, req RegradeRequest, sink model.Sink) error {
	r, err := svc.regradable(ctx, req.Attempt)
	if err != nil {
		return err
	}
	test := r.task.Tree.Files[r.task.Checks.TestFile]
	if req.Test != "" {
		if test.Data, err = os.ReadFile(req.Test); err != nil {
			return core.Usagef("cannot read the test: %v", err)
		}
	}
	plan, err := svc.regradePlan(ctx, r, test)
	if err != nil {
		return err
	}
	last, err := svc.Settings().RunOne(ctx, model.Hash([]any{plan, plan.Task}), batch.Item{Task: plan.Task.ID, Plan: plan}, sink)
	ended := last.Attempt
	if ended == nil || !ended.Graded() && !ended.PassedTests() { // keep the earlier attempt, so that the command can be run again
		return err
	}
	return errors.Join(err, svc.replaceAttempt(context.WithoutCancel(ctx), r.attempt, *ended))
}

// regradePlan builds a plan whose targets come from the user's test, and whose answer is the earlier attempt's work.
func (svc *PlanService) regradePlan(ctx context.Context, r liveWork, test model.File) (model.Plan, error) {
	task, name := r.task, r.task.Checks.TestFile
	ws, err := svc.Trees.Open(ctx, task.Tree)
	if err != nil {
		return model.Plan{}, err
	}
	tests := model.Files{name: test}
	task.Checks.All.Targets = nil
	if task.Checks, err = svc.Grader.AimAt(ctx, ws.With(model.Files{name: {Deleted: true}}), task, tests); err != nil {
		return model.Plan{}, err
	}
	if len(task.Checks.All.Targets) == 0 {
		return model.Plan{}, core.Usagef("that test cannot show that the task is done, so nothing was graded. Correct it, and regrade again.\n%s", task.Checks.Failure)
	}
	svc.Settings().Roster.Keys().WithTree(ws).HideIn(&task.Checks.Failure)
	task.Checks.TestFile, task.Tree.Files = name, task.Tree.Files.With(tests)

	plan := svc.Settings().PlanDefaults()
	plan.Policy.Auto = false
	plan.Task, plan.Action, plan.Purpose, plan.Phase, plan.Constraints = task, r.plan.Action, model.Live, r.plan.Phase, r.plan.Constraints
	plan.Student, plan.Critics, plan.Guidance.Lens.Name, plan.Hint = r.plan.Student, r.plan.Critics, r.plan.Guidance.Lens.Name, r.plan.Hint
	plan.Student.Kind, plan.Guidance.Hinted = model.Imported, r.attempt.Has(model.Hinted)
	plan.Regrades, plan.Answer = &r.attempt, &model.Answer{Patch: new(edit.Diff(ws, scoring.Graded(ws, task, r.work.Files)))}
	return plan, nil
}

// replaceAttempt stops the earlier attempt from counting toward ability, and from waiting for the user's decision.
func (svc *PlanService) replaceAttempt(ctx context.Context, earlier, later model.Attempt) error {
	earlier.Outcome, earlier.Score, earlier.Rating, earlier.Signature = model.Ungraded, nil, nil, ""
	earlier.Feedback = fmt.Sprintf("It was graded again as attempt %d.", later.ID)
	earlier.Marks = append(slices.DeleteFunc(slices.Clone(earlier.Marks), func(m model.Mark) bool { return m == model.SuspectedFake }), model.Regraded)
	if err := svc.Store.ReviseAttempt(ctx, earlier); err != nil {
		return err
	}
	applied, err := svc.Store.AppliedPatch(ctx, earlier.ID, new(repo.Change))
	if err == nil && !applied {
		err = svc.Store.SettlePatch(ctx, earlier.ID, nil)
	}
	if err == nil && later.Outcome == model.Solved {
		err = svc.RecordSvc.CloseEscalationOf(ctx, earlier.ID, model.Solved)
	}
	return errors.Join(err, os.RemoveAll(svc.testCopies(earlier.ID)))
}
