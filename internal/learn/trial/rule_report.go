package trial

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentschool/internal/report/words"
	"agentschool/model"
)

// RuleReport is a rule with all that is known of it.
type RuleReport struct {
	model.Rule
	Form model.RuleForm `json:"form"`
	// Explanation says briefly how the rule reached its state, or what it waits for.
	Explanation string `json:"standing"`
	// Evidence holds its trials, oldest first, and the one that is due.
	Evidence []model.TrialResult `json:"evidence"`
	// Confidence is 1 minus the anytime-valid p-value of its latest promotion trial, or nil if it has had none.
	// SetOf is how many rules were in that trial. The confidence holds for the set, not for each rule.
	Confidence *float64 `json:"confidence"`
	SetOf      int      `json:"set_of"`
	// Needs is about how many more quiz tasks its trial or re-test would take.
	Needs int `json:"needs_tasks"`
	model.RuleUse
	History []model.RuleEvent `json:"history"`
}

// Facts returns the report as labels and values.
func (r RuleReport) Facts() [][2]string {
	form, scope, confidence, validated := string(r.Form), "any project", "none yet", "never"
	if r.Autofix != "" {
		form += " (" + r.Autofix + ")"
	}
	if r.Check != nil {
		form += " (" + r.Check.String() + ")"
	}
	if r.Project != "" {
		scope = "the project where it was learned"
	}
	if r.Confidence != nil {
		confidence = fmt.Sprintf("%d%%", min(99, int(100**r.Confidence)))
	}
	if r.SetOf > 1 {
		confidence += fmt.Sprintf(" in its set of %d, and not in this rule alone", r.SetOf)
	}
	if r.Confidence != nil {
		confidence += "; it takes 95% to win"
	}
	if !r.Validated.IsZero() {
		validated = r.Validated.Format(time.DateOnly)
	}
	return [][2]string{
		{"State", fmt.Sprintf("%s (%s)", r.State, r.Explanation)},
		{"Form", form},
		{"Applies to", cmp.Or(r.Language, "all") + " tasks in " + scope},
		{"Mistake", fmt.Sprintf("%s (basis: %s)", r.Mistake, r.Basis)},
		{"Sources", "attempts " + strings.Trim(fmt.Sprint(r.Sources), "[]")},
		{"Confidence", confidence},
		{"Validated", validated},
		{"Uses", strconv.Itoa(r.Uses)},
		{"Recurrence", fmt.Sprintf("before: %s; after: %s; counting %s", r.Before, r.After, cmp.Or(strings.Join(r.Signatures, ", "), "no signature"))},
	}
}

// Sections puts the rule's evidence, example and history into words. It leaves out those that the rule lacks.
func (r RuleReport) Sections() []words.Section {
	evidence, example, history := words.Section{Title: "Evidence"}, words.Section{}, words.Section{Title: "History"}
	for _, t := range r.Evidence {
		evidence.Lines = append(evidence.Lines, words.Line{Kind: words.Item, Text: t.Summary})
	}
	if x := r.Example; x != nil {
		example.Title = fmt.Sprintf("Example, from %s in %s", x.Task.ID, x.Task.Course)
		example.Lines = []words.Line{{Text: x.Code}}
	}
	for _, e := range r.History {
		text := fmt.Sprintf("%s  %-8s  %s", e.At.Local().Format(time.DateOnly), e.State, e.Reason)
		history.Lines = append(history.Lines, words.Line{Kind: words.Item, Text: text})
	}
	return slices.DeleteFunc([]words.Section{evidence, example, history}, func(s words.Section) bool { return len(s.Lines) == 0 })
}
