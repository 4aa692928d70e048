package student

import (
	"slices"
	"strings"

	"agentschool/assets"
	"agentschool/internal/agent/tools"
	"agentschool/internal/code/workkind"
	"agentschool/model"
)

// wholeFileLimit is the largest file, in bytes, that a model is asked to rewrite in full. Small models do far
// better with whole files, but every byte of a reply costs time.
const wholeFileLimit = 2500

func workPrompt(e model.Envelope) (string, error) {
	compose := codePrompt
	if e.Task.Kind.Written() {
		compose = writtenPrompt
	}
	prompt, err := compose(e)
	if err != nil {
		return "", err
	}
	// Prompt length slows small models, so state the permissions only if writes are restricted or were just refused.
	if !slices.Contains(e.Writable, anyPath) && len(e.Writable) > 0 || len(e.Work.Disallowed) > 0 {
		prompt += "\n" + permissionsPrompt(e)
	}
	return withMemory(withInvariants(withLadder(withDisputeOffer(prompt, e), e), e), e.Brief)
}

type promptFile struct{ Path, Block string }

func codePrompt(e model.Envelope) (string, error) {
	data := struct {
		Statement, Failure, Feedback, Omitted string
		Sources, Tests                        []promptFile
		Goal                                  string
		AddsTests, Large, Cut                 bool
	}{
		Statement: strings.TrimSpace(e.Task.Statement), Failure: e.Task.Checks.Failure, Feedback: e.Feedback,
		Omitted: leftOut(e.Brief), Goal: goalNote(e.Task), AddsTests: e.Task.Checks.Goal == model.AddTests,
	}
	for _, x := range e.Brief.Excerpts {
		file := promptFile{x.Path, codeBlock(x.Path, x.Text)}
		if x.Test {
			data.Tests = append(data.Tests, file)
		} else {
			data.Sources = append(data.Sources, file)
			data.Large = data.Large || x.Partial() || len(x.Text) > wholeFileLimit
			data.Cut = data.Cut || x.Cut
		}
	}
	return assets.Prompt("work", data)
}

// goalNote tells a student what its task's goal lets it do to tests.
func goalNote(task model.Task) string {
	switch goal := task.Checks.Goal; {
	case goal == model.AddTests:
		return "Write only tests, in a new test file or added to an existing one. They must pass now, and fail if a bug is put into the code."
	case goal == "", workkind.ProtectsTests(task.Statement):
		return ""
	case goal.KeepsBehaviour():
		return "Keep the behaviour as it is. In existing tests, update the names that change and nothing else."
	}
	return "Update the existing tests that expect the old behaviour, so that they expect the new."
}

// laterPrompt is what a try adds to the conversation of the tries before it.
func laterPrompt(e model.Envelope) (string, error) {
	more := seenIn(e.History).unseen(e.Brief, e.Limits.Steps > 0)
	data := struct {
		Files    []promptFile
		Feedback string
		Written  bool
	}{Feedback: e.Feedback, Written: e.Task.Kind.Written()}
	for _, x := range more.Excerpts {
		if e.Task.Kind == model.Analysis {
			x.Text = numbered(x)
		}
		if _, own := e.Work.Files[x.Path]; !own {
			data.Files = append(data.Files, promptFile{x.Path, codeBlock(x.Path, x.Text)})
		}
	}
	prompt, err := assets.Prompt("again", data)
	if err != nil {
		return "", err
	}
	if len(e.Work.Disallowed) > 0 {
		prompt += "\n" + permissionsPrompt(e)
	}
	return withMemory(prompt, more)
}

func codeBlock(name, text string) string { return tools.CodeBlock(name, text) }
