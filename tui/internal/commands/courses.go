package commands

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/courses"
	"agentschool/internal/report/words"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
)

func (t table) courses() []command {
	making := fields{shell.Text("Name", "the course to add to; empty to name it after the project"), shell.Number("Limit", "the most tasks to add; empty for the default")}
	return []command{
		{ID: "course mine", Name: "Make tasks from git history", About: "Mine commits that change code and tests", Fields: making, Do: makes(t.Mine)},
		{ID: "course mutate", Name: "Make tasks by planting bugs", About: "In a copy; your tests must catch them", Fields: making, Do: makes(t.Mutate)},
		{ID: "course import", Name: "Import a course", About: "Task files, Exercism, HumanEval or MBPP",
			Fields: fields{shell.Required("Path", "the file or folder to read"), shell.Required("Name", "the course to create or add to")},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				got, err := t.ImportCourse(ctx, v.Path("Path"), v["Name"])
				text := fmt.Sprintf("Imported %s: %s added, %d changed.", got.Name, words.Count(got.Added, "task"), got.Changed)
				for _, reason := range slices.Sorted(maps.Keys(got.LeftOut)) {
					text += fmt.Sprintf("\n%d left out: %s.", got.LeftOut[reason], reason)
				}
				return text, err
			}},
		{ID: "course check", Name: "Check a course", About: "Each task must fail as given, and pass with its answer", Fields: fields{t.course("")}, Do: t.check},
	}
}

func makes(generate func(context.Context, courses.GenerateRequest, progress) (courses.Generated, error)) func(context.Context, values, progress) (string, error) {
	return func(ctx context.Context, v values, report progress) (string, error) {
		made, err := generate(ctx, courses.GenerateRequest{Name: v["Name"], Limit: v.Number("Limit")}, report)
		lines := []string{words.Count(made.Added, "task") + " added to " + made.Name + "." + look.If(made.Added > 0, " Press t to test a student on them.")}
		for _, reason := range made.Reasons() {
			lines = append(lines, "Dropped: "+reason)
		}
		for _, mark := range slices.Sorted(maps.Keys(made.Marked)) {
			lines = append(lines, fmt.Sprintf("%d marked %s.", made.Marked[mark], mark))
		}
		if made.Left > 0 {
			lines = append(lines, fmt.Sprintf("%d left for another run.", made.Left))
		}
		return strings.Join(append(lines, made.Notes...), "\n"), err
	}
}

func (t table) check(ctx context.Context, v values, report progress) (string, error) {
	tasks, err := t.Tasks(ctx, v["Course"])
	if err != nil {
		return "", err
	}
	count, done, problems := map[string]int{}, 0, ""
	err = t.CheckCourse(ctx, v["Course"], 0, func(c courses.TaskCheck) {
		count[c.Status]++
		done++
		report(core.Progress{Stage: c.Task, Done: done, Total: len(tasks)})
		if c.Status != courses.TaskValid || len(c.Flaky) > 0 {
			problems += fmt.Sprintf("\n%s is %s. %s", c.Task, c.Status, look.Facts(look.Clip(c.Reason, look.Short), look.If(len(c.Flaky) > 0, "flaky: "+strings.Join(c.Flaky, ", "))))
		}
	})
	return fmt.Sprintf("Checked %s: %d valid, %d invalid, %d skipped.%s", v["Course"], count[courses.TaskValid], count[courses.TaskInvalid], count[courses.TaskSkipped], problems), err
}
