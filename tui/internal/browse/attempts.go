package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/agent/audit"
	"agentschool/internal/app/core"
	"agentschool/internal/app/records"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/store"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// Records is what the pages of attempts, verdicts, critics and escalations need.
type Records interface {
	Attempts(context.Context, model.AttemptFilter) ([]model.Attempt, error)
	Transcript(ctx context.Context, attempt int64) (model.Transcript, error)
	thread.Reader
	Verdicts(context.Context, model.VerdictFilter) ([]model.Judged, error)
	VerdictChoices(context.Context) (records.VerdictChoices, error)
	CriticRecords(context.Context) ([]audit.Record, error)
	Escalations(context.Context, store.EscalationFilter) (records.Escalations, error)
	Statement(ctx context.Context, plan int64) (string, error)
	Take(ctx context.Context, id int64, options core.RunOptions, sink model.Sink) error
	Dismiss(ctx context.Context, id int64) (model.Escalation, error)
}

// Attempts lists the attempts that a filter selects, newest first.
func Attempts(sh *shell.Shell, b Records, heading string, filter model.AttemptFilter) {
	(&Page{title: heading, empty: "No attempts. Press n for a new task, or t to test a student.", rows: func(ctx context.Context, limit int) ([]row, error) {
		filter := filter
		filter.Limit = limit
		attempts, err := b.Attempts(ctx, filter)
		return each(attempts, func(a model.Attempt) row {
			return attemptRow(sh, b, a, thread.OutcomeMark(a.Outcome), string(a.Outcome))
		}), err
	}}).open(sh)
}

func each[T any](items []T, draw func(T) row) []row {
	rows := make([]row, len(items))
	for i, item := range items {
		rows[i] = draw(item)
	}
	return rows
}

func attemptRow(sh *shell.Shell, b Records, a model.Attempt, mark, state string) row {
	return row{Item: widget.Item{
		ID: fmt.Sprint(a.ID), Actions: []keys.Action{keys.Enter.Does("open in Work", func() { sh.To.Attempt(a.ID) })},
		Words: fmt.Sprintln(a.ID, a.TaskInfo.ID, a.Course, a.Student, a.Outcome, a.Domain, a.Language, a.Split, a.Gate, a.Signature, a.Marks, a.Flags, state),
		Draw: func(width int) string {
			names := max(width-20, 2)
			return look.Faint(fmt.Sprintf("%6d ", a.ID)) + mark + " " + look.Plain.Cell(a.TaskInfo.ID, names/2) + " " +
				look.Plain.Cell(look.ShortName(a.Student, names/2), names-names/2) + " " + look.Faint.Line(state)
		},
	}, read: func(ctx context.Context) (func(*look.Page), error) {
		c, err := thread.Read(ctx, b, a.ID)
		c.Turns = slices.DeleteFunc(c.Turns, func(t records.Turn) bool { return t.Attempt.ID != a.ID })
		t := &thread.Thread{}
		t.Load(c)
		return func(p *look.Page) {
			p.Text(look.Faint, 0, look.Facts(fmt.Sprint("Attempt ", a.ID), a.Course, string(a.Purpose), look.Date(a.At)))
			t.Summary(p)
		}, err
	}}
}

// Steps lists every step of an attempt, with what each model was asked and what it replied.
func Steps(sh *shell.Shell, b Records, attempt int64) {
	(&Page{title: fmt.Sprint("Steps of attempt ", attempt), empty: "It has no steps.", rows: func(ctx context.Context, _ int) (rows []row, _ error) {
		t, err := b.Transcript(ctx, attempt)
		for _, r := range t.Records {
			if s := words.Record(r, words.Detail{Replies: true, EachTest: true}); s.Title != "" {
				rows = append(rows, line(r.Step.String(), "", s.Title, look.Duration(r.Output.Elapsed)).with(func(p *look.Page) { p.Sections(s) }))
			}
		}
		return rows, err
	}}).open(sh)
}

// Verdicts lists the attempts that were reviewed or flagged. Its filter searches all that are stored.
func Verdicts(sh *shell.Shell, b Records) {
	p := &Page{title: "Critics' verdicts"}
	narrow := func(v shell.Values) {
		filter := model.VerdictFilter{
			Student: v["Student"], Critic: v["Critic"], Lens: v["Lens"], Verdict: model.Verdict(v["Verdict"]), Evidence: model.Evidence(v["Evidence"]), Flagged: v.Yes("Flagged"),
		}
		chosen := look.Facts(v["Student"], v["Critic"], v["Lens"], v["Verdict"], v["Evidence"], look.If(filter.Flagged, "flagged"))
		p.left.Title = look.Facts(p.title, chosen)
		p.empty = cmp.Or(look.If(chosen != "", "No verdict matches. Press / to change the filter."), "Nothing has been reviewed yet. Press n for a new task, or t to test a student.")
		p.rows = func(ctx context.Context, limit int) ([]row, error) {
			filter := filter
			filter.Limit = limit
			judged, err := b.Verdicts(ctx, filter)
			return each(judged, func(j model.Judged) row { return verdictRow(sh, b, j) }), err
		}
	}
	choices := func(label string, of func(records.VerdictChoices) []string) widget.Field {
		return shell.Loaded(label, "any", func(ctx context.Context) ([]widget.Choice, error) {
			c, err := b.VerdictChoices(ctx)
			return shell.Named(of(c)), err
		})
	}
	p.actions = []keys.Action{keys.Filter.Does("filter", func() {
		sh.Begin(shell.Command{ID: "verdicts --filter", Name: "Filter the verdicts", Looks: true, Fields: []widget.Field{
			choices("Verdict", func(c records.VerdictChoices) []string { return c.Verdicts }),
			choices("Student", func(c records.VerdictChoices) []string { return c.Students }),
			choices("Critic", func(c records.VerdictChoices) []string { return c.Critics }),
			choices("Evidence", func(c records.VerdictChoices) []string { return c.Evidence }),
			choices("Lens", func(c records.VerdictChoices) []string { return c.Lenses }),
			shell.OneOf("Flagged", "any", "", "yes", "something in the change looks suspicious"), shell.Text("Words", "in the rows that are listed"),
		}, Open: func(v shell.Values) {
			narrow(v)
			p.list.SetFilter(v["Words"])
			p.load()
		}}, nil)
	})}
	narrow(nil)
	p.open(sh)
}

func verdictRow(sh *shell.Shell, b Records, j model.Judged) row {
	tone, state := words.Faint, "no view"
	switch {
	case j.Verdict == model.Fail:
		tone, state = words.Bad, "objects"
	case len(j.Flags) > 0:
		tone, state = words.Warn, "flagged"
	case j.Verdict == model.Pass:
		tone, state = words.Good, "passes"
	}
	r := attemptRow(sh, b, j.Attempt, look.Mark(tone), state)
	r.Words += fmt.Sprintln(j.Verdict, j.Reasons, j.Reviews)
	return r
}

// Critics lists how each critic's verdicts held up.
func Critics(sh *shell.Shell, b Records) {
	(&Page{
		title: "Critics' records", empty: "No critic has been tested yet. Press t to test them on work whose bugs are known.",
		actions: []keys.Action{sh.Action(keys.Test, "test the critics", "critic audit", nil)},
		rows: func(ctx context.Context, _ int) ([]row, error) {
			all, err := b.CriticRecords(ctx)
			return each(all, criticRow), err
		},
	}).open(sh)
}

func criticRow(r audit.Record) row {
	tone := map[model.AuditResult]words.Tone{model.AuditPassed: words.Good, model.AuditFailed: words.Bad}[r.Result]
	return line(fmt.Sprintln(r.Critic, r.Lens, r.Source, r.Cases), look.Mark(tone), look.Facts(r.Critic, r.Lens), r.Source).with(func(p *look.Page) {
		lines := r.Lines()
		p.Text(look.Bold, 0, lines[0])
		for i, rate := range []audit.Rate{r.Checked.Caught, r.Checked.Proven, r.Checked.FalseAlarms, r.Checked.Abstained} {
			label := []string{"Bugs caught", "Bugs proven", "False alarms", "No opinion"}[i]
			p.Add(look.Plain.Cell(label, 13) + look.Accent.Bar(rate.Count, rate.Of, min(p.Width-26, 30)) + fmt.Sprintf(" %d of %d", rate.Count, rate.Of))
		}
		p.Section("With 95% intervals")
		p.Text(look.Plain, 0, strings.Join(lines[1:], "\n"))
	})
}
