package model

// ChangeTests is what the project's tests show about a change under review.
type ChangeTests struct {
	// Edited is set if the change adds or edits tests as well as code.
	Edited bool `json:"edited"`
	// FailWithout lists the tests that pass with the change and fail without its code. A suite that does not build
	// or load without that code is listed in place of its tests.
	FailWithout []string `json:"fail_without,omitempty"`
	// FailAnyway lists the tests that fail both with and without the change.
	FailAnyway []string `json:"fail_anyway,omitempty"`
	// Removed lists the tests that passed, and that the change deletes, renames or skips.
	Removed      []string      `json:"removed,omitempty"`
	Expectations []Expectation `json:"expectations,omitempty"`
	Failures     []Failure     `json:"failures,omitempty"`
}

// Expectation is a test that a change edits, and whose old version fails on the new code.
type Expectation struct {
	Test string `json:"test"`
	// Before and After are the test's lines that the change replaces, and their replacement.
	Before string `json:"before"`
	After  string `json:"after"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// FailureKind says what showed a Failure.
type FailureKind string

// The kinds of failure.
const (
	FailedTest       FailureKind = "test" // a test, a build or a check such as a linter
	RemovedTest      FailureKind = "removed-test"
	ConfirmedFinding FailureKind = "finding"
	ChangedBehaviour FailureKind = "difference" // only where the change must keep behaviour
	FakedPass        FailureKind = "faked-pass"
	BrokenInvariant  FailureKind = "invariant"
)

// Failure is something that was seen to fail with a change. A model's opinion is never one.
type Failure struct {
	Kind FailureKind `json:"kind"`
	What string      `json:"what"`
	// Command shows the failure when run in a shell at the repository's top, with the change in place.
	Command string `json:"command,omitempty"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
}
