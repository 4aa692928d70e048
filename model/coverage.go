package model

// Coverage says which lines each test ran.
type Coverage []TestCover

// TestCover is the lines that one test or sub-test ran. Code that runs outside any test has the Name "".
type TestCover struct {
	Name   string
	Failed bool
	Lines  Lines
	// Cases divides the test at its assertions, up to the first that failed. In a failed test, the last case is the one that failed.
	Cases []Lines
}

// Lines holds sorted line numbers, by path.
type Lines map[string][]int

// Suspect is a function, or another declaration, that may hold the fault.
type Suspect struct {
	Path string `json:"path"`
	Name string `json:"name,omitempty"`
	Span
	// Score runs from 0 to 1.
	Score float64 `json:"score"`
	// Lines scores each of its lines that the failing tests ran, from 0 to 1.
	Lines map[int]float64 `json:"lines,omitempty"`
	// Function is false for a constant, a type and the like.
	Function bool `json:"function,omitempty"`
}

// Located is what running the tests showed of where the fault is.
type Located struct {
	Suspects []Suspect `json:"suspects,omitempty"`
	// Fix is set by a search that made the failing tests pass.
	Fix *Work `json:"fix,omitempty"`
}

// Tactic is a way of getting work from a student.
type Tactic string

// The tactics.
const (
	Search       Tactic = "search"       // the baseline's small edits
	Candidates   Tactic = "candidates"   // several short rewrites of one function
	Infill       Tactic = "infill"       // the model fills in hidden lines
	Conversation Tactic = "conversation" // the whole brief, with tools
)

// Samples reports whether the tactic asks a model for many short replies.
func (t Tactic) Samples() bool { return t == Candidates || t == Infill }

// Family returns the tactic that a student is given. One that is given Candidates also uses Infill where it can.
func (t Tactic) Family() Tactic {
	if t.Samples() {
		return Candidates
	}
	return t
}

// TacticRecord sums up a student's recent attempts at fixes with one tactic.
type TacticRecord struct {
	Attempted, Solved, OutputTokens int
	Seconds                         float64
}
