package tui

import (
	"context"
	"fmt"

	"agentschool/internal/app"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

type libraryBackend interface {
	catalogBackend
	doctorBackend
	criticsBackend
	ImportCourse(ctx context.Context, path, name string) (app.Imported, error)
	ExportCourse(ctx context.Context, course, dir string, replace bool) (app.Exported, error)
	EditTask(ctx context.Context, course, task string, edit app.TaskEdit) ([]model.TaskInfo, error)
	Mine(context.Context, app.Making, func(app.Progress)) (app.Made, error)
	Mutate(context.Context, app.Making, func(app.Progress)) (app.Made, error)
	CheckCourse(ctx context.Context, course string, jobs int, report func(app.TaskCheck)) error
	GradeAnswers(context.Context, app.GradeRun, model.Sink) error
}

// shelfItem is one entry of the library, of any kind.
type shelfItem struct {
	kind, name, note string
	detail           func(width int) string
}

const courseKind = "course"

func (i shelfItem) id() string { return i.kind + " " + i.name }

// libraryScreen lists the courses, doctor's report, the critics' records, and roles, lenses and anchors.
type libraryScreen struct {
	*shell
	backend libraryBackend
	query   work.Query
	catalog catalog
	rows    widget.Browser[shelfItem]
	doctor  doctorReport
	critics criticsShelf

	checking *work.Job
	checks   map[string]map[string]app.TaskCheck // by course, then task

	making *work.Job
	made   map[string]app.Made // by course

	importForm, answersForm *widget.Form
	mineForm, mutateForm    *widget.Form
	answersCourse           *widget.Field
	imported                string // the course to select once it is listed
}

func newLibrary(sh *shell, b libraryBackend, session *sessionScreen, grading func()) *libraryScreen {
	s := &libraryScreen{shell: sh, backend: b, doctor: doctorReport{pool: sh.pool, backend: b}, checks: map[string]map[string]app.TaskCheck{}}
	s.rows = widget.Browser[shelfItem]{
		ID: shelfItem.id,
		Row: func(i shelfItem, width int) string {
			return look.Spread(look.Plain.Line(i.name), look.Faint(i.note), width)
		},
		Detail: func(i shelfItem, width int) string { return i.detail(width) },
		OnSelect: func(i shelfItem) {
			if i.id() == s.doctor.item().id() {
				s.doctor.examine(true)
			}
		},
		ListWidth: 23,
	}
	s.critics = criticsShelf{shell: sh, backend: b}
	s.made = map[string]app.Made{}
	s.mineForm = s.makingForm("Mine this project's history", "Commits that change both code and tests become tasks. Your files are left as they are.", "Mining", b.Mine)
	s.mutateForm = s.makingForm("Plant bugs in this project", "Bugs that your tests catch become tasks. They are planted in a copy.", "Planting bugs", b.Mutate)
	s.makeImportForm()
	s.makeAnswersForm(session, grading)
	return s
}

func (s *libraryScreen) title() string { return libraryTitle }
func (s *libraryScreen) list() list    { return &s.rows }

func (s *libraryScreen) refresh() {
	work.Load(s.pool, &s.query, func(ctx context.Context) (catalog, error) { return readCatalog(ctx, s.backend) }, func(c catalog) {
		s.shelve(c)
		s.critics.load(func() { s.shelve(s.catalog) })
	})
}

func (s *libraryScreen) shelve(c catalog) {
	s.catalog = c
	var items []shelfItem
	for _, course := range c.courses {
		items = append(items, shelfItem{courseKind, course.Name, look.Count(course.Tasks, "task"),
			func(width int) string { return s.courseDetail(course, width) }})
	}
	s.rows.SetItems(append(append(items, s.doctor.item()), s.critics.items...))
	if s.imported != "" {
		s.rows.Select(shelfItem{kind: courseKind, name: s.imported}.id())
		s.imported = ""
	}
}

// course names the selected course, if one is selected.
func (s *libraryScreen) course() string {
	if item, ok := s.rows.Selected(); ok && item.kind == courseKind {
		return item.name
	}
	return ""
}

func (s *libraryScreen) examine() {
	s.rows.SetFilter("")
	s.rows.Select(s.doctor.item().id())
	s.doctor.examine(false)
}

func (s *libraryScreen) compareSuite() {
	s.rows.SetFilter("")
	s.rows.Select(s.doctor.item().id())
	s.doctor.compare(s.shell)
}

func (s *libraryScreen) audit() {
	s.critics.askToAudit(s.course(), func() {
		s.rows.SetFilter("")
		s.rows.Select(recordsItem.id())
	})
}

func (s *libraryScreen) whyNoCheck() string {
	if s.checking.Running() {
		return "A check is running. Wait for it, or press x to cancel it."
	}
	return when(s.course() == "", "Select a course to check.")
}

func (s *libraryScreen) check() {
	course, checks := s.course(), map[string]app.TaskCheck{}
	s.checks[course] = checks
	s.checking = s.start("Checking "+course, func(ctx context.Context) error {
		return s.backend.CheckCourse(ctx, course, 0, func(c app.TaskCheck) {
			s.pool.Post(func() {
				checks[c.Task] = c
				s.checking.Stage, s.checking.Done = c.Task, int64(len(checks))
			})
		})
	}, func() { s.say("Checked " + course + ": " + checkSummary(checks)) })
	s.checking.Total = int64(len(s.catalog.tasks[course]))
}

func checkSummary(checks map[string]app.TaskCheck) string {
	n := map[string]int{}
	for _, c := range checks {
		n[c.Status]++
	}
	return fmt.Sprintf("%d valid, %d invalid, %d skipped.", n["valid"], n["invalid"], n["skipped"])
}

func (s *libraryScreen) view(width, height int) string {
	if state := unready(&s.query, len(s.rows.Items()) > 0, "the courses", width); state != "" {
		return state
	}
	return s.rows.View(width, height)
}

func (s *libraryScreen) courseDetail(c model.Course, width int) string {
	p, checks := look.Page{Width: width}, s.checks[c.Name]
	p.Text(look.Bold, 0, c.Name)
	p.Text(look.Plain, 0, fmt.Sprintf("%d practice, %d quiz, %d exam.", c.Practice, c.Quiz, c.Exam))
	if len(checks) > 0 {
		p.Text(look.Plain, 0, "Check: "+checkSummary(checks))
	}
	for _, line := range madeLines(s.made[c.Name]) {
		p.Text(look.Faint, 0, line)
	}
	row := func(task, split, level, language, domain string) string {
		return look.Plain.Cell(task, min(width-36, 32)) + " " + look.Plain.Cell(split, 9) + look.Plain.Cell(level, 6) +
			look.Plain.Cell(language, 7) + look.Plain.Line(domain)
	}
	p.Add("", "  "+look.Faint(row("task", "split", "level", "lang", "domain")))
	for _, t := range s.catalog.tasks[c.Name] {
		check := checks[t.ID]
		p.Add(statusMark(check.Status) + " " + row(t.ID, string(t.Split), fmt.Sprint(t.Level), t.Language, t.Domain))
		p.Text(look.Faint, 4, markWords(t.Marks))
		p.Text(look.Faint, 4, clip(check.Reason))
		for _, test := range check.Flaky {
			p.Text(look.Faint, 4, "flaky: "+test)
		}
	}
	return p.String()
}

// statusMark marks the status of a task's check or of a diagnosis.
func statusMark(status string) string {
	switch status {
	case "":
		return " "
	case "valid", "ok":
		return look.Good("✓")
	case "invalid", "fail":
		return look.Bad("✗")
	}
	return look.Warn("!")
}
