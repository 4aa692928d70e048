package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/app"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

const everyTask = "all"

type runFormBackend interface {
	catalogBackend
	Students(context.Context) ([]app.Student, error)
}

// runForm asks who attempts which tasks. It remembers the last answers.
type runForm struct {
	*shell
	backend runFormBackend
	session *sessionScreen
	started func()

	students  []widget.Choice
	preferred string // the configured default, when it was last read
	courses   catalog

	student, course, split, task, limit, tries, critics widget.Field
}

func newRunForm(sh *shell, b runFormBackend, session *sessionScreen, started func()) *runForm {
	const turn = "Left and right change it, or type a name."
	f := &runForm{shell: sh, backend: b, session: session, started: started}
	f.student = widget.Field{Label: "Student", Hint: turn, Choices: func() []widget.Choice { return f.students }}
	f.course = widget.Field{Label: "Course", Hint: turn, Choices: func() []widget.Choice { return f.courses.choices() }}
	f.split = widget.Field{Label: "Split", Hint: turn, Choices: splitChoices}
	f.task = widget.Field{Label: "Task", Hint: turn, Choices: f.taskChoices}
	f.limit = widget.Field{Label: "Limit", Hint: "the most tasks to attempt; empty for all"}
	f.tries = widget.Field{Label: "Tries", Hint: "tries for each task; empty for the default"}
	f.critics = widget.Field{Label: "Critics", Hint: "names, or none; empty for those configured"}
	return f
}

// open reads the choices and shows the form, on a course if one is named.
func (f *runForm) open(course string) {
	var students []app.Student
	var courses catalog
	f.start("Reading students and courses", func(ctx context.Context) (err error) {
		if students, err = f.backend.Students(ctx); err == nil {
			courses, err = readCatalog(ctx, f.backend)
		}
		return err
	}, func() {
		if f.form != nil || f.session.job.Running() {
			return // the user has moved on
		}
		f.setStudents(students)
		if f.courses = courses; course != "" {
			f.course.Choose(course)
		}
		f.form = &widget.Form{Title: "New run", Submit: f.submit,
			Fields: []*widget.Field{&f.student, &f.course, &f.split, &f.task, &f.limit, &f.tries, &f.critics}}
	})
}

func (f *runForm) setStudents(students []app.Student) {
	f.students = nil
	for _, s := range students {
		if s.Kind == model.Imported {
			continue
		}
		f.students = append(f.students, widget.Choice{Value: s.Name, Note: describeStudent(s)})
		if s.Default && s.Name != f.preferred {
			f.preferred = s.Name
			f.student.Choose(s.Name)
		}
	}
}

func splitChoices() []widget.Choice {
	return []widget.Choice{
		{Value: string(model.PracticeSplit), Note: "sleep learns from these"},
		{Value: string(model.QuizSplit), Note: "kept for rule trials"},
		{Value: string(model.ExamSplit), Note: "kept for measuring growth"},
	}
}

func (f *runForm) taskChoices() []widget.Choice {
	choices := []widget.Choice{{Value: everyTask}}
	for _, t := range f.courses.tasks[f.course.Value()] {
		if string(t.Split) == f.split.Value() {
			choices = append(choices, widget.Choice{Value: t.ID, Note: fmt.Sprintf("level %d, %s, %s", t.Level, t.Language, t.Domain)})
		}
	}
	choices[0].Note = look.Count(len(choices)-1, "task")
	return choices
}

func (f *runForm) submit() (err error) {
	run := app.CourseRun{Crew: app.Crew{Student: f.student.Value()}, Course: f.course.Value(), Split: model.Split(f.split.Value())}
	if len(f.taskChoices()) == 1 {
		return fmt.Errorf("%s has no %s tasks; pick another split", run.Course, run.Split)
	}
	if task := f.task.Value(); task != everyTask {
		run.Tasks = []string{task}
	}
	if run.Limit, err = count(&f.limit); err != nil {
		return err
	}
	if run.Tries, err = count(&f.tries); err != nil {
		return err
	}
	if run.NoReview = f.critics.Value() == "none"; !run.NoReview {
		run.Critics = names(&f.critics)
	}
	f.session.runCourse(run)
	f.started()
	return nil
}

// count reads a field that holds a positive number, or nothing for zero.
func count(f *widget.Field) (int, error) {
	if f.Value() == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(f.Value())
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%s is %q; give a whole number from 1 up, or leave it empty", f.Label, f.Value())
	}
	return n, nil
}

// names reads a field that holds names between commas or spaces.
func names(f *widget.Field) []string {
	return slices.Collect(strings.FieldsSeq(strings.ReplaceAll(f.Value(), ",", " ")))
}
