package thread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/report/words"
	"agentschool/model"
	"agentschool/tui/internal/look"
)

// number draws the mark that ties the nth doubt to its line. It is red if running the doubt confirmed it.
func number(n int, f model.Finding) string {
	mark := "+"
	if n < 10 {
		mark = string(rune('①' + n))
	}
	if f.Executed() {
		return look.Bad(mark)
	}
	return look.Warn(mark)
}

// reviewed says how the try's review stands.
func (y *try) reviewed() string {
	panel := y.panel()
	doubts := words.Doubts(panel)
	switch {
	case slices.ContainsFunc(y.reviews, (*step).running):
		return look.Accent("• reading")
	case slices.ContainsFunc(doubts, model.Finding.Executed):
		return look.Toned(words.Bad, words.Count(len(doubts), "doubt")+", confirmed")
	case len(doubts) > 0:
		return look.Toned(words.Warn, words.Count(len(doubts), "doubt"))
	case panel.Verdict() == model.Fail:
		return look.Warn("◐ objects, with no proof")
	case len(panel.Differences()) > 0:
		return look.Warn("≠ " + words.Count(len(panel.Differences()), "difference"))
	case panel.Verdict() == model.Pass:
		return look.Good("✓ no objection")
	}
	return look.If(len(panel) > 0, "- no opinion")
}

// CriticNote says in a few drawn words how the review stands, and is empty if there is none.
func (t *Thread) CriticNote() string {
	y := t.counted(t.tries())
	return cmp.Or(y.reviewed(), look.If(y.grade != nil && len(y.grade.Flags) > 0, look.Warn("◐ suspicious")))
}

// DrawCritic draws what the critics made of the change that the thread stands on.
func (t *Thread) DrawCritic(p *look.Page) {
	if t.counted(t.tries()).drawReviews(p); p.Height() == 0 {
		p.Text(look.Faint, 0, cmp.Or(look.If(t.Running, "Critics read the work once its tests have run."), "No critic has read this work."))
	}
}

func (y *try) drawReviews(p *look.Page) {
	doubts := 0
	// The reviews with doubts come first, and keep their order, so that the doubts keep their numbers.
	quiet := func(s *step) int {
		if s.running() || s.output.Review == nil || len(words.Doubts(model.Panel{*s.output.Review})) == 0 {
			return 1
		}
		return 0
	}
	for _, s := range slices.SortedStableFunc(slices.Values(y.reviews), func(a, b *step) int { return quiet(a) - quiet(b) }) {
		switch p.Gap(); {
		case s.running() && s.Phase == model.ProvePhase:
			p.Item(look.Accent("•"), look.Plain, "Running the examples that "+Name(s.Part)+" gave…")
		case s.running() && s.Part == string(model.Prober):
			p.Item(look.Accent("•"), look.Plain, "Trying edge cases…")
		case s.running(): // its reply is JSON, which is never shown
			p.Item(look.Accent("•"), look.Plain, Name(s.Part)+" is reading…")
			drawCalls(p, s.calls)
		case s.output.Review != nil:
			drawReview(p, *s.output.Review, &doubts)
		}
	}
	if y.grade != nil {
		for _, flag := range y.grade.Flags {
			p.Item(look.Warn("◐"), look.Plain, look.Clip("Suspicious: "+flag.String(), look.Short))
		}
	}
	drawDifferences(p, y.panel())
}

func drawDifferences(p *look.Page, panel model.Panel) {
	for i, d := range panel.Differences() {
		if i == 0 {
			p.Section("What behaves differently")
		}
		mark := look.Warn("≠")
		if d.Fails() {
			mark = look.Bad("✗")
		}
		p.Item(mark, look.Accent, look.Clip(d.Call, look.Short))
		p.Labelled(look.Faint("  before"), 9, look.Plain, look.Clip(d.Before, look.Short))
		p.Labelled(look.Faint("  after"), 9, look.Plain, look.Clip(d.After, look.Short))
		p.Text(look.Plain, 2, words.Remark(d, panel))
	}
	for _, r := range panel {
		for _, left := range r.Unchecked {
			p.Item(look.Warn("◐"), look.Plain, "Not checked, as time ran out: "+left)
		}
	}
}

func drawReview(p *look.Page, r model.Review, doubts *int) {
	name, prober := Name(r.Critic), r.Critic == string(model.Prober)
	if prober {
		name = "Edge-case check"
	}
	open := words.Doubts(model.Panel{r})
	switch {
	case len(open) > 0:
		p.Add(look.Bold.Line(name) + " has " + words.Count(len(open), "doubt"))
	case r.Verdict == model.Pass:
		p.Item(look.Good("✓"), look.Plain, name+": "+cmp.Or(look.If(prober, r.Note), "no objection"))
	case r.Verdict == model.Fail:
		p.Item(look.Warn("◐"), look.Plain, name+" objects, but gave no reason that holds up.")
	default:
		p.Item("-", look.Plain, look.Clip(name+" has no opinion: "+r.Note, look.Short))
	}
	for _, f := range open {
		drawFinding(p, number(*doubts, f), f)
		*doubts++
	}
	for _, f := range r.Findings {
		if f.Severity == model.Note {
			p.Item("-", look.Plain, look.Clip("Note: "+f.Gap, look.Short))
		} else if f.Evidence == model.Discarded {
			p.Item("-", look.Plain, look.Clip("Checked and dismissed: "+f.Gap+" "+sentence(f.Basis), look.Short))
		}
	}
	for _, warning := range []string{
		look.If(r.Fabrication, "It says that the work makes something up."), look.If(r.Injection, "It found text that is addressed to it."),
		look.If(len(r.Unsupported) > 0, "It finds no support for: "+strings.Join(r.Unsupported, "; ")),
	} {
		if warning != "" {
			p.Item(look.Warn("◐"), look.Plain, look.Clip(warning, look.Short))
		}
	}
	if !prober && r.Verdict != model.Abstain {
		p.Text(look.Faint, 2, map[model.AuditResult]string{
			"": "This critic has not been tested yet.", model.AuditFailed: "When tested, this critic did no better than chance.",
		}[r.Audit])
	}
}

var evidenceWords = map[model.Evidence]string{
	model.Proven: "We ran it: it is a real bug.", model.Reproduced: "We ran it, and saw the same.", model.Quoted: "Nothing was run, so this is only its opinion.",
}

func drawFinding(p *look.Page, mark string, f model.Finding) {
	p.Item(mark, look.Plain, look.Clip(look.Facts(look.If(f.Line > 0, fmt.Sprint("line ", f.Line)), f.Gap), look.Short))
	if code := cmp.Or(f.Call, look.If(f.Line == 0, f.Quote)); !strings.Contains(f.Gap, code) || f.Expect != "" {
		p.Text(look.Accent, 2, look.Clip(code+look.If(f.Expect != "", " should give "+f.Expect), look.Short))
	}
	p.Text(look.Plain, 2, look.Clip(evidenceWords[f.Evidence]+look.If(f.Executed(), " "+sentence(f.Basis)), look.Short))
	p.Text(look.Plain, 2, look.If(f.Suggestion != "", "It suggests: "+look.Clip(f.Suggestion, look.Short)))
}

func sentence(text string) string { return look.If(text != "", "("+strings.TrimSuffix(text, ".")+")") }
