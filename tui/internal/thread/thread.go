// Package thread holds one task's conversation, whether it is running or stored, and draws it.
package thread

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"agentschool/internal/app/records"
	"agentschool/internal/app/runs"
	"agentschool/model"
	"agentschool/tui/internal/look"
)

// Thread is all the work on one task, in turns.
type Thread struct {
	// ID is that of the stored conversation, or zero until it has been read.
	ID int64
	// Task is the task's id, and Statement what was asked.
	Task, Statement string
	// Live is set if the task is the user's own, and not a course's.
	Live bool
	// Review is set if the work was made elsewhere and is only reviewed.
	Review bool
	Turns  []*Turn
	// Skipped says why the task was not attempted.
	Skipped string
	// Running is set while a turn is under way, which it has been since Began.
	Running bool
	Began   time.Time
	// Draft is text that the user has typed and not sent. Waiting is what they sent while the student worked.
	Draft   string
	Waiting model.HintBox

	version int
}

// Turn is one student's attempt. Attempt is nil until it has ended, and if the student passed the task up without trying.
type Turn struct {
	Student string
	// Said and Part are as in records.Turn, as are Applied and Dropped.
	Said, Part       string
	Attempt          *model.Attempt
	Applied, Dropped bool
	// change is the verdict on a reviewed change, once that has been read.
	change *model.ChangeReview

	steps []*step
	ended bool
}

// step is one step of an attempt: its streamed text, and then its output.
type step struct {
	model.Step
	stream []byte
	calls  []model.ToolCall // while it runs
	output *model.Output
	drawn  look.Drawing
}

// Version changes whenever the thread does.
func (t *Thread) Version() int { return t.version }

// Title names the task in one line.
func (t *Thread) Title() string {
	if t.Statement == model.NoStatement {
		return "A change by " + t.Last().Student
	}
	if t.Task != "" && !t.Live {
		return t.Task
	}
	return cmp.Or(look.Title(t.Statement), t.Task)
}

// Last returns the latest turn, which is empty if there is none.
func (t *Thread) Last() *Turn {
	if len(t.Turns) == 0 {
		return &Turn{}
	}
	return t.Turns[len(t.Turns)-1]
}

// Decided returns the latest turn that has an attempt, which is empty if there is none.
func (t *Thread) Decided() *Turn {
	for _, turn := range slices.Backward(t.Turns) {
		if turn.Attempt != nil {
			return turn
		}
	}
	return &Turn{}
}

// Attempt returns the latest attempt, or nil.
func (t *Thread) Attempt() *model.Attempt { return t.Decided().Attempt }

// Has reports whether an attempt is one of the thread's.
func (t *Thread) Has(attempt int64) bool {
	return slices.ContainsFunc(t.Turns, func(turn *Turn) bool { return turn.Attempt != nil && turn.Attempt.ID == attempt })
}

// Unfinished reports whether the latest turn has yet to end.
func (t *Thread) Unfinished() bool { return len(t.Turns) > 0 && !t.Last().ended }

// Reader reads stored conversations.
type Reader interface {
	Conversation(ctx context.Context, attempt int64) (records.Conversation, error)
	StoredReview(ctx context.Context, attempt int64, run runs.ReviewRun) (runs.Reviewed, error)
}

// Stored is a conversation and, if it is a review, its verdict.
type Stored struct {
	records.Conversation
	Change *model.ChangeReview
}

// Read reads the conversation that an attempt belongs to.
func Read(ctx context.Context, r Reader, attempt int64) (s Stored, err error) {
	if s.Conversation, err = r.Conversation(ctx, attempt); err == nil && s.Review {
		var reviewed runs.Reviewed
		reviewed, err = r.StoredReview(ctx, attempt, runs.ReviewRun{})
		s.Change = new(model.ChangeReview(reviewed))
	}
	return s, err
}

// Load replaces the turns with those of a stored conversation.
func (t *Thread) Load(c Stored) {
	t.ID, t.Statement, t.Review, t.Turns = c.ID, cmp.Or(c.Statement, t.Statement), c.Review, nil
	for _, stored := range c.Turns {
		a := stored.Attempt
		turn := &Turn{Student: a.Student, Said: stored.Said, Part: stored.Part, Attempt: &a, Applied: stored.Applied, Dropped: stored.Dropped, ended: true}
		if c.Change != nil && c.Change.ID == a.ID {
			turn.change = c.Change
		}
		for _, r := range stored.Records {
			turn.step(r.Step).output = Slim(r.Output)
		}
		t.Task, t.Live, t.Turns = a.TaskInfo.ID, a.Purpose == model.Live, append(t.Turns, turn)
	}
	t.version++
}

// Forget frees the steps, which Load can read again.
func (t *Thread) Forget() {
	for _, turn := range t.Turns {
		turn.steps = nil
	}
	t.version++
}

// Open starts a turn that the user has asked for, in place of any that was stopped.
func (t *Thread) Open(student, said string) {
	if t.Unfinished() {
		t.Turns = t.Turns[:len(t.Turns)-1]
	}
	t.Turns = append(t.Turns, &Turn{Student: student, Said: said})
	t.version++
}

// Start notes that work on the thread has begun.
func (t *Thread) Start() {
	t.Running, t.Began = true, time.Now()
	t.version++
}

// Stop notes that work has ended, and drops the steps that will never finish.
func (t *Thread) Stop() {
	t.Running, t.Last().steps = false, slices.DeleteFunc(t.Last().steps, (*step).running)
	t.version++
}

// Observe takes one of the task's events.
func (t *Thread) Observe(e model.Event) {
	t.Task = cmp.Or(t.Task, e.Task)
	t.version++
	if e.Kind == model.TaskSkipped {
		t.Skipped = e.Text
		t.Stop()
		return
	}
	if !t.Unfinished() && (e.Attempt == nil || !t.Has(e.Attempt.ID)) {
		t.Turns = append(t.Turns, &Turn{})
	}
	turn := t.Last()
	turn.Student = cmp.Or(e.Student, turn.Student)
	switch e.Kind {
	case model.StepStarted:
		t.Statement, *turn.step(e.Step) = cmp.Or(t.Statement, e.Text), step{Step: e.Step}
	case model.StepText:
		s := turn.step(e.Step)
		s.stream, s.drawn = AppendTail(s.stream, e.Text), look.Drawing{}
	case model.ToolCalled: // what was streamed so far led up to the call
		s := turn.step(e.Step)
		s.calls, s.stream, s.drawn = append(s.calls, briefs([]model.ToolCall{*e.Call})...), nil, look.Drawing{}
	case model.StepFinished:
		*turn.step(e.Step) = step{Step: e.Step, output: e.Output}
	case model.PassedUp, model.PhaseDone, model.AttemptDone:
		if e.Attempt != nil && !t.Has(e.Attempt.ID) {
			turn.Attempt, turn.Student, t.Live = e.Attempt, e.Attempt.Student, e.Attempt.Purpose == model.Live
		}
		if turn.ended = true; e.Kind == model.AttemptDone {
			t.Stop()
		}
	}
}

// step finds a step, adding it if it is new.
func (t *Turn) step(id model.Step) *step {
	if at := slices.IndexFunc(t.steps, func(s *step) bool { return s.Step == id }); at >= 0 {
		return t.steps[at]
	}
	t.steps = append(t.steps, &step{Step: id})
	return t.steps[len(t.steps)-1]
}

func (s *step) running() bool { return s.output == nil }

// AppendTail keeps at least the last bytes of a stream that are drawn, and moves them only now and then.
func AppendTail(tail []byte, text string) []byte {
	if tail = append(tail, text[max(len(text)-look.Medium, 0):]...); len(tail) > 2*look.Medium {
		return slices.Delete(tail, 0, len(tail)-look.Medium)
	}
	return tail
}

// tail is the end of the stream, from the start of a line if it has been cut.
func (s *step) tail() string {
	const shown = look.Medium / 2
	if len(s.stream) < shown {
		return string(s.stream)
	}
	text := strings.ToValidUTF8(string(s.stream[len(s.stream)-shown:]), "")
	return "…" + text[max(strings.IndexByte(text[:len(text)/2], '\n'), 0):]
}

// Slim copies an output without the bulk that is never drawn.
func Slim(o model.Output) *model.Output {
	if o.Work != nil {
		w := *o.Work
		w.Files, w.Prompt, w.Turns = nil, "", []model.Turn{{Calls: briefs(model.ToolCalls(w.Turns))}}
		w.Diff, w.Reply, w.Summary = look.Clip(w.Diff, look.Long), look.Clip(w.Reply, look.Medium), look.Clip(w.Summary, look.Medium)
		o.Work = &w
	}
	if o.Review != nil {
		o.Review = new(*o.Review)
		o.Review.Reply, o.Review.Calls = "", briefs(o.Review.Calls)
	}
	o.Brief, o.Child = nil, nil
	return &o
}

// briefs copies tool calls with only as much as one line shows.
func briefs(calls []model.ToolCall) (short []model.ToolCall) {
	for _, call := range calls {
		short = append(short, model.ToolCall{Name: call.Name, Subject: look.Title(call.Subject), Result: look.Title(call.Result), Failed: call.Failed})
	}
	return short
}
