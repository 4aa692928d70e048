// Package exams measures students and critics: exams, ablations, growth and audits.
package exams

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/model"
	"agentschool/scoring/growth"
	"agentschool/store"
)

// ExamService runs exams and ablations, compares their results, and says when an exam is due.
type ExamService struct {
	Store      *store.Store
	Settings   func() *core.Settings
	ProjectSvc *core.ProjectService
	LibrarySvc *core.LibraryService
	StudentSvc *core.StudentService
	CourseSvc  *courses.CourseService
}

// ExamRun asks a student to take a course's exam split. Zero values are the defaults.
type ExamRun struct {
	core.RunOptions
	// Course is by default that of the student's last exam, or else the starter course.
	Course         string
	Repeats, Limit int
	// DryRun only makes the forecast, and calls no server. Confirm shows the forecast and asks the user whether to start.
	DryRun, Confirm bool `json:"-"`
}

// ExamReport is the result of one sitting, that is, one run of an exam.
type ExamReport struct {
	Forecast Forecast
	// Uncounted is the number of results that were ungraded, hinted or skipped. Counted is the rest.
	Solved, Counted, Uncounted int
	// Change compares the sitting with the latest earlier results.
	Change model.Comparison
	// WorstCase is like Change, but skips earlier sittings that were found worse, and treats uncounted results as unsolved.
	WorstCase    model.Comparison
	skippedWorse bool
	// Unpaired is set if the student has taken this exam before, but never with the same number of tries allowed.
	Unpaired bool
}

// Conclusion says how the sitting compares with the one before.
func (r ExamReport) Conclusion() string {
	if r.Counted == 0 {
		return "No result of this exam counts, as each was ungraded or hinted."
	}
	if r.Change.N == 0 {
		return r.Change.Advice
	}
	return strings.TrimSpace("Against the last exam, " + r.Change.Summary() + ". " + r.Change.Advice)
}

// Exam runs one sitting. Repeating an interrupted request resumes that sitting.
func (svc *ExamService) Exam(ctx context.Context, run ExamRun, sink model.Sink) (report ExamReport, err error) {
	t := sitting{ExamService: svc, s: svc.Settings(), run: run, purpose: model.Exam, split: model.ExamSplit, arms: []model.Guidance{{}}}
	if report.Forecast, err = t.prepare(ctx, sink); err != nil {
		return report, err
	}
	if report.Unpaired, err = t.unpaired(ctx, sink); err != nil || run.DryRun {
		return report, err
	}
	results, err := t.start(ctx, report.Forecast, sink)
	if err != nil || len(results[0]) == 0 {
		return report, err
	}
	for _, r := range results[0] {
		if r.Counts() {
			report.Counted++
			if r.Outcome == model.Solved {
				report.Solved++
			}
		}
	}
	name := t.student.Name
	if err := svc.Store.SetSetting(ctx, examSetupKey(name), offlineSetup(t.s, name)); err != nil {
		return report, err
	}
	missing := t.missing(results[0])
	report.Uncounted = len(missing)
	id := results[0][0].Sitting
	if err := svc.checkAgainstBaseline(ctx, &report, id, missing); err != nil {
		return report, err
	}
	report.Change, err = svc.compareSitting(ctx, name, id)
	return report, err
}

// missing returns an unsolved result for each repeat of a task that has no counted result.
func (t *sitting) missing(results []model.Attempt) (unsolved []model.Attempt) {
	counted, tasks := map[string]int{}, map[string]model.TaskInfo{}
	for _, task := range slices.Concat(t.tasks, t.unrunnable) {
		tasks[task.ID] = task
	}
	for _, r := range results {
		if tasks[r.TaskInfo.ID] = r.TaskInfo; r.Counts() { // a resumed sitting keeps the tasks that it began with
			counted[r.TaskInfo.ID]++
		}
	}
	for id, task := range tasks {
		task.Marks = nil
		for range t.run.Repeats - counted[id] {
			unsolved = append(unsolved, model.Attempt{TaskInfo: task, Outcome: model.Unsolved, TriesAllowed: results[0].TriesAllowed})
		}
	}
	return unsolved
}

// unpaired warns, before anything is spent, if this sitting cannot be compared with the student's earlier ones.
func (t *sitting) unpaired(ctx context.Context, sink model.Sink) (bool, error) {
	earlier, err := t.Store.ExamResults(ctx, t.student.Name, time.Time{}, time.Time{}, 1)
	earlier = slices.DeleteFunc(earlier, func(r model.Attempt) bool { return r.Course != t.run.Course })
	tries := cmp.Or(t.run.Tries, t.s.Tries)
	if t.student.Kind == model.Baseline {
		tries = 1
	}
	if len(earlier) == 0 || slices.ContainsFunc(earlier, func(r model.Attempt) bool { return r.TriesAllowed == tries }) {
		return false, err
	}
	core.Notify(sink, "This exam cannot be compared with the earlier ones, whose number of tries was %d.", earlier[0].TriesAllowed)
	return true, err
}

// Check returns a core.Shortfall if less than failUnder per cent was solved or, with failIfWorse,
// if the sitting is worse than its baseline. Any other error means that this could not be checked.
func (r ExamReport) Check(failUnder float64, failIfWorse bool) error {
	const rounding = 1e-9
	if r.Counted == 0 && (failUnder > 0 || failIfWorse) {
		return errors.New("every result was ungraded or hinted, so no threshold can be checked; the reasons are above")
	}
	total, caveat := r.Counted+r.Uncounted, ""
	if r.Uncounted > 0 {
		caveat = fmt.Sprintf("; %d that were ungraded, hinted or skipped count as unsolved", r.Uncounted)
	}
	if rate := 100 * float64(r.Solved) / float64(max(total, 1)); rate < failUnder-rounding {
		return core.Shortfall(fmt.Sprintf("%d of the %d results were solved: %.1f%%, which is under %.4g%%%s", r.Solved, total, rate, failUnder, caveat))
	}
	if failIfWorse && r.Unpaired {
		return errors.New("there was nothing to compare this exam with; sit the exam at the same tries as before")
	}
	if failIfWorse && r.WorstCase.Verdict == model.Worse {
		if r.skippedWorse {
			return core.Shortfall("this exam is worse than the last that was not itself worse" + caveat)
		}
		return core.Shortfall("this exam is worse than the last" + caveat)
	}
	return nil
}

// checkAgainstBaseline sets the report's WorstCase, and remembers the sitting if it is worse. Sittings found
// worse are left out of later baselines; otherwise a failed check would pass simply by being run again.
func (svc *ExamService) checkAgainstBaseline(ctx context.Context, report *ExamReport, sitting int64, missing []model.Attempt) error {
	student := report.Forecast.Student
	key := "exam-worse/" + student
	stored, err := svc.Store.Setting(ctx, key)
	if err != nil {
		return err
	}
	var worse []int64
	if err := json.Unmarshal([]byte(cmp.Or(stored, "[]")), &worse); err != nil {
		return err
	}
	all, err := svc.Store.ExamResults(ctx, student, time.Time{}, time.Time{}, len(worse)+2)
	if err != nil {
		return err
	}
	results, earlier := splitSitting(all, sitting)
	wasWorse := func(r model.Attempt) bool { return slices.Contains(worse, r.Sitting) }
	report.skippedWorse = slices.ContainsFunc(latestSittings(earlier), wasWorse)
	baseline := latestSittings(slices.DeleteFunc(earlier, wasWorse))
	report.WorstCase = growth.Compare(append(results, missing...), baseline)
	if report.WorstCase.Verdict != model.Worse {
		return nil
	}
	text, err := json.Marshal(append(worse, sitting))
	if err != nil {
		return err
	}
	return svc.Store.SetSetting(ctx, key, string(text))
}
