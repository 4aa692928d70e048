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
	// Lines are its lines that the failing tests ran, the most suspicious first.
	Lines []int `json:"lines,omitempty"`
}

// Located is what running the tests showed of where the fault is, the most suspicious first.
type Located struct {
	Suspects []Suspect `json:"suspects,omitempty"`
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
