package tui

import (
	"fmt"
	"regexp"
	"strings"

	"agentschool/model"
	"agentschool/tui/internal/look"
)

// Limits on the bytes drawn of one text, so that a huge reply cannot stall a frame.
const (
	longestText   = 32 << 10
	longestStream = 8 << 10
)

// stage is one step of an attempt: its streamed text, and then its output.
type stage struct {
	step   model.Step
	stream string
	output *model.Output

	drawn      string
	drawnWidth int
}

func (s *stage) running() bool { return s.output == nil }

func (s *stage) write(text string) {
	s.stream += text
	s.stream = s.stream[max(len(s.stream)-longestStream, 0):]
	s.drawnWidth = 0
}

func clip(text string) string {
	if len(text) <= longestText {
		return text
	}
	return fmt.Sprintf("%s\n… %d more bytes; `school show` prints an attempt in full", text[:longestText], len(text)-longestText)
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

func (s *stage) view(width int) string {
	if s.drawnWidth != width {
		s.drawn, s.drawnWidth = s.draw(width), width
	}
	return s.drawn
}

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

func (s *stage) draw(width int) string {
	p := &look.Page{Width: width}
	p.Section(s.heading())
	switch o := s.output; {
	case o == nil:
		p.Text(look.Plain, 0, s.stream)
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
		return ""
	}
	return p.String()
}

func drawTargets(p *look.Page, c model.Checks) {
	if c.Runner == model.NoRunner {
		p.Text(look.Plain, 0, "The project has no tests.")
		return
	}
	p.Text(look.Plain, 0, look.Count(len(c.All.Targets), "target")+" to make pass, "+look.Count(len(c.All.Guards), "guard")+" to keep passing.")
	p.Text(look.Faint, 2, clip(strings.Join(c.All.Targets, "\n")))
	if len(c.All.Targets) == 0 {
		p.Text(look.Faint, 0, clip(c.Failure)) // why the teacher's test is no target
	}
}

func drawWork(p *look.Page, w model.Work) {
	if len(w.Wants) > 0 {
		p.Text(look.Plain, 0, clip("Asks to read "+strings.Join(w.Wants, ", ")))
	} else if w.Refusal != "" {
		p.Item(look.Bad("✗"), look.Plain, clip(w.Refusal))
	}
	if len(w.Beyond) > 0 {
		p.Item(look.Warn("!"), look.Plain, clip("Refused as beyond the envelope: "+strings.Join(w.Beyond, ", ")))
	}
	if w.Truncated {
		p.Item(look.Warn("!"), look.Plain, "The reply was cut off.")
	}
	if w.Diff != "" {
		p.Add(look.Diff(clip(w.Diff), p.Width))
	}
	for _, m := range w.Mends {
		p.Text(look.Bold, 0, m.String())
		p.Add(look.Diff(clip(m.Diff), p.Width))
	}
	if w.Reply == "" {
		p.Text(look.Faint, 0, clip(w.Summary))
		return
	}
	p.Add(look.Bold("Reply"))
	p.Text(look.Faint, 0, clip(w.Reply))
}

func drawGrade(p *look.Page, g model.Grade) {
	passed, explained := 0, false
	for _, test := range g.Tests {
		mark, notes := look.Good("✓"), []string{"guard"}
		if test.Target {
			notes[0] = "target"
		}
		if test.Hidden {
			notes = append(notes, "hidden")
		}
		if test.Status == model.Passed {
			passed++
		} else {
			mark, notes = look.Bad("✗"), append(notes, string(test.Status))
		}
		p.Item(mark, look.Plain, test.Name+" ("+strings.Join(notes, ", ")+")")
		p.Text(look.Faint, 2, clip(test.Output))
		explained = explained || test.Output != ""
	}
	drawEnforced(p, g.Invariants)
	if !explained && !g.Passed {
		breaches := strings.Join(g.Breaches(), "\n") // which are drawn above
		p.Text(look.Faint, 0, clip(strings.TrimPrefix(g.Feedback, breaches)))
	}
	if g.ModelWritten {
		drawMark(p, model.ModelWritten)
	}
	if g.Unproven && g.Passed {
		p.Item(look.Warn("!"), look.Plain, "Nothing broke, but no test shows that the task is done.")
		return
	}
	p.Text(look.Bold, 0, fmt.Sprintf("Score %d: %d of %d passed", g.Score, passed, len(g.Tests)))
}

func drawReview(p *look.Page, r model.Review) {
	verdict := "Verdict: " + string(r.Verdict)
	if r.Critic != string(model.Prober) && r.Verdict != model.Abstain {
		verdict += fmt.Sprintf(", confidence %.2f", r.Confidence)
		if r.Family == "" {
			verdict += " (the critic's family is unknown)"
		}
	}
	if r.Lens != "" {
		verdict += ", lens " + r.Lens
	}
	p.Text(look.Bold, 0, verdict)
	p.Text(look.Faint, 0, clip(r.Note))
	if r.Fabrication {
		p.Item(look.Warn("!"), look.Plain, "The critic reports fabrication.")
	}
	if r.Injection {
		p.Item(look.Warn("!"), look.Plain, "The critic reports an injection.")
	}
	for _, claim := range r.Unsupported {
		p.Item(look.Warn("!"), look.Plain, clip("Unsupported: "+claim))
	}
	for _, f := range r.Findings {
		weight := strings.TrimSuffix(string(f.Severity)+", "+string(f.Evidence), ", ")
		mark := look.Warn("!")
		if f.Executed() {
			mark = look.Bad("✗")
		}
		p.Item(mark, look.Plain, clip(f.Gap)+" ("+weight+")")
		for _, part := range [][2]string{{"Code", f.Quote}, {"Input", f.Call}, {"Expected", f.Expect}, {"Suggestion", f.Suggestion}, {"Basis", f.Basis}} {
			if part[1] != "" {
				p.Text(look.Faint, 2, part[0]+": "+clip(part[1]))
			}
		}
	}
}
