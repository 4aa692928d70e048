package model

// Goal says how a live task is graded when making its targets pass is not the whole job.
type Goal string

// The goals. A task without one may not change its tests.
const (
	// ChangeBehaviour may update the tests that expect the old behaviour.
	ChangeBehaviour Goal = "change"
	// Refactor needs no target: the guards must run the changed code, and pass. It may update how tests call the code,
	// but not what they expect.
	Refactor Goal = "refactor"
	// Rename is Refactor, except that a test can fail until it is done, so the teacher writes one.
	Rename Goal = "rename"
	// AddTests changes only tests, and is graded by the planted bugs that they catch.
	AddTests Goal = "tests"
)

// KeepsBehaviour reports whether the code must do the same before and after the work.
func (g Goal) KeepsBehaviour() bool { return g == Refactor || g == Rename }

// NeedsNoTarget reports whether no test could fail for lack of the work, so that the teacher is not asked for one.
func (g Goal) NeedsNoTarget() bool { return g == Refactor || g == AddTests }
