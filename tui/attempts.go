package tui

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
	"agentschool/tui/internal/work"
)

const attemptsPage = 500

type attemptsBackend interface {
	Attempts(context.Context, model.AttemptFilter) ([]model.Attempt, error)
	Transcript(ctx context.Context, attempt int64) (model.Transcript, error)
}

// attemptsScreen browses stored attempts, newest first.
type attemptsScreen struct {
	*shell
	backend           attemptsBackend
	limit             int
	heading           string
	filter            model.AttemptFilter
	query, traceQuery work.Query
	rows              widget.Browser[model.Attempt]
	trace             *trace
}

func newAttempts(sh *shell, b attemptsBackend) *attemptsScreen {
	s := &attemptsScreen{shell: sh, backend: b, limit: attemptsPage}
	s.rows = widget.Browser[model.Attempt]{
		ID: func(a model.Attempt) string { return strconv.FormatInt(a.ID, 10) },
		Words: func(a model.Attempt) string {
			return fmt.Sprintln(a.ID, a.TaskInfo.ID, a.Course, a.Student, a.Outcome, a.Domain, a.Language, a.Split, a.Gate, a.Signature, markWords(a.Marks))
		},
		Row: attemptRow, Detail: s.detail, OnSelect: s.read, ListWidth: 54,
	}
	return s
}

// narrowed returns another list, of the attempts that a filter selects.
func (s *attemptsScreen) narrowed(heading string, f model.AttemptFilter) *attemptsScreen {
	n := newAttempts(s.shell, s.backend)
	n.heading, n.filter = heading, f
	return n
}

func (s *attemptsScreen) title() string { return attemptsTitle }
func (s *attemptsScreen) list() list    { return &s.rows }
func (s *attemptsScreen) more() bool    { return len(s.rows.Items()) >= s.limit }

func (s *attemptsScreen) selected() *model.Attempt {
	if a, ok := s.rows.Selected(); ok {
		return &a
	}
	return nil
}

func (s *attemptsScreen) older() {
	s.limit *= 2
	s.refresh()
}

func (s *attemptsScreen) refresh() {
	filter := s.filter
	filter.Limit = cmp.Or(filter.Limit, s.limit)
	work.Load(s.pool, &s.query,
		func(ctx context.Context) ([]model.Attempt, error) { return s.backend.Attempts(ctx, filter) },
		s.rows.SetItems)
	if a, ok := s.rows.Selected(); ok && s.traceQuery.Err != nil {
		s.read(a)
	}
}

func (s *attemptsScreen) read(a model.Attempt) {
	s.trace = nil
	work.Load(s.pool, &s.traceQuery,
		func(ctx context.Context) (model.Transcript, error) { return s.backend.Transcript(ctx, a.ID) },
		func(t model.Transcript) { s.trace = traceOf(t) })
}

func (s *attemptsScreen) detail(_ model.Attempt, width int) string {
	if s.trace == nil {
		return unready(&s.traceQuery, false, "the attempt", width)
	}
	return s.trace.view(width)
}

func attemptRow(a model.Attempt, width int) string {
	mark, style := outcomeLook(a.Outcome)
	score, at := "-", ""
	if a.Score != nil {
		score = strconv.Itoa(*a.Score)
	}
	if width >= 70 {
		at = a.At.Local().Format("  Jan _2 15:04")
	}
	names := width - len(at) - 22
	return look.Faint(fmt.Sprintf("%5d ", a.ID)) + style(mark) + " " + look.Plain.Cell(a.TaskInfo.ID, names/2) + " " +
		look.Plain.Cell(a.Student, names-names/2) + " " + style.Cell(string(a.Outcome), 8) + fmt.Sprintf("%4s", score) + look.Faint(at)
}

func (s *attemptsScreen) view(width, height int) string {
	n := len(s.rows.Items())
	if state := unready(&s.query, n > 0, "the attempts", width); state != "" {
		return state
	}
	if n == 0 {
		return look.Empty("No attempts yet.", "Press 2 for Session, then s or n to start a run.", width)
	}
	head := look.Count(n, "attempt") + ", newest first"
	if s.more() {
		head = fmt.Sprintf("The newest %d attempts; press o to list and filter older ones", n)
	}
	return look.Faint(head) + "\n" + s.rows.View(width, height-1)
}
