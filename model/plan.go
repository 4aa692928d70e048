package model

import "time"

// Purpose is why a batch runs. It decides what memory is read and written.
type Purpose string

// The purposes.
const (
	Live     Purpose = "live"
	Practice Purpose = "practice"
	Trial    Purpose = "trial"
	Exam     Purpose = "exam"
)

// WorkerKind says how a student or critic is implemented.
type WorkerKind string

// The kinds of worker.
const (
	Chat     WorkerKind = "chat"
	Command  WorkerKind = "command" // a command-line coding agent
	Human    WorkerKind = "human"
	Baseline WorkerKind = "baseline"
	Prober   WorkerKind = "prober"
	Imported WorkerKind = "imported" // its work was made elsewhere
)

// Worker is a student or a critic. It holds no URL or API key: the machine that runs a phase looks those up
// by Name in its own config.
type Worker struct {
	Name   string     `json:"name"`
	Kind   WorkerKind `json:"kind"`
	Model  string     `json:"model,omitempty"`
	Family string     `json:"family,omitempty"` // empty when unknown
	// Setup is the hash of everything that affects the worker's output: model, settings and role.
	Setup string `json:"setup,omitempty"`
	// Paid is set if using the worker may cost money.
	Paid bool `json:"paid,omitempty"`
	// Tactic is how a chat student is asked to fix a failing test.
	Tactic Tactic `json:"tactic,omitempty"`
	// Context, Temperature and Candidates are set by a rule, in place of the configured values.
	Context     int      `json:"context,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	Candidates  int      `json:"candidates,omitempty"`
	// Audit is the result of the latest audit of a critic with this setup.
	Audit AuditResult `json:"audit,omitempty"`
}

// Prompted reports whether the worker reads a prompt: it is a model or an agent.
func (w Worker) Prompted() bool { return w.Kind == Chat || w.Kind == Command }

// SameFamily reports whether two workers are known to be of one family.
func SameFamily(a, b Worker) bool { return a.Family != "" && a.Family == b.Family }

// Answer is work made elsewhere, in exactly one of four forms.
type Answer struct {
	Completion *string `json:"completion,omitempty"` // continues the task's one source file
	Solution   *string `json:"solution,omitempty"`   // replaces that file
	Patch      *string `json:"patch,omitempty"`
	Reply      *string `json:"reply,omitempty"` // raw chat text
}

// The built-in actions.
const (
	Fix          = "fix"     // turns a task statement into a patch
	Explain      = "explain" // answers a question with claims about the code
	ReviewAction = "review"  // reports findings on a change made elsewhere
	MakePlan     = "plan"    // breaks a goal into steps
	Feature      = "feature" // analyses a goal, plans steps, and writes a patch for each
)

// Targeting says how a live task's target tests are chosen.
type Targeting struct {
	// Tests are the targets that the user named. If empty, the failing tests are the targets.
	Tests []string `json:"tests,omitempty"`
	// Share replaces Tests in a child plan that does only part of the work.
	Share *TargetSubset `json:"share,omitempty"`
	// Teacher is the model that writes a test if no test fails. Approve asks the user to approve that test.
	Teacher Worker `json:"teacher,omitzero"`
	Approve bool   `json:"approve,omitempty"`
}

// Plan is one run of an action on a task. A plan and its records are all that is needed to choose the next
// step, so a resumed plan is unaffected by later changes to the config.
type Plan struct {
	ID      int64   `json:"-"`
	Task    Task    `json:"-"` // stored separately, and shared by all its plans
	Action  string  `json:"action"`
	Purpose Purpose `json:"purpose"`
	// Sitting is the batch id of the exam run that the plan belongs to.
	Sitting int64 `json:"sitting,omitempty"`
	// AsOf is the start time of an exam or trial, which reads memory as it was then. It is zero for other work.
	AsOf    time.Time `json:"as_of,omitzero"`
	Student Worker    `json:"student"`
	// Ladder lists the students to escalate to, in order. If Routing is nil, the task is never escalated.
	Ladder  []Rung   `json:"ladder,omitempty"`
	Routing *Routing `json:"routing,omitempty"`
	// Locate is set if a failing test is run with coverage before the first brief. SearchFirst is the baseline, if it gets a
	// few seconds before the student.
	Locate      bool   `json:"locate,omitempty"`
	SearchFirst Worker `json:"search_first,omitzero"`
	// Learned is what an earlier plan found out about the task.
	Learned  string    `json:"learned,omitempty"`
	Critics  []Worker  `json:"critics,omitempty"`
	Answer   *Answer   `json:"answer,omitempty"`
	Aim      Targeting `json:"aim,omitzero"`
	Guidance Guidance  `json:"guidance,omitzero"`
	Limits   Limits    `json:"limits"`
	Policy   Policy    `json:"policy"`
	Constraints

	// Stages, if set, makes this a parent plan. With OnePhase, a parent pauses after each child.
	Stages   []Stage `json:"stages,omitempty"`
	OnePhase bool    `json:"one_phase,omitempty"`
	// Phase is the action phase that a non-parent live plan carries out. Upstream is the output of earlier
	// phases that it reads.
	Phase    ActionPhase `json:"phase,omitzero"`
	Upstream []Passage   `json:"upstream,omitempty"`
	// Given is the name of the user's Material, if Answer holds such material.
	Given string `json:"given,omitempty"`
	// Holds lists reasons from outside the plan that stop the gate from deciding Auto.
	Holds []string `json:"holds,omitempty"`
	// Regrades is an earlier attempt whose work this plan grades again, with the user's test.
	Regrades *Attempt `json:"regrades,omitempty"`
	Lineage
	Tutoring
	Consensus
}

// Tutoring is the extra input of a plan that retries an earlier attempt's task at the user's request.
type Tutoring struct {
	// Retries is the id of the original attempt.
	Retries int64 `json:"retries,omitempty"`
	// Hint is the user's advice, and Draft is other work to build on. Either marks the attempt as Hinted.
	Hint  string `json:"hint,omitempty"`
	Draft Files  `json:"draft,omitempty"`
}

// Limits are a plan's budgets.
type Limits struct {
	Tries   int           `json:"tries"`
	Steps   int           `json:"reads,omitempty"`   // replies with tool calls in a try or a review
	Context int           `json:"context"`           // characters in a brief
	Timeout time.Duration `json:"timeout,omitempty"` // for one test run; zero means the grader's default
}

// PlanState is the status of a plan.
type PlanState string

// The states of a plan.
const (
	PlanOpen    PlanState = "open" // running, or can be resumed
	PlanDone    PlanState = "done"
	PlanStopped PlanState = "stopped" // the work was rejected, or a phase failed
)

// PlanInfo summarises a live plan, as of its latest correction.
type PlanInfo struct {
	ID        int64     `json:"plan"`
	Action    string    `json:"action"`
	Statement string    `json:"statement"`
	State     PlanState `json:"state"`
	// Next names the phase that an open plan has reached.
	Next string       `json:"next,omitempty"`
	Gate GateDecision `json:"gate,omitempty"`
	// Why says why a stopped plan stopped.
	Why string `json:"why,omitempty"`
	// Attempt is the plan's last attempt. If the plan is done, applying this attempt applies the whole plan.
	Attempt     int64     `json:"attempt,omitempty"`
	Corrections int       `json:"corrections"`
	At          time.Time `json:"at"`
}
