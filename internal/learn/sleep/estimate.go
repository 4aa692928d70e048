package sleep

import (
	"context"
	"slices"

	"agentschool/model"
)

// Estimate is the work ahead of a sleep, before its trials. The counts of calls and attempts are upper bounds.
type Estimate struct {
	Attempts int `json:"attempts"`
	Failures int `json:"failures"`
	Analyses int `json:"analyses"`
	// Candidates counts the recurring mistakes that are known already and have not been on trial.
	Candidates   int `json:"candidates"`
	JanitorCalls int `json:"janitor_calls"`
	Reruns       int `json:"reruns"`
	// Courses lists the courses in which the candidates were seen.
	Courses []string `json:"-"`
}

// Estimate predicts a sleep's work. It only reads the store.
func (s *Sleeper) Estimate(ctx context.Context) (e Estimate, err error) {
	d, err := readRecentWork(ctx, s.Store, s.Student.Name)
	if err != nil {
		return e, err
	}
	tr, err := s.triage(ctx, d.traces)
	if err != nil {
		return e, err
	}
	groups, err := Cluster(append(tr.occurrences, causeless(tr.open)...), Alike)
	if err != nil {
		return e, err
	}
	n := session{Sleeper: s}
	if n.rules, err = s.Store.Rules(ctx, model.RuleFilter{Student: s.Student.Name}); err != nil {
		return e, err
	}
	e.Attempts, e.Failures, e.Analyses = d.attempts, d.failures, len(tr.due)
	for _, g := range groups {
		if known := n.ruleFor(g, g.coveredBy); !g.recurs() || known != nil && known.State != model.Candidate {
			continue
		}
		if e.Candidates++; e.Candidates <= maxCompared {
			e.Reruns += 2 * min(s.Reruns, len(g.perTask())-1)
		}
		for _, o := range g.Occurrences {
			if !slices.Contains(e.Courses, o.Attempt.Course) {
				e.Courses = append(e.Courses, o.Attempt.Course)
			}
		}
	}
	if s.Janitor != nil {
		e.JanitorCalls = e.Analyses*max(rounds, len(angles)) + 2*e.Candidates // its words and its check
	}
	return e, nil
}
