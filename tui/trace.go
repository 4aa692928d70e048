package tui

import (
	"fmt"
	"slices"
	"strings"

	"agentschool/model"
	"agentschool/tui/internal/look"
)

// trace is the detail of one attempt, whether it is running or stored.
type trace struct {
	task, student, statement string
	attempt                  *model.Attempt // nil until it has ended
	passedBy                 []string
	stages                   []*stage
}

func traceOf(t model.Transcript) *trace {
	tr := &trace{task: t.Attempt.TaskInfo.ID, student: t.Attempt.Student, statement: t.Statement, attempt: &t.Attempt}
	for _, record := range t.Records {
		tr.stage(record.Step).output = &record.Output
	}
	return tr
}

// stage finds a step's stage, adding it if it is new.
func (t *trace) stage(step model.Step) *stage {
	if at := slices.IndexFunc(t.stages, func(s *stage) bool { return s.step == step }); at >= 0 {
		return t.stages[at]
	}
	s := &stage{step: step}
	t.stages = append(t.stages, s)
	return s
}

func (t *trace) view(width int) string {
	p := look.Page{Width: width}
	p.Add(look.Flow([]string{look.Bold.Line(t.task), look.Plain.Line("by " + studentName(t.student))}, " ", width))
	if len(t.passedBy) > 0 {
		p.Text(look.Faint, 0, "passed up by "+strings.Join(t.passedBy, ", then "))
	}
	if t.attempt != nil {
		p.Add(look.Flow(resultFacts(*t.attempt), look.Faint(" · "), width))
		for _, flag := range t.attempt.Flags {
			p.Item("!", look.Warn, flag)
		}
		for _, mark := range t.attempt.Marks {
			drawMark(&p, mark)
		}
	}
	var chips []string
	for _, s := range t.stages {
		chips = append(chips, s.chip())
	}
	p.Add(look.Flow(chips, "  ", width))
	if t.statement != "" {
		p.Section("Task")
		p.Text(look.Plain, 0, clip(t.statement))
	}
	for _, s := range t.stages {
		if text := s.view(width); text != "" {
			p.Add("", text)
		}
	}
	return p.String()
}

func resultFacts(a model.Attempt) []string {
	mark, style := outcomeLook(a.Outcome)
	facts := []string{style.Line(mark + " " + string(a.Outcome))}
	if a.Score != nil {
		facts = append(facts, fmt.Sprintf("score %d", *a.Score))
		if a.Rating != nil && *a.Rating != *a.Score {
			facts = append(facts, fmt.Sprintf("rating %d", *a.Rating))
		}
	}
	facts = append(facts, look.Plain.Line("verdict "+string(a.Verdict)), look.Plain.Line("gate "+string(a.Gate)))
	if a.InputTokens != nil && a.OutputTokens != nil {
		facts = append(facts, fmt.Sprintf("tokens %d in, %d out", *a.InputTokens, *a.OutputTokens))
	}
	return append(facts, look.Faint(fmt.Sprintf("attempt %d", a.ID)))
}

func outcomeLook(o model.Outcome) (mark string, style look.Style) {
	switch o {
	case model.Solved:
		return "✓", look.Good
	case model.Unsolved, model.Unusable:
		return "✗", look.Bad
	}
	return "!", look.Warn
}

// drawBrief leaves out the layers that had no part in a brief.
func drawBrief(p *look.Page, b model.Brief) {
	for _, use := range b.Layers() {
		if len(use.Gave)+len(use.Cut) > 0 {
			p.Item("-", look.Plain, clip(fmt.Sprintf("%s: %s", use.Layer, use)))
		}
		if len(use.Cut) > 0 {
			p.Text(look.Faint, 2, clip("cut: "+strings.Join(use.Cut, ", ")))
		}
	}
	for _, r := range b.Rules {
		p.Text(look.Faint, 2, r.Name()+": "+clip(r.Text))
	}
	for _, warning := range b.Warnings {
		p.Item(look.Warn("!"), look.Plain, clip(warning))
	}
}
