package browse

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/store"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// Catalog is what the pages of courses, tasks and imports need.
type Catalog interface {
	Courses(context.Context) ([]model.Course, error)
	CourseResults(context.Context) ([]store.CourseResult, error)
	Tasks(ctx context.Context, course string) ([]model.TaskInfo, error)
	EditTask(ctx context.Context, course, task string, edit courses.TaskEdit) ([]model.TaskInfo, error)
	Imports(context.Context) ([]model.Import, error)
	RemoveImport(ctx context.Context, id int64) (model.Import, error)
}

// Courses lists the courses.
func Courses(sh *shell.Shell, b Catalog) {
	(&Page{title: "Courses", empty: "There is no course.", rows: func(ctx context.Context, _ int) ([]row, error) {
		all, err := b.Courses(ctx)
		return each(all, func(c model.Course) row { return courseRow(sh, b, c) }), err
	}}).open(sh)
}

func courseRow(sh *shell.Shell, b Catalog, c model.Course) row {
	given := shell.Values{"Course": c.Name}
	r := line(c.Name, "", c.Name, words.Count(c.Tasks, "task"),
		keys.Enter.Does("see its tasks", func() { tasks(sh, b, c.Name) }),
		keys.Test.Does("test on it", func() { sh.TestOn("Test on "+c.Name, given) }),
		keys.Named("List the attempts on this course", func() { sh.To.Attempts(c.Name, model.AttemptFilter{Course: c.Name}) }),
		sh.Action(nil, "Check this course", "course check", given), sh.Action(nil, "Export this course", "course export", given),
		sh.Action(nil, "Grade answers to this course", "grade", given))
	r.read = func(ctx context.Context) (func(*look.Page), error) {
		results, err := b.CourseResults(ctx)
		results = slices.DeleteFunc(results, func(r store.CourseResult) bool { return r.Course != c.Name })
		slices.SortStableFunc(results, func(a, b store.CourseResult) int { return b.Graded - a.Graded })
		return func(p *look.Page) {
			p.Text(look.Bold, 0, c.Name)
			p.Text(look.Plain, 0, fmt.Sprintf("%d for practice, %d for trying rules, and %d for exams.", c.Practice, c.Quiz, c.Exam))
			for i, r := range results {
				if i == 0 {
					p.Section("Solved, without hints")
				}
				p.Add(look.Plain.Cell(r.Student, min(p.Width-26, 30)) + " " + look.Accent.Bar(r.Solved, r.Graded, 12) + fmt.Sprintf(" %d of %d", r.Solved, r.Graded))
			}
			p.Gap()
			p.Text(look.Faint, 0, "Press : to import a course, to make one from this project, or to check or export this one.")
		}, err
	}
	return r
}

func filing(t model.TaskInfo) string {
	return look.Facts(string(t.Split), fmt.Sprint("level ", t.Level), t.Language, t.Domain)
}

func tasks(sh *shell.Shell, b Catalog, course string) {
	(&Page{title: "Tasks of " + course, empty: "It has no tasks.", rows: func(ctx context.Context, _ int) ([]row, error) {
		all, err := b.Tasks(ctx, course)
		return each(all, func(t model.TaskInfo) row {
			return line(t.ID, "", t.ID, filing(t),
				keys.Enter.Does("see the attempts", func() { sh.To.Attempts(t.ID, model.AttemptFilter{Course: course, Task: t.ID}) }),
				sh.Action(keys.Test, "run it", "run --course", shell.Values{"Course": course, "Split": string(t.Split), "Tasks": t.ID}),
				keys.Edit.Does("refile", func() {
					sh.Begin(refile(b, course, t.ID), shell.Values{"Domain": t.Domain, "Level": look.If(t.Level > 0, strconv.Itoa(t.Level)), "Split": string(t.Split)})
				}),
			).with(func(p *look.Page) {
				p.Text(look.Bold, 0, t.ID)
				p.Text(look.Plain, 0, look.Facts(filing(t), string(t.WorkType), t.Part))
				p.Text(look.Plain, 0, thread.Caveats(t.Marks))
			})
		}), err
	}}).open(sh)
}

// Split is a field for the part of a course.
func Split() widget.Field {
	return shell.OneOf("Split", "practice", "sleep learns from these", "quiz", "kept for trying rules", "exam", "kept for measuring growth")
}

func refile(b Catalog, course, task string) shell.Command {
	return shell.Command{
		ID: "course edit", Name: "Refile " + task, About: "A new split takes the task's siblings along.",
		Fields: []widget.Field{shell.Text("Domain", "what the task is about"), shell.Number("Level", "from 1, the easiest, to 5"), Split()},
		Do: func(ctx context.Context, v shell.Values, _ func(core.Progress)) (string, error) {
			got, err := b.EditTask(ctx, course, task, courses.TaskEdit{Domain: v["Domain"], Level: v.Number("Level"), Split: model.Split(v["Split"])})
			if err != nil {
				return "", err
			}
			return task + ": " + filing(got[0]) + "." + look.If(len(got) > 1, " "+words.Count(len(got)-1, "sibling")+" moved with it."), nil
		},
	}
}

// Imports lists the files of results and answers that were imported, newest first.
func Imports(sh *shell.Shell, b Catalog) {
	(&Page{title: "Imports", empty: "Nothing has been imported. Press : and type import.", rows: func(ctx context.Context, _ int) ([]row, error) {
		all, err := b.Imports(ctx)
		slices.Reverse(all)
		return each(all, func(i model.Import) row {
			about := fmt.Sprintf("Import %d: %s, read on %s. It has %d %s, %d solved, by %s in %s.", i.ID, cmp.Or(i.File, "a file"), i.At.Format(time.DateOnly),
				i.Results, i.Kind, i.Solved, model.ShortList(i.Students), model.ShortList(i.Courses))
			remove := shell.Command{ID: "results remove", Name: "Remove its results from the record", Intro: about,
				Do: func(ctx context.Context, _ shell.Values, _ func(core.Progress)) (string, error) {
					_, err := b.RemoveImport(ctx, i.ID)
					return fmt.Sprintf("Removed import %d, with %s.", i.ID, words.Count(i.Results, "result")), err
				}}
			return line(fmt.Sprint(i.ID), look.Faint(fmt.Sprint(i.ID)), filepath.Base(cmp.Or(i.File, "no file name")), words.Count(i.Results, "result"),
				keys.Drop.Does("remove", func() { sh.Begin(remove, nil) })).with(func(p *look.Page) { p.Text(look.Plain, 0, about) })
		}), err
	}}).open(sh)
}
