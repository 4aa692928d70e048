package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"agentschool/internal/app"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

const (
	// mostEscalations is how much of the log is listed. The queue is listed whole.
	mostEscalations = 500
)

type escalationsBackend interface {
	Escalations(context.Context, app.EscalationFilter) (app.Escalations, error)
	Take(ctx context.Context, id int64, crew app.Crew, sink model.Sink) error
	Dismiss(ctx context.Context, id int64) (model.Escalation, error)
}

// escalationsScreen shows the user's queue, then the log, beside the trend.
type escalationsScreen struct {
	*shell
	backend escalationsBackend
	query   work.Query
	rows    widget.Browser[model.Escalation]
	summary app.Escalations
}

func newEscalations(sh *shell, b escalationsBackend) *escalationsScreen {
	s := &escalationsScreen{shell: sh, backend: b}
	s.rows = widget.Browser[model.Escalation]{
		ID:    func(e model.Escalation) string { return strconv.FormatInt(e.ID, 10) },
		Words: func(e model.Escalation) string { return fmt.Sprintln(e.Task, e.From, e.To, e.Reason, e.Result) },
		Row: func(e model.Escalation, width int) string {
			mark, style := outcomeLook(e.Result)
			return style(mark) + " " + look.Plain.Cell(e.Task, width-12) + " " + style.Cell(string(e.Result), 9)
		},
		Detail: s.detail, ListWidth: 32,
	}
	return s
}

func (s *escalationsScreen) title() string { return escalationsTitle }
func (s *escalationsScreen) list() list    { return &s.rows }

func (s *escalationsScreen) refresh() {
	work.Load(s.pool, &s.query, func(ctx context.Context) (app.Escalations, error) {
		queue, err := s.backend.Escalations(ctx, app.EscalationFilter{Waiting: true})
		if err != nil {
			return queue, err
		}
		all, err := s.backend.Escalations(ctx, app.EscalationFilter{Limit: mostEscalations})
		all.Log = slices.Concat(queue.Log, slices.DeleteFunc(all.Log, func(e model.Escalation) bool { return e.Result == model.Waiting }))
		return all, err
	}, func(e app.Escalations) {
		s.summary = e
		s.rows.SetItems(e.Log)
	})
}

func (s *escalationsScreen) keys() []binding {
	notWaiting := func(*root) string {
		e, _ := s.rows.Selected()
		return when(e.Result != model.Waiting, "Select a task that is waiting for you.")
	}
	return []binding{
		bind(escalationsTitle, "e", "take", "Solve the waiting task in your editor", func(r *root) {
			e, _ := s.rows.Selected()
			r.session.watch(batch{"you on " + e.Task, func(ctx context.Context, sink model.Sink) error {
				return s.backend.Take(ctx, e.ID, app.Crew{}, sink)
			}})
			r.show(r.session)
		}).guarded(func(r *root) string { return cmp.Or(notWaiting(r), sessionBusy(r)) }),
		bind(escalationsTitle, "d", "dismiss", "Drop the waiting task from your queue", func(*root) {
			e, _ := s.rows.Selected()
			s.start("Dismissing", func(ctx context.Context) error {
				_, err := s.backend.Dismiss(ctx, e.ID)
				return err
			}, func() { s.say(e.Task + " has left your queue.") })
		}).guarded(notWaiting),
	}
}

func (s *escalationsScreen) view(width, height int) string {
	have := len(s.rows.Items()) > 0
	if state := unready(&s.query, have, "the escalations", width); state != "" {
		return state
	}
	if !have {
		return look.Empty("No task has gone up.", "Live work goes to a student's escalate_to when it is unlikely, declined or out of tries, and at last to you, here.", width)
	}
	return s.rows.View(width, height)
}

func (s *escalationsScreen) detail(e model.Escalation, width int) string {
	p := look.Page{Width: width}
	p.Text(look.Bold, 0, e.Task)
	p.Text(look.Faint, 0, e.Course+", "+e.At.Local().Format("Jan _2 15:04"))
	p.Text(look.Plain, 0, fmt.Sprintf("%s: %s.", e.From, e.Route))
	p.Text(look.Plain, 0, fmt.Sprintf("Estimate %.0f%%. Result: %s.", 100*e.Estimate, e.Result))
	if e.Attempt != 0 {
		p.Section(fmt.Sprint("Attempt ", e.Attempt))
		p.Text(look.Plain, 0, clip(e.Feedback))
		p.Text(look.Faint, 0, "Attempts has its task and its work.")
	}
	p.Section("Passed up, by week")
	for _, r := range s.summary.Weeks {
		p.Add(r.Week + " " + look.Bar(int64(r.Passed), int64(r.Offered), min(width-22, 40)) + fmt.Sprintf(" %d/%d", r.Passed, r.Offered))
	}
	for _, ladder := range s.summary.Ladders {
		p.Section("Cost")
		p.Text(look.Plain, 0, ladder.String())
	}
	return p.String()
}
