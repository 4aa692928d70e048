// Package run defines the request that every test runner takes, and the report that it returns.
package run

import (
	"crypto/rand"
	"path"
	"slices"
	"strings"
	"time"

	"agentschool/model"
)

// Dir is the folder of the tree in which runners keep their own files.
const Dir = ".school-run"

// Tree is where the sandbox puts the workspace.
const Tree = "/school/work"

// Request is one run of a suite.
type Request struct {
	// Workspace is the suite's folder, as a tree of its own.
	Workspace model.Workspace
	Suite     model.Suite
	// Timeout bounds the tests, not the compiling or start-up before them.
	Timeout   time.Duration
	Sentinels Sentinels
	// Load is non-nil if the tree has no tests. It lists the files that must at least build or import.
	Load []string
	// Scope names the test files or folders to run; empty is all.
	Scope []string
	// Only, if set, holds the full names of the tests that must run. A runner may leave out the others.
	Only []string
	// Recheck lets the second run of Twice leave out tests that passed in the first. If Passed is set, only the tests that it
	// names may be left out.
	Recheck bool
	Passed  []string
	// Twice asks for a second run in the same job. Only runners for which that is much cheaper than a new job do it.
	Twice bool
	// TestTimeout, if set, bounds each test, in runners that can do so.
	TestTimeout time.Duration
	// EveryWithin, if set, has a screening job find every failure of each variant, in about this time.
	EveryWithin time.Duration
	// Bare leaves the project's files as they are and skips its other checks, for a run in the user's checkout.
	Bare bool
}

// Real reports whether the tests are a repository's and not an exercise's. They may be many, and print a lot.
func (r Request) Real() bool { return r.Workspace.Root != "" }

// Local shortens the sandbox's paths in a message to those that the project's own command would show.
func (r Request) Local(text string) string {
	folder := path.Join(Tree, r.Suite.Dir) + "/"
	return strings.NewReplacer("file://"+folder, "", folder, "").Replace(text)
}

// InScope reports whether the run covers a test file.
func (r Request) InScope(file string) bool {
	return len(r.Scope) == 0 || slices.ContainsFunc(r.Scope, func(scope string) bool {
		return scope == "." || strings.HasPrefix(file+"/", scope+"/")
	})
}

// Own returns those of the tests' full names that are in the suite, as its runner gives them.
func (r Request) Own(tests []string) (names []string) {
	for _, name := range tests {
		if local, ok := strings.CutPrefix(name, r.Suite.Prefix); ok {
			names = append(names, local)
		}
	}
	return names
}

// Sentinels names two tests that a runner adds after the real ones, to detect a run that exited early or faked its
// results. A report is trusted only if the first passed and the second did not.
type Sentinels struct{ Pass, Fail string }

// NewSentinels picks random names, so that the work can neither predict them nor tell which one must pass.
func NewSentinels() Sentinels {
	return Sentinels{Pass: "test_" + rand.Text(), Fail: "test_" + rand.Text()}
}

// Env passes the names as variables, so that the runner's source stays the same and its build stays cached.
func (s Sentinels) Env() []string {
	return []string{"SCHOOL_SENTINEL_A=" + s.Pass, "SCHOOL_SENTINEL_B=" + s.Fail}
}

// Held reports whether the Pass sentinel passed and the Fail sentinel failed. It looks them up by exact name.
func (s Sentinels) Held(r Report) bool {
	return r.Tests[s.Pass].Status == model.Passed && r.Tests[s.Fail].Status == model.Failed
}
