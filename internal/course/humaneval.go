package course

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"agentschool/model"
)

// dataSetRow is a line of a public data set.
type dataSetRow struct {
	TaskID            id     `json:"task_id"`
	Prompt            string `json:"prompt"`
	EntryPoint        string `json:"entry_point"`
	CanonicalSolution string `json:"canonical_solution"`
	Test              string `json:"test"`
}

func readDataSet(path string) ([]model.Task, error) {
	var tasks []model.Task
	for l, err := range jsonLines[dataSetRow](path) {
		if err != nil {
			return nil, err
		}
		task, err := humanEval(l.value)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, l.number, err)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// humanEvalTest runs a data set's check. The prompt comes first because some
// checks call its helpers, which an answer may leave out and must not replace.
const humanEvalTest = `import unittest as _unittest

%[1]s
    pass


from solution import %[2]s

%[3]s


class Check(_unittest.TestCase):
    def test_check(self) -> None:
        check(%[2]s)
`

func humanEval(r dataSetRow) (model.Task, error) {
	if r.TaskID == "" || r.Prompt == "" || r.Test == "" || !identifier.MatchString(r.EntryPoint) {
		return model.Task{}, errors.New("a HumanEval task needs task_id, prompt, test and a function's name in entry_point")
	}
	task := model.Task{
		TaskInfo:  model.TaskInfo{ID: string(r.TaskID), Language: model.Python, Domain: "algorithms", Level: levelBySize(r.CanonicalSolution)},
		Statement: fmt.Sprintf("Write the body of `%s` in solution.py, as its docstring describes.", r.EntryPoint),
		Tree:      model.Tree{Files: model.TextFiles(map[string]string{"solution.py": r.Prompt})},
		Hidden:    model.TextFiles(map[string]string{"test_solution.py": fmt.Sprintf(humanEvalTest, r.Prompt, r.EntryPoint, r.Test)}),
	}
	if r.CanonicalSolution != "" {
		task.Solution = model.TextFiles(map[string]string{"solution.py": r.Prompt + r.CanonicalSolution})
	}
	return task, nil
}

// levelBySize guesses a one-function task's level from the lines of its reference.
func levelBySize(solution string) int {
	switch lines := len(strings.FieldsFunc(strings.TrimSpace(solution), func(r rune) bool { return r == '\n' })); {
	case lines <= 2:
		return 1
	case lines <= 9:
		return 2
	}
	return 3
}
