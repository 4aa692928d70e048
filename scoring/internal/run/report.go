package run

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"agentschool/model"
)

// Separator stands between the suite and the test in a test's name. Names are
// otherwise opaque.
const Separator = "::"

// Prefixes for results that come from a command's exit code and not from a named test.
const (
	Check   = "check" + Separator   // a linter, a type check or a build
	Command = "command" + Separator // a test command that names no tests
)

// Whole is the key in Broken when all of a runner's tests failed to build or start. The grader replaces it with the
// suite's name.
const Whole = ""

// Result is how one test ended.
type Result struct {
	Status  model.TestStatus
	Problem Problem
	// Slow is set for a test that took a quarter of a second or more, by a runner that tells.
	Slow bool `json:",omitempty"`
}

// Report holds the results of one run. Here a suite is any group of tests: a package, a file or a class.
type Report struct {
	Tests map[string]Result
	// Broken holds the suites that did not build, load or run to their end.
	Broken map[string]Problem
	// Fatal is set when the run as a whole did not end properly.
	Fatal *Problem
	// Wholes holds the overall result of each model.Suite, by its name.
	Wholes map[string]Result
	// Again is the second run, where one was asked for and made.
	Again *Report
}

// NewReport returns an empty report.
func NewReport() Report {
	return Report{Tests: map[string]Result{}, Broken: map[string]Problem{}, Wholes: map[string]Result{}}
}

// Unstarted is the report of tests that did not build, or whose runner gave up before running any.
func Unstarted(why Problem) Report {
	report := NewReport()
	report.Broken[Whole] = why
	return report
}

// Aborted is the report of a run whose results cannot be trusted.
func Aborted(why Problem) Report { return Report{Fatal: &why} }

// Add records a test's result. A test that is reported twice does not count as passed.
func (r Report) Add(name string, result Result) {
	earlier, seen := r.Tests[name]
	switch {
	case !seen || result.Status == model.Failed && earlier.Status != model.Failed:
		r.Tests[name] = result
	case earlier.Status == model.Passed:
		r.Tests[name] = Result{Status: model.Failed, Problem: Problem{"It was reported more than once.", "repeated test"}}
	}
}

// Numbering tells apart the tests that share a name, by their order.
type Numbering map[string]int

// Next returns name the first time, and then name with a number added.
func (n Numbering) Next(name string) string {
	if n[name]++; n[name] > 1 {
		return n.Next(fmt.Sprintf("%s #%d", name, n[name])) // another test may have that very name
	}
	return name
}

// Failed lists the tests that failed and the suites that broke, in order.
func (r Report) Failed() []string {
	return slices.DeleteFunc(r.Names(), func(name string) bool { return r.Result(name).Status != model.Failed })
}

// Names lists the tests that ended and the suites that broke, in order.
func (r Report) Names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(r.Tests)), maps.Keys(r.Broken))))
}

// Result looks up a test. Given a suite's name, it returns the combined result of the suite's tests. A suite's name is
// needed when the suite failed to load, so that its tests' names are unknown.
func (r Report) Result(name string) Result {
	if result, ok := r.Tests[name]; ok {
		return result
	}
	if problem, ok := r.Broken[name]; ok {
		return Result{Status: model.Failed, Problem: problem}
	}
	if result, ok := r.Wholes[name]; ok {
		return result
	}
	whole := Result{Status: model.Missing}
	if strings.Contains(name, Separator) {
		return whole
	}
	for _, member := range r.Names() {
		if !Within(member, name) {
			continue
		}
		switch result := r.Result(member); result.Status {
		case model.Failed:
			return result
		case model.Passed:
			whole = result
		}
	}
	return whole
}

// Passed reports whether the test, or the whole suite, passed.
func (r Report) Passed(name string) bool { return r.Result(name).Status == model.Passed }

// Within reports whether name is part of suite.
func Within(name, suite string) bool {
	rest, ok := strings.CutPrefix(name, suite)
	return ok && (strings.HasPrefix(rest, Separator) || strings.HasPrefix(rest, "."))
}
