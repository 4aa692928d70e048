package model

// Mark is a caveat on a task or on an attempt, which has its task's marks too.
type Mark string

// The marks on tasks.
const (
	Planted   Mark = "planted"    // its bug was made by baseline's own operators
	GivesAway Mark = "gives-away" // its statement holds the answer
	Vague     Mark = "vague"      // its statement says too little to act on
)

// The marks on attempts.
const (
	ModelWritten  Mark = "model-written-target"
	OpenBook      Mark = "open-book"      // the student could reach the network
	Hinted        Mark = "hinted"         // the work followed a hint or sealed feedback
	NotComparable Mark = "not-comparable" // baseline, on a planted bug
)
