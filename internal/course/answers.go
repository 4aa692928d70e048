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
}

// Answers streams an answers file, and ends at the first error.
func Answers(path string) iter.Seq2[Answer, error] {
	type row struct {
		model.Answer
		TaskID     id      `json:"task_id"`
		InstanceID id      `json:"instance_id"`
		Model      id      `json:"model"`
		ModelName  id      `json:"model_name_or_path"`
		ModelPatch *string `json:"model_patch"`
	}
	return func(yield func(Answer, error) bool) {
		for l, err := range jsonLines[row](path) {
			r := l.value
			a := Answer{r.Answer, l.number, string(cmp.Or(r.TaskID, r.InstanceID)), string(cmp.Or(r.Model, r.ModelName, "imported"))}
			a.Patch = cmp.Or(a.Patch, r.ModelPatch)
			if problem := a.problem(); err == nil && problem != "" {
				err = fmt.Errorf("%s:%d: %s", path, l.number, problem)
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
