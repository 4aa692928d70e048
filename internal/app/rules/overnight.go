package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/exams"
	"agentschool/internal/app/runs"
	"agentschool/internal/learn/sleep"
	"agentschool/internal/loop/batch"
	"agentschool/model"
)

const (
	// night is the budget of an overnight sleep that was given none.
	night = 8 * time.Hour
	// nightlyPractice is the most practice tasks in one night.
	nightlyPractice = 60
	// Each stage may spend this share of what is left when it begins, so that the last exam gets at least as much as the first.
	firstExamShare, practiceShare, learningShare = 0.2, 0.25, 0.65
)

// overnight has one student practise, sleep and sit the exam again. A student with no earlier exam sits one first.
func (svc *SleepService) overnight(ctx context.Context, name string, run SleepRun, meter *sleep.Meter, sink model.Sink) (model.Sleep, error) {
	course, examined, err := svc.nightCourse(ctx, name, run)
	if err != nil {
		return model.Sleep{}, err
	}
	before, options := meter.Spent(), core.RunOptions{Student: name, NoReview: true, Tries: run.Tries, Jobs: run.Jobs}
	// stage runs a batch on its share of the budget. Running out of that share, or of tasks, ends only the stage.
	stage := func(stage model.SleepStage, share float64, do func(model.Sink) error) error {
		sink(model.Event{Kind: model.SleepProgress, Student: name, Stage: stage, Text: course})
		var err error
		if options.Budget, err = meter.Share(share); err == nil {
			err = do(meter.Watch(sink))
		}
		if errors.Is(err, batch.ErrBudget) {
			core.Notify(sink, "The %s stage stopped at its share of the budget; `school wake` finishes it.", stage)
			return nil
		}
		return err
	}
	var report exams.ExamReport
	exam := func(sink model.Sink) (err error) {
		report, err = svc.ExamSvc.Exam(ctx, exams.ExamRun{RunOptions: options, Course: course}, sink)
		return err
	}
	tasks, err := svc.RuleSvc.CourseSvc.Tasks(ctx, course)
	has := func(split model.Split) bool {
		return slices.ContainsFunc(tasks, func(t model.TaskInfo) bool { return t.Split == split })
	}
	if err == nil && !examined && has(model.ExamSplit) {
		err = stage(model.Examining, firstExamShare, exam)
		examined = report.Counted > 0
	}
	if err == nil && has(model.PracticeSplit) {
		err = stage(model.Practising, practiceShare, func(sink model.Sink) error {
			return svc.PracticeSvc.RunCourse(ctx, runs.CourseRun{RunOptions: options, Course: course, Limit: nightlyPractice}, sink)
		})
	}
	if err != nil {
		return model.Sleep{}, err
	}
	slept, err := svc.learnOvernight(ctx, name, run, meter, sink)
	if slept.ID == 0 {
		return slept, err
	}
	active, readErr := svc.Store.Rules(context.WithoutCancel(ctx), model.RuleFilter{Student: name})
	changed := slices.ContainsFunc(active, func(r model.Rule) bool { return r.State == model.Active && !r.Validated.Before(slept.At) })
	if err = cmp.Or(err, readErr); err == nil && examined && changed { // with no new rule, an exam would measure only chance
		report = exams.ExamReport{}
		if err = stage(model.Examining, 1, exam); report.Counted > 0 {
			slept.Exam = fmt.Sprintf("The exam on %s: %d of %d solved. %s", course, report.Solved, report.Counted, report.Conclusion())
			slept.Note += "\n" + slept.Exam
		}
	}
	slept.Spent = meter.Since(before)
	slept.Headlines = sleep.Headlines(slept, active)
	err = errors.Join(err, svc.Store.PutSleep(context.WithoutCancel(ctx), &slept))
	sink(model.Event{Kind: model.SleepEnded, Student: name, Sleep: new(slept)})
	return slept, err
}

// learnOvernight is an ordinary sleep on a share of the budget. It holds back the event that ends a sleep.
func (svc *SleepService) learnOvernight(ctx context.Context, name string, run SleepRun, meter *sleep.Meter, sink model.Sink) (model.Sleep, error) {
	share, err := meter.Share(learningShare)
	if err != nil {
		return model.Sleep{}, err
	}
	own := sleep.NewMeter(share)
	slept, err := svc.sleepOne(ctx, name, run, own, func(e model.Event) {
		if e.Kind != model.SleepEnded {
			sink(e)
		}
	})
	if meter.Charge(own.Spent()); errors.Is(err, batch.ErrBudget) {
		err = nil
	}
	return slept, err
}

// nightCourse returns the course that was asked for, or else that of the student's last exam or last practice, or the starter
// course. examined says whether the student has sat its exam with the same number of tries.
func (svc *SleepService) nightCourse(ctx context.Context, name string, run SleepRun) (course string, examined bool, err error) {
	results, err := svc.Store.ExamResults(ctx, name, time.Time{}, time.Time{}, 1)
	if err != nil {
		return "", false, err
	}
	course, tries := cmp.Or(run.Course, svc.ExamSvc.ExamCourse(ctx, name)), cmp.Or(run.Tries, svc.Settings().Tries)
	return course, slices.ContainsFunc(results, func(a model.Attempt) bool { return a.Course == course && a.TriesAllowed == tries }), nil
}
