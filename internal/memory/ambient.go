package memory

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agentschool/model"
)

// nested are the instruction files that may be in any folder, and conventions those at the top.
var (
	nested      = []string{"AGENTS.md", "CLAUDE.md"}
	conventions = []string{"CONVENTIONS.md", ".school/conventions.md", ".github/copilot-instructions.md", ".cursorrules"}
)

// IsAmbient reports whether layer 0 may hold a file of a tree.
func IsAmbient(file string) bool {
	return slices.Contains(nested, path.Base(file)) || slices.Contains(conventions, file)
}

// Instructions reads a tree's instruction files: those at its top, and those of
// the folder in which the tests run and of each that the statement names.
func Instructions(ws model.Workspace, statement string, g model.Guidance) (passages []model.Passage) {
	var files []string
	for _, file := range ws.Paths() {
		dir := path.Dir(file)
		applies := dir == "." || slices.Contains(conventions, file) || strings.HasPrefix(ws.Dir+"/", dir+"/") || strings.Contains(statement, dir+"/")
		if IsAmbient(file) && (applies || file == g.With.Name) {
			files = append(files, file)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return slices.Index(conventions, a) - slices.Index(conventions, b) })
	seen := map[string]bool{"": true}
	var own []model.Passage
	for _, file := range files {
		text, err := read(ws, file)
		if text = withoutExports(text); err != nil || isLink(ws, file) || seen[text] || text == "@AGENTS.md" {
			continue
		}
		p := model.Passage{Layer: model.Ambient, Source: file, Text: text}
		if slices.Contains(g.ReadsItself, path.Base(file)) {
			own = append(own, p)
		} else {
			passages = append(passages, p)
		}
	}
	for _, p := range own {
		seen[p.Text] = true
	}
	passages = slices.DeleteFunc(passages, func(p model.Passage) bool {
		repeated := seen[p.Text]
		seen[p.Text] = true
		return repeated
	})
	for _, p := range own {
		passages = append(passages, model.Passage{Layer: model.Ambient, Source: p.Source, Cut: "the agent reads it itself"})
	}
	return passages
}

// isLink finds a file that may lead to one that must not be shown.
func isLink(ws model.Workspace, file string) bool {
	if _, layered := ws.Files[file]; layered {
		return false
	}
	info, err := os.Lstat(filepath.Join(ws.Root, file))
	return err != nil || !info.Mode().IsRegular()
}

func withoutExports(text string) string { return strings.TrimSpace(text) }
