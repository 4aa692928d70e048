// Package cover records which lines each test runs, in Go and Python.
//
// The code under test writes a trace as it runs, one event on each line, so nothing is lost if a test crashes or hangs:
//
//	T NAME   the named test begins or resumes; with no name, no test is running
//	P        an assertion of that test has passed
//	F        that test has failed
//	NUMBER   this place ran, for the first time since any of the above
package cover

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"agentschool/model"
)

// Place is some lines of a file that always run together.
type Place struct {
	Path  string
	Lines []int
}

// Places looks up a number in a trace. The tests could write anything, so an unknown number gives no lines.
type Places func(number int) Place

// Trace is what one process recorded.
type Trace struct {
	Tests model.Coverage
	// Last is the test that was the last to run any code. If the process did not end properly, that test is to blame.
	Last string
}

// traced collects one test's events.
type traced struct {
	all   []int
	cases [][]int
	// asserted is set when an assertion has passed since the last place ran. The next place then begins a new case.
	asserted, failed bool
}

// Read parses the trace of one process.
func Read(data []byte, places Places) Trace {
	var trace Trace
	tests, order, name := map[string]*traced{"": {}}, []string{""}, ""
	for line := range bytes.Lines(data) {
		event, test := strings.TrimSuffix(string(line), "\n"), tests[name]
		switch number, err := strconv.Atoi(event); {
		case err == nil:
			test.ran(number)
			if name != "" {
				trace.Last = name
			}
		case event == "P":
			test.asserted = true
		case event == "F":
			test.failed = true
		case strings.HasPrefix(event, "T "):
			if name = event[len("T "):]; tests[name] == nil {
				tests[name], order = &traced{}, append(order, name)
			}
		}
	}
	for _, name := range order {
		test := model.TestCover{Name: name, Failed: tests[name].failed, Lines: places.lines(tests[name].all)}
		for _, numbers := range tests[name].cases {
			test.Cases = append(test.Cases, places.lines(numbers))
		}
		trace.Tests = append(trace.Tests, test)
	}
	return trace
}

func (t *traced) ran(number int) {
	if t.all = append(t.all, number); t.failed {
		return
	}
	if t.asserted || t.cases == nil {
		t.cases, t.asserted = append(t.cases, nil), false
	}
	t.cases[len(t.cases)-1] = append(t.cases[len(t.cases)-1], number)
}

func (p Places) lines(numbers []int) model.Lines {
	lines := model.Lines{}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		if place := p(number); len(place.Lines) > 0 {
			lines[place.Path] = append(lines[place.Path], place.Lines...)
		}
	}
	for path := range lines {
		slices.Sort(lines[path])
		lines[path] = slices.Compact(lines[path])
	}
	return lines
}
