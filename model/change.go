package model

import "slices"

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
	// Dropped are the removed tests that would still pass, where nothing in the change explains their removal.
	// They fail no review, but a connected agent is sent back for them.
	Dropped []Failure `json:"dropped,omitempty"`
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

// ChangeReview is the result of reviewing a change that was made elsewhere.
type ChangeReview struct {
	Attempt
	Reviews Panel `json:"reviews"`
	// Objections say why the change fails. It passes if there are none, and nothing is Unchecked.
	Objections []string `json:"objections"`
	// Failures are the objections that were seen to hold by running something.
	Failures []Failure `json:"failures"`
	// Differences lists the calls that behave differently, and then the changed expectations of tests.
	Differences []CallDifference `json:"differences"`
	// Unchecked says what was left out when time ran out.
	Unchecked []string    `json:"unchecked,omitempty"`
	Tests     ChangeTests `json:"tests"`
	// RemovedTests is Tests.Removed.
	RemovedTests []string `json:"removed_tests,omitempty"`
	// Invariants say whether the change keeps each invariant.
	Invariants []Enforcement `json:"invariants,omitempty"`
	// Outage says why a review or the tests could not be run.
	Outage string `json:"outage,omitempty"`
}

// ChangedExpectation is the kind of an Expectation that is shown as a difference. Its Call is the test's name.
const ChangedExpectation DifferenceKind = "expectation"

// NoStatement is the statement of a change whose author gave none.
const NoStatement = "This change must break nothing."

// OutOfTime is the fault of a grade whose tests had not ended when a review's time ran out.
const OutOfTime = "time ran out before the tests ended"

// Differences returns the differences in behaviour that the panel saw.
func (p Panel) Differences() (all []CallDifference) {
	for _, r := range p {
		all = append(all, r.Differences...)
	}
	return all
}

// Unexplained names the critics that say that the statement does not explain a call's difference.
func (p Panel) Unexplained(call string) (critics []string) {
	for _, r := range p {
		if slices.Contains(r.Unexplained, call) {
			critics = append(critics, r.Critic)
		}
	}
	return critics
}

// Keepable is a difference or a confirmed finding that can be kept as a test. A finding about a difference has both.
type Keepable struct {
	Difference *CallDifference
	Finding    *Finding
}

// Keepable lists the differences, and then the other confirmed findings. Users name one by its position, from 1.
func (p Panel) Keepable() []Keepable {
	var all []Keepable
	for _, d := range p.Differences() {
		all = append(all, Keepable{Difference: &d})
	}
	for _, r := range p {
		for _, f := range r.Findings {
			if !f.Executed() || !f.Runnable() {
				continue
			}
			if i := slices.IndexFunc(all, func(k Keepable) bool { return k.Shows(f) }); i < 0 {
				all = append(all, Keepable{Finding: &f})
			} else if all[i].Finding == nil {
				all[i].Finding = &f
			}
		}
	}
	return all
}

// Shows reports whether a test made from k would make the finding's call, or be its proof.
func (k Keepable) Shows(f Finding) bool {
	if k.Difference != nil {
		return k.Difference.Call == f.Call
	}
	return k.Finding.Call == f.Call && k.Finding.Proof == f.Proof
}
