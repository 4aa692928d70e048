package sleep

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"agentschool/internal/task/check"
	"agentschool/model"
)

// Checkout is the project in which a sleep runs. It is zero outside one.
type Checkout struct {
	ID   string
	Code model.Workspace
	// History holds the lines that the latest commits added to each file.
	History model.Files
}

func (n *session) fires(ctx context.Context, rule model.Guardrail, task model.Task, work model.Files) (string, error) {
	start, err := n.open(ctx, task)
	if err != nil {
		return "", err
	}
	run := func() (string, error) {
		where, err := check.Fires(ctx, n.Sandbox, rule, start, work)
		return where, unrunnable(ctx, err)
	}
	if rule.Check.Command == "" {
		return run()
	}
	return once(ctx, n, []any{"check", rule.Check, task.Tree, work}, run)
}

// FalseAlarm runs a check on the student's accepted work, and a pattern also on the repository's history.
func (r replayer) FalseAlarm(ctx context.Context, rule model.Rule) (string, error) {
	all, err := r.stored(ctx, rule)
	if err != nil {
		return "", err
	}
	for _, w := range all {
		if _, err := r.Meter.left(); err != nil {
			return "", err
		}
		if where, err := r.fires(ctx, rule.Guardrail, w.Task, w.accepted); where != "" || err != nil && !errors.Is(err, errUnrunnable) {
			return where, err
		}
	}
	if rule.Project == "" || rule.Check.Command != "" {
		return "", nil
	}
	here, err := r.Here()
	if err != nil || here.ID != rule.Project {
		return "", err
	}
	return check.Fires(ctx, nil, rule.Guardrail, model.Workspace{}, here.History)
}

// proposeCheck adds a rule with a check beside a group's own rule, if the check fires on all the work that it was drawn from.
func (n *session) proposeCheck(ctx context.Context, g Group, beside model.Rule) error {
	rule := beside
	rule.Guardrail, rule.Mistake = model.Guardrail{Text: beside.Text, Language: g.Language}, beside.Mistake+" (check)"
	if beside.Autofix != "" || beside.State == model.Rejected || n.ruleFor(g, func(r model.Rule) bool { return r.Mistake == rule.Mistake }) != nil {
		return nil
	}
	var err error
	if rule.Check, err = n.draftCheck(ctx, g); rule.Check == nil {
		return err
	}
	for _, s := range g.drawn() {
		if where, err := n.fires(ctx, rule.Guardrail, s.Task, s.Tries[s.Try].Work.Files); where == "" {
			if errors.Is(err, errUnrunnable) {
				return nil
			}
			return err
		}
	}
	return n.keep(ctx, g, &rule)
}

// patterns gives the check for a kind of mistake that shows on one line. A %s stands for the name that the tool reported.
var patterns = map[string]string{
	"made-up library function": `\b%s\b`,
	"made-up package":          `"%s"`,
	"module not installed":     `\b(?:import|from|require)\b.*\b%s\b`,
	"reads standard input":     `(?:^|[^.\w])input\(`,
}

func (n *session) draftCheck(ctx context.Context, g Group) (*model.Check, error) {
	if k, stated := g.kind(); stated {
		things := Group{Occurrences: g.drawn()}.things()
		if patterns[k.name] == "" || len(things) > 1 {
			return nil, nil
		}
		return &model.Check{Pattern: strings.Replace(patterns[k.name], "%s", regexp.QuoteMeta(strings.Join(things, "")), 1)}, nil
	}
	var diffs []string
	for _, s := range g.drawn() {
		diff := s.Tries[s.Try].Work.Diff
		diffs = append(diffs, strings.ToValidUTF8(diff[:min(len(diff), shownWhole)], ""))
	}
	reply, err := n.ask(ctx, "check", map[string]any{"Language": g.Language, "Mistake": g.Mistake, "Diffs": diffs}, 500)
	if errors.Is(err, errNoAnswer) {
		err = nil
	}
	c := model.Check{Pattern: strings.Trim(field(reply, "pattern"), "`")}
	if c.Pattern == "" {
		c.Command = strings.Trim(field(reply, "command"), "`")
	} else if pattern, invalid := regexp.Compile(c.Pattern); invalid != nil || pattern.MatchString("") {
		c.Pattern = ""
	}
	if c == (model.Check{}) || g.givesAway(c.Pattern+c.Command) {
		return nil, err
	}
	return &c, err
}
