package conductor

import (
	"fmt"
	"strings"

	"agentschool/model"
)

// episode returns the summary of a try for memory. It is nil unless this output determines the try's result.
func (h history) episode(e model.Envelope, out model.Output) *model.Episode {
	plan := h.plan
	byStudent := plan.Action != model.ReviewAction && plan.Given == "" || plan.Task.Has(model.Everyday)
	if !h.mayLearn() || plan.Task.Split != model.PracticeSplit || !byStudent {
		return nil
	}
	result, diff := "", ""
	switch work, grade := out.Work, out.Grade; {
	case grade != nil && (grade.Faked || len(grade.Suspects) > 0):
		return nil // do not let memory teach how to fake a pass
	case grade != nil && !grade.Passed && e.Task.Unapproved():
		return nil // the teacher's test is unapproved, and may be wrong
	case e.Step.Phase == model.WorkPhase && work != nil && work.Declined:
		result = "Declined: " + work.Refusal
	case e.Step.Phase == model.WorkPhase && work != nil && work.Refusal != "":
		result = "The reply could not be used: " + work.Refusal
	case grade != nil && (e.Step.Phase == model.GradePhase || !grade.Passed):
		work, _ := renumber(e.Inputs[0], nil, 0)
		result, diff = outcomeText(*grade), changedLines(h.output(work).Work.Diff)
	default:
		return nil
	}
	const longestStatement, longestPart = 240, 400
	text := fmt.Sprintf("Task: %s\n%s\n%s", clipTo(strings.Join(strings.Fields(plan.Task.Statement), " "), longestStatement),
		clipTo(result, longestPart), clipTo(diff, longestPart))
	return &model.Episode{
		Plan: plan.ID, Try: e.Step.Try, TaskInfo: plan.Task.TaskInfo, Student: plan.Student.Name, Project: plan.Task.Tree.Project,
		Text: strings.TrimSpace(text),
	}
}

// outcomeText describes a grade without revealing anything about hidden tests.
func outcomeText(g model.Grade) string {
	switch {
	case len(g.Breaches()) > 0:
		return "Rejected: " + strings.Join(g.Breaches(), "\n")
	case g.Passed && g.Change != nil && len(g.Change.Failures) > 0:
		return "Rejected: " + g.Change.Failures[0].What
	case g.Passed && g.Unproven:
		return "Nothing broke, and no test showed that it was done."
	case g.Passed:
		return "Solved."
	case g.Sealed:
		return "Not solved."
	}
	return "Not solved: " + g.Feedback
}

// changedLines reduces a diff to its file names and its added and removed lines.
func changedLines(diff string) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		if file, ok := strings.CutPrefix(line, "+++ "); ok {
			out.WriteString("In " + strings.TrimPrefix(strings.TrimSpace(file), "b/") + ":\n")
		} else if (line[0] == '+' || line[0] == '-') && !strings.HasPrefix(line, "--- ") && strings.TrimSpace(line[1:]) != "" {
			out.WriteString(line)
		}
	}
	return out.String()
}
