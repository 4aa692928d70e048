package status

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/exams"
	"agentschool/internal/app/guidance"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/runs"
	"agentschool/internal/config"
	"agentschool/internal/host/repo"
	"agentschool/internal/learn/memory"
	"agentschool/internal/loop/batch"
	"agentschool/internal/report/words"
	"agentschool/internal/text/plain"
	"agentschool/model"
	"agentschool/store"
)

// WakeReport is what waking found and loaded.
type WakeReport struct {
	HandOffs []HandOff `json:"hand_offs"`
	// Instructions lists the project's instruction files, and Notes counts the user's notes. Both are memory layer 0.
	Instructions []string `json:"instructions"`
	Notes        int      `json:"notes"`
	// Project is the current project's root, or empty outside one. Indexed counts its source files (memory layer 1).
	Project string `json:"project,omitempty"`
	Indexed int    `json:"indexed"`
	// Rules and Examples count the learned rules and examples (memory layer 3) that apply here.
	Rules    int      `json:"rules"`
	Examples int      `json:"examples"`
	Queued   []Queued `json:"queued"`
}

// Sections formats the report for display.
func (w WakeReport) Sections() (sections []words.Section) {
	for _, h := range w.HandOffs {
		title := fmt.Sprintf("%s slept on %s", h.Student, h.At.Local().Format(time.DateTime))
		sections = append(sections, words.Section{Title: title, Lines: []words.Line{{Text: cmp.Or(strings.Join(h.Headlines, "\n"), h.Note)}}})
	}
	instructions, code := cmp.Or(strings.Join(w.Instructions, ", "), "none"), "none, as this folder is in no project"
	if w.Project != "" {
		code = fmt.Sprint("source files indexed: ", w.Indexed)
	}
	loaded := []words.Line{
		{Kind: words.Item, Label: "0 ambient", Text: fmt.Sprintf("instructions: %s; notes: %d", instructions, w.Notes)},
		{Kind: words.Item, Label: "1 structural", Text: code},
		{Kind: words.Item, Label: "3 archival", Text: fmt.Sprintf("active rules: %d; worked examples: %d", w.Rules, w.Examples)},
	}
	var queue []words.Line
	for _, q := range w.Queued {
		text := fmt.Sprintf("%s, by %s, since %s", q.What, q.Student, q.Began.Local().Format(time.DateTime))
		if q.Elsewhere != "" {
			text += "; to resume it, wake in " + q.Elsewhere
		}
		queue = append(queue, words.Line{Kind: words.Item, Text: text})
	}
	if len(queue) == 0 {
		queue = []words.Line{{Text: "nothing"}}
	}
	return append(sections, words.Section{Title: "Loaded", Lines: loaded}, words.Section{Title: "Queued", Lines: queue})
}

// HandOff is the note of a student's last sleep.
type HandOff struct {
	Student string    `json:"student"`
	Sleep   int64     `json:"sleep"`
	At      time.Time `json:"at"`
	Note    string    `json:"note"`
	// Headlines are five lines that stand for the note. A sleep in an old database has none.
	Headlines []string `json:"headlines,omitempty"`
}

// Wake reloads the instructions, notes, code index and rules for a student, or for all students.
// It returns sleep's hand-off notes and the queue, which Resume runs.
func (svc *QueueService) Wake(ctx context.Context, student string, sink model.Sink) (w WakeReport, err error) {
	w = WakeReport{HandOffs: []HandOff{}, Instructions: []string{}}
	sleeps, err := svc.RuleSvc.LastSleeps(ctx, student)
	if err != nil {
		return w, err
	}
	for _, s := range sleeps {
		w.HandOffs = append(w.HandOffs, HandOff{s.Student, s.ID, s.At, s.Note, s.Headlines})
	}
	if w.Notes, err = svc.BriefingSvc.LoadNotes(ctx, sink); err != nil {
		return w, err
	}
	p, err := svc.ProjectSvc.Snapshot(ctx)
	if err == nil {
		for _, file := range memory.Instructions(p.Workspace, "", model.Guidance{}) {
			w.Instructions = append(w.Instructions, file.Source)
		}
		w.Project = p.Root
		w.Indexed, err = memory.Memory{Trees: svc.Trees, Cache: svc.Places.Cache}.Index(ctx, p.Tree, p.Workspace)
	}
	if err != nil && !errors.Is(err, repo.ErrNoProject) {
		return w, err
	}
	rules, err := svc.Store.Rules(ctx, model.RuleFilter{Student: student, States: []model.RuleState{model.Active}})
	if err != nil {
		return w, err
	}
	for _, r := range rules {
		if svc.Settings().Memory.Shared || r.Project == "" || r.Project == p.Tree.Project {
			if w.Rules++; r.Example != nil {
				w.Examples++
			}
		}
	}
	w.Queued, err = svc.queued(ctx, student)
	return w, err
}

// QueueService resumes the batches that were interrupted or stopped at their budget.
type QueueService struct {
	Places      config.Places
	Store       *store.Store
	Trees       *repo.Trees
	Settings    func() *core.Settings
	ProjectSvc  *core.ProjectService
	BriefingSvc *guidance.BriefingService
	LiveSvc     *runs.LiveService
	PracticeSvc *runs.PracticeService
	ExamSvc     *exams.ExamService
	RuleSvc     *rules.RuleService
}

// request is an unfinished batch's request, as core.RunOptions.Saved stored it. Exactly one kind of run is set.
type request struct {
	Course   *runs.CourseRun    `json:",omitempty"`
	Live     *runs.LiveRun      `json:",omitempty"`
	Exam     *exams.ExamRun     `json:",omitempty"`
	Ablation *exams.AblationRun `json:",omitempty"`

	Student string
	Jobs    int
	Budget  batch.Budget
	// Dir, if set, is the only folder in which the batch can be resumed.
	Dir string
}

func (r request) options() *core.RunOptions {
	switch {
	case r.Course != nil:
		return &r.Course.RunOptions
	case r.Live != nil:
		return &r.Live.RunOptions
	case r.Exam != nil:
		return &r.Exam.RunOptions
	}
	return &r.Ablation.RunOptions
}

func (r request) String() string {
	switch {
	case r.Course != nil:
		return "practice on " + r.Course.Course
	case r.Live != nil:
		return fmt.Sprintf("the live task %.60q", plain.Line(strings.TrimSpace(r.Live.Text)))
	case r.Exam != nil:
		return "the exam on " + r.Exam.Course
	}
	return fmt.Sprintf("the ablation of %s on %s", r.Ablation.Ablate, r.Ablation.Course)
}

// Queued is a batch that was interrupted, or stopped at its budget.
type Queued struct {
	Batch   int64     `json:"batch"`
	Student string    `json:"student"`
	What    string    `json:"what"`
	Began   time.Time `json:"began"`
	// Elsewhere is set if the batch can be resumed only from another folder.
	Elsewhere string `json:"elsewhere,omitempty"`

	request request
}

// queued lists the batches of a student, or of all, that wait to be resumed, oldest first.
func (svc *QueueService) queued(ctx context.Context, student string) ([]Queued, error) {
	stored, err := svc.Store.Queued(ctx)
	here := svc.ProjectSvc.WorkingDir
	all := []Queued{}
	for _, s := range stored {
		var r request
		if err := json.Unmarshal(s.Request, &r); err != nil {
			return nil, err
		}
		options := r.options()
		options.Jobs, options.Budget, options.ResumeKey = r.Jobs, r.Budget, s.Key
		q := Queued{Batch: s.ID, Student: r.Student, What: r.String(), Began: s.Began, request: r}
		if r.Dir != here {
			q.Elsewhere = r.Dir
		}
		if student == "" || student == r.Student {
			all = append(all, q)
		}
	}
	return all, err
}

// Resume continues each queued batch of a student, or of all students, with its original budget.
// A batch that cannot be resumed does not stop the others.
func (svc *QueueService) Resume(ctx context.Context, student string, sink model.Sink) error {
	all, err := svc.queued(ctx, student)
	for _, q := range all {
		if q.Elsewhere != "" {
			continue
		}
		core.Notify(sink, "Going on with %s, by %s.", q.What, q.Student)
		switch failed := svc.runAgain(ctx, q.request, sink); {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(failed, batch.ErrBudget), errors.Is(failed, batch.ErrTaken):
			core.Notify(sink, "Stopped: %v.", failed)
		case errors.Is(failed, batch.ErrChanged), errors.Is(failed, core.ErrUsage):
			core.Notify(sink, "It leaves the queue, and its finished attempts are kept: %v. Ask for it again to start afresh.", failed)
			err = errors.Join(err, svc.Store.Queue(ctx, q.Batch, nil))
		case failed != nil:
			err = errors.Join(err, fmt.Errorf("%s stays queued: %w", q.What, failed))
		}
	}
	return err
}

// ClearQueue removes a student's batches, or all batches, from the queue. Repeating a batch's request still resumes it.
func (svc *QueueService) ClearQueue(ctx context.Context, student string) ([]Queued, error) {
	all, err := svc.queued(ctx, student)
	for _, q := range all {
		err = errors.Join(err, svc.Store.Queue(ctx, q.Batch, nil))
	}
	return all, err
}

func (svc *QueueService) runAgain(ctx context.Context, r request, sink model.Sink) error {
	switch {
	case r.Course != nil:
		return svc.PracticeSvc.RunCourse(ctx, *r.Course, sink)
	case r.Live != nil:
		return svc.LiveSvc.RunLive(ctx, *r.Live, sink)
	case r.Exam != nil:
		report, err := svc.ExamSvc.Exam(ctx, *r.Exam, sink)
		if err == nil {
			core.Notify(sink, "%s", report.Conclusion())
		}
		return err
	}
	report, err := svc.ExamSvc.Ablate(ctx, *r.Ablation, sink)
	if err == nil {
		core.Notify(sink, "%s with %s against without is %s.", report.Student, report.Ablate, report.Summary())
	}
	return err
}
