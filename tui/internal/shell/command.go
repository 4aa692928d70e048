package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/core"
	"agentschool/model"
	"agentschool/tui/internal/async"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/queue"
	"agentschool/tui/internal/widget"
)

// Command is one line of the palette: a form, if it has fields, and then exactly one of Open, Do and Watch.
type Command struct {
	// ID is the same as on the command line where there is one, so that advice which names that command can name this one.
	ID          string
	Name, About string
	// Key is one that does the same. Tests puts the command in the list that the Test key offers.
	Key   *keys.Key
	Tests bool
	// Looks is set if it changes nothing stored, so that a recording allows it.
	Looks bool
	// Intro is shown above the fields. With no fields, it is shown as a question before anything is done.
	Intro  string
	Fields []widget.Field

	// Open runs on the drawing goroutine.
	Open func(Values)
	// Do runs in the background, and returns what to tell the user. Then, which is optional, follows its success.
	Do   func(context.Context, Values, func(core.Progress)) (string, error)
	Then func()
	// Watch runs in the queue and is shown in Work. It may return a conclusion. Request, which is optional, describes the run.
	Watch   func(context.Context, Values, model.Sink) (string, error)
	Request func(Values) queue.Request
}

// Command returns the palette's command with an id. There must be one.
func (s *Shell) Command(id string) Command {
	return s.Commands[slices.IndexFunc(s.Commands, func(c Command) bool { return c.ID == id })]
}

// Action returns an action that begins the command with an id, with some of its fields filled in.
func (s *Shell) Action(key *keys.Key, name, id string, given Values) keys.Action {
	return key.Does(name, func() { s.Begin(s.Command(id), given) })
}

// Begin shows a command's form, with the answers that it last had and those given, or runs it if it needs none.
func (s *Shell) Begin(c Command, given Values) {
	switch {
	case !c.Looks && s.refused():
	case len(c.Fields) > 0:
		s.ask(c, given, nil)
	case c.Intro != "":
		s.Confirm(c.Name+"?", c.Intro, "go ahead", func() { s.Run(c, given) })
	default:
		s.Run(c, given)
	}
}

func (s *Shell) ask(c Command, given Values, failure error) {
	values := widget.Values{}
	maps.Copy(values, s.typed[c.ID])
	maps.Copy(values, given)
	form := widget.NewForm(c.Fields, values)
	form.Title, form.Intro, form.Verb, form.Err = c.Name, cmp.Or(c.Intro, c.About), cmp.Or(look.If(c.Watch != nil, "start"), "go"), failure
	form.Keep = func(v widget.Values) { s.typed[c.ID] = v }
	form.Submit = func(v widget.Values) { s.Run(c, Values(v)) }
	for i, field := range c.Fields {
		if field.Load != nil {
			async.Load(s.Pool, &async.Query{}, func(ctx context.Context) (func(), error) {
				choices, err := field.Load(ctx)
				return func() { form.Offer(i, choices); form.Err = cmp.Or(err, form.Err) }, nil
			}, func(fill func()) { fill() })
		}
	}
	s.Open(form)
}

// Run runs a command without its form. If it fails at once, the form comes back with the error.
func (s *Shell) Run(c Command, v Values) {
	switch {
	case !c.Looks && s.refused():
	case c.Open != nil:
		c.Open(v)
	case c.Watch != nil:
		var r queue.Request
		if c.Request != nil {
			r = c.Request(v)
		}
		r.Title, r.Do = cmp.Or(r.Title, c.Name), func(ctx context.Context, sink model.Sink) (string, error) { return c.Watch(ctx, v, sink) }
		s.Watch(r)
	case slices.ContainsFunc(s.Pool.Jobs(), func(j *async.Job) bool { return j.Title == c.Name }):
		s.Say("That is running already. Wait for it, or press x to stop it.")
	default:
		s.do(c, v)
	}
}

func (s *Shell) do(c Command, v Values) {
	var job *async.Job
	progress := func(p core.Progress) {
		s.Pool.Post(func() {
			job.Stage, job.Done, job.Total = look.Facts(look.If(p.Kept > 0, fmt.Sprint(p.Kept, " kept")), p.Stage), p.Done, p.Total
		})
	}
	job = start(s, c.Name, func(ctx context.Context) (string, error) { return c.Do(ctx, v, progress) }, func(result string) {
		if s.Report(c.Name, result); c.Then != nil {
			c.Then()
		}
	}, func(err error) {
		if len(c.Fields) > 0 && job.Elapsed() < 5*time.Second { // any later, the user has moved on
			s.ask(c, v, errors.New(s.Explain(err)))
		} else {
			s.Fail(err)
		}
	})
}

// Test offers the ways to test a student, which may be empty.
func (s *Shell) Test(student string) {
	given := Values{}
	if student != "" {
		given["Student"], given["Students"] = student, student
	}
	s.TestOn(strings.TrimSpace("Test "+student), given)
}

// TestOn offers the ways to test, with some of their fields filled in.
func (s *Shell) TestOn(title string, given Values) {
	var options []widget.Option
	for _, c := range s.Commands {
		if c.Tests {
			options = append(options, widget.Option{Name: c.Name, Note: c.About, Do: func() { s.Begin(c, given) }})
		}
	}
	s.Open(widget.NewPicker(title, options))
}
