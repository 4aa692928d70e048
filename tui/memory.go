package tui

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"agentschool/internal/app"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

type memoryBackend interface {
	Sleep(context.Context, app.SleepRun, model.Sink) ([]model.Sleep, error)
	Sleeps(context.Context) ([]model.Sleep, error)
}

// memoryScreen runs sleep and shows the summaries that it has left.
type memoryScreen struct {
	*shell
	backend memoryBackend
	query   work.Query
	rows    widget.Browser[model.Sleep]
	job     *work.Job
}

func newMemory(sh *shell, b memoryBackend) *memoryScreen {
	return &memoryScreen{shell: sh, backend: b, rows: widget.Browser[model.Sleep]{
		ID:    func(s model.Sleep) string { return strconv.FormatInt(s.ID, 10) },
		Words: func(s model.Sleep) string { return fmt.Sprintln(s.Student, s.Clusters) },
		Row: func(s model.Sleep, width int) string {
			return look.Spread(look.Plain.Line(s.Student), look.Faint(s.At.Local().Format("Jan _2 15:04")), width)
		},
		Detail: sleepDetail, ListWidth: 28,
	}}
}

func (s *memoryScreen) title() string { return "Memory" }
func (s *memoryScreen) list() list    { return &s.rows }
func (s *memoryScreen) refresh()      { work.Load(s.pool, &s.query, s.backend.Sleeps, s.rows.SetItems) }

func (s *memoryScreen) sleep() {
	var slept []model.Sleep
	s.job = s.start("Sleeping", func(ctx context.Context) (err error) {
		slept, err = s.backend.Sleep(ctx, app.SleepRun{}, func(model.Event) {})
		return err
	}, func() {
		if len(slept) == 0 {
			s.say("There are no practice attempts to sleep on. Press 1 for Session and start a run.")
			return
		}
		s.say("Sleep stored a summary for " + look.Count(len(slept), "student") + ".")
		s.rows.SetItems(slept) // moves the selection to them; the refresh brings back the rest
	})
}

func (s *memoryScreen) view(width, height int) string {
	have := len(s.rows.Items()) > 0
	if state := unready(&s.query, have, "the sleeps", width); state != "" {
		return state
	}
	if !have {
		return look.Empty("No sleep yet.", "Press z to sleep: it groups each student's recent practice failures by error signature and stores a summary.", width)
	}
	return s.rows.View(width, height)
}

func sleepDetail(s model.Sleep, width int) string {
	p := look.Page{Width: width}
	p.Text(look.Bold, 0, studentName(s.Student))
	p.Text(look.Plain, 0, fmt.Sprintf("%s in %s, in %s.",
		look.Count(s.Failures, "failure"), look.Count(s.Attempts, "attempt"), look.Count(len(s.Clusters), "group")))
	for _, c := range s.Clusters {
		p.Section(look.Count(len(c.Attempts), "failure") + " on " + look.Count(len(c.Tasks), "task"))
		p.Text(look.Accent, 0, c.Signature)
		p.Text(look.Plain, 0, "Tasks: "+strings.Join(c.Tasks, ", "))
		p.Text(look.Faint, 0, "Attempts: "+strings.ReplaceAll(strings.Trim(fmt.Sprint(c.Attempts), "[]"), " ", ", "))
	}
	return p.String()
}
