package home

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agentschool/internal/app/records"
	"agentschool/internal/app/status"
	"agentschool/internal/report/profile"
	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// need is one thing that waits for the user.
type need struct {
	id, mark, label, text, more string
	actions                     []keys.Action
}

func (s *Screen) drawNeeds(f *widget.Figures) {
	needs := slices.Concat(s.sessionNeeds(), s.storedNeeds(), s.suggestions())
	if !s.wide {
		s.drawRunning(f)
	}
	labels := 0
	for _, n := range needs {
		labels = max(labels, look.Width(n.label)+2)
	}
	roomy := f.Height()+2*len(needs) <= f.Room
	for _, n := range needs {
		p := &look.Page{Width: f.Width - 2}
		p.Add(n.mark + " " + look.Bold.Cell(n.label, labels) + look.Plain.Line(look.Brief(n.text)))
		if roomy && n.more != "" {
			p.Add(look.Pad("", labels+2) + look.Faint.Line(look.Brief(n.more)))
		}
		f.Link(n.id, p.String(), n.actions...)
	}
	if state := s.sh.Unready(&s.summing, s.overview != nil, f.Width); state != "" {
		f.Add(state)
	} else if len(needs) == 0 {
		f.Text(look.Faint, 2, "Nothing waits for you.")
	}
}

func open(do func()) []keys.Action { return []keys.Action{keys.Enter.Does("open", do)} }

func (s *Screen) sessionNeeds() (needs []need) {
	for _, q := range s.sh.Queue.Questions() {
		needs = append(needs, need{fmt.Sprintf("%p", q), look.Warn("?"), "Your answer", q.Run.Title, look.Title(q.Text), open(func() { s.sh.To.Thread(q.Thread) })})
	}
	for _, r := range slices.Backward(s.sh.Queue.Runs) {
		if r.Err == nil {
			continue
		}
		n := need{fmt.Sprintf("%p", r), "‖", "Stopped", r.Title, r.Stage(), append(open(func() { s.sh.To.Thread(r.Thread) }), keys.Resume.Does("continue", func() {
			s.sh.Queue.Continue(r)
			s.sh.To.Thread(r.Thread)
		}))}
		if !r.Stopped() {
			n.mark, n.label, n.more = look.Bad("✗"), "Could not go on", look.Title(r.Err.Error())
		}
		needs = append(needs, n)
	}
	return needs
}

func (s *Screen) storedNeeds() (needs []need) {
	const most = 50
	if s.overview == nil {
		return nil
	}
	for _, p := range s.pieces { // only the latest, since any later work has taken its place in the user's files
		if p.Outcome == model.Caught && len(p.Attempts) > 0 {
			needs = append(needs, need{"piece", look.Bad("✗"), "Agent left a failure", cmp.Or(look.Title(p.Request), p.Student), words.Piece(p).Text,
				open(func() { s.sh.To.Attempt(slices.Max(p.Attempts)) })})
		}
	}
	for _, todo := range s.overview.Waiting[:min(len(s.overview.Waiting), most)] {
		n := need{id: fmt.Sprint(todo.Kind, todo.ID), text: todo.Text, more: "by " + todo.Student, actions: open(func() { s.sh.To.Attempt(todo.ID) })}
		switch todo.Kind {
		case status.TodoPatch:
			c, latest := s.conversation(func(a model.Attempt) bool { return a.ID == todo.ID })
			if !latest && len(s.conversations) > 0 && todo.ID > s.conversations[len(s.conversations)-1].Turns[0].Attempt.ID {
				continue // a later turn of its task has taken its place
			}
			if n.mark, n.label = look.Warn("◐"), "Your decision"; latest {
				d := words.Decision(c.Turns[0].Attempt, words.Uncounted)
				n.mark, n.label, n.more = look.Mark(d.Tone), d.Label, strings.TrimPrefix(d.Text, d.Label+": ")
			}
		case status.TodoSuspect:
			n.mark, n.label = look.Warn("◐"), "May be faked"
		case status.TodoEscalation:
			if c, found := s.conversation(func(a model.Attempt) bool { return a.TaskInfo.ID == todo.Text }); found {
				n.text = look.Title(c.Statement)
			}
			n.mark, n.label, n.more, n.actions = look.Bad("✗"), "Stuck", "an escalation: "+todo.Student+" needs a hint, or you", open(func() { s.openEscalation(todo.ID) })
		case status.TodoRule:
			n.mark, n.label, n.more, n.actions = look.Violet("z"), "Rule to keep", "it helped "+todo.Student, open(func() { s.sh.To.Rule(todo.ID) })
		case status.TodoResume:
			if slices.ContainsFunc(s.sh.Queue.Runs, (*queue.Run).Stopped) {
				continue
			}
			n.mark, n.label, n.more = "‖", "Stopped", ""
			n.actions = []keys.Action{s.sh.Action(keys.Enter, "see what", "wake", nil), s.sh.Action(keys.Resume, "continue", "wake", nil)}
		}
		needs = append(needs, n)
	}
	return needs
}

// conversation finds one by its latest attempt.
func (s *Screen) conversation(is func(model.Attempt) bool) (records.Conversation, bool) {
	if at := slices.IndexFunc(s.conversations, func(c records.Conversation) bool { return is(c.Turns[0].Attempt) }); at >= 0 {
		return s.conversations[at], true
	}
	return records.Conversation{}, false
}

func (s *Screen) openEscalation(id int64) {
	async.Load(s.sh.Pool, &async.Query{}, func(ctx context.Context) (model.Escalation, error) {
		e, _ := s.backend.WaitingEscalation(ctx, id) // if it waits no longer, the list says why
		return e, nil
	}, func(e model.Escalation) {
		if e.Attempt != 0 {
			s.sh.To.Attempt(e.Attempt)
		} else {
			s.sh.To.Escalations("")
		}
	})
}

// suggestions are the ways to start on a first run, and else the next step.
func (s *Screen) suggestions() []need {
	suggest := func(label, text, more string, do func()) need {
		return need{label, look.Accent("→"), label, text, more, []keys.Action{keys.Enter.Does("go", do)}}
	}
	begin := func(id string, given shell.Values) func() { return func() { s.sh.Begin(s.sh.Command(id), given) } }
	if s.sh.Recording != "" {
		return []need{suggest("Play it again", "A task, a review and a sleep", "", s.sh.To.Recording)}
	}
	if s.firstRun {
		return []need{
			suggest("Connect a model", cmp.Or(look.If(len(s.found) > 0, "Found "+look.Brief(model.ShortList(s.found))), "Local or hosted"), "then test it, or give it a task", begin("setup", nil)),
			suggest("Watch a recording", "Real models at work", "needs no set-up", s.sh.To.Recording),
			suggest("Solve a task", "Yourself, in your editor", "you are graded as a model is", begin("yourself", nil)),
			suggest("Start with no model", "A simple search practises", "on the starter course", begin("starter", nil)),
		}
	}
	if s.overview == nil {
		return nil
	}
	next := s.overview.Next
	given := shell.Values{"Student": next.Student}
	switch next.Kind {
	case status.TodoSetup:
		return []need{suggest("Connect a model", "See what it can be trusted with", "", begin("setup", nil))}
	case status.TodoPractice:
		return []need{suggest("Not tested yet", next.Student, "find out what it can do", func() { s.sh.Test(next.Student) })}
	case status.TodoExam:
		return []need{suggest("Due an exam", next.Student, strings.TrimPrefix(next.Text, next.Student+" is due an exam. "), begin("exam", given))}
	case status.TodoSleep:
		n := suggest("Worth a sleep", next.Student, "it has work that it has not learned from", func() { s.sh.To.Sleep(next.Student) })
		n.mark = look.Violet("z")
		return []need{n}
	}
	return nil
}

func (s *Screen) drawRunning(f *widget.Figures) {
	for _, r := range s.sh.Queue.Active() {
		clock := ""
		if r.Job != nil {
			clock = look.Faint(look.Duration(r.Job.Elapsed()))
		}
		drawn := look.Spread(look.Accent.Line("• "+r.Stage())+look.If(!s.wide, "  "+look.Plain.Line(r.Title)), clock, f.Width-2)
		f.Link(fmt.Sprintf("%p", r), drawn+look.If(s.wide, "\n  "+look.Plain.Line(r.Title)), keys.Enter.Does("watch", func() { s.sh.To.Thread(r.Thread) }),
			keys.Stop.Does("stop", func() { s.sh.AskToStop(r.Title, func() { s.sh.Queue.Stop(r) }) }))
	}
	if s.sh.Sleeping.Running() {
		f.Link("sleep", look.Violet.Line("z "+s.sh.Sleeping.Stage), keys.Enter.Does("watch", func() { s.sh.To.Sleep("") }))
	}
	if s.overview == nil || len(s.sh.Queue.Active()) > 0 || s.sh.Sleeping.Running() || s.summing.Pending {
		return
	}
	for _, run := range s.overview.Running { // in another process
		what := fmt.Sprintf("%s on %s", run.Student, run.Course)
		f.Link(fmt.Sprint(run.Began), look.Accent.Line("• "+what+look.If(run.Total > 0, fmt.Sprintf(", %d of %d done", run.Done, run.Total))), keys.Enter.Does("see the attempts", func() {
			s.sh.To.Attempts(what, model.AttemptFilter{Student: run.Student, Course: run.Course, Since: run.Began})
		}))
	}
}

func (s *Screen) drawNow(f *widget.Figures) {
	if s.drawRunning(f); f.Height() == 0 {
		f.Text(look.Faint, 0, "Nothing is running.")
	}
	if s.overview == nil {
		return
	}
	if len(s.overview.Students) == 0 {
		f.Section("How it works")
		for i, step := range []string{
			"A student, which is a model or a coding agent, does a task on a copy of your files.", "Your tests grade the work, and a critic looks for bugs in it.",
			"You give a hint, or apply the change.", "The results fill the map above, and sleep turns repeated mistakes into rules.",
		} {
			f.Item(look.Accent(strconv.Itoa(i+1)), look.Plain, step)
		}
		return
	}
	f.Add("", look.Bold("Chance of solving a task, over time"))
	names := 0
	students := s.overview.Students[:min(len(s.overview.Students), 20)]
	for _, st := range students {
		names = max(names, min(look.Width(st.Student)+2, f.Width/3))
	}
	for _, st := range students {
		spark := look.Pad("", 12)
		if len(st.Trajectory) > 1 {
			spark = look.Spark(look.Chances(st.Trajectory, st.Weekly, profile.OwnDifficulty(st.Trajectory, st.Tally)), 12)
		}
		note := look.Faint(fmt.Sprintf("solved %d of %s", st.Solved, words.Count(st.Attempted, "attempt")))
		if st.Attempted >= 10 { // as on the Students screen
			note = look.Faint(fmt.Sprintf("solved %d%% of its attempts", 100*st.Solved/st.Attempted))
		}
		f.Link(st.Student, look.Plain.Cell(look.ShortName(st.Student, names-2), names)+spark+"  "+note, open(func() { s.sh.To.Student(st.Student) })...)
	}
}
