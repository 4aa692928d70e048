package browse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agentschool/internal/app/core"
	"agentschool/internal/app/records"
	"agentschool/model"
	"agentschool/scoring/growth"
	"agentschool/store"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
)

// Escalations lists the tasks that wait for the user, and then the log, with only the rows that have some words.
func Escalations(sh *shell.Shell, b Records, filter string) {
	p := &Page{
		title: "Escalations", empty: "No task has been passed up. A task goes to a stronger student, and at last to you, when its student gives up or runs out of tries.",
		rows: func(ctx context.Context, limit int) ([]row, error) {
			waiting, err := b.Escalations(ctx, store.EscalationFilter{Waiting: true})
			if err != nil {
				return nil, err
			}
			all, err := b.Escalations(ctx, store.EscalationFilter{Limit: limit})
			log := slices.Concat(waiting.Log, slices.DeleteFunc(all.Log, func(e model.Escalation) bool { return e.Result == model.Waiting }))
			return each(log[:min(len(log), limit)], func(e model.Escalation) row { return escalationRow(sh, b, e, all) }), err
		},
	}
	p.open(sh).list.SetFilter(filter)
}

func escalationRow(sh *shell.Shell, b Records, e model.Escalation, all records.Escalations) row {
	mark := cmp.Or(map[model.Outcome]string{
		model.Waiting: look.Warn("?"), model.Pending: look.Accent("•"), model.PassedOn: look.Faint("↑"), model.Dismissed: look.Faint("-"),
	}[e.Result], thread.OutcomeMark(e.Result))
	now := cmp.Or(map[model.Outcome]string{
		model.Waiting: "It waits for you.", model.Pending: "That student has not finished.", model.PassedOn: "From there it was passed up again.",
		model.Dismissed: "You dropped it.", model.Solved: "It has since been solved.",
	}[e.Result], "It was not solved there.")
	const settled = "That task does not wait for you."
	r := line(fmt.Sprint(e.ID), mark, e.Task, e.From+" → "+cmp.Or(look.If(e.To == model.Queue, "you"), e.To),
		keys.Enter.Does("open in Work", func() { sh.To.Attempt(e.Attempt) }).Unless(e.Attempt == 0, "It went up untried, so there is no attempt to read."),
		keys.Edit.Does("do it yourself", func() {
			sh.Watch(queue.Request{Title: "You on " + e.Task, Own: true, Do: func(ctx context.Context, sink model.Sink) (string, error) {
				return "", b.Take(ctx, e.ID, core.RunOptions{}, sink)
			}})
		}).Unless(e.Result != model.Waiting, settled),
		keys.Drop.Does("drop", func() {
			shell.Do(sh, "Dropping", func(ctx context.Context) (model.Escalation, error) { return b.Dismiss(ctx, e.ID) },
				func(model.Escalation) { sh.Say(e.Task + " no longer waits for you.") })
		}).Unless(e.Result != model.Waiting, settled))
	r.Words = fmt.Sprintln(e.Task, "from:"+e.From, "to:"+e.To, e.Reason, e.Result, growth.WeekOf(e.At).Format(time.DateOnly))
	r.read = func(ctx context.Context) (func(*look.Page), error) {
		statement, err := b.Statement(ctx, e.Plan)
		return func(p *look.Page) {
			p.Text(look.Faint, 0, look.Facts(e.Task, e.Course, look.Date(e.At)))
			p.Item(mark, look.Bold, thread.PassedUp(e.From, e.Route)+" "+now)
			p.Section("Task")
			p.Add(look.Markdown(statement, p.Width))
			if e.Feedback != "" {
				p.Section("What went wrong")
				p.Text(look.Plain, 0, look.Clip(e.Feedback, look.Short))
			}
			drawLadders(p, all)
		}, err
	}
	return r
}

func drawLadders(p *look.Page, all records.Escalations) {
	const mostWeeks = 12
	p.Section("All tasks passed up, by week")
	for _, week := range all.Weeks[max(len(all.Weeks)-mostWeeks, 0):] {
		p.Add(fmt.Sprintf("%s %s %d of %d", week.Week, look.Warn.Bar(week.Passed, week.Offered, min(p.Width-24, 20)), week.Passed, week.Offered))
	}
	for i, ladder := range all.Ladders {
		if i == 0 {
			p.Section("What the ladder cost")
		}
		p.Text(look.Plain, 0, ladder.String())
	}
}
