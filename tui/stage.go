package tui

import (
	"fmt"
	"regexp"
	"strings"

	"agentschool/model"
	"agentschool/tui/internal/look"
)

// stage is one step of an attempt: its streamed text, and then its output.
type stage struct {
	step   model.Step
	stream []byte
	output *model.Output
	drawn  drawing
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
	case o.Work != nil && len(o.Work.Wants) > 0:
		return look.Faint("…") + " read"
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
	p.Section(s.heading())
	switch o := s.output; {
	case o == nil:
		p.Text(look.Plain, 0, s.tail())
	case o.Fault != "":
		p.Item(look.Warn("!"), look.Plain, clip(o.Fault))
		p.Text(look.Faint, 2, "This does not count against the student.")
	case o.Checks != nil && s.step.Phase == model.SurveyPhase:
		drawTargets(p, *o.Checks)
	case o.Reconciled != nil:
		drawReconciled(p, *o.Reconciled)
	case o.Brief != nil:
		drawBrief(p, *o.Brief)
	case o.Route != nil:
		p.Item(look.Accent("↑"), look.Plain, o.Route.String())
	case o.Approved != nil && *o.Approved:
		p.Item(look.Good("✓"), look.Plain, "You approved the test.")
	case o.Approved != nil:
		p.Item(look.Bad("✗"), look.Plain, "You turned the test down.")
	case o.Work != nil:
		drawWork(p, *o.Work)
	case o.Grade != nil:
		drawGrade(p, *o.Grade)
	case o.Review != nil:
		drawReview(p, *o.Review)
	case o.Gate != nil:
		p.Text(look.Bold, 0, string(o.Gate.Decision))
		for _, reason := range o.Gate.Reasons {
			p.Item("-", look.Plain, reason)
		}
	default:
		*p = look.Page{}
	}
}
