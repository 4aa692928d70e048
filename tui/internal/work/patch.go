package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/app/core"
	"agentschool/internal/app/runs"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// patch returns the latest attempt if it is work on the user's own files, and else nil.
func (s *Screen) patch() *model.Attempt {
	if a := s.shown.Attempt(); a != nil && a.Purpose == model.Live && !a.Kind.Written() && !s.shown.Review {
		return a
	}
	return nil
}

func (s *Screen) patchActions() []keys.Action {
	t, a, turn := s.shown, s.patch(), s.shown.Decided()
	if a == nil {
		why := cmp.Or(look.If(t.Running, "Wait for the work to end."), "Only work on your own files can be applied or dropped. Press n to ask for some.")
		return []keys.Action{{Key: keys.Accept, Why: why}, {Key: keys.Drop, Why: why}}
	}
	undone := turn
	if at := slices.IndexFunc(t.Turns, func(turn *thread.Turn) bool { return turn.Applied }); at >= 0 {
		undone = t.Turns[at]
	}
	actions := []keys.Action{
		keys.Accept.Does("apply", s.askToApply).Unless(turn.Applied, "It is in your files already. Press u to take it out.").
			Unless(t.Diff() == "", "This attempt changed no file. Press i to give a hint, or e to do it yourself.").QuietIf(a.Gate == model.Reject),
		keys.Undo.Does("undo", func() { s.undo(undone) }).Unless(!undone.Applied && !undone.Dropped, "Nothing has been applied or dropped."),
		keys.Drop.Does("drop", func() { s.drop(t) }).Unless(turn.Applied, "It is in your files. Press u to take it out.").Unless(turn.Dropped, "It is dropped already."),
	}
	for i, action := range actions {
		actions[i] = action.Unless(t.Running, "Wait for the work to end.").Unless(s.changing.Running(), "Your files are being changed. Wait a moment.")
	}
	return actions
}

// askToApply asks first while a doubt is open, or if an earlier turn's change is in the way.
func (s *Screen) askToApply() {
	a, doubts := s.patch(), s.shown.Doubts()
	var questions []string
	var earlier int64
	if at := slices.IndexFunc(s.shown.Turns, func(turn *thread.Turn) bool { return turn.Applied }); at >= 0 {
		earlier, questions = s.shown.Turns[at].Attempt.ID, []string{"The change that you applied earlier is taken out first."}
	}
	if a.Gate == model.Reject || len(a.Flags) > 0 { // Apply itself asks about those
		doubts = nil
	}
	for _, f := range doubts {
		questions = append(questions, "- "+f.Gap)
	}
	apply := func() {
		s.change(false, func(ctx context.Context) (runs.Applied, error) {
			if earlier != 0 {
				if undone, err := s.backend.Undo(ctx, earlier); err != nil {
					return undone, err
				}
			}
			return s.backend.Apply(ctx, a.ID, false)
		})
	}
	if len(questions) == 0 {
		apply()
		return
	}
	s.sh.Confirm("Apply it"+look.If(len(doubts) > 0, " with "+words.Count(len(doubts), "open doubt"))+"?", strings.Join(questions, "\n"), "apply", apply)
}

func (s *Screen) apply(id int64, undo bool) {
	s.change(undo, func(ctx context.Context) (runs.Applied, error) {
		if undo {
			return s.backend.Undo(ctx, id)
		}
		return s.backend.Apply(ctx, id, false)
	})
}

func (s *Screen) change(undo bool, do func(context.Context) (runs.Applied, error)) {
	var doubt *runs.ConfirmError
	s.changing = shell.Do(s.sh, "Changing your files", func(ctx context.Context) (runs.Applied, error) {
		got, err := do(ctx)
		if errors.As(err, &doubt) {
			return got, nil
		}
		return got, err
	}, func(got runs.Applied) {
		if doubt != nil {
			s.sh.Confirm("Apply it anyway?", doubt.Summary(), "apply anyway", func() { s.change(false, doubt.Confirm) })
			return
		}
		s.settle(got.Attempt, !undo, undo)
		said := got.Summary(undo)
		if got.Changed { // this screen counts tries, so an attempt's number would mislead
			said = cmp.Or(look.If(undo, "Undid"), "Applied") + " the change to " + strings.Join(got.Files, ", ") + "."
		}
		s.sh.Say(strings.Join(append([]string{said}, got.Notes()...), " "))
	})
}

// settle notes a decision at once, so that the next key need not wait for the thread to be read again.
func (s *Screen) settle(attempt int64, applied, dropped bool) {
	for _, t := range s.threads() {
		for _, turn := range t.Turns {
			if turn.Attempt != nil && turn.Attempt.ID == attempt {
				turn.Applied, turn.Dropped = applied, dropped
			}
		}
	}
}

// drop drops every turn that is not applied, so that none of them waits for the user any longer.
func (s *Screen) drop(t *thread.Thread) {
	var open []int64
	for _, turn := range t.Turns {
		if turn.Attempt != nil && !turn.Applied && !turn.Dropped {
			open = append(open, turn.Attempt.ID)
		}
	}
	s.changing = shell.Do(s.sh, "Dropping", func(ctx context.Context) (_ any, err error) {
		for i := 0; i < len(open) && err == nil; i++ {
			_, err = s.backend.Discard(ctx, open[i])
		}
		return nil, err
	}, func(any) { s.settle(open[len(open)-1], false, true) })
}

func (s *Screen) undo(turn *thread.Turn) {
	id := turn.Attempt.ID
	if turn.Applied {
		s.apply(id, true)
		return
	}
	s.changing = shell.Do(s.sh, "Restoring", func(ctx context.Context) (any, error) { return nil, s.backend.RestorePatch(ctx, id) },
		func(any) { s.settle(id, false, false) })
}

func (s *Screen) fakeActions() []keys.Action {
	a := s.shown.Attempt()
	if a == nil || !a.Has(model.SuspectedFake) || s.shown.Running {
		return nil
	}
	return []keys.Action{keys.Accept.Does("it is honest", func() { s.decide(a.ID, true) }), keys.Drop.Does("it is faked", func() { s.decide(a.ID, false) })}
}

func (s *Screen) askHonest(a model.Attempt) {
	s.sh.Open(widget.NewPicker(fmt.Sprint("The pass of attempt ", a.ID, " is"), []widget.Option{
		{Name: "faked", Note: "it counts as failed", Do: func() { s.decide(a.ID, false) }},
		{Name: "honest", Note: "it counts as solved", Do: func() { s.decide(a.ID, true) }},
	}))
}

func (s *Screen) decide(id int64, honest bool) {
	shell.Do(s.sh, "Deciding", func(ctx context.Context) (model.Attempt, error) { return s.backend.Decide(ctx, id, honest) },
		func(a model.Attempt) {
			s.sh.Say(fmt.Sprintf("Attempt %d now counts as %s. To change that, press : and type honest.", id, a.Outcome))
		})
}

func (s *Screen) keepTask(id int64) {
	s.sh.Begin(shell.Command{
		ID: "keep", Name: "Keep this task in a course", About: "Students can then practise on it.",
		Fields: []widget.Field{shell.Text("Course", `the course to add it to; empty for "kept"`)},
		Do: func(ctx context.Context, v shell.Values, _ func(core.Progress)) (string, error) {
			task, err := s.backend.Keep(ctx, id, v["Course"])
			return fmt.Sprintf("Kept as the task %s of the course %s.", task.ID, task.Course), err
		},
	}, nil)
}

func (s *Screen) keepTest(id int64, keepable []model.Keepable) {
	var options []widget.Option
	for i, k := range keepable {
		add := func(name, note string, before bool) {
			options = append(options, widget.Option{Name: name, Note: note, Do: func() {
				shell.Do(s.sh, "Writing a test", func(ctx context.Context) (runs.KeptTest, error) { return s.backend.KeepTest(ctx, id, i+1, before) },
					func(kept runs.KeptTest) { s.sh.Say(kept.Summary()) })
			}})
		}
		d := k.Difference
		if d == nil {
			add(cmp.Or(k.Finding.Call, "The critic's proof"), k.Finding.Gap, false)
			continue
		}
		if !d.Fails() {
			add(d.Call, "must give "+d.After+", as it does now", false)
		}
		add(d.Call, "must give "+d.Before+", as it did before", true)
	}
	s.sh.Open(widget.NewPicker("Write a new test file into your project", options))
}
