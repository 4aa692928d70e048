package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// Layout implements shell.Screen.
func (s *Screen) Layout(width, height int) widget.Box {
	t, r := s.shown, s.run()
	if t == nil {
		s.talk.Title, s.talk.Note = "Work", ""
		return widget.Of(&s.talk)
	}
	status := widget.Drawn(s.status(width))
	if s.overviews() {
		s.tasks.Title, s.tasks.Note = r.Title, look.Plain.Line(r.Stage())
		return widget.Stack(widget.Of(&s.tasks), status)
	}
	s.talk.Title, s.talk.Note = cmp.Or(look.If(t.Review, "Review"), look.Facts("Student", thread.Name(t.Last().Student))), s.place()
	s.critic.Title, s.critic.Note = "Critic", t.CriticNote()
	s.tests.Title, s.tests.Note = "Tests", t.TestsNote()
	s.texts[0].Follow = t.Running || len(t.Turns) > 0 && t.Attempt() == nil || !s.unfolded && t.Folds() || s.texts[0].Follow && r != nil
	parts := []widget.Box{widget.Drawn(s.heading(width)), s.panes(width, height), status}
	if s.speaks() && s.sh.Recording == "" {
		s.box.Title, s.box.Note = "Say to "+cmp.Or(look.Brief(s.listener()), "the student"), s.box.Summary()
		s.box.Placeholder = look.If(s.deck.Focus != &s.box.Pane, "Press i to give a hint, or to ask for a change.")
		parts = append(parts, widget.Of(&s.box.Pane).Sized(s.box.Height(width)))
	}
	return widget.Stack(parts...)
}

// overviews reports whether the shown thread stands for a whole run: one with several tasks, or with none yet.
func (s *Screen) overviews() bool {
	t, r := s.shown, s.run()
	return r != nil && r.Thread == t && (r.Several() || len(t.Turns) == 0 && t.Statement == "" && t.Skipped == "")
}

func (s *Screen) panes(width, height int) widget.Box {
	if width < widget.Wide {
		return s.deck.Folded(&s.talk, &s.critic, &s.tests)
	}
	side, tests := width*9/20, widget.Of(&s.tests)
	if lines := strings.Count(s.texts[2].Draw(side-4), "\n") + 3; lines < height/2-3 { // the critic may need the rest
		tests = tests.Sized(max(lines, 5))
	}
	return widget.Row(widget.Of(&s.talk), widget.Stack(widget.Of(&s.critic), tests).Sized(side))
}

func (s *Screen) place() string {
	threads := s.threads()
	return look.If(len(threads) > 1, look.Faint(fmt.Sprintf("[ ] task %d of %d", slices.Index(threads, s.shown)+1, len(threads))))
}

func (s *Screen) heading(width int) string {
	title, r := s.shown.Title(), s.run()
	if r != nil {
		title = cmp.Or(look.If(!s.shown.Review, title), r.Title)
	}
	line := look.Spread(" "+look.Bold.Line(title), s.shown.Trail(max(width-look.Width(title)-6, width*2/5))+" ", width)
	if r != nil && r.Several() {
		about := look.Faint.Line(look.Facts(r.Title, r.Stage()))
		line += "\n" + look.Spread(" "+r.Strip(max(width-look.Width(about)-4, width/4)), about+" ", width)
	}
	return line
}

// status says in a sentence how the shown thread stands, and what can be done about it.
func (s *Screen) status(width int) string {
	t, r, p := s.shown, s.run(), &look.Page{Width: width - 2}
	switch q, d := s.question(), t.Decision(); {
	case q != nil && len(q.Edit) > 0:
		p.Item(look.Warn("?"), look.Bold, "Your turn. Press e to open the task in your editor, or d to decline it.")
	case q != nil:
		p.Item(look.Warn("?"), look.Bold, "A question waits for you. Press a for yes, or d for no.")
	case r != nil && r.Queued():
		p.Item(look.Faint("·"), look.Plain, "Waiting for its turn: two runs go at once.")
	case r != nil && t.Running:
		doing := cmp.Or(look.If(r.Thread == t, r.Stage()), t.Doing())
		p.Add(look.Spread(look.Accent.Line("• "+doing+"…"), look.Faint(look.Duration(time.Since(t.Began))), p.Width))
	case r != nil && r.Stopped() && (r.Thread == t || t.Unfinished()):
		p.Item("‖", look.Bold, "Stopped. What was finished is kept. Press space to continue.")
	case r != nil && r.Err != nil && (r.Thread == t || t.Unfinished()):
		p.Item(look.Bad("✗"), look.Bold, "It could not go on, for the reason above. Press space to try again.")
	case r != nil && r.Thread == t && r.Conclusion.Text != "":
		p.Item(look.Mark(cmp.Or(r.Conclusion.Tone, d.Tone)), look.Bold, look.Pad(look.Title(s.sh.Advise(r.Conclusion.Text, model.Advice{})), p.Width-2))
	case d.Text != "":
		_, style := look.Tone(d.Tone)
		p.Add(look.Flow([]string{look.Mark(d.Tone) + " " + style.Line(d.Text), look.Plain(s.nextStep(d, width))}, " ", p.Width))
	case r != nil && r.Several():
		p.Text(look.Plain, 0, afterRun(r))
	}
	return look.If(p.Height() > 0, look.Indent(strings.TrimRight(p.String(), "\n "), 1))
}

func (s *Screen) nextStep(d words.Line, width int) string {
	turn := s.shown.Decided()
	switch a := turn.Attempt; {
	case d.Tone != words.Good && len(s.shown.Doubts()) > 0 && !turn.Dropped && width < widget.Wide && s.deck.Focus == &s.talk:
		return "Press tab to read why."
	case s.sh.Recording != "":
		return ""
	case a.Has(model.SuspectedFake):
		return "Press a if it is honest, or d if it is faked."
	case turn.Applied:
		return "Press u to take it out."
	case a.Has(model.Disputed):
		return "Press e to correct the test."
	case d.Tone == words.Bad && s.speaks():
		return "Press i to give a hint."
	case s.patch() != nil && !turn.Dropped && d.Tone != words.Bad:
		return cmp.Or(look.If(d.Tone == words.Warn, "Then a applies it."), "Press a to apply it.")
	}
	return ""
}

// afterRun suggests sleep only if there are failures to sleep on.
func afterRun(r *queue.Run) string {
	solved, failed := r.Tally()
	text := fmt.Sprintf("Solved %d of %d. Press 1 to see what that adds up to", solved, solved+failed)
	if failed > 0 && r.Tasks[0].Attempt() != nil && r.Tasks[0].Attempt().Purpose == model.Practice {
		text += ", or z to sleep on the failures"
	}
	return text + "."
}

func (s *Screen) drawTalk(width int) string {
	t, p := s.shown, &look.Page{Width: width}
	if t == nil {
		if state := cmp.Or(look.If(s.wanted != 0, s.sh.Unready(&s.reading, false, width)), s.sh.Unready(&s.listing, false, width)); state != "" {
			return state
		}
		p.Text(look.Bold, 0, "No task in this project yet.\n\nFor escalations, plans, exports and all other attempts, press : and type the word.")
		p.Add("", look.Hint("n", " Give a student a task"), look.Hint("t", " Watch a student practise on a course"), look.Hint(":", " Review a change of your own, or list all attempts"))
		return p.String()
	}
	version := 2 * t.Version()
	if s.unfolded {
		version++
	}
	if text := s.drawn[0].At(width, version, func(p *look.Page) { t.Draw(p, s.unfolded) }); text != "" {
		p.Add(text)
	} else if t.Running {
		p.Text(look.Faint, 0, "A task is checked the first time that it is used: its tests must fail as given, and pass with its answer.")
	}
	if r := s.run(); r != nil && r.Thread == t {
		s.drawRun(p, r)
	}
	if waiting := t.Waiting.String(); waiting != "" {
		p.Gap()
		p.Add(look.Key("You") + look.Faint(" · goes in at the next try"))
		p.Text(look.Plain, 2, waiting)
	}
	if s.drawQuestion(p); s.reading.Err != nil {
		p.Add(s.sh.Unready(&s.reading, true, width))
	}
	return p.String()
}

// drawRun draws what a run has to say beside its attempts.
func (s *Screen) drawRun(p *look.Page, r *queue.Run) {
	for i, notice := range r.Notices {
		if i == 0 {
			p.Gap()
		}
		p.Item(look.Faint("-"), look.Plain, look.Clip(s.sh.Advise(notice.Text, notice.Advice), look.Short))
	}
	if r.Err != nil && !errors.Is(r.Err, context.Canceled) {
		p.Gap()
		p.Item(look.Bad("✗"), look.Plain, look.Clip(s.sh.Explain(r.Err), look.Medium))
	}
	if text := r.Conclusion.Text; len(text) > 60 || strings.Contains(text, "\n") { // the status line has its start
		p.Gap()
		p.Text(look.Plain, 0, look.Clip(s.sh.Advise(r.Conclusion.Text, model.Advice{}), look.Medium))
	}
}

func (s *Screen) drawQuestion(p *look.Page) {
	q := s.question()
	if q == nil {
		return
	}
	p.Gap()
	if !s.shown.Approving() { // the test is drawn above
		p.Text(look.Plain, 0, look.Clip(q.Detail, look.Long))
		p.Gap()
	}
	p.Item(look.Warn("?"), look.Bold, q.Text)
}

// drawOverview draws a run that has several tasks.
func (s *Screen) drawOverview(f *widget.Figures) {
	const mostListed = 500
	r := s.run()
	if strip := r.Strip(f.Width); strip != "" {
		f.Add(strip)
	} else if r.Over() && r.Err == nil && r.Conclusion.Text == "" && len(r.Notices) == 0 {
		f.Text(look.Plain, 0, "There was nothing to attempt.")
	}
	s.drawRun(&f.Page, r)
	s.drawQuestion(&f.Page)
	f.Gap()
	for i := max(len(r.Tasks)-mostListed, 0); i < len(r.Tasks); i++ {
		t := r.Tasks[i]
		state := cmp.Or(look.If(t.Running, t.Doing()), look.If(t.Skipped != "", "skipped"), t.Decision().Label, "stopped")
		f.Link(strconv.Itoa(i), t.Mark()+" "+look.Plain.Cell(t.Title(), min(f.Width/2, 48))+" "+look.Plain.Line(look.Facts(t.Last().Student, state)),
			keys.Enter.Does("read it", func() { s.step(t) }))
	}
}
