// Package edit turns what a student wrote into changed files, and changed
// files into a diff. It writes nothing to disk.
package edit

import (
	"errors"
	"strings"

	"agentschool/model"
)

// Read turns a chat reply into the new contents of the files that it changes.
func Read(reply string, ws model.Workspace, inPlay []string) (model.Files, error) {
	parts := strings.Split(reply, "```")
	if len(parts) < 3 || len(inPlay) != 1 {
		return nil, errors.New("no edit was found; send the whole file in a fenced code block")
	}
	_, code, _ := strings.Cut(parts[1], "\n")
	d := newDraft(ws)
	if err := d.rewrite(inPlay[0], func(string) (string, error) { return code, nil }); err != nil {
		return nil, err
	}
	return d.changes()
}
