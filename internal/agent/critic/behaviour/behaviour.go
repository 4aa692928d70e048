// Package behaviour calls Go, Python, JavaScript and TypeScript code with arguments, and compares two versions of it.
//
// A call is source text. Each version is served by a worker in a sandbox of its own, which evaluates calls and reports
// what they did. All the rest happens here, once for every language: varying calls, steering them toward the changed
// lines, comparing, shrinking and writing tests.
package behaviour

import (
	"agentschool/model"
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
	// Line is where in Path it crashed or, for one of a Report's Faults, else where the function starts. Code is the line that crashed.
	Line int
	Code string
}

// Request asks how New behaves differently from Old.
type Request struct {
	Old, New model.Workspace
	// Paths are the source files that differ.
	Paths []string
	// Statement supplies examples, and bounds on the inputs.
	Statement string
	// FaultsOnly makes only the known calls and their edge cases, and reports only the differences that are faults.
	FaultsOnly bool
	// Unfinished says that Old may hold stubs, such as a function that only returns 0, which are not worth comparing with.
	Unfinished bool
}

// Report is what a comparison found.
type Report struct {
	Differences []model.CallDifference
	// Faults are the statement's examples that New gets wrong, and the edge cases on which code that is new crashes or hangs.
	Faults []Result
	// Edges are the edge cases on which New returns a literal that Old does not, each with that literal as its Expect.
	Edges           []Case
	Examples, Calls int
	// Skipped says which files could not be called, and why. Unchecked says what ctx's deadline cut.
	Skipped, Unchecked []string
}
