package student

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"agentschool/internal/agent/tools"
	"agentschool/model"
)

// writer holds a student's tools to the rules for an edit in text.
type writer struct {
	e        model.Envelope
	start    model.Workspace
	talk     *tools.Conversation
	messages []model.Turn // those before talk's own turns
	refused  []string
}

func (w *writer) seen() seen { return seenIn(slices.Concat(w.messages, w.talk.Turns)) }

func (w *writer) MayWrite(path string) error {
	if mayWrite(w.e, w.start, path) {
		return nil
	}
	if !slices.Contains(w.refused, path) {
		w.refused = append(w.refused, path)
	}
	return fmt.Errorf("%s may not be changed in this phase. %s", path, permissionsPrompt(w.e))
}

func (w *writer) MayReplace(path string, with model.File) error {
	ws := w.start.With(w.talk.Box.Work)
	if err := keepsUnseen(w.seen().excerpt(path, ws), ws, with); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
