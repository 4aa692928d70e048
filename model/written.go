package model

// AnswerFile holds the work on an analysis or a planning task, and is the only
// path that such work may write. In a task's solution it holds the reference.
const AnswerFile = "ANSWER.md"

// Written reports whether tasks of this kind are answered in AnswerFile and not with a patch.
func (k Kind) Written() bool { return k == Analysis || k == Planning }

// PlanStep is one step in the answer to a planning task.
type PlanStep struct {
	Number  int      `json:"number"`
	Text    string   `json:"text"`
	Files   []string `json:"files,omitempty"`
	Symbols []string `json:"symbols,omitempty"`
	// New lists the files, symbols and tests that the step says it creates.
	New []string `json:"new,omitempty"`
	// After holds the numbers of the steps that it depends on.
	After  []int  `json:"after,omitempty"`
	Verify string `json:"verify,omitempty"`
	// Tests are those that it names.
	Tests []string `json:"tests,omitempty"`
	// Serves names requirements of the statement, such as R1.
	Serves []string `json:"serves,omitempty"`
}
