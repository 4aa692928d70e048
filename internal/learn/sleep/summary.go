package sleep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"agentschool/model"
)

// lesson is a cluster's entry in the sleep summary. It names no task.
type lesson struct {
	Mistake  string          `yaml:"mistake"`
	Language string          `yaml:"language,omitempty"`
	Tasks    int             `yaml:"tasks"`
	Basis    model.Basis     `yaml:"basis"`
	Rule     int64           `yaml:"rule,omitempty"`
	State    model.RuleState `yaml:"state,omitempty"`
}

// summarise writes a sleep's summaries and its note for the user, from its clusters and the current rules.
func summarise(s *model.Sleep, rules []model.Rule) (err error) {
	states := map[int64]model.RuleState{}
	for _, r := range rules {
		states[r.Rule] = r.State
	}
	s.Note, s.Headlines, s.ProjectSummaries = note(*s, rules), Headlines(*s, rules), map[string]string{}
	for _, c := range s.Clusters {
		if _, done := s.ProjectSummaries[c.Project]; !done && c.Project != "" {
			if s.ProjectSummaries[c.Project], err = archive(*s, c.Project, states); err != nil {
				return err
			}
		}
	}
	s.Summary, err = archive(*s, "", states)
	return err
}

func archive(s model.Sleep, project string, states map[int64]model.RuleState) (string, error) {
	const most = 10
	var lessons []lesson
	for _, c := range s.Clusters {
		if (c.Project == "" || c.Project == project) && len(lessons) < most {
			lessons = append(lessons, lesson{c.Mistake, c.Language, len(c.Tasks), c.Basis, c.Rule, states[c.Rule]})
		}
	}
	if len(lessons) == 0 {
		return "", nil
	}
	text, err := yaml.Marshal(map[string][]lesson{"mistakes": lessons})
	return string(text), err
}

func note(s model.Sleep, rules []model.Rule) string {
	lines := []string{fmt.Sprintf("%s failed %d of its last %d practice and live attempts.", s.Student, s.Failures, s.Attempts)}
	if s.LeftOut > 0 {
		lines[0] += fmt.Sprintf(" No cause was shown for %d of those.", s.LeftOut)
	}
	for _, r := range rules {
		if r.State != model.Rejected {
			lines = append(lines, fmt.Sprintf("Rule %d (%s, %s): %s", r.Rule, r.State, r.Form(), r.Text))
		}
		if r.Awaiting {
			lines = append(lines, fmt.Sprintf("Rule %d waits for your approval: read `school rules show %[1]d`.", r.Rule))
		}
	}
	for _, t := range s.Trials {
		lines = append(lines, t.Summary)
	}
	waiting := slices.ContainsFunc(rules, func(r model.Rule) bool { return r.State == model.Candidate || r.State == model.OnTrial && !r.Awaiting })
	switch {
	case !s.Finished:
		lines = append(lines, "This sleep has not finished. `school sleep` goes on from here.")
	case len(rules) == 0:
		lines = append(lines, fmt.Sprintf("No mistake has made a rule yet, which takes one known cause in %d distinct tasks. "+
			"Practise more, with `school run --course`.", minTasks))
	case waiting && len(s.Trials) == 0:
		lines = append(lines, "A rule reaches the student only when it wins a replay or a trial, which `school sleep` runs.")
	}
	return strings.Join(lines, "\n")
}
