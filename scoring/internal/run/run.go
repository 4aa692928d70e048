// Package run holds what every test runner is asked and what it reports.
package run

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"agentschool/model"
)

// Dir is the folder of the tree in which runners keep their own files.
const Dir = ".school-run"

// Request is one run of a workspace's tests.
type Request struct {
	Workspace model.Workspace
	// Timeout bounds the tests, not the compiling or start-up before them.
	Timeout   time.Duration
	Sentinels Sentinels
	// Load, when not nil, says that there are no tests, and names the files
	// that must at least build or import.
	Load []string
	// Scope names the test files or folders to run; empty is all.
	Scope []string
	// Command is the project's own test command, if it has one.
	Command string
}

// InScope reports whether the run covers a test file.
func (r Request) InScope(file string) bool {
	return len(r.Scope) == 0 || slices.ContainsFunc(r.Scope, func(scope string) bool {
		return scope == "." || strings.HasPrefix(file+"/", scope+"/")
	})
}

// Sentinels names two tests that a runner adds after the real ones. A report
// is believed only if the first passed and the second failed.
type Sentinels struct{ Pass, Fail string }

// NewSentinels picks names that the work cannot know beforehand, and that do
// not tell which is which.
func NewSentinels() Sentinels {
	return Sentinels{Pass: "test_" + rand.Text(), Fail: "test_" + rand.Text()}
}

// Env hands the names to the runner. As data they leave its source, and so its
// place in the build cache, unchanged.
func (s Sentinels) Env() []string {
	return []string{"SCHOOL_SENTINEL_A=" + s.Pass, "SCHOOL_SENTINEL_B=" + s.Fail}
}

// Held reports whether the sentinels, under their bare names, ended as they must.
func (s Sentinels) Held(r Report) bool {
	return r.Tests[s.Pass].Status == model.Passed && r.Tests[s.Fail].Status == model.Failed
}
