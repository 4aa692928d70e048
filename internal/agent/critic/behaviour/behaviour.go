// Package behaviour calls Go, Python, JavaScript and TypeScript code with arguments, and compares two versions of it.
//
// A call is source text. Each version is served by a worker in a sandbox of its own, which evaluates calls and reports
// what they did. All the rest happens here, once for every language: varying calls, steering them toward the changed
// lines, comparing, shrinking and writing tests.
package behaviour

import (
	"context"
	"fmt"
	"time"

	"agentschool/model"
	"agentschool/scoring"
)

// Case is a call and its expected value, if known. Both are source text.
type Case struct {
	// Path is a source file near the code to call. It gives the language, and names are looked up there first.
	Path   string
	Call   string
	Expect string
}

// Outcome is how a call ended.
type Outcome string

// The outcomes of a call.
const (
	Returned Outcome = "returned" // with the expected value, if there was one
	Wrong    Outcome = "wrong"    // with another value
	Refused  Outcome = "refused"  // by the code's own raise, throw, assert or panic
	Crashed  Outcome = "crashed"
	Hung     Outcome = "hung"    // it ran out of time or memory
	Invalid  Outcome = "invalid" // it could not be made: a name is unknown, the arguments do not fit, or the code does not load
)

// Result is what one call did. Its Expect is empty if the result could not be compared with the case's.
type Result struct {
	Case
	Outcome Outcome
	Detail  string // the value, the error, or why the call is invalid
	Line    int    // where in Path it crashed, if known
}

// Request asks how New behaves differently from Old.
type Request struct {
	Old, New model.Workspace
	// Paths are the source files that differ.
	Paths []string
	// Statement supplies examples, and bounds on the inputs.
	Statement string
	// Reference says that Old is a task's reference solution. Only calls on which it returns are then compared, by their
	// results alone, and leniently: a tuple equals a list, and floats may be rounded.
	Reference bool
	// Deadline, if set, ends the comparison early.
	Deadline time.Time
}

// Report is what a comparison found.
type Report struct {
	Differences []model.CallDifference
	// Faults are the statement's examples that New gets wrong, and the edge cases on which code that is new crashes or hangs.
	Faults          []Result
	Examples, Calls int
	// Skipped says which files could not be called, and why. Unchecked says what the deadline cut.
	Skipped, Unchecked []string
}

const noWorker = "its language cannot be called"

// Compare runs the same calls on two versions. An error means that the sandbox failed or ctx ended.
func Compare(_ context.Context, _ scoring.Exec, req Request) (Report, error) {
	var report Report
	for _, path := range req.Paths {
		report.Skipped = append(report.Skipped, path+": "+noWorker)
	}
	return report, nil
}

// Run makes each call on one tree, and returns a result for each, in order. An error is as for Compare.
func Run(_ context.Context, _ scoring.Exec, _ model.Workspace, cases []Case) ([]Result, error) {
	var results []Result
	for _, c := range cases {
		results = append(results, Result{Case: c, Outcome: Invalid, Detail: noWorker})
	}
	return results, nil
}

// AsTest returns a new test file, in the style of the tree's tests. It asserts c.Expect or, without one, what the call
// does on ws.
func AsTest(_ context.Context, _ scoring.Exec, _ model.Workspace, c Case) (path, text string, err error) {
	return "", "", fmt.Errorf("%s: %s", c.Path, noWorker)
}
