package sleep

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"agentschool/model"
)

// codeName matches a name in backquotes, or one that has a dot, an underscore or brackets and so is no plain word.
const codeName = "(?:`([\\w.]+)(?:\\(\\))?`|(\\w+(?:[._]\\w+)+)|(\\w+)\\(\\))"

var (
	banned    = regexp.MustCompile(`(?i)\b(?:(?:don['’]?t|do not|never) (?:use|call|import)|stop (?:using|calling)|instead of|rather than) ` + codeName)
	preferred = regexp.MustCompile(`(?i)(?:^|[.,;:] *|please )(?:use|call) ` + codeName)
)

func (s *Sleeper) corrections(ctx context.Context) ([]model.HistoryEpisode, error) {
	return s.Store.History(ctx, model.HistoryFilter{Student: s.Student.Name, Corrections: true, Limit: recent})
}

// correctionRule returns a check for a name that the user told an agent not to use, if the agent had just used it.
func correctionRule(e model.HistoryEpisode) (rule model.Rule, ok bool) {
	ban := banned.FindStringSubmatch(e.Request)
	if ban == nil {
		return rule, false
	}
	name := strings.Join(ban[1:], "")
	pattern := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	rule = model.Rule{Student: e.Student(), Project: e.Project, Mistake: "uses " + name, Basis: model.Corrected}
	rule.Text, rule.Check = fmt.Sprintf("Do not use `%s`.", name), &model.Check{Pattern: pattern.String()}
	if better := preferred.FindStringSubmatch(e.Request); better != nil {
		rule.Text = fmt.Sprintf("Use `%s`, not `%s`.", strings.Join(better[1:], ""), name)
	}
	return rule, pattern.MatchString(e.Before)
}

// learnCorrections turns the user's corrections in this project into checks. The user's word stands in for a trial, so
// each waits for approval, unless it fires on accepted work.
func (n *session) learnCorrections(ctx context.Context) error {
	episodes, err := n.corrections(ctx)
	for _, e := range episodes {
		rule, ok := correctionRule(e)
		if !ok || rule.Student != n.Student.Name {
			continue
		}
		if here, err := n.Here(); err != nil {
			return err
		} else if here.ID != e.Project {
			continue
		}
		if _, err := n.Store.ProposeRule(ctx, &rule); err != nil {
			return err
		} else if rule.State != model.Candidate {
			continue
		}
		alarm, err := replayer{n}.FalseAlarm(ctx, rule)
		if err != nil {
			return err
		}
		change := rule.Change(model.Demoted, "fires on accepted work: "+alarm, n.Now())
		if alarm == "" {
			change.To, change.Awaiting, change.Reason = model.OnTrial, true, "comes from your correction, and is silent on the repository's history"
		}
		if err := n.Store.ChangeRules(ctx, change); err != nil {
			return err
		}
	}
	return err
}
