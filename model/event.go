package model

// EventKind says what an Event reports.
type EventKind string

// The kinds of event.
const (
	BatchStarted EventKind = "batch"    // Total is set
	StepStarted  EventKind = "started"  // Step is set
	StepText     EventKind = "text"     // Text continues what Step is writing
	StepFinished EventKind = "finished" // Output is set, and stored
	AttemptDone  EventKind = "attempt"  // Attempt is set, and stored
	TaskSkipped  EventKind = "skipped"  // Text says why
	Notice       EventKind = "notice"   // Text is for the user, about the whole batch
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
}

// Sink receives events. A batch never calls its sink from two goroutines at once.
type Sink func(Event)
