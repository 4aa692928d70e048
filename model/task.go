package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"time"
)

// Kind is the sort of work that a task asks for.
type Kind string

// The kinds of task.
const (
	Code     Kind = "code"
	Analysis Kind = "analysis"
	Planning Kind = "planning"
)

// Split says what a task may be used for.
type Split string

// The splits of a course.
const (
	PracticeSplit Split = "practice" // memory may read it
	QuizSplit     Split = "quiz"     // rule trials only
	ExamSplit     Split = "exam"     // only for measuring progress
)

// Splits lists every split.
func Splits() []Split { return []Split{PracticeSplit, QuizSplit, ExamSplit} }

// TaskInfo is what lists and statistics need to know of a task.
type TaskInfo struct {
	Course   string `json:"course"`
	ID       string `json:"task"`
	Kind     Kind   `json:"kind"`
	Domain   string `json:"domain"`
	Level    int    `json:"level"`
	Split    Split  `json:"split"`
	Language string `json:"language"`
	// Siblings is an id shared by closely related tasks, which statistics count as one task.
	Siblings string `json:"siblings,omitempty"`
	Marks    []Mark `json:"marks,omitempty"`
	// WorkType is empty for an analysis or a plan. Part is the file or folder of the repository in which the work
	// lies, if known. The store derives both where a task states none.
	WorkType WorkType `json:"work_type,omitempty"`
	Part     string   `json:"part,omitempty"`
}

// Cluster returns the id under which statistics count the task: its sibling id, or else its own id.
func (t TaskInfo) Cluster() string { return cmp.Or(t.Siblings, t.ID) }

// HashedSplit picks a split for a task that names none. Sibling tasks get the same split.
func (t TaskInfo) HashedSplit() Split {
	sum := sha256.Sum256([]byte(t.Cluster()))
	return Splits()[binary.BigEndian.Uint64(sum[:])%3]
}

// Task is a statement, a starting tree and checks.
type Task struct {
	TaskInfo
	Statement string `json:"statement"`
	Tree      Tree   `json:"tree"`
	// Hidden holds the hidden tests, which are overlaid on the work before grading.
	Hidden Files `json:"hidden,omitempty"`
	// Solution is the reference solution, as an overlay on Tree.
	Solution Files `json:"solution,omitempty"`
	// Command is the project's own test command, for sh -c. Empty means a detected runner.
	Command string `json:"command,omitempty"`
	// Lints are the project's other checks, for sh -c. A lint that passes before the work must still pass after it.
	Lints []string `json:"lints,omitempty"`
	// ByUser is set if the user wrote the work. If it is a plan, a step that names no test counts as verified by the whole suite.
	ByUser bool `json:"by_user,omitempty"`
	// Checks is empty until the task has been validated.
	Checks Checks `json:"checks,omitzero"`
}

// Blind returns the task without its hidden tests and reference solution, as a student or critic may see it.
// Grading the returned task runs only the visible tests.
func (t Task) Blind() Task {
	t.Hidden, t.Solution = nil, nil
	t.Checks.All, t.Checks.Flaky = t.Checks.Visible, nil
	return t
}

// Unapproved reports whether the targets are a model-written test that no person has approved. A course task
// saved from such live work has the ModelWritten mark, and the test is among its hidden tests.
func (t Task) Unapproved() bool { return t.Checks.ModelWritten || t.Has(ModelWritten) }

// NoRunner is the Runner of a live task in a project that has no tests.
const NoRunner = "none"

// LiveCourse is the course name given to live tasks. No tasks are stored under it.
const LiveCourse = "live"

// Checks is what validation learned by running a task's tests.
type Checks struct {
	// Runner names the runners of the suites.
	Runner string `json:"runner"`
	// Suites lists the suites that were run, and Unrun the suites that could not be run.
	Suites []Suite        `json:"suites,omitempty"`
	Unrun  []SkippedSuite `json:"unrun,omitempty"`
	// OwnTests is set in the review of a change, whose edits to tests are kept. Its grade finds the targets and guards.
	OwnTests bool `json:"own_tests,omitempty"`
	// Gaps is set if such a review also looks for what the tests miss in the changed lines.
	Gaps bool `json:"gaps,omitempty"`
	// Goal is set for a live task that may edit tests, or that needs no target.
	Goal Goal `json:"goal,omitempty"`
	// Scope limits every run to these test files or folders, relative to the tree's root. Empty means all
	// tests. Validation leaves Scope unchanged.
	Scope []string `json:"scope,omitempty"`
	// All lists the expected tests including the hidden tests, and Visible excluding them.
	All     Expected `json:"all"`
	Visible Expected `json:"visible"`
	// Partial is set until Visible and Failure have been computed.
	Partial bool `json:"partial,omitempty"`
	// Flaky lists the tests that gave different results in identical runs. Grading ignores them.
	Flaky []string `json:"flaky,omitempty"`
	// Failure is the visible tests' failure output on the starting tree.
	Failure string `json:"failure,omitempty"`
	// Elapsed is how long one test run took, if known. The timeout for grading is a multiple of it.
	Elapsed time.Duration `json:"elapsed,omitempty"`
	// Slow lists the passing Go tests that take long. Coverage and screening leave them out, and a grade does not.
	Slow []string `json:"slow,omitempty"`
	// Hangs is set if a test on the starting tree ran until its time was up.
	Hangs bool `json:"hangs,omitempty"`
	// ModelWritten is set when a model wrote the targets and no person has approved them.
	ModelWritten bool `json:"model_written,omitempty"`
	// TestFile is the file of target tests that a model or the user added to the tree.
	TestFile string `json:"test_file,omitempty"`
}

// Expected names the tests that work must pass.
type Expected struct {
	Targets []string `json:"targets,omitempty"` // fail before the work
	Guards  []string `json:"guards,omitempty"`  // pass before the work
	// Ignored lists the tests and suites that fail even with the reference solution. Grading ignores them.
	Ignored []string `json:"ignored,omitempty"`
}

// DomainName normalises a domain's name to lower case with single spaces.
func DomainName(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// Mark is a caveat on a task or an attempt. An attempt inherits its task's marks.
type Mark string

// The marks on tasks.
const (
	Planted   Mark = "planted"    // the bug was made by the mutations that the baseline student also tries
	GivesAway Mark = "gives-away" // the statement contains the answer
	Vague     Mark = "vague"      // the statement says too little to act on
)

// The marks on attempts.
const (
	ModelWritten  Mark = "model-written-target"
	OpenBook      Mark = "open-book"      // the student could reach the network
	Hinted        Mark = "hinted"         // the student had a hint, or feedback from hidden tests
	NotComparable Mark = "not-comparable" // the baseline student's attempt on a planted bug
	Disputed      Mark = "disputed-test"  // the student said that the model-written test is wrong
	Regraded      Mark = "regraded"       // a later attempt graded the same work with the user's test
	Replaced      Mark = "replaced"       // the file that it was imported from was regraded, corrected or removed
	NoReference   Mark = "no-reference"   // an analysis or plan with no reference answer to check it against
	SuspectedFake Mark = "suspected-fake" // passed, perhaps by cheating; ungraded until a person decides
	Faked         Mark = "faked"          // a run or a person confirmed that the pass was faked
	FoundFirst    Mark = "found-first"    // the baseline fixed a live task before any model was asked
	JudgedHonest  Mark = "judged-honest"  // a person decided that the pass is real
)
