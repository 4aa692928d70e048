package sleep

import (
	"context"
	"slices"

	"agentschool/model"
)

// maxCompared limits the candidates per sleep whose form is chosen by re-running tasks.
const maxCompared = 4

// propose makes a rule for each group that recurs, and returns a description of every group.
func (n *session) propose(ctx context.Context, groups []Group) (clusters []model.Cluster, err error) {
	clusters = []model.Cluster{}
	if n.rules, err = n.Store.Rules(ctx, model.RuleFilter{Student: n.Student.Name}); err != nil {
		return nil, err
	}
	total := len(slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return !g.recurs() }))
	for i, g := range groups {
		c := model.Cluster{Mistake: g.Mistake, Signature: g.signatures()[0], Language: g.Language, Project: g.Project, Basis: g.basis(), Attempts: g.attempts()}
		for _, s := range g.perTask() {
			c.Tasks = append(c.Tasks, s.Attempt.TaskInfo.ID)
		}
		if g.recurs() {
			n.progress(model.Phrasing, i, total, g.Mistake)
			if err := n.makeRule(ctx, g, &c); err != nil {
				return nil, err
			}
		}
		clusters = append(clusters, c)
	}
	return clusters, nil
}

func (n *session) makeRule(ctx context.Context, g Group, c *model.Cluster) (err error) {
	rule := model.Rule{
		Guardrail: model.Guardrail{Language: g.Language}, Student: n.Student.Name, Project: g.Project, Mistake: g.Mistake,
		Signatures: slices.DeleteFunc(g.signatures(), func(s string) bool { return s == "" }), Basis: c.Basis, Sources: c.Attempts, Created: n.Now(),
	}
	known := n.ruleFor(g, g.coveredBy)
	if known != nil {
		rule.Mistake = known.Mistake
	}
	if known == nil || known.State == model.Candidate {
		m, err := n.bestAutofix(ctx, g)
		if err != nil {
			return err
		}
		// Each autofix belongs to only one rule, so that it goes on trial only once.
		carrier := n.ruleFor(g, func(r model.Rule) bool { return m.tool != "" && r.Autofix == m.tool })
		if carrier != nil && carrier != known {
			known, c.Why = carrier, m.String()
		} else if known, c.Why, err = n.shape(ctx, g, m, &rule, known); err != nil || rule.Text == "" && known == nil {
			return err
		}
	}
	if known != nil {
		rule.Guardrail, rule.Mistake, rule.Basis = known.Guardrail, known.Mistake, known.Basis
	}
	if err := n.keep(ctx, g, &rule); err != nil {
		return err
	}
	c.Rule, c.Text, c.Form = rule.Rule, rule.Text, rule.Form()
	return n.proposeCheck(ctx, g, rule)
}

// keep stores a rule that was drawn from a group.
func (n *session) keep(ctx context.Context, g Group, rule *model.Rule) error {
	isNew, err := n.Store.ProposeRule(ctx, rule)
	if isNew {
		n.rules = append(n.rules, *rule)
	} else if stored := n.ruleFor(g, func(r model.Rule) bool { return r.Rule == rule.Rule }); stored != nil {
		*stored = *rule
	}
	if err != nil || rule.Autofix == "" && rule.Check == nil {
		return err
	}
	var tasks []string
	for _, s := range g.drawn() {
		tasks = append(tasks, s.task())
	}
	_, err = n.drawnFrom(ctx, *rule, tasks)
	return err
}

// shape chooses a rule's text and form, or returns the existing rule, known, if that should stay unchanged.
// For a group with no identified cause, it leaves the text empty unless a worked example helps.
func (n *session) shape(ctx context.Context, g Group, m autofixResult, rule, known *model.Rule) (kept *model.Rule, why string, err error) {
	if rule.Text = g.draft(); !g.causeless() {
		if rule.Text, err = n.phrase(ctx, g); err != nil {
			return nil, "", err
		}
	}
	if rule.Autofix = m.tool; m.tool != "" {
		return nil, m.String(), nil
	}
	n.shaped++
	why, err = n.wordsOrExample(ctx, g, &rule.Guardrail, n.shaped <= maxCompared)
	if g.causeless() && rule.Example == nil || why == untried && known != nil && known.Example != nil {
		rule.Text = ""
		return known, why, err
	}
	return nil, why, err
}

func (n *session) ruleFor(g Group, is func(model.Rule) bool) *model.Rule {
	i := slices.IndexFunc(n.rules, func(r model.Rule) bool { return r.Project == g.Project && r.Language == g.Language && is(r) })
	if i < 0 {
		return nil
	}
	return &n.rules[i]
}

// coveredBy reports whether a rule addresses this group's mistake. A model's wording of a mistake varies, so
// its groups are also matched by meaning and by shared attempts.
func (g Group) coveredBy(r model.Rule) bool {
	if _, stated := g.kind(); stated || r.Check != nil || r.Basis != model.Shown && r.Basis != model.Cited {
		return r.Mistake == g.Mistake
	}
	alike, _ := Alike(r.Mistake, g.Mistake)
	return alike || slices.ContainsFunc(g.attempts(), func(id int64) bool { return slices.Contains(r.Sources, id) })
}
