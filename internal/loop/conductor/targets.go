package conductor

import (
	"fmt"
	"slices"

	"agentschool/internal/code/workkind"
	"agentschool/model"
)

// teacherTries is how often the teacher may try to write a test that fails.
const teacherTries = 2

// findTargets returns the task with its targets, the tests that the work must make pass, or else the
// steps that are due to find them. A course's task already has targets. A live task uses the tests that
// the user named or that fail now. If there are none, the teacher may write one before any patch exists.
func (h history) findTargets() (model.Task, []model.Envelope) {
	task := h.plan.Task
	if task.Checks.Runner != "" || task.Kind.Written() {
		return task, nil
	}
	survey := step(0, model.SurveyPhase)
	found := h.output(survey)
	if found == nil || found.Checks == nil {
		e := h.envelope(survey)
		e.Tests, e.Share = h.plan.Aim.Tests, h.plan.Aim.Share
		return task, []model.Envelope{e}
	}
	task.Checks = *found.Checks
	task.Checks = h.withGoal(task.Checks)
	if len(task.Checks.All.Targets) > 0 || h.plan.Aim.Teacher.Name == "" || task.Checks.Goal.NeedsNoTarget() {
		return task, nil
	}
	h.plan.Task = task
	objection := ""
	for n := 1; n <= teacherTries; n++ {
		var due []model.Envelope
		if task, objection, due = h.tryTeacherTest(fmt.Sprint("test-", n), objection); objection == "" {
			return task, due
		}
	}
	return task, nil
}

// withGoal adds the goal that a live task's statement implies. New tests cannot fix the tests that fail now, so those are ignored.
func (h history) withGoal(checks model.Checks) model.Checks {
	checks.Goal = workkind.Goal(h.plan.Task.Statement)
	switch {
	case checks.Goal != model.AddTests:
	case len(h.plan.Aim.Tests) > 0:
		checks.Goal = "" // the user has named the tests that decide
	default:
		checks.All = model.Expected{Guards: checks.All.Guards, Ignored: slices.Concat(checks.All.Ignored, checks.All.Targets)}
		checks.Visible, checks.Failure = checks.All, ""
	}
	return checks
}

// tryTeacherTest follows one try by the teacher: brief, write a test, see it fail, and get approval.
// It returns the task with that test, or the reason why the test was refused, or the step that is due.
func (h history) tryTeacherTest(part, earlier string) (task model.Task, objection string, due []model.Envelope) {
	task = h.plan.Task
	at := func(phase model.Phase) model.Step { return model.Step{Phase: phase, Part: part} }
	brief, test, survey, approve := at(model.BriefPhase), at(model.TestPhase), at(model.SurveyPhase), at(model.ApprovePhase)
	if h.output(brief) == nil {
		return task, "", []model.Envelope{h.envelope(brief)}
	}
	written := h.output(test)
	if written == nil || written.Work == nil {
		e := h.envelope(test, brief)
		e.Role = h.plan.Guidance.RoleOf(h.plan.Aim.Teacher)
		e.Worker, e.Feedback, e.Writable = h.plan.Aim.Teacher, earlier, []string{"**/*regression*"}
		return task, "", []model.Envelope{e}
	}
	if written.Work.Refusal != "" {
		return task, written.Work.Refusal, nil
	}
	found := h.output(survey)
	if found == nil || found.Checks == nil {
		return task, "", []model.Envelope{h.envelope(survey, test)}
	}
	checks := *found.Checks
	if len(checks.All.Targets) == 0 {
		return task, checks.Failure, nil
	}
	if h.plan.Aim.Approve {
		answered := h.output(approve)
		if answered == nil {
			e := h.envelope(approve, test)
			e.Feedback = checks.Failure
			return task, "", []model.Envelope{e}
		}
		if !*answered.Approved {
			return task, "The user says that it does not test what the task asks.", nil
		}
	}
	checks.Goal, checks.ModelWritten = task.Checks.Goal, !h.plan.Aim.Approve
	for path := range written.Work.Files { // the teacher writes one file
		checks.TestFile = path
	}
	task.Checks, task.Tree.Files = checks, task.Tree.Files.With(written.Work.Files)
	return task, "", nil
}

func approvalQuestion(e model.Envelope) model.Question {
	detail := ""
	for _, path := range e.Work.Files.Paths() {
		detail += fmt.Sprintf("%s\n\n%s\n", path, e.Work.Files[path].Data)
	}
	return model.Question{Text: "Does this test show what the task asks?", Detail: detail + "As things are:\n" + e.Feedback}
}
