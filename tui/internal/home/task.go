package home

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"strings"

	"agentschool/internal/app/runs"
	"agentschool/internal/task/intake"
	"agentschool/internal/text/textfile"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/thread"
	"agentschool/tui/internal/widget"
)

// NewTask gives the focus to the box for a new task.
func (s *Screen) NewTask() {
	s.sh.Visit(s)
	s.deck.Focus, s.deck.Enlarged = &s.box.Pane, false
	s.box.Prepare()
	async.Load(s.sh.Pool, &async.Query{}, func(ctx context.Context) ([]model.Action, error) {
		actions, _, err := s.backend.Actions(ctx) // a run that needs a faulty file will name it
		return actions, err
	}, func(actions []model.Action) {
		s.box.Words = nil
		for _, action := range actions {
			s.box.Words = append(s.box.Words, widget.Choice{Value: "/" + action.Name, Note: action.Description})
		}
	})
}

func (s *Screen) options() []widget.Field {
	hinted := func(f widget.Field, hint string) widget.Field {
		f.Hint = hint
		return f
	}
	return []widget.Field{
		{Label: "Student", Hint: "who does the work", Choices: shell.Workers(s.sh.Place.Students), Free: true},
		shell.Number("Tries", "how many tries it gets"), shell.Budget(), shell.Critics(),
		shell.Text("Tests", "tests that must pass, between commas"),
		shell.Text("With", "files of your own, such as a plan or a patch, between commas"),
		shell.Text("Constraint", "something that this work must keep to"),
		hinted(shell.OneOf("Pause", "yes", "stop after each phase", "no", "run to the end"), "stop after each phase of a longer plan"),
		hinted(shell.OneOf("Approve", "no", "use it unread", "yes", "show it to me first"), "whether you approve a test that a model writes"),
		hinted(shell.OneOf("Escalate", "no", "it stays with the student", "yes", "it may go up the ladder"), "whether it may go to a stronger student"),
	}
}

// send leaves the text in the box until the task has been taken, so that a refusal loses nothing.
func (s *Screen) send(text string) bool {
	v := s.box.Values
	r := &runs.LiveRequest{LiveRun: runs.LiveRun{
		RunOptions: v.RunOptions(), Text: text, Tests: v.List("Tests"), ApproveTest: v["Approve"] != "no", NoEscalate: v["Escalate"] == "no", OnePhase: v.Yes("Pause"),
	}}
	if v["Constraint"] != "" {
		r.Invariants = []model.Invariant{{Text: v["Constraint"]}}
	}
	for _, path := range v.List("With") {
		r.With = append(r.With, shell.ExpandHome(path))
	}
	if !s.sending.Running() {
		s.takeIn(r, shell.ExpandHome(strings.TrimSpace(text)))
	}
	return false
}

// takeIn starts a task, or first asks what it is for. Its text is that of the file at path, if there is one.
func (s *Screen) takeIn(r *runs.LiveRequest, path string) {
	var question *intake.Question
	s.sending = shell.Do(s.sh, "Reading the task", func(ctx context.Context) (run runs.LiveRun, err error) {
		if info, missing := os.Stat(path); missing == nil && info.Mode().IsRegular() {
			if r.Text, err = textfile.Read(path); err != nil {
				return run, err
			}
		}
		if run, err = s.backend.Intake(ctx, r); errors.As(err, &question) {
			return run, nil
		}
		return run, err
	}, func(run runs.LiveRun) {
		if question != nil {
			s.askWhich(r, question)
		} else {
			s.start(run)
		}
	})
}

func (s *Screen) start(run runs.LiveRun) {
	typed, values := s.box.Take(), maps.Clone(s.box.Values)
	for _, own := range []string{"Tests", "With", "Constraint"} { // these are about one task
		delete(s.box.Values, own)
	}
	s.deck.Focus = &s.needs
	s.sh.Watch(queue.Request{
		Title: cmp.Or(look.Title(run.Text), "Your task"), Thread: &thread.Thread{Statement: run.Text, Live: true, Review: run.Action == model.ReviewAction},
		Do: func(ctx context.Context, sink model.Sink) (string, error) {
			return "", s.backend.RunLive(ctx, run, sink)
		},
		Ended: func(r *queue.Run) {
			if r.Err != nil && r.Total == 0 && s.box.Value() == "" { // it never began, so it comes back to be corrected
				s.box.Set(typed)
				s.box.Values = values
			}
		},
	})
}

func (s *Screen) askWhich(r *runs.LiveRequest, q *intake.Question) {
	var options []widget.Option
	for _, c := range q.Choices {
		choose := func(v shell.Values) {
			r.Choice, r.Detail = c.Letter, v["Detail"]
			s.takeIn(r, "")
		}
		command := shell.Command{ID: "intake", Name: c.Text, Open: choose}
		if c.Needs != "" {
			command.Fields = []widget.Field{shell.Required("Detail", "your "+c.Needs)}
		}
		options = append(options, widget.Option{Name: c.Text, Do: func() { s.sh.Begin(command, nil) }})
	}
	s.sh.Say("No model has been called: " + q.Why + ".")
	s.sh.Open(widget.NewPicker("What should be done?", options))
}
