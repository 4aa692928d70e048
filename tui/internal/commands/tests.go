package commands

import (
	"cmp"
	"context"
	"strings"

	"agentschool/internal/app/assess"
	"agentschool/internal/app/exams"
	"agentschool/internal/app/runs"
	"agentschool/internal/report/card"
	"agentschool/internal/report/profile"
	"agentschool/internal/task/course"
	"agentschool/model"
	"agentschool/tui/internal/browse"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// tests are the commands that the Test key offers, and the comparisons.
func (t table) tests() []command {
	sitting := fields{t.student(), t.course("the one that it last took"), shell.Number("Limit", "the most tasks, the same ones every time; empty for all"),
		shell.Number("Repeats", "attempts at each task; empty for the default"), tries(), shell.Critics(), shell.Budget()}
	return []command{
		{ID: "assess", Name: "Assess", About: "Find whom to trust with this project's work", Tests: true, Watch: t.assess,
			Intro:   "Makes tasks from this project, and has the students attempt them until the map is clear. You see the cost before it starts.",
			Fields:  fields{shell.Text("Students", "names between commas; empty for all of yours"), t.course("this project"), shell.Budget(), tries()},
			Request: func(values) queue.Request { return queue.Request{Title: "Assessment", Many: true, Measures: true} }},
		{ID: "run --course", Name: "Practice", About: "Run a course's tasks; sleep learns from them", Tests: true,
			Fields: fields{t.student(), t.course(""), shell.Number("Limit", "the most tasks; empty for all"), shell.Text("Tasks", "their names; empty for all"),
				browse.Split(), tries(), shell.Critics(), shell.Budget(), shell.OneOf("Escalate", "no", "every task stays with the student", "yes", "tasks may go up its ladder")},
			Request: titled(func(v values) string { return v["Student"] + " on " + v["Course"] }),
			Watch: func(ctx context.Context, v values, sink model.Sink) (string, error) {
				return "", t.RunCourse(ctx, runs.CourseRun{RunOptions: v.RunOptions(), Course: cmp.Or(v["Course"], course.StarterName), Split: model.Split(v["Split"]),
					Tasks: v.Names("Tasks"), Limit: v.Number("Limit"), Escalate: v.Yes("Escalate")}, sink)
			}},
		{ID: "exam", Name: "Exam", About: "Measure a student; two exams show growth", Tests: true, Fields: sitting,
			Intro:   "You see its time, its cost and the smallest gain that it could show before it starts.",
			Request: func(v values) queue.Request { return queue.Request{Title: "Exam of " + v["Student"], Measures: true} },
			Watch: func(ctx context.Context, v values, sink model.Sink) (string, error) {
				report, err := t.Exam(ctx, t.examRun(ctx, v), sink)
				if err != nil {
					return "", err
				}
				return report.Conclusion(), nil
			}},
		{ID: "critic audit", Name: "Test the critics", About: "Audit them on work whose bugs are known", Tests: true,
			Fields: fields{shell.Text("Critics", "names or PROVIDER/MODEL; empty for yours"), t.course("the usual"), shell.Number("Limit", "the most cases for each; empty for all")},
			Do: func(ctx context.Context, v values, report progress) (string, error) {
				_, err := t.AuditCritics(ctx, exams.AuditRequest{Critics: v.Names("Critics"), Course: v["Course"], Limit: v.Number("Limit")}, report)
				return "The critics have been tested. Press : and choose “Critics' records” for the figures.", err
			}},
		{ID: "compare", Name: "Compare a student's last two exams", Looks: true, Fields: fields{t.recorded("")},
			Do: func(ctx context.Context, v values, _ progress) (string, error) {
				c, err := t.CompareSittings(ctx, v["Student"])
				return compared(c, "the exam before"), err
			}},
		{ID: "compare --ablate", Name: "Try with and without", About: "Ablate rules, a role or a file, to see if it helps",
			Fields: append(fields{shell.Required("What", "rules, anchor:NAME, role:NAME, or a file such as AGENTS.md")}, sitting...),
			Request: func(v values) queue.Request {
				return queue.Request{Title: v["Student"] + " with and without " + v["What"], Measures: true}
			},
			Watch: func(ctx context.Context, v values, sink model.Sink) (string, error) {
				report, err := t.Ablate(ctx, exams.AblationRun{ExamRun: t.examRun(ctx, v), Ablate: v.Path("What")}, sink)
				return look.If(err == nil, compared(report.Comparison, "the run without it")), err
			}},
	}
}

func (t table) examRun(ctx context.Context, v values) exams.ExamRun {
	chosen := cmp.Or(v["Course"], t.ExamCourse(ctx, v["Student"]))
	return exams.ExamRun{RunOptions: v.RunOptions(), Course: chosen, Repeats: v.Number("Repeats"), Limit: v.Number("Limit"), Confirm: true}
}

func compared(c model.Comparison, other string) string {
	answer, certainty := profile.Gap(c.Difference, other)
	return answer.Text + "\n" + certainty + "\n\n" + shell.Compared(c)
}

func (t table) assess(ctx context.Context, v values, sink model.Sink) (string, error) {
	a, err := t.Assess(ctx, assess.Run{Students: v.Names("Students"), Course: v["Course"], Budget: v.Budget(), Tries: v.Number("Tries"), Confirm: true}, sink)
	var lines []string
	if a.Advice != nil {
		lines = append([]string{a.Advice.Headline() + " Press 1 for the map."}, a.Advice.Reasons()...)
	}
	for i, row := range a.Map.Rows {
		lines = append(lines, row.Work+": "+card.Answer(a.Map.Cells[i]))
	}
	return strings.TrimSpace(strings.Join(append(lines, a.Ending), "\n")), err
}

func (t table) trust() []command {
	return []command{
		{ID: "advise", Name: "Advise whom to use", About: "The cheapest ladder that solves as much as the best", Looks: true, Open: func(values) { t.advise() }},
	}
}

func (t table) advise() {
	shell.Read(t.sh, "Weighing the students", func(ctx context.Context) (card.Advice, error) { return t.Advise(ctx, assess.AdviceRequest{}) }, func(advice card.Advice) {
		m := &widget.Message{Title: "Advice", Draw: func(p *look.Page) {
			p.Text(look.Bold, 0, advice.Headline())
			for _, reason := range advice.Reasons() {
				p.Gap()
				p.Text(look.Plain, 0, reason)
			}
		}}
		if advice.Against.SolveRate > 0 && t.sh.Recording == "" {
			m.Verb, m.Confirm = "save it as your set-up", func() {
				shell.Do(t.sh, "Saving the ladder", func(ctx context.Context) (any, error) { return nil, t.ApplyAdvice(ctx, &advice) },
					func(any) { t.sh.Say("Saved. New tasks go to " + strings.Join(advice.Ladder, ", then ") + ".") })
			}
		}
		t.sh.Open(m)
	})
}
