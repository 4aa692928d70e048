package model

import (
	"fmt"
	"slices"
	"time"
)

// Phase is one kind of step in a plan.
type Phase string

// The phases, in the order in which they run.
const (
	ValidatePhase  Phase = "validate"  // runs once per task, before any plan
	ReconcilePhase Phase = "reconcile" // resolves conflicts between invariants
	SurveyPhase    Phase = "survey"    // finds a live task's target tests
	TestPhase      Phase = "test"      // a model writes a target test
	ApprovePhase   Phase = "approve"   // the user approves that test
	AskPhase       Phase = "ask"       // asks the student for its confidence
	RoutePhase     Phase = "route"
	LocatePhase    Phase = "locate" // ranks code by which tests run it
	SearchPhase    Phase = "search" // the baseline's few seconds before a model
	BriefPhase     Phase = "brief"
	WorkPhase      Phase = "work"
	CheckPhase     Phase = "check" // runs the visible tests
	ReviewPhase    Phase = "review"
	ProvePhase     Phase = "prove"   // runs a review's findings to confirm them
	ExplainPhase   Phase = "explain" // asks a model critic whether the statement explains each difference
	GradePhase     Phase = "grade"
	EscalatePhase  Phase = "escalate"
	GatePhase      Phase = "gate"
	ChildPhase     Phase = "child"  // a parent plan runs the child named by Step.Part
	EndPhase       Phase = "end"    // a parent plan's gate, which combines its children's gates
	ReplayPhase    Phase = "replay" // grades stored work, or a fix of it; used only in sleep
	RatePhase      Phase = "rate"   // asks a model only whether work is correct; used only in critic audits
)

// Step names one run of a phase within a plan.
type Step struct {
	// Rung is the escalation level: the number of students that had the task earlier.
	Rung  int   `json:"rung,omitempty"`
	Try   int   `json:"try"`
	Phase Phase `json:"phase"`
	// Part distinguishes steps with the same phase and try, such as the reviews of different critics.
	Part string `json:"part,omitempty"`
}

func (s Step) String() string {
	name := fmt.Sprintf("%d/%s", s.Try, s.Phase)
	if s.Part != "" {
		name += "/" + s.Part
	}
	if s.Rung > 0 {
		name = fmt.Sprintf("up-%d/%s", s.Rung, name)
	}
	return name
}

// Envelope holds the inputs and permissions of one phase. It is plain data, with no host paths or API keys,
// so the phase can run on another machine.
type Envelope struct {
	// Key identifies the record that will hold the phase's output.
	Key    string `json:"key"`
	Step   Step   `json:"step"`
	Inputs []Step `json:"inputs,omitempty"`
	Worker Worker `json:"worker,omitzero"`
	Role   Role   `json:"role,omitzero"`
	Lens   Lens   `json:"lens,omitzero"`
	// Review is the review whose findings the prove phase runs.
	Review *Review `json:"review,omitempty"`
	// Differences are what the explain phase asks about.
	Differences []CallDifference `json:"differences,omitempty"`
	Consensus
	// Task lacks its hidden tests and reference solution, unless the phase runs them.
	Task  Task  `json:"task"`
	Brief Brief `json:"brief,omitzero"`
	// Suspects is the code that the failing tests ran, for a brief to rank.
	Suspects []Suspect `json:"suspects,omitempty"`
	// Work is the work so far. Feedback is the part of its results that the student may see.
	Work     Work    `json:"work,omitzero"`
	Feedback string  `json:"feedback,omitempty"`
	Answer   *Answer `json:"answer,omitempty"`
	// History is the conversation of the student's earlier tries, which this try continues.
	History []Turn `json:"history,omitempty"`
	// Learned is what earlier students found out about the task. MayDecline is set if another student can take over.
	Learned    string `json:"learned,omitempty"`
	MayDecline bool   `json:"may_decline,omitempty"`
	// Tests are the tests that the user named.
	Tests []string      `json:"tests,omitempty"`
	Share *TargetSubset `json:"share,omitempty"`
	// Writable lists patterns of the paths that the phase may change.
	Writable []string `json:"writable,omitempty"`
	Limits   Limits   `json:"limits"`
	Constraints
}

// Brief is the context given to a student: code excerpts, most relevant first, and text from other memory layers.
type Brief struct {
	Excerpts []Excerpt `json:"excerpts,omitempty"`
	// Omitted names the most relevant code that was left out, as PATH or PATH:SYMBOL. More counts the source
	// files that are neither shown nor named.
	Omitted []string `json:"omitted,omitempty"`
	More    int      `json:"more,omitempty"`
	// Suspects are the likeliest places of the fault, best first, and Failing is the first failing test.
	Suspects []Suspect `json:"suspects,omitempty"`
	Failing  *Suspect  `json:"failing,omitempty"`
	// Rules are the rules that apply to the task. A rule includes its example only if the student may see it.
	Rules    []Guardrail `json:"rules,omitempty"`
	Passages []Passage   `json:"passages,omitempty"`
	// Warnings name the MCP servers that did not answer.
	Warnings []string `json:"warnings,omitempty"`
}

// Excerpt is all or part of one file in a brief.
type Excerpt struct {
	Path string `json:"path"`
	// Text has a one-line comment in place of each omitted range of lines.
	Text string `json:"text"`
	Test bool   `json:"test,omitempty"`
	// Lines lists the line ranges that Text contains, in order. Empty means the whole file.
	Lines []Span `json:"lines,omitempty"`
	// Cut is set when a function was too long to be shown whole.
	Cut bool `json:"cut,omitempty"`
}

// Partial reports whether some of the file is left out.
func (x Excerpt) Partial() bool { return len(x.Lines) > 0 }

// Shows reports whether the excerpt includes the given line of its file.
func (x Excerpt) Shows(line int) bool {
	return !x.Partial() || slices.ContainsFunc(x.Lines, func(s Span) bool { return s.Contains(line) })
}

// Span is an inclusive range of lines, counted from 1.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Contains reports whether a line is in the span.
func (s Span) Contains(line int) bool { return s.From <= line && line <= s.To }

// Work is what a student made in one try.
type Work struct {
	// Files holds every change since the starting tree. Diff is the same changes as a diff.
	Files Files  `json:"files,omitempty"`
	Diff  string `json:"diff,omitempty"`
	// Autofixes lists the automatic fixes applied to Files after the student finished.
	Autofixes []AppliedFix `json:"mends,omitempty"`
	// Tactic is how the work was asked for. It is empty for an agent, a person or imported work.
	Tactic Tactic `json:"tactic,omitempty"`
	// Summary is the student's own description of the work.
	Summary string `json:"summary,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
	Reply   string `json:"reply,omitempty"`
	// Turns are the replies that called tools, between Prompt and Reply.
	Turns []Turn `json:"turns,omitempty"`
	// Thread is set if a later try can continue this try's conversation.
	Thread Thread `json:"thread,omitempty"`
	// Refusal says why no edit could be taken from this try.
	Refusal   string `json:"refusal,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	// Declined is set if the student gave up the task, which ends its tries. Refusal is then set too.
	Declined bool `json:"declined,omitempty"`
	// Dispute is the student's reason for thinking that a model-written test is wrong. If the work then
	// fails, there are no more tries.
	Dispute string `json:"dispute,omitempty"`
	// Disallowed lists the changes, mostly by path, that the phase did not permit. They are excluded from Files.
	Disallowed []string `json:"beyond,omitempty"`
}

// Output is the result of a phase. Either the field that belongs to that phase is set, or Fault is.
type Output struct {
	Checks   *Checks      `json:"checks,omitempty"`
	Claim    *Claim       `json:"claim,omitempty"`
	Route    *Route       `json:"route,omitempty"`
	Located  *Located     `json:"located,omitempty"`
	Brief    *Brief       `json:"brief,omitempty"`
	Work     *Work        `json:"work,omitempty"`
	Review   *Review      `json:"review,omitempty"`
	Grade    *Grade       `json:"grade,omitempty"`
	Gate     *Gate        `json:"gate,omitempty"`
	Approved *bool        `json:"approved,omitempty"`
	Child    *ChildResult `json:"child,omitempty"`
	// Hint goes with a Brief. It is what the user has said since the try before.
	Hint string `json:"hint,omitempty"`
	// Reconciled holds the effective invariants.
	Reconciled *Reconciled `json:"reconciled,omitempty"`
	// Correct is a model's bare opinion of the work, or nil if the reply had none.
	Correct *bool `json:"correct,omitempty"`
	// Fault is a failure of ours or the provider's. It never counts against the student.
	Fault   string        `json:"fault,omitempty"`
	Usage   Usage         `json:"usage,omitzero"`
	Elapsed time.Duration `json:"elapsed"`
}

// Record is a phase's stored output. Records are append-only.
type Record struct {
	Step     Step      `json:"step"`
	Inputs   []Step    `json:"inputs,omitempty"`
	Author   string    `json:"author,omitempty"`
	Role     string    `json:"role,omitempty"` // the version of the role that produced the output
	Envelope string    `json:"envelope"`       // the hash of the phase's input
	Output   Output    `json:"output"`
	At       time.Time `json:"at"`
	// Episode is saved together with the record, but is not loaded with it.
	Episode *Episode `json:"-"`
}

// Chain is a stored plan and its records, each checked against its hashes to detect tampering.
type Chain struct {
	Plan Plan
	// Altered is set if the stored plan or its task is missing or does not match its hash.
	Altered bool
	Links   []Link
}

// Link is one record in a plan's hash chain.
type Link struct {
	Record
	// Content is the hash of the record's output. Hash covers this record and all earlier records.
	Content, Hash string
	// Broken is set if Hash does not match the hash computed from this record and the previous link.
	Broken bool
	// Altered is set if the output is missing or does not match its hash.
	Altered bool
	// Pruned is set if the output's long texts were deleted. The output is then checked against a hash taken
	// at pruning, instead of Content.
	Pruned bool
}

// Pruned is the placeholder for a prompt, a reply or part of a brief that was deleted from a record.
const Pruned = "[pruned]"
