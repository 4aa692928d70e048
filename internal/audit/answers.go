package audit

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"agentschool/internal/course"
	"agentschool/internal/textfile"
	"agentschool/model"
)

// AnswerCases reads a file of answers, each with `correct` and perhaps a `group`.
// find returns the task that an answer names.
func AnswerCases(path string, find func(id string) (model.TaskInfo, error)) ([]Case, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s is named .gz but is not a gzip file: %w", path, err)
		}
	}
	labels := json.NewDecoder(textfile.NewReader(text))
	var cases []Case
	for answer, err := range course.Answers(path) {
		if err != nil {
			return nil, err
		}
		var label struct {
			Correct *bool
			Group   string
		}
		if labels.Decode(&label) != nil || label.Correct == nil {
			return nil, fmt.Errorf(`%s:%d: give each answer "correct": true or false, and text for its "group" if it has one`, path, answer.Line)
		}
		task, err := find(answer.Task)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, answer.Line, err)
		}
		cases = append(cases, Case{task, label.Group, *label.Correct, &answer.Answer})
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf(`%s holds no answers; write one to a line, such as {"task_id": "...", "solution": "...", "correct": true}`, path)
	}
	return cases, nil
}
