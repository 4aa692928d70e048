package course

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"agentschool/internal/edit"
	"agentschool/internal/spell"
	"agentschool/internal/textfile"
	"agentschool/internal/yamlfile"
	"agentschool/model"
	"agentschool/scoring"
)

const taskExtension = ".txtar"

type frontMatter struct {
	Kind     string `yaml:"kind,omitempty"`
	Domain   string `yaml:"domain,omitempty"`
	Level    *int   `yaml:"level,omitempty"`
	Split    string `yaml:"split,omitempty"`
	Siblings string `yaml:"siblings,omitempty"`
}

// paddedMarker is a file marker with spaces after it, which txtar would take for content.
var paddedMarker = regexp.MustCompile(`(?m)^(-- (?:repo|hidden|solution)/.* --)[ \t]+$`)

func isTaskFile(name string) bool { return strings.EqualFold(path.Ext(name), taskExtension) }

// readFolder reads every task file in and under a folder, which errors call root.
func readFolder(folder fs.FS, root string) ([]model.Task, error) {
	var tasks []model.Task
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := err == nil && name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || entry.IsDir() || !isTaskFile(name):
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		task, err := parseTask(path.Join(root, name), name, data)
		tasks = append(tasks, task)
		return err
	})
	return tasks, err
}

// parseTask reads the task file called name, which errors call file.
func parseTask(file, name string, data []byte) (model.Task, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return model.Task{}, fmt.Errorf("%s: %w", file, err)
	}
	archive := txtar.Parse([]byte(paddedMarker.ReplaceAllString(text, "$1")))
	head, statement := yamlfile.FrontMatter(string(archive.Comment))
	task := model.Task{Statement: strings.TrimSpace(statement)}
	if task.TaskInfo, err = parseInfo(file, head); err != nil {
		return task, err
	}
	task.ID = strings.TrimSuffix(name, path.Ext(name))
	layers := map[string]*model.Files{"repo": &task.Tree.Files, "hidden": &task.Hidden, "solution": &task.Solution}
	for _, f := range archive.Files {
		folder, inner, _ := strings.Cut(f.Name, "/")
		layer, ok := layers[folder]
		if !ok || inner == "" {
			return task, fmt.Errorf("%s: the file %q must be under repo/, hidden/ or solution/", file, f.Name)
		}
		if err := edit.CheckPath(model.Workspace{}, inner); err != nil {
			return task, fmt.Errorf("%s: %w", file, err)
		}
		if _, twice := (*layer)[inner]; twice {
			return task, fmt.Errorf("%s: the file %q is there twice; keep one", file, f.Name)
		}
		*layer = layer.With(model.Files{inner: {Data: f.Data}})
	}
	switch {
	case task.Statement == "":
		return task, fmt.Errorf("%s: there is no statement; write what is to be done above the first `-- repo/FILE --` line", file)
	case strings.HasPrefix(task.Statement, "---"):
		return task, fmt.Errorf("%s: the front matter is not closed; end it with a line of ---", file)
	case len(task.Tree.Files) == 0:
		return task, fmt.Errorf("%s: there is no starting tree; add its files, each under a `-- repo/FILE --` line", file)
	}
	task.Language = scoring.Language(task.Tree.Files.With(task.Hidden).Paths())
	return task, nil
}

func parseInfo(file, head string) (model.TaskInfo, error) {
	var m frontMatter
	if err := yamlfile.Decode(file, head, &m); err != nil {
		return model.TaskInfo{}, err
	}
	word := func(s string) string { return strings.ToLower(strings.TrimSpace(s)) }
	info := model.TaskInfo{
		Kind: cmp.Or(model.Kind(word(m.Kind)), model.Code), Domain: word(m.Domain), Split: model.Split(word(m.Split)), Siblings: m.Siblings,
	}
	wrong := func(key, text string) error { return fmt.Errorf("%s:%d: %s", file, yamlfile.Line(head, key), text) }
	if m.Level != nil {
		if info.Level = *m.Level; info.Level < 1 || info.Level > 5 {
			return info, wrong("level", "level must be from 1 to 5")
		}
	}
	if kinds := []string{string(model.Code), string(model.Analysis), string(model.Planning)}; !slices.Contains(kinds, string(info.Kind)) {
		return info, wrong("kind", fmt.Sprintf("unknown kind %q; %s", m.Kind, spell.Hint(m.Kind, kinds)))
	}
	if info.Split != "" && !slices.Contains(model.Splits(), info.Split) {
		return info, wrong("split", fmt.Sprintf("unknown split %q; choose from practice, quiz, exam", m.Split))
	}
	return info, nil
}
