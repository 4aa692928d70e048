package course

import (
	"cmp"
	"fmt"
	"iter"

	"agentschool/model"
)

// Answer is one line of an answers file.
type Answer struct {
	model.Answer
	Line        int
	Task, Model string
	// Correct and Group are labels for an audit, as the file has them.
	Correct, Group any
}

// maxAnswers is higher than the limit on other data, as answers are not held in memory.
const maxAnswers = 1 << 30

// Answers streams an answers file, and ends at the first error.
func Answers(path string) iter.Seq2[Answer, error] {
	type row struct {
		model.Answer
		TaskID         id      `json:"task_id"`
		InstanceID     id      `json:"instance_id"`
		Model          id      `json:"model"`
		ModelName      id      `json:"model_name_or_path"`
		ModelPatch     *string `json:"model_patch"`
		Correct, Group any
	}
	return func(yield func(Answer, error) bool) {
		for o, err := range objects[row](path, maxAnswers) {
			r := o.Value
			a := Answer{r.Answer, o.Line, string(cmp.Or(r.TaskID, r.InstanceID)), string(cmp.Or(r.Model, r.ModelName, "imported")), r.Correct, r.Group}
			a.Patch = cmp.Or(a.Patch, r.ModelPatch)
			if problem := a.problem(); err == nil && problem != "" {
				err = fmt.Errorf("%s:%d: %s", path, o.Line, problem)
			}
			if !yield(a, err) || err != nil {
				return
			}
		}
	}
}

func (a Answer) problem() string {
	forms := 0
	for _, form := range []*string{a.Completion, a.Solution, a.Patch, a.Reply} {
		if form != nil {
			forms++
		}
	}
	switch {
	case a.Task == "":
		return "the answer names no task; add task_id"
	case forms != 1:
		return fmt.Sprintf("an answer has exactly one of completion, solution, patch and reply, and this has %d", forms)
	}
	return ""
}
