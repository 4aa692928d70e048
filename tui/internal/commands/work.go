package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/rules"
	"agentschool/internal/app/runs"
	"agentschool/internal/app/status"
	"agentschool/internal/report/words"
	"agentschool/internal/task/course"
	"agentschool/model"
	"agentschool/tui/internal/browse"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

func (t table) work() []command {
	return []command{
		{ID: "run", Name: "New task", About: "Have a student work on this project", Key: keys.New, Open: func(values) { t.sh.To.NewTask() }},
		{ID: "review", Name: "Review my change", About: "Run the tests, and show what behaves differently", Watch: t.review,
			Request: func(values) queue.Request {
				return queue.Request{Title: "Review of your change", Thread: &thread.Thread{Review: true}}
			},
			Fields: fields{
				shell.Text("Change", "staged, a patch file, or commits such as main..HEAD; empty for all uncommitted work"),
				shell.Text("Purpose", "what it is meant to do; empty for its commit messages"),
				shell.OneOf("Same behaviour", "no", "differences are only shown", "yes", "any difference fails it, as for a refactoring"),
				shell.OneOf("Strict", "no", "only what was seen to fail counts", "yes", "a critic's word or a flag fails it too"),
				shell.OneOf("Test gaps", "no", "", "yes", "also find what the tests miss, which takes longer"),
				shell.Text("Critics", "names or PROVIDER/MODEL; empty for yours"), shell.Text("Family", "that of the model that wrote it, if one did"), shell.Budget(),
			}},
		{ID: "setup", Name: "Connect a model", About: "Choose students and critics", Key: keys.Models, Open: func(values) { browse.Models(t.sh, t.App, nil) }},
		{ID: "setup --server", Name: "Look for a model server", About: "Ollama, or any with an OpenAI-compatible API",
			Fields: fields{shell.Text("Address", "as in http://localhost:8000/v1; empty for the usual ports")},
			Open:   func(v values) { browse.Models(t.sh, t.App, v.List("Address")) }},
		{ID: "plan resume", Name: "Continue a plan", About: "One that paused or was stopped",
			Fields:  fields{shell.OneOf("How far", "to the end", "", "one phase", "then stop again"), shell.Number("Plan", "its number, as Plans lists it")},
			Request: titled(func(v values) string { return "Plan " + v["Plan"] }),
			Watch: func(ctx context.Context, v values, sink model.Sink) (string, error) {
				one := v["How far"] == "one phase"
				return "", t.ResumePlan(ctx, runs.ResumeRequest{Plan: int64(v.Number("Plan")), OnePhase: one, ToEnd: !one}, sink)
			}},
		{ID: "wake", Name: "Continue stopped work", About: "Wake: reload memory, and see what was left", Open: func(values) { t.wake() }},
		browse.AddConstraint(t.sh, t.App, 0),
		{ID: "starter", Name: "Start with no model", About: "A simple search takes the starter course",
			Request: titled(func(values) string { return "baseline on starter" }), Watch: t.starter(model.Baseline, 0)},
		{ID: "yourself", Name: "Solve a starter task yourself", About: "In your editor, graded as a model is", Watch: t.starter(model.Human, 1)},
		opens("demo", "Watch a recording", "Real models at work", func() { t.sh.To.Recording() }),
	}
}

func (t table) starter(student model.WorkerKind, limit int) func(context.Context, values, model.Sink) (string, error) {
	return func(ctx context.Context, _ values, sink model.Sink) (string, error) {
		options := core.RunOptions{Student: string(student), Critics: []string{string(model.Prober)}}
		return "", t.RunCourse(ctx, runs.CourseRun{Course: course.StarterName, Limit: limit, RunOptions: options}, sink)
	}
}

func (t table) review(ctx context.Context, v values, sink model.Sink) (string, error) {
	run := runs.ReviewRun{
		Statement: v["Purpose"], Critics: v.Names("Critics"), Family: v["Family"], Staged: v["Change"] == "staged",
		SameBehaviour: v.Yes("Same behaviour"), Strict: v.Yes("Strict"), TestGaps: v.Yes("Test gaps"), MaxTime: v.Budget().Time,
	}
	if !run.Staged {
		if err := run.SetChange(v.Path("Change"), nil); err != nil {
			return "", err
		}
	}
	reviewed, err := t.ReviewChange(ctx, run, sink)
	if err != nil {
		return "", err
	}
	conclusion := words.ChangeVerdict(model.ChangeReview(reviewed)).Text
	if run.Strict || run.SameBehaviour { // the stored review, which the thread shows, knows nothing of these
		conclusion += "\n" + strings.Join(reviewed.Objections, "\n")
	}
	return strings.TrimSpace(conclusion), reviewed.Check()
}

// wake reloads memory, and resumes the stopped work only if the user then says so.
func (t table) wake() {
	shell.Do(t.sh, "Waking", func(ctx context.Context) (status.WakeReport, error) {
		return t.Wake(ctx, "", func(e model.Event) { t.sh.Pool.Post(func() { t.sh.Say(e.Text) }) })
	}, func(w status.WakeReport) {
		m := &widget.Message{Title: "Stopped work", Draw: func(p *look.Page) {
			p.Text(look.Plain, 0, look.If(len(w.Queued) == 0, "No work was left unfinished."))
			for _, q := range w.Queued {
				p.Item("‖", look.Plain, fmt.Sprintf("%s, by %s, since %s%s", q.What, q.Student, look.Date(q.Began), look.If(q.Elsewhere != "", "; it can go on only in "+q.Elsewhere)))
			}
			p.Gap()
			p.Text(look.Plain, 0, "Students are given "+look.Facts(words.Count(w.Rules, "rule"), words.Count(w.Examples, "example"), words.Count(w.Notes, "note"), strings.Join(w.Instructions, ", "))+".")
			for _, h := range w.HandOffs {
				p.Section(h.Student + " slept on " + look.Date(h.At))
				p.Text(look.Plain, 0, t.sh.Advise(cmp.Or(strings.Join(h.Headlines, "\n"), h.Note), model.Advice{}))
			}
		}}
		if slices.ContainsFunc(w.Queued, func(q status.Queued) bool { return q.Elsewhere == "" }) {
			m.Verb, m.Confirm = "continue all of it", func() {
				t.sh.Watch(queue.Request{Title: "Stopped work", Many: true, Do: func(ctx context.Context, sink model.Sink) (string, error) { return "", t.Resume(ctx, "", sink) }})
			}
		}
		t.sh.Open(m)
	})
}

func (t table) learning() []command {
	return []command{
		{ID: "sleep", Name: "Sleep", About: "Learn from mistakes, after a preview", Key: keys.Sleep, Open: func(values) { t.sh.To.Sleep("") }},
		{ID: "sleep --budget", Name: "Sleep, with a budget or other options", Intro: "To see the cost first, press esc and then z.",
			Fields: fields{t.recorded("everyone"), shell.Budget(),
				shell.OneOf("Trials", "yes", "each new rule is tried", "no", "only write the rules"),
				shell.OneOf("Placebo", "no", "", "yes", "set each winner against filler of its length"), tries()},
			Open: func(v values) {
				t.startSleep(rules.SleepRun{Student: v["Student"], Budget: v.Budget(), NoTrials: v["Trials"] == "no",
					Placebo: v.Yes("Placebo") && v["Trials"] != "no", Tries: v.Number("Tries")})
			}},
		{ID: "sleep --overnight", Name: "Sleep overnight", About: "Practise, learn and sit the exam again", Intro: "One budget covers it all. With none, it stops after 8 hours.",
			Fields: fields{t.recorded("the default student"), shell.Text("Course", "empty for that of its last exam or practice"), shell.Budget(), tries()},
			Open: func(v values) {
				t.startSleep(rules.SleepRun{Overnight: true, Student: v["Student"], Course: v["Course"], Budget: v.Budget(), Tries: v.Number("Tries")})
			}},
		opens("rules", "Rules", "What students have learned", func() { t.sh.To.Rule(0) }),
		{ID: "memory search", Name: "Search memory", About: "Earlier tries, rules and notes", Looks: true,
			Fields: fields{shell.Required("Words", "any of which may match, as in unused import"), t.recorded("all"),
				shell.OneOf("Anywhere", "no", "this project, and courses that work anywhere", "yes", "every project")},
			Open: func(v values) {
				browse.Memory(t.sh, t.App, rules.MemorySearch{Text: v["Words"], Student: v["Student"], AllProjects: v.Yes("Anywhere")})
			}},
		{ID: "wake --clear", Name: "Forget stopped work", About: "So that it no longer waits for you", Intro: "Its finished attempts stay stored, and asking for the same work again still resumes it.",
			Do: func(ctx context.Context, _ values, _ progress) (string, error) {
				dropped, err := t.ClearQueue(ctx, "")
				return "Forgot " + words.Count(len(dropped), "run") + ".", err
			}, Then: t.sh.Queue.Clear},
	}
}
