package model

import "context"

// EventKind says what an Event reports.
type EventKind string

// The kinds of event.
const (
	BatchStarted EventKind = "batch"    // Total is set
	StepStarted  EventKind = "started"  // Step is set; Text may be the task statement
	StepText     EventKind = "text"     // Text is the next chunk of Step's streamed output
	ToolCalled   EventKind = "tool"     // Call is set, with its result; Step goes on
	StepFinished EventKind = "finished" // Output is set and has been stored
	AttemptDone  EventKind = "attempt"  // Attempt is set and has been stored
	PassedUp     EventKind = "passed"   // the task was escalated; Attempt is set if this student made one
	PhaseDone    EventKind = "phase"    // a child plan ended and another follows; Attempt is set and has been stored
	PlanEnded    EventKind = "plan"     // follows the AttemptDone of a parent plan or a review; Plan is set
	Asked        EventKind = "asked"    // Question is set; Step waits for the answer
	TaskSkipped  EventKind = "skipped"  // Text says why
	Notice       EventKind = "notice"   // Text is a message about the whole batch

	// The events of any batch that a sleep runs are interleaved with these.
	SleepProgress   EventKind = "sleeping" // Stage is set; Position of Total are done; Text is optional
	SleepSummarised EventKind = "summary"  // Sleep is set and has been stored; trials have not begun
	SleepEnded      EventKind = "slept"    // Sleep is set and has been stored
)

// Event is one thing that happened in a batch. The dashboard and the plain output observe the same stream.
type Event struct {
	Kind EventKind
	// Position is the index of the item in its batch, from 0 to Total-1.
	Position int
	Total    int
	Task     string
	Student  string
	Step     Step
	Text     string
	Advice   Advice // may follow the Text of a Notice
	Call     *ToolCall
	Output   *Output
	Attempt  *Attempt
	Plan     *PlanInfo
	Question *Question
	Stage    SleepStage
	Sleep    *Sleep
	Trial    *TrialResult // set on a Notice that says how a rule's trial stands
}

// Question is a yes-or-no question for the user.
type Question struct {
	Text string
	// Detail is text to read before answering, such as a test.
	Detail string
	// Edit, if set, names files to open in the editor. The answer is then whether the editor succeeded.
	Edit []string
	// Dir is the editor's working directory, chosen so that relative paths cannot reach the user's own files.
	Dir string
	// Answer accepts one value without blocking.
	Answer chan<- bool
}

// Ask sends a question to an event sink and waits for the answer.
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

// Advice is a next step for the user. Each front end words it with its own commands or keys.
type Advice struct {
	Kind AdviceKind
	// About is the subject of the advice. The comment on each AdviceKind says what it holds.
	About any
}

// AdviceKind is a kind of next step.
type AdviceKind int

// The kinds of advice, each with the value of About.
const (
	ListAll         AdviceKind = iota + 1 // a noun, such as "attempt"
	ListTasks                             // a course
	SetOption                             // an option's name, such as "student"
	ReadAttempt                           // an attempt
	ForceApply                            // an attempt
	ApplyAll                              // a plan's last attempt
	UndoApply                             // an attempt
	ReadPlan                              // a plan
	ResumePlan                            // a plan
	AuditPlan                             // a plan
	AddInvariant                          // a plan
	RemoveInvariant                       // an invariant
	RemoveImport                          // an import
	ImportCourse
	PlantBugs
	TrustProject
	RunSetup
	RunDoctor
	RunLiveTask
)
