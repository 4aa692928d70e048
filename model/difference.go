package model

// DifferenceKind says whether a difference in behaviour is a fault by itself.
type DifferenceKind string

// The kinds of difference.
const (
	ChangedResult DifferenceKind = "changed" // may well be intended
	NewCrash      DifferenceKind = "crash"   // an error that the code does not raise on purpose, on input that worked
	NewHang       DifferenceKind = "hang"    // on input that worked
	BrokenExample DifferenceKind = "example" // the old result was the one that the documentation still gives
)

// CallDifference is a call that behaves differently in two versions of the code, every time that it is run.
type CallDifference struct {
	// Call is source text: an expression, which statements may precede, each ended by "; ".
	Call string `json:"call"`
	// Before and After are each a value or an error, followed by any effect on the arguments that differs.
	Before string         `json:"before"`
	After  string         `json:"after"`
	Kind   DifferenceKind `json:"kind"`
	// Function, Path and Line are the changed code that the call reaches.
	Function string `json:"function,omitempty"`
	Path     string `json:"path"`
	Line     int    `json:"line,omitempty"`
}

// Fails reports whether the difference counts against a change even if the change is meant to alter behaviour.
func (d CallDifference) Fails() bool { return d.Kind != ChangedResult }
