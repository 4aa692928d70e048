package sleep

import (
	"context"
	"fmt"
	"slices"

	"agentschool/internal/learn/trial"
	"agentschool/model"
	"agentschool/tui/internal/keys"
	"agentschool/tui/internal/look"
	"agentschool/tui/internal/shell"
	"agentschool/tui/internal/widget"
)

// rule finds a stored rule. One that has not been read yet has only its id.
func (s *Screen) rule(id int64) (r trial.RuleReport) {
	if at := slices.IndexFunc(s.stored.rules, func(r trial.RuleReport) bool { return r.Rule.Rule == id }); at >= 0 {
		return s.stored.rules[at]
	}
	r.Rule.Rule, r.Text = id, "…"
	return r
}

// standing words a rule's state. rank puts first the rules that wait for the user, and last those that are out of use.
func standing(r trial.RuleReport) (rank int, mark, state string) {
	switch {
	case r.Awaiting && r.Check != nil:
		return 0, look.Warn("◐"), "a check; press a to let it run"
	case r.Awaiting:
		return 0, look.Warn("◐"), "helps; press a to keep it"
	case r.State == model.Active && r.Unproven:
		return 1, look.Warn("◐"), "in use, not proven"
	case r.State == model.Active:
		return 1, look.Good("✓"), "in use"
	case r.State == model.Demoted:
		return 3, look.Faint("○"), "did not help"
	case r.State == model.Rejected:
		return 4, look.Faint("-"), "dropped by you"
	}
	return 2, look.Accent("•"), "not proven yet"
}

// drawRules lists the sleeper's rules, and then the other students'.
func (s *Screen) drawRules(f *widget.Figures) {
	student := s.shown().Student
	rank := func(r trial.RuleReport) int {
		rank, _, _ := standing(r)
		if r.Student != student {
			rank += 10
		}
		return rank
	}
	for _, r := range slices.SortedStableFunc(slices.Values(s.stored.rules), func(a, b trial.RuleReport) int { return rank(a) - rank(b) }) {
		if s.sh.Recording != "" && s.running() && !slices.ContainsFunc(s.results(), func(t model.TrialResult) bool {
			return t.Verdict != model.Undecided && slices.Contains(t.Rules, r.Rule.Rule)
		}) {
			continue // a recording has stored what its replay has yet to show
		}
		_, mark, state := standing(r)
		about := look.Facts(r.Name(), state, look.If(r.Autofix != "", "automatic fix"), look.If(r.Student != student, "of "+r.Student))
		f.Link(fmt.Sprint(r.Rule.Rule), mark+" "+look.Plain.Line(look.Title(r.Text))+"\n  "+look.Faint.Line(about),
			append(s.ruleActions(r), keys.Enter.Does("details", func() { s.explain(r) }))...)
	}
	f.Text(look.Faint, 0, look.If(f.Height() == 0, "No rule yet."))
}

func (s *Screen) explain(r trial.RuleReport) {
	r.Evidence = slices.Clone(r.Evidence)
	for i, t := range r.Evidence {
		r.Evidence[i].Summary = s.sh.Advise(t.Summary, model.Advice{})
	}
	m := &widget.Message{Title: fmt.Sprintf("Rule %d of %s", r.Rule.Rule, r.Student), Draw: func(p *look.Page) {
		p.Text(look.Bold, 0, r.Text)
		p.Gap()
		for _, fact := range r.Facts() {
			p.Labelled(look.Faint(fact[0]), 12, look.Plain, fact[1])
		}
		p.Sections(r.Sections()...)
	}}
	if len(r.Sources) > 0 {
		m.Verb, m.Confirm = "read an attempt that it came from", func() { s.sh.To.Attempt(slices.Max(r.Sources)) }
	}
	s.sh.Open(m)
}

func (s *Screen) ruleActions(r trial.RuleReport) []keys.Action {
	id := r.Rule.Rule
	before, moved := s.before[id]
	move := func(move func(context.Context, ...int64) ([]trial.RuleReport, error), said string) func() {
		return func() {
			shell.Do(s.sh, "Changing "+r.Name(), func(ctx context.Context) ([]trial.RuleReport, error) { return move(ctx, id) }, func([]trial.RuleReport) {
				s.before[id] = r.Rule
				s.sh.Say(fmt.Sprintf("Rule %d is %s. Press u to undo that.", id, said))
			})
		}
	}
	keep := move(s.backend.ApproveRules, "in use")
	return []keys.Action{
		keys.Accept.Does("keep rule", func() {
			if r.Check != nil {
				s.sh.Confirm("Let this check run?", fmt.Sprintf("%s\n\nIt runs %s, and can fail your reviews and send your agent back (%s).", r.Text, r.Check, r.Explanation), "let it run", keep)
				return
			}
			if r.Awaiting {
				keep()
				return
			}
			s.sh.Confirm("Use a rule that is not proven?", fmt.Sprintf("%s\n\nIt has won no trial (%s), and a rule may do harm.", r.Text, r.Explanation), "use it", keep)
		}).Unless(r.State == model.Active, "That rule is in use already."),
		keys.Drop.Does("drop rule", move(s.backend.RejectRules, "dropped, and sleep will not propose it again")).Unless(r.State == model.Rejected, "That rule is dropped already."),
		keys.Undo.Does("undo", func() {
			shell.Do(s.sh, "Restoring "+r.Name(), func(ctx context.Context) (any, error) { return nil, s.backend.RestoreRule(ctx, before) }, func(any) {
				delete(s.before, id)
				s.sh.Say(fmt.Sprintf("Rule %d is as it was.", id))
			})
		}).Unless(!moved, "You have not kept or dropped that rule in this session."),
		keys.Copy.Does("copy", func() { s.sh.Copy("the rule", r.Text) }).QuietIf(true),
	}
}
