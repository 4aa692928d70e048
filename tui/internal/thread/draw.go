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

// Draw draws the conversation. Unless unfolded, each try but the one that counts or is under way takes one line.
func (t *Thread) Draw(p *look.Page, unfolded bool) {
	if t.Statement != "" && t.Statement != model.NoStatement {
		said(p, cmp.Or(look.If(t.Review, "The change"), look.If(t.Live, "You"), "Task"), t.Statement)
	}
	tries := t.tries()
	counted := t.counted(tries)
	for i, turn := range t.Turns {
		if turn.Said != "" {
			said(p, "You · hint", turn.Said)
		}
		turn.drawBefore(p, unfolded || len(tries[i]) == 0)
		for j, y := range tries[i] {
			if hint := turn.hintAt(y.own); hint != "" {
				said(p, "You · hint", hint)
			}
			p.Gap()
			who := look.Facts(Name(turn.Student), turn.Part, look.If(!t.Review, fmt.Sprint("try ", y.number)), tactics[y.answer().Tactic])
			p.Add(look.Spread(look.Bold.Line(who), y.result(), p.Width))
			if unfolded || y == counted || !turn.ended && j == len(tries[i])-1 {
				y.draw(p, y != counted)
			} else {
				p.Add("  " + look.Faint("▸ ") + look.Spread(y.gist(), y.reviewed(), p.Width-4))
			}
		}
		turn.drawAfter(p, i == len(t.Turns)-1)
	}
	if t.Skipped != "" {
		p.Gap()
		p.Item(look.Faint("-"), look.Plain, "Skipped: "+t.Skipped)
	}
}

var tactics = map[model.Tactic]string{model.Candidates: "best of several", model.Infill: "filled in a gap"}

// Folds reports whether any try is folded to a line.
func (t *Thread) Folds() bool { return len(slices.Concat(t.tries()...)) > 1 }

func said(p *look.Page, who, text string) {
	p.Gap()
	p.Add(look.Key(who), look.Indent(look.Markdown(text, p.Width-2), 2))
}

// drawBefore draws what came before a turn's first try.
func (t *Turn) drawBefore(p *look.Page, unfolded bool) {
	for _, s := range t.steps {
		switch o := s.output; {
		case s.Phase == model.TestPhase && (o == nil || o.Work != nil && o.Work.Diff != ""):
			p.Gap()
			p.Add(look.Bold("No test fails yet, so a model writes one"))
			if unfolded || o == nil {
				p.Add(s.view(p.Width, nil))
			} else {
				p.Add("  " + look.Faint("▸ ") + look.Changed(o.Work.Diff))
			}
		case o == nil:
		case o.Approved != nil && !*o.Approved:
			p.Item(look.Bad("✗"), look.Plain, "You turned the test down.")
		case o.Reconciled != nil:
			for _, override := range o.Reconciled.Overridden {
				p.Item(look.Warn("◐"), look.Plain, override.String())
			}
		case s.Phase == model.RoutePhase && o.Route != nil && o.Route.To != "":
			p.Gap()
			p.Item(look.Warn("↑"), look.Plain, PassedUp(t.Student, *o.Route))
		}
	}
}

// PassedUp says why a task left a student. It is in the past tense, since the task may have been solved since.
func PassedUp(student string, r model.Route) string {
	why := map[model.Reason]string{
		model.Unlikely: fmt.Sprintf("had only a %.0f%% chance", 100*r.Estimate), model.GaveUp: "gave up", model.OutOfTries: "ran out of tries",
	}[r.Reason]
	return fmt.Sprintf("%s %s, so the task went to %s%s.", Name(student), why, cmp.Or(look.If(r.To == model.Queue, "you"), Name(r.To)),
		look.If(r.Capped, ": today's cap on paid students was reached"))
}

var markMeanings = map[model.Mark]string{
	model.Planted:       "The bug was planted.",
	model.GivesAway:     "The task's text holds the answer.",
	model.Vague:         "The task's text says too little to act on.",
	model.ModelWritten:  "A model wrote the test, and nobody has approved it.",
	model.Hinted:        "It had help, so this is left out of its record.",
	model.OpenBook:      "The student could reach the network.",
	model.Disputed:      "The student says that the model's test is wrong.",
	model.SuspectedFake: "It counts for nothing until you say whether the pass is honest.",
	model.JudgedHonest:  "A person decided that the pass is honest.",
	model.NotComparable: "baseline searches with the edits that planted this bug.",
	model.NoReference:   "There is no reference answer to check it against.",
	model.Everyday:      "This is your coding agent's work, reviewed when it said that it was done.",
	model.Replaced:      "The file that it was imported from was corrected or removed.",
}

// Caveats says what some marks mean.
func Caveats(marks []model.Mark) string {
	var meanings []string
	for _, mark := range marks {
		meanings = append(meanings, markMeanings[mark])
	}
	return strings.TrimSpace(strings.Join(meanings, " "))
}

func (t *Turn) drawAfter(p *look.Page, last bool) {
	for _, s := range t.steps {
		switch o := s.output; {
		case o == nil:
		case o.Fault != "":
			p.Gap()
			p.Item(look.Warn("◐"), look.Plain, look.Clip(o.Fault, look.Short)+"\nThis does not count against the student.")
		case s.Phase == model.EscalatePhase && o.Route != nil && o.Route.To != "":
			p.Gap()
			p.Item(look.Warn("↑"), look.Plain, PassedUp(t.Student, *o.Route))
		}
	}
	if t.change != nil {
		r := *t.change
		r.Reviews, r.Invariants, r.Flags = nil, nil, nil // the critic's pane and the tests' show these, and the calls that differ
		r.Differences = slices.DeleteFunc(slices.Clone(r.Differences), func(d model.CallDifference) bool { return d.Kind != model.ChangedExpectation })
		p.Sections(words.Change(r)...)
	}
	if t.Attempt == nil || !last {
		return
	}
	if t.Attempt.Plan == 0 {
		p.Text(look.Plain, 0, fmt.Sprintf("This result of %s was imported, so there is no work to show.\n%s", t.Student, look.Clip(t.Attempt.Feedback, look.Short)))
	}
	if text := Caveats(t.Attempt.Marks); text != "" {
		p.Gap()
		p.Text(look.Faint, 0, text)
	}
}

// gist is the try in one drawn line.
func (y *try) gist() string {
	w := y.answer()
	return cmp.Or(look.Plain.Line(look.Title(w.Refusal)), look.Changed(w.Diff), look.Plain.Line(look.Title(w.Summary)))
}

// draw draws a try's work and, for a try that the critic's pane does not show, its reviews.
func (y *try) draw(p *look.Page, reviews bool) {
	var notes []look.Note
	for i, f := range words.Doubts(y.panel()) {
		notes = append(notes, look.Note{Path: f.Path, Line: f.Line, Quote: f.Quote, Mark: number(i, f)})
	}
	for _, s := range y.work {
		if text := s.view(p.Width, notes); strings.TrimSpace(text) != "" {
			p.Add(text)
		}
	}
	if reviews && len(y.reviews) > 0 {
		critic := &look.Page{Width: p.Width - 2}
		y.drawReviews(critic)
		p.Add("", look.Indent(critic.String(), 2))
	}
}

// view draws a reply as it streams, and then its words and its change.
func (s *step) view(width int, notes []look.Note) string {
	return look.Indent(s.drawn.At(width-2, len(notes), func(p *look.Page) {
		if s.running() {
			drawCalls(p, s.calls)
			p.Add(look.Markdown(s.tail(), p.Width-1) + look.Accent("▌"))
		} else if s.output.Work != nil {
			drawWork(p, *s.output.Work, notes)
		}
	}), 2)
}

func drawCalls(p *look.Page, calls []model.ToolCall) {
	for _, call := range calls {
		mark := look.Accent("→ ")
		if call.Failed {
			mark = look.Warn("◐ ")
		}
		name, rest, _ := strings.Cut(words.ToolCall(call).Text, " ")
		p.Add(look.Pad(mark+look.Accent.Line(name)+" "+look.Plain.Line(rest), p.Width))
	}
}

func drawWork(p *look.Page, w model.Work, notes []look.Note) {
	drawCalls(p, model.ToolCalls(w.Turns))
	// The diff stands for the reply's code. Without one, the reply shows what went wrong.
	if text := cmp.Or(look.If(w.Diff == "" && !w.Declined, w.Reply), withoutFileNames(w)); strings.TrimSpace(text) != "" {
		p.Add(look.Markdown(text, p.Width))
	}
	if w.Diff != "" && w.Refusal == "" {
		p.Gap()
		p.Add(look.Diff(w.Diff, p.Width, notes...))
	}
	if w.Refusal != "" {
		p.Item(look.Bad("✗"), look.Plain, look.Clip(w.Refusal, look.Short))
	}
	for _, warning := range []string{
		look.If(w.Truncated, "The reply was cut off."),
		look.If(w.Dispute != "", "It says that the test is wrong: "+w.Dispute),
		look.If(len(w.Disallowed) > 0, "It may not change, and so did not: "+strings.Join(w.Disallowed, ", ")),
	} {
		if warning != "" {
			p.Item(look.Warn("◐"), look.Plain, look.Clip(warning, look.Short))
		}
	}
	for _, fix := range w.Autofixes {
		p.Item(look.Violet("z"), look.Plain, fmt.Sprintf("That includes an automatic fix by %s, learned as rule %d.", fix.Tool, fix.Rule))
	}
}

// withoutFileNames is a reply's words without the lines that only named the file of a code block.
func withoutFileNames(w model.Work) string {
	return strings.Join(slices.DeleteFunc(strings.Split(w.Summary, "\n"), func(line string) bool {
		return strings.Contains(w.Diff, "+++ b/"+strings.Trim(line, " `*#:")+"\n")
	}), "\n")
}

// Summary draws the decision, the conversation, the critics and the tests, one below the other.
func (t *Thread) Summary(p *look.Page) {
	if d := t.Decision(); d.Text != "" {
		p.Item(look.Mark(d.Tone), look.Bold, d.Text)
	}
	if t.CriticNote() != "" {
		p.Section("Critic")
		t.DrawCritic(p)
	}
	p.Gap()
	t.Draw(p, false)
	if t.TestsNote() != "" {
		p.Section("Tests")
		t.DrawTests(p)
	}
}
