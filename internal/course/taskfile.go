package course

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"golang.org/x/tools/txtar"

	"agentschool/internal/edit"
	"agentschool/internal/textfile"
	"agentschool/internal/yamlfile"
	"agentschool/model"
	"agentschool/scoring"
)

const taskExtension = ".txtar"

// statementFile holds a statement that cannot stand above the files.
const statementFile = "statement"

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
	m, err := parseFrontMatter(file, head)
	if err != nil {
		return model.Task{}, err
	}
	task := m.task()
	task.ID, task.Statement = cmp.Or(m.ID, strings.TrimSuffix(name, path.Ext(name))), strings.TrimSpace(statement)
	if strings.HasPrefix(task.Statement, "---") && head == "" {
		return task, fmt.Errorf("%s: the front matter is not closed; end it with a line of ---", file)
	}
	if err := m.fill(&task, archive.Files); err != nil {
		return task, fmt.Errorf("%s: %w", file, err)
	}
	switch {
	case task.Statement == "":
		return task, fmt.Errorf("%s: there is no statement; write what is to be done above the first `-- repo/FILE --` line", file)
	case len(task.Tree.Files) == 0:
		return task, fmt.Errorf("%s: there is no starting tree; add its files, each under a `-- repo/FILE --` line", file)
	}
	task.Language = *cmp.Or(m.Language, new(detectLanguage(task)))
	return task, nil
}

func detectLanguage(t model.Task) string {
	return scoring.Language(t.Tree.Files.With(t.Hidden).Paths())
}

func layers(t *model.Task) map[string]*model.Files {
	return map[string]*model.Files{"repo": &t.Tree.Files, "hidden": &t.Hidden, "solution": &t.Solution}
}

// fill puts an archive's files into the task.
func (m frontMatter) fill(task *model.Task, entries []txtar.File) error {
	files, err := m.Forms.decode(entries)
	if err != nil {
		return err
	}
	if f, ok := files[statementFile]; ok {
		task.Statement = string(f.Data)
		delete(files, statementFile)
	}
	for _, name := range files.Paths() {
		folder, inner, _ := strings.Cut(name, "/")
		layer, ok := layers(task)[folder]
		if !ok || inner == "" {
			return fmt.Errorf("the file %q must be under repo/, hidden/ or solution/", name)
		}
		if err := edit.CheckPath(model.Workspace{}, inner); err != nil {
			return err
		}
		if *layer == nil {
			*layer = model.Files{}
		}
		(*layer)[inner] = files[name]
	}
	return nil
}
