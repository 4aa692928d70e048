package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/look"
)

// stage is one step of an attempt: its streamed text, and then its output.
type stage struct {
	step   model.Step
	stream []byte
	output *model.Output
	drawn  drawing
	// diffShown is set if the page shows the work's diff elsewhere.
	diffShown bool
}

func (s *stage) running() bool { return s.output == nil }

func (s *stage) write(text string) { s.stream, s.drawn = appendTail(s.stream, text), drawing{} }

// tail is the end of the stream, from the start of a line if it has been cut.
func (s *stage) tail() string {
	if len(s.stream) < longestStream {
		return string(s.stream)
	}
	text := string(s.stream[len(s.stream)-longestStream:])
	return "…" + text[max(strings.IndexByte(text[:longestOutput], '\n'), 0):]
}

// chip is the stage's name, marked with how it went.
func (s *stage) chip() string {
	name, o := " "+look.Plain.Line(string(s.step.Phase)), s.output
	switch {
	case o == nil:
		return look.Accent("•") + name
	case o.Fault != "", o.Review != nil && o.Review.Verdict == model.Abstain, o.Grade != nil && o.Grade.Passed && o.Grade.Unproven:
		return look.Warn("!") + name
	case o.Reconciled != nil && len(o.Reconciled.Overridden) > 0:
		return look.Warn("!") + name
	case o.Route != nil && o.Route.To != "":
		return look.Warn("↑") + name
	case o.Approved != nil && !*o.Approved, o.Work != nil && o.Work.Refusal != "", o.Grade != nil && (!o.Grade.Passed || len(o.Grade.Breaches()) > 0),
		o.Review != nil && o.Review.Verdict == model.Fail, o.Gate != nil && o.Gate.Decision == model.Reject:
		return look.Bad("✗") + name
	}
	return look.Good("✓") + name
}

func (s *stage) view(width int) string { return s.drawn.at(width, s.draw) }

// numberedPart matches the parts that are not a critic's name.
var numberedPart = regexp.MustCompile(`^(read|test)-(\d+)$`)

func (s *stage) heading() string {
	names := map[model.Phase]string{
		model.ValidatePhase: "Validating the task", model.BriefPhase: "Brief", model.WorkPhase: "Work",
		model.SurveyPhase: "Finding the targets", model.TestPhase: "The teacher's test", model.ApprovePhase: "Your approval",
		model.ReconcilePhase: "Invariants", model.AskPhase: "Can it solve this?", model.RoutePhase: "Route", model.EscalatePhase: "Escalation",
		model.CheckPhase: "Visible tests", model.ReviewPhase: "Review", model.ProvePhase: "Evidence", model.GradePhase: "Grade", model.GatePhase: "Gate",
	}
	title, ok := names[s.step.Phase]
	if !ok {
		title = string(s.step.Phase)
	}
	if s.step.Part != "" {
		title += " · " + numberedPart.ReplaceAllString(s.step.Part, "$1 $2")
	}
	if s.step.Try > 1 {
		title += fmt.Sprintf(" · try %d", s.step.Try)
	}
	if s.running() {
		return title + " · running"
	}
	return title + " · " + look.Duration(s.output.Elapsed)
}

func (s *stage) draw(p *look.Page) {
	if s.running() {
		p.Section(s.heading())
		p.Text(look.Plain, 0, s.tail())
		return
	}
	section := words.Record(model.Record{Step: s.step, Output: *s.output}, fullDetail)
	if s.diffShown {
		section.Lines = slices.DeleteFunc(section.Lines, func(l words.Line) bool { return l.Text == s.output.Work.Diff })
	}
	if section.Title != "" {
		p.Section(s.heading())
		drawSection(p, section)
	}
}
