package trial

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"agentschool/internal/code/source"
	"agentschool/model"
)

// retestAfter is the age at which a rule must show again that it helps.
const retestAfter = 30 * 24 * time.Hour

// history is a student's rules and trials, oldest first.
type history struct {
	rules  []model.Rule
	trials []model.RuleTrial
}

func (d history) members(t model.RuleTrial) []model.Rule {
	return slices.DeleteFunc(slices.Clone(d.rules), func(r model.Rule) bool { return !slices.Contains(t.Rules, r.Rule) })
}

func (d history) rule(t model.RuleTrial) model.Rule { return d.members(t)[0] }

// waiting reports whether a rule still needs to win a trial. That includes a rule that the user activated unproven.
func waiting(r model.Rule) bool {
	return r.State == model.Candidate || r.State == model.OnTrial && !r.Awaiting || r.State == model.Active && r.Unproven
}

func proven(r model.Rule) bool { return r.State == model.Active && !r.Unproven || r.Awaiting }

// valid reports whether a trial's rules are still in the states that the trial assumes.
func (d history) valid(t model.RuleTrial) bool {
	return len(t.Rules) == 1 && !slices.ContainsFunc(d.members(t), func(r model.Rule) bool {
		if t.Kind == model.Promotion {
			return !waiting(r)
		}
		return !proven(r)
	})
}

// agenda lists the trials to continue or start: promotions, then placebo trials, then re-tests.
func (j Judge) agenda(d history) []model.RuleTrial {
	open, busy := map[model.TrialKind][]model.RuleTrial{}, map[int64]bool{}
	for _, t := range d.trials {
		if t.Verdict == model.Undecided && d.valid(t) {
			open[t.Kind] = append(open[t.Kind], t)
			for _, id := range t.Rules {
				busy[id] = busy[id] || t.Kind != model.Placebo
			}
		}
	}
	idle := slices.DeleteFunc(slices.Clone(d.rules), func(r model.Rule) bool { return busy[r.Rule] })
	due := slices.Concat(open[model.Promotion], j.promotions(d, idle))
	if j.Placebo {
		due = slices.Concat(due, open[model.Placebo], j.placebos(d))
	}
	due = append(due, open[model.Retest]...)
	for _, r := range idle {
		changed := j.Setup != "" && j.Setup != r.Setup
		lasting := needsNoTrial(r) || r.Check != nil // what these do does not depend on the student
		if r.State == model.Active && !r.Unproven && !lasting && (changed || d.wonOnlyInSet(r) || j.Now().Sub(r.Validated) >= retestAfter) {
			due = append(due, j.newTrial(model.Retest, r.Rule))
		}
	}
	return due
}

func (j Judge) newTrial(kind model.TrialKind, rules ...int64) model.RuleTrial {
	return model.RuleTrial{Student: j.Student, Kind: kind, Rules: rules, Carried: 1, Verdict: model.Undecided}
}

// promotions returns a trial for each waiting rule. Rules are tried alone, so that none wins on another's merit. Autofixes and
// checks come first: replay may decide them at no cost, and the other rules must then add something to them.
func (j Judge) promotions(d history, rules []model.Rule) (trials []model.RuleTrial) {
	for _, free := range []bool{true, false} {
		for _, r := range rules {
			if !waiting(r) || needsNoTrial(r) || free != replayable(r) {
				continue
			}
			t := j.newTrial(model.Promotion, r.Rule)
			for _, earlier := range d.trials {
				if slices.Contains(earlier.Rules, r.Rule) {
					// Only evidence against the rule carries over, so that a retry is not a fresh chance.
					earlier.Carried = 1
					t.Carried *= min(1, testOf(earlier).eValue())
				}
			}
			trials = append(trials, t)
		}
	}
	return trials
}

// wonOnlyInSet reports whether a rule's last win was shared with other rules.
func (d history) wonOnlyInSet(r model.Rule) bool {
	for _, t := range slices.Backward(d.trials) {
		if t.Verdict == model.Won && t.Kind != model.Placebo && slices.Contains(t.Rules, r.Rule) {
			return len(t.Rules) > 1
		}
	}
	return false
}

// placebos returns a placebo trial for each winning rule in the prompt that has not had one.
func (j Judge) placebos(d history) (trials []model.RuleTrial) {
	for _, won := range d.trials {
		t := j.newTrial(model.Placebo, won.Rules...)
		t.Of = won.ID
		met := slices.ContainsFunc(d.trials, func(p model.RuleTrial) bool { return p.Of == won.ID })
		if won.Kind == model.Promotion && won.Verdict == model.Won && !met && d.valid(t) && d.rule(t).PromptText() != "" {
			trials = append(trials, t)
		}
	}
	return trials
}

// spent returns the tasks, by sibling id, on which any of a trial's rules has already been tried.
func (d history) spent(t model.RuleTrial) map[string]bool {
	spent := map[string]bool{}
	for _, other := range append([]model.RuleTrial{t}, d.trials...) {
		if slices.ContainsFunc(other.Rules, func(id int64) bool { return slices.Contains(t.Rules, id) }) {
			for _, p := range other.Pairs {
				spent[p.Cluster] = true
			}
		}
	}
	return spent
}

func (d history) winner(t model.RuleTrial) model.RuleTrial {
	if i := slices.IndexFunc(d.trials, func(won model.RuleTrial) bool { return won.ID == t.Of }); i >= 0 {
		return d.trials[i]
	}
	return model.RuleTrial{}
}

// arms returns the rules for the trial's two arms. Both include the other active rules, in their usual order.
func (d history) arms(t model.RuleTrial) (with, without []model.Guardrail) {
	scope := d.rule(t)
	for _, r := range d.rules {
		switch {
		case slices.Contains(t.Rules, r.Rule):
			with = append(with, r.Guardrail)
			if t.Kind == model.Placebo {
				without = append(without, placeboFor(r.Guardrail))
			}
		case r.State == model.Active && (r.Project == "" || r.Project == scope.Project) &&
			(r.Language == "" || scope.Language == "" || r.Language == scope.Language):
			with, without = append(with, r.Guardrail), append(without, r.Guardrail)
		}
	}
	return with, without
}

// filler has the tone of a rule and says nothing about code.
const filler = "Do not water the garden until the soil is dry. Do not pick the pears until they are ripe. " +
	"Do not light the stove until the flue is open. Do not post the letter until it has a stamp. " +
	"Do not cut the bread until it has cooled. Do not leave the harbour until the tide has turned. "

// placeboFor returns a guardrail whose text and example are as long as g's, but meaningless. It has no autofix.
func placeboFor(g model.Guardrail) model.Guardrail {
	at := 0
	fill := func(like string) string {
		text := make([]byte, utf8.RuneCountInString(like))
		for i := range text {
			text[i], at = filler[at], (at+1)%len(filler)
		}
		return string(text)
	}
	placebo := model.Guardrail{Text: fill(g.Text), Language: g.Language}
	if g.Example == nil {
		return placebo
	}
	// Keep the example's task, so that the placebo example is withheld wherever the real example is.
	example := *g.Example
	example.Statement = fill(example.Statement)
	comment := source.LineComment(example.Path)
	lines := strings.Split(example.Code, "\n")
	for i, line := range lines {
		if lines[i] = strings.Repeat(" ", utf8.RuneCountInString(line)); len(lines[i]) >= len(comment) {
			lines[i] = comment + fill(lines[i][len(comment):])
		}
	}
	example.Code = strings.Join(lines, "\n")
	placebo.Example = &example
	return placebo
}
