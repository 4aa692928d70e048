package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/code/edit"
	"agentschool/internal/host/secret"
	"agentschool/model"
	"agentschool/scoring"
)

func (b *Box) edit(_ context.Context, args arguments) (string, error) {
	name, err := b.writable(args["path"])
	if err != nil {
		return "", err
	}
	changed, err := edit.Replace(b.tree(), name, args["old"], args["new"], strings.EqualFold(args["all"], "true"))
	return b.keep(name, changed, err)
}

func (b *Box) write(_ context.Context, args arguments) (string, error) {
	name, err := b.writable(args["path"])
	if err != nil {
		return "", err
	}
	changed, err := edit.Write(b.tree(), name, args["content"])
	if err == nil {
		err = b.Writer.MayReplace(name, changed[name])
	}
	return b.keep(name, changed, err)
}

func (b *Box) delete(_ context.Context, args arguments) (string, error) {
	name, err := b.writable(args["path"])
	if err == nil && !slices.Contains(b.paths(), name) {
		err = fmt.Errorf("the project has no file %s", name)
	}
	return b.keep(name, model.Files{name: {Deleted: true}}, err)
}

func (b *Box) writable(name string) (string, error) {
	name = relative(name)
	if err := edit.CheckPath(b.tree(), name); err != nil {
		return name, err
	}
	if secret.Path(name) {
		return name, errors.New("keys are kept in this file; leave it to the user")
	}
	return name, b.Writer.MayWrite(name)
}

func (b *Box) keep(name string, changed model.Files, err error) (string, error) {
	if err != nil {
		return "", err
	}
	b.Work, b.Edited = b.Work.With(changed), true
	clear(b.made)
	if _, counts := scoring.Graded(b.start, b.task, b.Work)[name]; !counts && scoring.IsTest(name) {
		return "Done, but grading uses the task's own tests, so a change to this file does not count.", nil
	}
	return "Done.", nil
}

// Edits returns the changes that a reply written elsewhere makes with tool calls in its text, all or none.
func Edits(ctx context.Context, reply string, ws model.Workspace) model.Files {
	b := &Box{Writer: anyEdit{}, start: ws, room: maxResult}
	for _, call := range callsInText(reply) {
		if !b.edits(call) {
			continue
		}
		if b.use(ctx, &call); call.Failed {
			return nil
		}
	}
	return b.Work
}

type anyEdit struct{}

func (anyEdit) MayWrite(string) error               { return nil }
func (anyEdit) MayReplace(string, model.File) error { return nil }
