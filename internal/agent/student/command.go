package student

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentschool/assets"
	"agentschool/internal/code/edit"
	"agentschool/internal/host/sandbox"
	"agentschool/model"
)

// Command is a student that is a coding agent. It is judged by the files that it leaves.
type Command struct {
	Agent *Agent
	Role  string
}

// Try runs the agent once, on the work so far. It returns an error only for a provider or configuration failure.
func (c Command) Try(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error) {
	prompt, err := commandPrompt(e)
	prompt = withInvariants(prompt, e)
	if err == nil {
		prompt, err = withMemory(withLadder(withDisputeOffer(prompt+"\n"+permissionsPrompt(e), e), e), e.Brief)
	}
	if err != nil {
		return model.Work{}, model.Usage{}, err
	}
	job := sandbox.AgentJob{Workspace: start.With(e.Work.Files), Prompt: strings.TrimSpace(c.Role + "\n\n" + prompt), Writable: e.Writable, OnLine: onText}
	if !e.Task.Kind.Written() {
		job.Toolchain = e.Task.Language
	}
	run, err := c.Agent.run(ctx, job, sources(e.Brief), e.Task.Command)
	w := model.Work{Prompt: job.Prompt, Reply: run.output, Summary: run.summary}
	w, run.changes = enforcePermissions(w, e, start, run.changes)
	w.Disallowed = slices.Compact(slices.Sorted(slices.Values(append(w.Disallowed, stoppedPaths(run.stopped, e, start)...))))
	if w, ok := decline(w, run.answer); ok && err == nil && len(run.changes) == 0 {
		return noteDispute(w, e, run.answer), run.usage, nil
	}
	switch {
	case errors.Is(err, sandbox.ErrTooLarge):
		return build(w, start, nil, nil, err), run.usage, nil
	case err != nil:
		return model.Work{}, run.usage, err
	case len(run.changes) > 0 && (!e.Task.Kind.Written() || len(run.changes[model.AnswerFile].Data) > 0):
		return noteDispute(takeChanges(w, e, start, run.changes), e, run.answer), run.usage, nil
	case run.limit != "":
		return build(w, start, nil, nil, fmt.Errorf("it was stopped at its %s limit before it had changed any file", run.limit)), run.usage, nil
	case len(w.Disallowed) > 0 && (!e.Task.Kind.Written() || run.failure != nil): // the write restrictions may have caused the failure
		return build(w, start, nil, nil, errDisallowed(w)), run.usage, nil //nolint:nilerr // the refusal is the result
	case run.failure != nil && len(e.Work.Files) == 0:
		return model.Work{}, run.usage, run.failure
	case e.Task.Kind.Written():
		w.Reply = run.answer
		return writeAnswer(w, start), run.usage, nil
	}
	return build(w, start, nil, nil, cmp.Or(run.failure, errors.New("no file was changed"))), run.usage, nil
}

// commandPrompt includes no code for a code task, because an agent reads the files that it needs.
func commandPrompt(e model.Envelope) (string, error) {
	if e.Task.Kind.Written() {
		prompt, err := writtenPrompt(e)
		return prompt + "\nWrite the answer to the file " + model.AnswerFile + ", and change no other.", err
	}
	return assets.Prompt("command", map[string]string{
		"Statement": strings.TrimSpace(e.Task.Statement), "Failure": e.Task.Checks.Failure, "Feedback": e.Feedback,
		"Dir": e.Task.Tree.Dir, "Command": e.Task.Command, "Goal": goalNote(e.Task),
	})
}

// sources lists the few files of a brief that are most likely to need the change.
func sources(b model.Brief) []string {
	const few = 3
	var paths []string
	for _, x := range b.Excerpts {
		if !x.Test && len(paths) < few {
			paths = append(paths, x.Path)
		}
	}
	return paths
}

func takeChanges(w model.Work, e model.Envelope, start model.Workspace, changes model.Files) model.Work {
	if e.Task.Kind.Written() {
		w.Reply = string(changes[model.AnswerFile].Data)
		return writeAnswer(w, start)
	}
	for _, path := range changes.Paths() {
		if err := edit.CheckPath(start, path); err != nil {
			return build(w, start, nil, nil, err)
		}
	}
	return build(w, start, e.Work.Files, changes, nil)
}
