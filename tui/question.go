package tui

import (
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"agentschool/internal/editor"
	"agentschool/model"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/widget"
)

// question is one that a run has put to the user. It covers Session until it is answered.
type question struct {
	model.Question
	widget.Pane
	task string
}

// editorClosed says how the editor that a question opened has ended.
type editorClosed struct {
	question *question
	err      error
}

func (*question) CanOpen() bool    { return false }
func (*question) CanGoBack() bool  { return false }
func (*question) CanFilter() bool  { return false }
func (*question) Filter() string   { return "" }
func (*question) SetFilter(string) {}

// question returns the oldest one that waits, or nil.
func (s *sessionScreen) question() *question {
	if len(s.questions) == 0 {
		return nil
	}
	return s.questions[0]
}

// answer does nothing if the run has ended meanwhile.
func (s *sessionScreen) answer(q *question, yes bool) {
	if at := slices.Index(s.questions, q); at >= 0 {
		s.questions = slices.Delete(s.questions, at, at+1)
		q.Answer <- yes
	}
}

func (q *question) edit() tea.Cmd {
	return tea.ExecProcess(editor.Command(q.Dir, q.Edit...), func(err error) tea.Msg { return editorClosed{q, err} })
}

func (s *sessionScreen) edited(e editorClosed) {
	if e.err != nil {
		s.fail(fmt.Errorf("the editor ended with an error (%w), which declines the task; VISUAL or EDITOR names the editor", e.err))
	}
	s.answer(e.question, e.err == nil)
}

func (q *question) view(waiting, width, height int) string {
	head, body := look.Page{Width: width}, look.Page{Width: width}
	title := q.task
	if waiting > 1 {
		title += fmt.Sprintf(" · %d more waiting", waiting-1)
	}
	head.Section(title)
	head.Text(look.Bold, 0, q.Text)
	body.Text(look.Plain, 0, clip(q.Detail))
	if len(q.Edit) > 0 {
		body.Text(look.Plain, 0, "Press e to open these in your editor. Save and close it to hand the work in.")
		for _, file := range q.Edit {
			body.Item("-", look.Plain, filepath.Base(file))
		}
	}
	return q.View(head.String()+"\n\n"+body.String(), false, width, height)
}
