package run

import (
	"maps"
	"slices"
	"strings"

	"agentschool/model"
)

// Separator stands between the suite and the test in a test's name. Names are
// otherwise opaque.
const Separator = "::"

// Result is how one test ended.
type Result struct {
	Status  model.TestStatus
	Problem Problem
}

// Report is what one run showed. A suite is a package, a file or a class.
type Report struct {
	Tests map[string]Result
	// Broken holds the suites that did not build, load or run to their end.
	Broken map[string]Problem
	// Fatal is set when the run as a whole did not end properly.
	Fatal *Problem
}

// NewReport returns an empty report.
func NewReport() Report {
	return Report{Tests: map[string]Result{}, Broken: map[string]Problem{}}
}

// Aborted is the report of a run of which nothing can be believed.
func Aborted(why Problem) Report { return Report{Fatal: &why} }

// Add records the end of a test. A test that ends twice has not passed.
func (r Report) Add(name string, result Result) {
	earlier, seen := r.Tests[name]
	switch {
	case !seen || result.Status == model.Failed && earlier.Status != model.Failed:
		r.Tests[name] = result
	case earlier.Status == model.Passed:
		r.Tests[name] = Result{model.Failed, Problem{"It was reported more than once.", "repeated test"}}
	}
}

// Names lists the tests that ended and the suites that broke, in order.
func (r Report) Names() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(r.Tests)), maps.Keys(r.Broken))))
}

// Result looks up a test. A suite's name stands for all its tests, since those
// of a suite that has never loaded cannot be named.
func (r Report) Result(name string) Result {
	if result, ok := r.Tests[name]; ok {
		return result
	}
	if problem, ok := r.Broken[name]; ok {
		return Result{model.Failed, problem}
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
