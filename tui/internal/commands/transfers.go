package commands

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"agentschool/internal/app/assess"
	"agentschool/internal/app/courses"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/runs"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
)

func (t table) transfers() []command {
	earlier := fields{
		shell.Text("Student", "for lines that name none"), shell.Number("Replaces", "the number of an import, as Imports lists it; empty for none"),
		shell.OneOf("New run", "no", "what repeats or corrects an import counts once", "yes", "count all of it"),
	}
	choice := func(v values) courses.ImportChoice {
		return courses.ImportChoice{Replace: int64(v.Number("Replaces")), NewRun: v.Yes("New run")}
	}
	return []command{
		{ID: "results export", Name: "Export results", About: "As CSV or JSON Lines", Looks: true,
			Fields: fields{shell.Required("File", "such as results.csv or results.jsonl.gz"), t.recorded("all"), t.course("all"), replace()},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				n, err := t.ExportResults(ctx, courses.ResultsExport{Path: v.Path("File"), Student: v["Student"], Course: v["Course"], Replace: v.Yes("Replace")})
				return fmt.Sprintf("Wrote %s to %s.", words.Count(n, "result"), v["File"]), inTheWay(err)
			}},
		{ID: "map --html", Name: "Export the map as a web page", About: "An HTML report card, with growth and advice", Looks: true,
			Fields: fields{shell.Required("File", "such as report.html"), t.course("this project"), replace()},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				return "Wrote " + v["File"] + ".", inTheWay(t.WriteHTMLCard(ctx, assess.CardRequest{Path: v.Path("File"), Course: v["Course"], Replace: v.Yes("Replace")}))
			}},
		{ID: "profile --report", Name: "Export a student's report card", About: "As Markdown", Looks: true,
			Fields: fields{shell.Required("File", "a new file, such as report-card.md"), t.recorded(""), shell.Since()},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				return "Wrote " + v["File"] + ".", t.WriteReportCard(ctx, v["Student"], v.Since(), v.Path("File"))
			}},
		{ID: "rules export", Name: "Export the rules in use", About: "Into a marked block of AGENTS.md or another file",
			Fields: fields{shell.Text("File", "any Markdown file; empty for AGENTS.md or CLAUDE.md"), t.recorded("all")},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				done, err := t.ExportRules(ctx, rules.RuleExport{Path: v.Path("File"), Student: v["Student"]})
				text := fmt.Sprintf("The block in %s holds %s.", done.Path, words.Count(len(done.Rules), "rule"))
				if len(done.Rules) == 0 && !done.Changed {
					text = fmt.Sprintf("No rule is in use, so %s is unchanged.", done.Path)
				}
				return strings.Join(append([]string{text}, done.Notes...), " "), err
			}},
		{ID: "course export", Name: "Export a course", About: "As one file for each task",
			Fields: fields{shell.Required("Folder", "where to write the files"), t.course(""), replace()},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				got, err := t.ExportCourse(ctx, v["Course"], v.Path("Folder"), v.Yes("Replace"))
				return fmt.Sprintf("Wrote %s to %s.", words.Count(got.Tasks, "task file"), got.Folder), inTheWay(err)
			}},
		{ID: "results import", Name: "Import results", About: "Made elsewhere, as CSV or JSON Lines",
			Fields: append(fields{shell.Required("File", "with student, task, solved and perhaps date"), shell.Text("Course", "for results that name none")}, earlier...),
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				got, err := t.ImportResults(ctx, courses.ResultsImport{Path: v.Path("File"), Course: v["Course"], Student: v["Student"], ImportChoice: choice(v)})
				return got.String(), err
			}},
		{ID: "grade", Name: "Grade answers made elsewhere", About: "JSON Lines with a completion, solution, patch or reply",
			Fields: append(fields{shell.Required("File", "the answers"), t.course(""), shell.Text("Critics", "such as prober; empty for no review")}, earlier...),
			Request: func(v values) queue.Request {
				return queue.Request{Title: filepath.Base(v["File"]) + " on " + v["Course"]}
			},
			Watch: func(ctx context.Context, v values, sink model.Sink) (string, error) {
				return "", t.GradeAnswers(ctx, runs.GradeRun{Path: v.Path("File"), Course: v["Course"], Critics: v.Names("Critics"), Student: v["Student"], ImportChoice: choice(v)}, sink)
			}},
	}
}
