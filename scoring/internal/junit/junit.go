// Package junit is the one reader of JUnit XML.
package junit

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/joshdk/go-junit"

	"agentschool/model"
	"agentschool/scoring/internal/run"
)

// forbidden matches what test output brings into reports and XML does not allow,
// raw or as a character reference.
var forbidden = regexp.MustCompile(`[\x{FFFE}\x{FFFF}]|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?i:[0-8bcef]|1[\da-f]);`)

// Read turns a report into results, with explain to word each failure. A case
// with no class that ended in error is a suite that did not load. A report that
// is unreadable, or wrong about the sentinels, is not believed.
func Read(data []byte, sentinels run.Sentinels, explain func(text string) run.Problem) run.Report {
	tests, err := parse(data)
	if err != nil {
		return run.Aborted(run.EndedEarly())
	}
	report, checks := run.NewReport(), run.NewReport()
	for _, test := range tests {
		result := result(test, explain)
		switch {
		case test.Name == sentinels.Pass || test.Name == sentinels.Fail:
			checks.Add(test.Name, result)
		case test.Classname == "" && test.Status == junit.StatusError:
			report.Broken[test.Name] = result.Problem
		default:
			report.Add(test.Classname+run.Separator+test.Name, result)
		}
	}
	if !sentinels.Held(checks) {
		return run.Aborted(run.EndedEarly())
	}
	return report
}

func parse(data []byte) ([]junit.Test, error) {
	suites, err := junit.IngestReader(bytes.NewReader(forbidden.ReplaceAll([]byte(run.Clean(string(data))), nil)))
	return cases(suites), err
}

func cases(suites []junit.Suite) []junit.Test {
	var all []junit.Test
	for _, suite := range suites {
		all = append(append(all, suite.Tests...), cases(suite.Suites)...)
	}
	return all
}

func result(test junit.Test, explain func(string) run.Problem) run.Result {
	switch test.Status {
	case junit.StatusPassed:
		return run.Result{Status: model.Passed}
	case junit.StatusSkipped:
		return run.Result{Status: model.Skipped}
	}
	return run.Result{Status: model.Failed, Problem: explain(cmp.Or(strings.TrimSpace(test.Error.Error()), test.Message))}
}
