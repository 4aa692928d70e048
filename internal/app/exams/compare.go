package exams

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/task/course"
	"agentschool/model"
	"agentschool/scoring/growth"
)

const examInterval = 7 * 24 * time.Hour

// Growth compares a student's latest exam results after since with its latest before. A zero since means a week ago.
func (svc *ExamService) Growth(ctx context.Context, student string, since time.Time) (model.Comparison, error) {
	if since.IsZero() {
		since = time.Now().Add(-examInterval)
	}
	earlier, err := svc.Store.ExamResults(ctx, student, time.Time{}, since, 1)
	if err != nil {
		return model.Comparison{}, err
	}
	recent, err := svc.Store.ExamResults(ctx, student, since, time.Time{}, 1)
	if err != nil {
		return model.Comparison{}, err
	}
	c := growth.Compare(recent, withoutSharedSittings(earlier, recent))
	switch day := since.Format(time.DateOnly); {
	case len(recent)+len(earlier) == 0:
		c.Advice = fmt.Sprintf("There are no exam results yet. Start with %s, and repeat it in a week.", svc.examCommand(ctx, student, nil))
	case len(recent) == 0:
		c.Advice = fmt.Sprintf("There are no exam results since %s. Sit the last exam again: %s.", day, svc.examCommand(ctx, student, earlier))
	case len(earlier) == 0:
		c.Advice = fmt.Sprintf("There are no exam results from before %s. Repeat the last exam when it is a week old: %s.", day, svc.examCommand(ctx, student, recent))
	default:
		c.Advice = advise(c, "The exams", svc.examCommand(ctx, student, earlier))
	}
	return c, nil
}

// CompareSittings compares a student's latest sitting (exam run) with its latest earlier results on the same tasks.
func (svc *ExamService) CompareSittings(ctx context.Context, student string) (model.Comparison, error) {
	if err := svc.StudentSvc.CheckStudent(ctx, student); err != nil {
		return model.Comparison{}, err
	}
	return svc.compareSitting(ctx, student, 0)
}

// compareSitting compares a sitting with the results before it. A sitting of 0 means the latest.
func (svc *ExamService) compareSitting(ctx context.Context, student string, sitting int64) (model.Comparison, error) {
	all, err := svc.Store.ExamResults(ctx, student, time.Time{}, time.Time{}, 2)
	if sitting == 0 && len(all) > 0 {
		sitting = all[0].Sitting
	}
	results, earlier := splitSitting(all, sitting)
	c := growth.Compare(results, latestSittings(earlier))
	c.Advice = advise(c, "The exams", svc.examCommand(ctx, student, results))
	if c.N == 0 {
		c.Advice = advise(c, "The exams", svc.examCommand(ctx, student, earlier))
	}
	if len(earlier) == 0 {
		c.Advice = fmt.Sprintf("It takes two exams to compare. Add one with %s.", svc.examCommand(ctx, student, results))
	}
	return c, err
}

// advise says what it would take to decide an unclear comparison.
func advise(c model.Comparison, sides, next string) string {
	const smallestOfInterest = 0.1
	switch {
	case c.Verdict != model.Unclear:
		return ""
	case c.N < growth.FewestPairs:
		return fmt.Sprintf("%s share too few tasks to compare: %d at equal tries, where it takes %d. Add some with %s.",
			sides, c.N, growth.FewestPairs, next)
	}
	gain := max(math.Abs(c.Effect), smallestOfInterest)
	needed := growth.TasksToDetect(gain, defaultRepeats)
	if needed <= c.N && max(-c.Low, c.High) < gain {
		return fmt.Sprintf("Any difference is under %.0f points.", 100*gain)
	}
	return fmt.Sprintf("To find a difference of %.0f points takes about %d tasks with %d repeats on each side: %s.", 100*gain, needed, defaultRepeats, next)
}

// splitSitting separates one sitting's results from the others.
func splitSitting(all []model.Attempt, sitting int64) (own, others []model.Attempt) {
	for _, r := range all {
		if r.Sitting == sitting {
			own = append(own, r)
		} else {
			others = append(others, r)
		}
	}
	return own, others
}

// latestSittings keeps the results of the latest sitting for each task and try limit. The input must be newest first.
func latestSittings(results []model.Attempt) (kept []model.Attempt) {
	type pairKey struct {
		course, task string
		tries        int
	}
	latest := map[pairKey]int64{}
	for _, r := range results {
		key := pairKey{r.Course, r.TaskInfo.ID, r.TriesAllowed}
		if sitting, seen := latest[key]; !seen || sitting == r.Sitting {
			latest[key], kept = r.Sitting, append(kept, r)
		}
	}
	return kept
}

// withoutSharedSittings drops earlier results whose sitting also has recent results, so that no sitting is
// compared with itself. Imported results, which have no set-up, are kept, since one imported file may span weeks.
func withoutSharedSittings(earlier, recent []model.Attempt) []model.Attempt {
	sittings := map[int64]bool{}
	for _, r := range recent {
		sittings[r.Sitting] = r.Setup != ""
	}
	return slices.DeleteFunc(slices.Clone(earlier), func(r model.Attempt) bool { return sittings[r.Sitting] })
}

// ComparisonRow is one measure of a comparison, formatted for a table.
type ComparisonRow struct {
	Measure, Mean, Against, Effect, Interval string
	N                                        int
	Verdict                                  model.Direction
}

// ComparisonRows lists the measures that have paired results, and the solve rate by level if there are several levels.
func ComparisonRows(c model.Comparison) (rows []ComparisonRow) {
	add := func(measure string, d *model.Difference, scale float64, decimals int) {
		if d == nil || d.N == 0 {
			return
		}
		plain := func(x float64) string { return fmt.Sprintf("%.*f", decimals, x*scale) }
		signed := func(x float64) string { return fmt.Sprintf("%+.*f", decimals, x*scale) }
		row := ComparisonRow{measure, plain(d.Mean), plain(d.Against), signed(d.Effect), "-", d.N, d.Verdict}
		if d.N > 1 {
			row.Interval = signed(d.Low) + " to " + signed(d.High)
		}
		rows = append(rows, row)
	}
	add("solved %", &c.Difference, 100, 0)
	if len(c.ByLevel) > 1 {
		for _, l := range c.ByLevel {
			add(fmt.Sprintf("at level %d", l.Level), &l.Difference, 100, 0)
		}
	}
	// A score that is only ever 0 or 100 would repeat the first row.
	if c.Score != nil && math.Abs(c.Score.Mean-100*c.Mean)+math.Abs(c.Score.Against-100*c.Against) > 1e-6 {
		add("score", c.Score, 1, 0)
	}
	add("tokens", c.Tokens, 1, 0)
	add("seconds", c.Seconds, 1, 1)
	if c.Cost != nil && c.Cost.Mean+c.Cost.Against > 0 {
		add("cost in $", c.Cost, 1, 4)
	}
	return rows
}

const defaultRepeats = 3

// DueExam says why a student should take an exam, and which one. It is zero if no exam is due.
type DueExam struct {
	Reason, Command string
	// Unfinished is set if an exam was interrupted. Command then resumes that exam.
	Unfinished bool
	lead       string // the words before the command
}

func (d DueExam) String() string {
	if d.Reason == "" {
		return ""
	}
	return fmt.Sprintf("%s %s with `%s`.", d.Reason, d.lead, d.Command)
}

// ExamDue returns the exam that a student should take now, if any. It calls no server.
func (svc *ExamService) ExamDue(ctx context.Context, student string) (due DueExam, err error) {
	offline := offlineSetup(svc.Settings(), student)
	if offline == "" {
		return due, nil
	}
	queued, err := svc.Store.Queued(ctx)
	if err != nil {
		return due, err
	}
	for _, q := range queued {
		var r struct {
			Exam    *ExamRun
			Student string
		}
		if json.Unmarshal(q.Request, &r) == nil && r.Exam != nil && r.Student == student {
			return DueExam{
				Reason: "An exam on " + r.Exam.Course + " is unfinished, and does not count yet.", Unfinished: true,
				Command: "school wake --student " + core.ShellWord(student), lead: "Finish it",
			}, nil
		}
	}
	results, err := svc.Store.ExamResults(ctx, student, time.Time{}, time.Time{}, 1)
	if err != nil {
		return due, err
	}
	command := strings.Trim(svc.examCommand(ctx, student, results), "`")
	if len(results) == 0 {
		return DueExam{Reason: "No exam has been sat yet.", Command: command, lead: "Place this student"}, nil
	}
	last := results[0]
	if last.Setup == "" {
		return due, nil // its results are made elsewhere
	}
	examined, err := svc.Store.Setting(ctx, examSetupKey(student))
	if err != nil {
		return due, err
	}
	// A new version of a model, agent or role is not in the config, so look for it in attempts made since the exam.
	worked, err := svc.Store.SetupSince(ctx, student, last.ID)
	switch age := time.Since(last.At); {
	case examined != "" && examined != offline, worked != "" && worked != last.Setup:
		due.Reason = "The set-up has changed since the last exam."
	case age >= examInterval:
		due.Reason = fmt.Sprintf("The last exam was %d days ago.", age/(24*time.Hour))
	default:
		return due, err
	}
	due.Command, due.lead = command, "Sit it again"
	return due, err
}

func examSetupKey(student string) string { return "exam-setup/" + student }

// offlineSetup hashes a student's set-up from the config alone. It is empty for a student that is not configured.
func offlineSetup(s *core.Settings, student string) string {
	worker, err := s.Roster.Student(student)
	if err != nil {
		return ""
	}
	return model.Hash([]string{worker.Setup, s.Students[student].Role})
}

// ExamCourse returns the course for a student's next exam: that of its last exam, or else the one that it last
// practised on if that has exam tasks, or else the starter course.
func (svc *ExamService) ExamCourse(ctx context.Context, student string) string {
	courses, _ := svc.CourseSvc.Courses(ctx) // this is only advice, so after an error the starter course will do
	for _, purpose := range []model.Purpose{model.Exam, model.Practice} {
		latest, _ := svc.Store.Attempts(ctx, model.AttemptFilter{Student: student, Purposes: []model.Purpose{purpose}, Limit: 1})
		if len(latest) > 0 && slices.ContainsFunc(courses, func(c model.Course) bool { return c.Name == latest[0].Course && c.Exam > 0 }) {
			return latest[0].Course
		}
	}
	return course.StarterName
}

// examCommand returns the command for an exam that can be compared with the newest of these results, or with none for a first exam.
func (svc *ExamService) examCommand(ctx context.Context, student string, results []model.Attempt) string {
	if len(results) == 0 {
		return fmt.Sprintf("`school exam --course %s --student %s`", core.ShellWord(svc.ExamCourse(ctx, student)), core.ShellWord(student))
	}
	last := results[0]
	if last.Setup == "" {
		return "`school results import` or `school grade` with more results on the same tasks"
	}
	return fmt.Sprintf("`school exam --course %s --student %s --tries %d`", core.ShellWord(last.Course), core.ShellWord(student), last.TriesAllowed)
}
