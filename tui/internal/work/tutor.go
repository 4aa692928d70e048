package work

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/runs"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// speaks reports whether the shown task can be tried again with help. Exams, trials and reviews cannot.
func (s *Screen) speaks() bool {
	t, a, r := s.shown, s.shown.Attempt(), s.run()
	if t.Review || t.Skipped != "" || r != nil && r.Measures || s.overviews() {
		return false
	}
	return a == nil || a.Plan != 0 && (a.Purpose == model.Live || a.Purpose == model.Practice && a.Split == model.PracticeSplit)
}

// listener names who would get a hint: the student that was chosen, else the latest that reads one, else the default. It may be empty.
func (s *Screen) listener() string { return s.listenerOf(s.shown) }

func (s *Screen) listenerOf(t *thread.Thread) string {
	if chosen := s.box.Values["Student"]; chosen != "" {
		return chosen
	}
	for _, turn := range slices.Backward(t.Turns) {
		if !slices.Contains([]string{"", model.User, string(model.Human), string(model.Baseline)}, turn.Student) {
			return turn.Student
		}
	}
	if at := slices.IndexFunc(s.sh.Place.Students, model.Worker.Prompted); at >= 0 {
		return s.sh.Place.Students[at].Name
	}
	return ""
}

func (s *Screen) options() []widget.Field {
	return []widget.Field{
		{Label: "Student", Hint: "who gets the hint", Choices: shell.Workers(s.sh.Place.Students), Free: true},
		shell.Number("Tries", "how many tries it gets"), shell.Budget(), shell.Critics(),
	}
}

func (s *Screen) tutorActions() []keys.Action {
	t, a := s.shown, s.shown.Attempt()
	const measure = "Only your own tasks and practice can be helped. Exams, trials, reviews and imported results stay as they are."
	say := keys.Say.Does("hint", func() { s.deck.Focus, s.deck.Enlarged = &s.box.Pane, false }).Unless(!s.speaks(), measure)
	actions := []keys.Action{say, keys.Edit.Does("do it yourself", func() {
		s.retry(t, runs.RetryRequest{RunOptions: core.RunOptions{Student: string(model.Human)}})
	}), keys.PassUp.Does("pass up", s.passUp)}
	if a != nil && a.Has(model.Disputed) && s.patch() != nil {
		actions[1] = keys.Edit.Does("edit the test", func() { s.regrade(t, a.ID) })
	}
	for i := 1; i < len(actions); i++ {
		actions[i] = actions[i].Unless(!s.speaks(), measure).Unless(t.Running || a == nil, "Wait until an attempt has ended.").QuietIf(a != nil && runs.Accepted(*a))
	}
	return actions
}

// say sends what was typed, or keeps it for the next try.
func (s *Screen) say(text string) bool {
	t, r := s.shown, s.run()
	switch {
	case s.sh.Recording != "":
		s.sh.Say(s.sh.NotInRecording())
		return false
	case s.listener() == "":
		s.sh.Say("Only a model can read a hint, and none is connected. Press esc, and then m to connect one.")
		return false
	case t.Running || r != nil && r.Queued():
		t.Waiting.Add(text)
	case t.Attempt() == nil:
		s.sh.Say("No attempt has ended yet. Press esc, and then space to continue; your text stays here.")
		return false
	default:
		s.hint(t, text)
	}
	s.deck.Focus = &s.talk
	return true
}

// deliver sends what was said during an attempt's last try. If the attempt was cut short, the text goes back into the box.
func (s *Screen) deliver(t *thread.Thread, r *queue.Run) {
	if r.Thread == t && !r.Over() { // it may yet apply the work, or close an escalation
		return
	}
	if text := t.Waiting.Take(); t.Attempt() != nil && !t.Unfinished() {
		s.hint(t, text)
	} else if t.Draft = strings.TrimSpace(text + "\n" + t.Draft); t == s.shown {
		s.box.Set(strings.TrimSpace(text + "\n" + s.box.Value()))
	}
}

func (s *Screen) hint(t *thread.Thread, text string) {
	request := runs.RetryRequest{Hint: text, RunOptions: s.box.Values.RunOptions()}
	request.Student = s.listenerOf(t)
	s.retry(t, request)
}

func (s *Screen) passUp() {
	t := s.shown
	now := t.Last().Student
	next := s.backend.NextUp(now)
	var options []widget.Option
	for _, w := range s.sh.Place.Students {
		o := widget.Option{Name: w.Name, Note: look.Facts(look.If(w.Name == next, "next on the ladder"), shell.Describe(w)), Do: func() {
			s.retry(t, runs.RetryRequest{RunOptions: core.RunOptions{Student: w.Name}})
		}}
		if w.Name == next {
			options = slices.Insert(options, 0, o)
		} else if w.Prompted() && w.Name != now {
			options = append(options, o)
		}
	}
	if len(options) == 0 {
		s.sh.Say("There is no other model to pass it to. Press m to connect one, or e to do it yourself.")
		return
	}
	s.sh.Open(widget.NewPicker("Pass it up to", options))
}

func (s *Screen) retry(t *thread.Thread, request runs.RetryRequest) {
	request.Attempt = t.Attempt().ID
	s.resume(t, request.Student, request.Hint, func(ctx context.Context, sink model.Sink) (string, error) {
		return "", s.backend.Retry(ctx, request, sink)
	})
}

// resume adds a turn to a thread.
func (s *Screen) resume(t *thread.Thread, student, said string, do func(context.Context, model.Sink) (string, error)) {
	if t.Open(student, said); t == s.shown {
		s.followed = nil
		s.texts[0].Rewind()
	}
	s.sh.Queue.Add(queue.Request{Title: t.Title(), Thread: t, Own: student == string(model.Human), Do: do})
}

func (s *Screen) regrade(t *thread.Thread, id int64) {
	shell.Do(s.sh, "Reading the test", func(ctx context.Context) (string, error) { return s.backend.CopyTest(ctx, id) }, func(file string) {
		s.sh.Edit("", []string{file}, func(err error) {
			if err != nil {
				s.sh.Fail(err)
				return
			}
			s.resume(t, t.Last().Student, "", func(ctx context.Context, sink model.Sink) (string, error) {
				return "", s.backend.Regrade(ctx, runs.RegradeRequest{Attempt: id, Test: file}, sink)
			})
		})
	})
}
