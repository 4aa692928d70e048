package course

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"agentschool/internal/text/spell"
	"agentschool/internal/text/yamlfile"
	"agentschool/model"
)

type frontMatter struct {
	ID       string         `yaml:"id,omitempty"`
	Kind     string         `yaml:"kind,omitempty"`
	Work     model.WorkType `yaml:"work,omitempty"`
	Part     string         `yaml:"part,omitempty"`
	Domain   string         `yaml:"domain,omitempty"`
	Level    *int           `yaml:"level,omitempty"`
	Split    string         `yaml:"split,omitempty"`
	Language *string        `yaml:"language,omitempty"`
	Siblings string         `yaml:"siblings,omitempty"`
	Marks    []model.Mark   `yaml:"marks,omitempty"`
	Dir      string         `yaml:"dir,omitempty"`
	Command  string         `yaml:"command,omitempty"`
	Scope    []string       `yaml:"scope,omitempty"`
	Tree     string         `yaml:"tree,omitempty"`
	Project  string         `yaml:"project,omitempty"`
	Forms    forms          `yaml:"files,omitempty"`
}

func parseFrontMatter(file, head string) (m frontMatter, err error) {
	if err := yamlfile.Decode(file, head, &m); err != nil {
		return m, err
	}
	word := func(s string) string { return strings.ToLower(strings.TrimSpace(s)) }
	m.Kind, m.Domain, m.Split = cmp.Or(word(m.Kind), string(model.Code)), model.DomainName(m.Domain), word(m.Split)
	m.Work = model.WorkType(word(string(m.Work)))
	if m.Language != nil {
		*m.Language = word(*m.Language)
	}
	for i, mark := range m.Marks {
		m.Marks[i] = model.Mark(word(string(mark)))
	}
	if key, problem := m.problem(); problem != "" {
		return m, fmt.Errorf("%s:%d: %s", file, yamlfile.Line(head, key), problem)
	}
	return m, nil
}

func (m frontMatter) problem() (key, problem string) {
	kinds := []string{string(model.Code), string(model.Analysis), string(model.Planning)}
	outside := func(path string) bool { return !fs.ValidPath(strings.TrimSuffix(path, "/")) }
	switch {
	case m.Level != nil && (*m.Level < 1 || *m.Level > 5):
		return "level", "level must be from 1 to 5"
	case !slices.Contains(kinds, m.Kind):
		return "kind", fmt.Sprintf("unknown kind %q; %s", m.Kind, spell.Hint(m.Kind, kinds))
	case m.Work != "" && !slices.Contains(model.WorkTypes(), m.Work):
		return "work", fmt.Sprintf("unknown work %q; choose from fix, feature, tests, refactoring", m.Work)
	case m.Split != "" && !slices.Contains(model.Splits(), model.Split(m.Split)):
		return "split", fmt.Sprintf("unknown split %q; choose from practice, quiz, exam", m.Split)
	case m.Language != nil && !slices.Contains(append(model.Languages(), ""), *m.Language):
		return "language", fmt.Sprintf("unknown language %q; choose from go, python, javascript, rust, java", *m.Language)
	case m.Dir != "" && outside(m.Dir):
		return "dir", "dir must be a folder under repo/, written as folder/inner"
	case slices.ContainsFunc(m.Scope, outside):
		return "scope", "scope must list files or folders under repo/, written as folder/file"
	}
	for _, mark := range m.Marks {
		if !slices.Contains([]model.Mark{model.Planted, model.GivesAway, model.Vague, model.ModelWritten}, mark) {
			return "marks", fmt.Sprintf("unknown mark %q; choose from planted, gives-away, vague, model-written-target", mark)
		}
	}
	return "", ""
}

// task returns the task fields that the front matter holds, except the id and the language.
func (m frontMatter) task() model.Task {
	return model.Task{
		TaskInfo: model.TaskInfo{
			Kind: model.Kind(m.Kind), Domain: m.Domain, Level: *cmp.Or(m.Level, new(0)), Split: model.Split(m.Split), Siblings: m.Siblings, Marks: m.Marks,
			WorkType: m.Work, Part: m.Part,
		},
		Tree: model.Tree{Base: m.Tree, Project: m.Project, Dir: m.Dir}, Command: m.Command, Checks: model.Checks{Scope: m.Scope},
	}
}

func frontMatterOf(t model.Task) frontMatter {
	m := frontMatter{
		Kind: string(t.Kind), Domain: t.Domain, Level: &t.Level, Split: string(t.Split), Siblings: t.Siblings, Marks: t.Marks,
		Work: t.WorkType, Part: t.Part, Dir: t.Tree.Dir, Command: t.Command, Scope: t.Checks.Scope, Tree: t.Tree.Base, Project: t.Tree.Project, Forms: forms{},
	}
	if t.Language != detectLanguage(t) {
		m.Language = &t.Language
	}
	return m
}
