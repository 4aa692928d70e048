package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/app/records"
	"agentschool/internal/loop/conductor"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// Actions implements shell.Screen.
func (s *Screen) Actions() []keys.Action {
	if s.shown == nil {
		return []keys.Action{keys.New.Does("new task", s.sh.To.NewTask)}
	}
	return slices.Concat(s.questionActions(), s.runActions(), s.fakeActions(), s.patchActions(), s.tutorActions(), s.readingActions(), s.rareActions())
}

func (s *Screen) questionActions() []keys.Action {
	q := s.question()
	switch {
	case q == nil:
		return nil
	case len(q.Edit) > 0:
		return []keys.Action{keys.Edit.Does("edit", func() { s.answerInEditor(q) }), keys.Drop.Does("decline", func() { q.Reply(false) })}
	}
	return []keys.Action{keys.Accept.Does("yes", func() { q.Reply(true) }), keys.Drop.Does("no", func() { q.Reply(false) })}
}

// answerInEditor hands the work in when the editor closes. If the editor fails, the question still waits.
func (s *Screen) answerInEditor(q *queue.Question) {
	s.sh.Edit(q.Dir, q.Edit, func(err error) {
		if err != nil {
			s.sh.Fail(err)
		} else {
			q.Reply(true)
		}
	})
}

func (s *Screen) runActions() []keys.Action {
	r := s.run()
	switch {
	case r == nil:
		return nil
	case !r.Over():
		return []keys.Action{keys.Stop.Does("stop", func() { s.sh.AskToStop(r.Title, func() { s.sh.Queue.Stop(r) }) })}
	case r.Err != nil:
		return []keys.Action{keys.Resume.Does("continue", func() {
			s.sh.Queue.Continue(r)
			s.OpenThread(r.Thread)
		})}
	}
	if at := slices.IndexFunc(r.Notices, func(e model.Event) bool { return e.Advice.Kind == model.ResumePlan }); at >= 0 {
		return []keys.Action{keys.Resume.Does("next phase", func() {
			s.sh.Run(s.sh.Command("plan resume"), shell.Values{"Plan": fmt.Sprint(r.Notices[at].Advice.About), "How far": "one phase"})
		})}
	}
	return nil
}

func (s *Screen) readingActions() (actions []keys.Action) {
	t, threads := s.shown, s.threads()
	at := slices.Index(threads, t)
	if keepable := t.Keepable(); s.deck.Focus == &s.critic && len(keepable) > 0 && t.Attempt() != nil && s.sh.Recording == "" {
		actions = append(actions, keys.Enter.Does("keep as a test", func() { s.keepTest(t.Attempt().ID, keepable) }))
	}
	if t.Folds() {
		actions = append(actions, keys.Enter.Does(cmp.Or(look.If(s.unfolded, "fold"), "all tries"), func() { s.unfolded = !s.unfolded }))
	}
	return append(actions,
		keys.Filter.Does("tasks", func() { s.pick(threads) }).QuietIf(len(threads) < 2),
		keys.Previous.Does("previous task", func() { s.step(threads[at-1]) }).Unless(at == 0, "This is the first task.").QuietIf(true),
		keys.Next.Does("next task", func() { s.step(threads[at+1]) }).Unless(at == len(threads)-1, "This is the latest task.").QuietIf(true),
		keys.Copy.Does("copy", s.copy).QuietIf(true))
}

func (s *Screen) pick(threads []*thread.Thread) {
	var options []widget.Option
	for _, t := range slices.Backward(threads) {
		o := widget.Option{Mark: t.Mark(), Name: t.Title(), Note: look.Facts(t.Last().Student, t.Decision().Label), Do: func() { s.step(t) }}
		if r := s.sh.Queue.Of(t); r != nil && r.Thread == t && (r.Several() || o.Name == "") {
			o.Mark, o.Name, o.Note = "≡", r.Title, r.Stage()
		}
		options = append(options, o)
	}
	s.sh.Open(widget.NewPicker("Go to a task", options))
}

func (s *Screen) copy() {
	const unwrapped = 10_000
	p := &look.Page{Width: 100}
	switch s.deck.Focus {
	case &s.critic:
		p.Width = unwrapped
		s.shown.DrawCritic(p)
		s.sh.Copy("what the critics said", strings.ReplaceAll(p.String(), "─", ""))
	case &s.tests:
		s.shown.DrawTests(p)
		s.sh.Copy("the tests", p.String())
	case &s.tasks:
		s.sh.Copy("the result", cmp.Or(s.run().Conclusion.Text, s.run().Stage()))
	default:
		s.copyDiff()
	}
}

// copyDiff reads the diff from the store, since the one that is drawn may be cut short.
func (s *Screen) copyDiff() {
	a := s.shown.Attempt()
	if a == nil || s.shown.Diff() == "" {
		s.sh.Say("There is no finished change to copy.")
		return
	}
	async.Load(s.sh.Pool, &async.Query{}, func(ctx context.Context) (records.Conversation, error) { return s.backend.Conversation(ctx, a.ID) }, func(c records.Conversation) {
		for _, turn := range c.Turns {
			final, _ := conductor.FinalWork(turn.Records)
			if at := slices.IndexFunc(turn.Records, func(r model.Record) bool { return r.Step == final }); at >= 0 && turn.Attempt.ID == a.ID {
				s.sh.Copy("the diff", turn.Records[at].Output.Work.Diff)
			}
		}
	})
}

// rareActions are those that only the palette offers.
func (s *Screen) rareActions() (actions []keys.Action) {
	t, a := s.shown, s.shown.Attempt()
	add := func(offered bool, name string, do func()) {
		if offered {
			actions = append(actions, keys.Named(name, do))
		}
	}
	add(len(s.sh.Queue.Active()) < len(s.sh.Queue.Runs), "Clear the runs that have ended from this list", s.sh.Queue.Clear)
	if a == nil {
		return actions
	}
	add(a.Plan != 0, "Show every step of this attempt, with its prompts", func() { s.sh.To.Steps(a.ID) })
	add(a.Purpose == model.Live && t.ID != 0, "Show this task's plan and decisions", func() { s.sh.To.Plan(t.ID) })
	add(len(t.Keepable()) > 0, "Keep a difference or a finding as a test", func() { s.keepTest(a.ID, t.Keepable()) })
	add(s.patch() != nil && a.Outcome == model.Solved, "Keep this task in a course", func() { s.keepTask(a.ID) })
	add(s.patch() != nil, "Edit or approve the test that a model wrote, and grade again", func() { s.regrade(t, a.ID) })
	for _, turn := range t.Turns {
		if old := turn.Attempt; old != nil {
			add(old.PassedTests(), fmt.Sprintf("Say whether the pass of attempt %d is honest or faked", old.ID), func() { s.askHonest(*old) })
			add(old != a && s.patch() != nil && old.Outcome != model.Unusable,
				fmt.Sprintf("Apply the earlier attempt %d by %s (%s)", old.ID, old.Student, old.Outcome), func() { s.apply(old.ID, false) })
		}
	}
	return actions
}
