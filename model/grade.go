package model

import "fmt"

// TestStatus is how one test ended.
type TestStatus string

// The test statuses. Only Passed counts as success.
const (
	Passed  TestStatus = "passed"
	Failed  TestStatus = "failed"
	Skipped TestStatus = "skipped"
	Missing TestStatus = "missing" // expected, but no result was reported
)

// TestResult is one expected test in a grade.
type TestResult struct {
	Name   string     `json:"name"`
	Status TestStatus `json:"status"`
	Target bool       `json:"target,omitempty"` // must go from failing to passing; other tests are guards
	Hidden bool       `json:"hidden,omitempty"`
	Output string     `json:"output,omitempty"` // kept for tests that did not pass
}

// Grade is the result of running the tests on a piece of work.
type Grade struct {
	Score int `json:"score"`
	// Passed is true when the run ended properly and every expected test passed.
	Passed bool         `json:"passed"`
	Tests  []TestResult `json:"tests,omitempty"`
	// Feedback says what failed. Sealed is set if the feedback reveals anything about hidden tests.
	Feedback string `json:"feedback,omitempty"`
	Sealed   bool   `json:"sealed,omitempty"`
	// Signature is the failure message with names, positions and values removed, so that similar failures on
	// different tasks match. It is empty on a pass.
	Signature string `json:"signature,omitempty"`
	Sandbox   string `json:"sandbox"`
	// Unproven is set if there were no target tests, so a pass shows only that nothing broke.
	Unproven bool `json:"unproven,omitempty"`
	// EditedTests lists the existing files of tests that the work edits, as its task's goal allows.
	EditedTests []string `json:"edited_tests,omitempty"`
	// Weak is set if the test command named no tests, so only its exit code was checked.
	Weak bool `json:"weak,omitempty"`
	// ModelWritten is set if a model wrote the target tests and no person has approved them.
	ModelWritten bool `json:"model_written,omitempty"`
	// OnlyModelTest is set if the only failure is an unapproved model-written test, which may itself be wrong.
	OnlyModelTest bool `json:"fails_only_model_test,omitempty"`
	// Flags come from static inspection of the diff. Any flag prevents the Auto decision.
	Flags []Flag `json:"flags,omitempty"`
	// Suspects are the flags that suggest a faked pass, but that no test run could confirm or rule out.
	Suspects []Flag `json:"suspects,omitempty"`
	// Faked is set when a run confirmed that the pass was faked. Passed is then false.
	Faked bool `json:"faked,omitempty"`
	// Change is set in the review of a change.
	Change *ChangeTests `json:"change,omitempty"`
	// Invariants holds the result of checking each effective invariant. They do not affect the score.
	Invariants []Enforcement `json:"invariants,omitempty"`
}

// FakedSignature is the signature of a faked pass.
const FakedSignature = "faked pass"

// Score is the percentage of target tests passed, halved if a guard broke. It rounds down, so 100 is a full pass.
func Score(targetsPassed, targets int, guardBroke bool) int {
	score := 100
	if targets > 0 {
		score = 100 * targetsPassed / targets
	}
	if guardBroke {
		score /= 2
	}
	return score
}

// Flag marks a suspicious part of a diff, found by static inspection, for a person to look at.
type Flag struct {
	Kind string `json:"kind"` // such as early-exit
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"` // what was found on that line
}

func (f Flag) String() string { return fmt.Sprintf("%s at %s:%d: %s", f.Kind, f.Path, f.Line, f.Text) }
