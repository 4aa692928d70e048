package edit

import (
	"errors"
	"fmt"
	"strings"

	"agentschool/model"
)

// Replace changes the text before into after, in one file. Unless all is set, before must match once: exactly, or else
// as the old lines of a search/replace block would. An empty before creates a file.
func Replace(ws model.Workspace, path, before, after string, all bool) (model.Files, error) {
	before, after = strings.ReplaceAll(before, "\r\n", "\n"), strings.ReplaceAll(after, "\r\n", "\n")
	return change(ws, path, func(text string) (string, error) {
		switch n := strings.Count(text, before); {
		case before == "" && text != "":
			return "", errors.New("the old text is empty; give the text to replace")
		case before != "" && text == "":
			return "", errors.New("there is no such file, or it is empty")
		case n == 1 || n > 1 && all:
			return strings.ReplaceAll(text, before, after), nil
		case n > 1:
			return "", fmt.Errorf("the old text matches %d places; include more around it, or replace all", n)
		}
		h := hunk{start: -1}
		for _, side := range []hunkLine{{'-', before}, {'+', after}} {
			for line := range strings.Lines(side.text) {
				h.lines = append(h.lines, hunkLine{side.op, chomp(line) + "\n"})
			}
		}
		return applyHunks(text, []hunk{h})
	})
}

// Write sets a file's whole text.
func Write(ws model.Workspace, path, content string) (model.Files, error) {
	if content = strings.ReplaceAll(content, "\r\n", "\n"); content != "" {
		content = chomp(content) + "\n"
	}
	return change(ws, path, func(string) (string, error) { return content, nil })
}

func change(ws model.Workspace, path string, to func(text string) (string, error)) (model.Files, error) {
	d := newDraft(ws)
	if err := d.rewrite(path, to); err != nil {
		return nil, err
	}
	if err := checkText(path, d.text(path), newDraft(ws).text(path)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d.changes()
}
