package model

import "context"

// EventKind says what an Event reports.
type EventKind string

// The kinds of event.
const (
	BatchStarted EventKind = "batch"    // Total is set
	StepStarted  EventKind = "started"  // Step is set, and Text may be the statement that it works to
	StepText     EventKind = "text"     // Text continues what Step is writing
	StepFinished EventKind = "finished" // Output is set, and stored
	AttemptDone  EventKind = "attempt"  // Attempt is set, and stored
	PassedUp     EventKind = "passed"   // another student goes on with the item; Attempt is set if this one made one
	PhaseDone    EventKind = "phase"    // a child has ended and another goes on with the item; Attempt is set, and stored
	PlanEnded    EventKind = "plan"     // after the AttemptDone of a parent or a review, Plan says where that stands
	Asked        EventKind = "asked"    // Question is set, and Step waits for its answer
	TaskSkipped  EventKind = "skipped"  // Text says why
	Notice       EventKind = "notice"   // Text is for the user, about the whole batch

	// Between these come the events of any batch that a sleep runs.
	SleepProgress   EventKind = "sleeping" // Stage is set; Position of Total are done, and Text may say more
	SleepSummarised EventKind = "summary"  // Sleep is set, and stored; its trials are yet to begin
	SleepEnded      EventKind = "slept"    // Sleep is set, and stored
)

// Event is one thing that happened in a batch. The dashboard and the plain
// output observe the same stream.
type Event struct {
	Kind EventKind
	// Position tells the batch's items apart, from 0 to Total-1.
	Position int
	Total    int
	Task     string
	Student  string
	Step     Step
	Text     string
	Output   *Output
	Attempt  *Attempt
	Plan     *PlanInfo
	Question *Question
	Stage    SleepStage
	Sleep    *Sleep
}

// Question is put to the person at the keyboard.
type Question struct {
	Text string
	// Detail is what to read first, such as a test.
	Detail string
	// Edit, if set, names files to open in the editor, and the answer is whether it ended well.
	Edit []string
	// Dir is where the editor starts, so that no relative path leads into the user's own files.
	Dir string
	// Answer takes one value without blocking.
	Answer chan<- bool
}

// Ask puts a question through an event sink and waits for the answer.
func Ask(ctx context.Context, emit Sink, q Question) (bool, error) {
	answer := make(chan bool, 1)
	q.Answer = answer
	emit(Event{Kind: Asked, Question: &q})
	select {
	case yes := <-answer:
		return yes, ctx.Err()
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

// Sink receives events. A batch never calls its sink from two goroutines at once.
type Sink func(Event)
