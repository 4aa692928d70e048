package words

import (
	"cmp"
	"fmt"
	"strings"

	"agentschool/model"
)

// Detail chooses the long parts of a record to include.
type Detail struct {
	// Replies adds what each model was asked and what it replied.
	Replies bool
	// EachTest lists every test with its output. Otherwise passing guards are only counted.
	EachTest bool
}

// Record describes one step of an attempt. The title is empty if the step has nothing to show.
func Record(r model.Record, d Detail) Section {
	var l lines
	switch out, phase := r.Output, r.Step.Phase; {
	case out.Fault != "":
		l.add(Item, Warn, out.Fault)
		l.add(Note, Faint, "This does not count against the student.")
		return Section{Title: fmt.Sprintf("Fault in the %s phase", phase), Lines: l}
	case out.Reconciled != nil:
		return Section{Title: "Invariants", Lines: reconciled(*out.Reconciled)}
	case out.Route != nil:
		return Section{Title: "Route", Lines: []Line{{Text: out.Route.String()}}}
	case out.Brief != nil:
		return Section{Title: "Brief", Lines: brief(*out.Brief)}
	case out.Checks != nil && phase != model.ValidatePhase:
		return Section{Title: "Targets", Lines: Targets(*out.Checks)}
	case out.Approved != nil && *out.Approved:
		l.add(Item, Good, "you approved the test")
		return Section{Title: "Approval", Lines: l}
	case out.Approved != nil:
		l.add(Item, Bad, "you turned the test down")
		return Section{Title: "Approval", Lines: l}
	case out.Work != nil && phase == model.TestPhase:
		return Section{Title: "Test by " + r.Author, Lines: work(*out.Work, d)}
	case out.Work != nil:
		return Section{Title: fmt.Sprint("Try ", r.Step.Try), Lines: work(*out.Work, d)}
	case out.Grade != nil && phase == model.CheckPhase && !d.EachTest:
		return Section{Title: "Check", Lines: []Line{{Text: cmp.Or(out.Grade.Feedback, "passed")}}}
	case out.Grade != nil:
		return Grade(*out.Grade, d)
	case out.Review != nil && phase == model.ProvePhase:
		s := Review(*out.Review, Detail{}) // the reply was shown with the review itself
		s.Title = "Evidence for the findings of " + out.Review.Critic
		return s
	case out.Review != nil && phase == model.ExplainPhase:
		s := Review(model.Review{Verdict: model.Abstain, Note: out.Review.Note, Unexplained: out.Review.Unexplained}, Detail{})
		return Section{Title: "Opinion of " + out.Review.Critic + " on the differences", Lines: s.Lines}
	case out.Review != nil:
		s := Review(*out.Review, d)
		s.Lines = append(toolCalls(out.Review.Calls, d), s.Lines...)
		return s
	case out.Gate != nil:
		for _, reason := range out.Gate.Reasons {
			l.add(Item, Plain, reason)
		}
		return Section{Title: "Decision: " + Gate(out.Gate.Decision), Lines: l}
	}
	return Section{}
}

func reconciled(r model.Reconciled) (l lines) {
	for _, o := range r.Overridden {
		l.add(Item, Warn, "OVERRIDDEN: "+o.String())
	}
	for _, i := range r.Effective {
		l.item(Plain, string(i.Scope), fmt.Sprintf("%s (%s)", i.Text, i.Checks()))
		l.note("stale, as on the starting tree ", i.Stale)
	}
	return l
}

// brief tells what each layer of memory gave, and what was cut.
func brief(b model.Brief) (l lines) {
	for _, use := range b.Layers() {
		tone := Plain
		if len(use.Gave) == 0 {
			tone = Faint
		}
		l.item(tone, use.Layer.String(), use.String())
		l.note("cut: ", strings.Join(use.Cut, ", "))
	}
	for _, r := range b.Rules {
		l.note(r.Name()+": ", r.Text)
	}
	for _, warning := range b.Warnings {
		l.add(Item, Warn, warning)
	}
	return l
}

func work(w model.Work, d Detail) (l lines) {
	// An unusable reply is always shown, since it explains the refusal.
	showReply := w.Reply != "" && (d.Replies || w.Refusal != "" && !w.Declined)
	l = toolCalls(model.ToolCalls(w.Turns), d)
	switch {
	case w.Declined:
		l.add(Item, Bad, "Declined: "+w.Refusal)
	case w.Refusal != "":
		l.add(Item, Bad, "The reply could not be used: "+w.Refusal)
	case w.Diff == "":
		l.add(Paragraph, Plain, cmp.Or(w.Summary, "Nothing was changed."))
	case w.Reply == "":
		l.add(Paragraph, Faint, w.Summary)
	}
	if len(w.Disallowed) > 0 {
		l.add(Item, Warn, "Refused, as it may not change: "+strings.Join(w.Disallowed, ", "))
	}
	if w.Truncated {
		l.add(Item, Warn, "The reply was cut off.")
	}
	l.add(Diff, Plain, w.Diff)
	if w.Tactic != "" && w.Tactic != model.Conversation {
		l.add(Paragraph, Faint, "Tactic: "+string(w.Tactic)+".")
	}
	for _, m := range w.Autofixes {
		l.add(Paragraph, Strong, m.String())
		l.add(Diff, Plain, m.Diff)
	}
	if d.Replies {
		l.quote("Prompt", w.Prompt)
	}
	if showReply {
		l.quote("Reply", w.Reply)
	}
	return l
}
