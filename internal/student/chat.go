package student

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"agentschool/assets"
	"agentschool/internal/edit"
	"agentschool/internal/llm"
	"agentschool/model"
)

// Model answers a prompt.
type Model interface {
	Chat(ctx context.Context, r llm.Request, onText func(string)) (llm.Reply, error)
}

// Chat is a student that reads a prompt and replies with code, claims or a plan.
type Chat struct {
	Model Model
	Role  string
	// MaxTokens caps a reply. Zero leaves the cap to the client.
	MaxTokens int
}

// Try makes one try. An error is the provider's; a bad reply is work with a refusal.
func (c Chat) Try(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error) {
	for {
		prompt, err := workPrompt(e)
		if err != nil {
			return model.Work{}, model.Usage{}, err
		}
		reply, err := c.Model.Chat(ctx, llm.Request{
			System: c.Role, Messages: []llm.Message{{Role: "user", Text: prompt}}, MaxTokens: c.MaxTokens,
		}, onText)
		if n := len(e.Brief.Excerpts); errors.Is(err, llm.ErrOverflow) && n > 1 {
			e.Brief = shrink(e.Brief)
			continue
		}
		if err != nil {
			return model.Work{}, reply.Usage, err
		}
		w := model.Work{Prompt: prompt, Reply: reply.Text, Summary: prose(reply.Text), Truncated: reply.Truncated}
		if e.Task.Kind.Written() {
			return writeAnswer(w, start), reply.Usage, nil
		}
		if reply.Truncated {
			return build(w, start, nil, nil, errTruncated), reply.Usage, nil
		}
		var inPlay []string
		for _, x := range e.Brief.Excerpts {
			if !x.Test {
				inPlay = append(inPlay, x.Path)
			}
		}
		edited, err := edit.Read(reply.Text, start.With(e.Work.Files), inPlay)
		return build(w, start, e.Work.Files, edited, err), reply.Usage, nil
	}
}

// shrink leaves out the less relevant half of a brief.
func shrink(b model.Brief) model.Brief {
	keep := len(b.Excerpts) / 2
	var omitted []string
	for _, x := range b.Excerpts[keep:] {
		omitted = append(omitted, x.Path)
	}
	return model.Brief{Excerpts: b.Excerpts[:keep], Omitted: append(omitted, b.Omitted...)}
}

// wholeFileLimit is the size in bytes up to which a file is asked for whole. Small
// models do far better with whole files, but every byte of a reply costs time.
const wholeFileLimit = 2500

func workPrompt(e model.Envelope) (string, error) {
	if e.Task.Kind.Written() {
		return writtenPrompt(e)
	}
	type shown struct{ Path, Block string }
	data := struct {
		Statement, Failure, Feedback, Omitted string
		Sources, Tests                        []shown
		Large                                 bool
	}{Statement: strings.TrimSpace(e.Task.Statement), Failure: e.Task.Checks.Failure, Feedback: e.Feedback, Omitted: firstFew(e.Brief.Omitted)}
	for _, x := range e.Brief.Excerpts {
		file := shown{x.Path, codeBlock(x.Path, x.Text)}
		if x.Test {
			data.Tests = append(data.Tests, file)
		} else {
			data.Sources = append(data.Sources, file)
			data.Large = data.Large || len(x.Text) > wholeFileLimit
		}
	}
	return assets.Prompt("work", data)
}

func firstFew(paths []string) string {
	const few = 5
	if len(paths) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:few], ", "), len(paths)-few)
	}
	return strings.Join(paths, ", ")
}

// codeBlock fences text with more backticks than it holds in a row.
func codeBlock(name, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	tag := strings.TrimPrefix(path.Ext(name), ".")
	if tag == "py" {
		tag = "python"
	}
	return fence + tag + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// prose is what a reply says outside its code blocks. A reply with no block is taken to be all code.
func prose(reply string) string {
	parts := strings.Split(reply, "```")
	var said []string
	for i := 0; len(parts) > 1 && i < len(parts); i += 2 {
		said = append(said, strings.TrimSpace(parts[i]))
	}
	return strings.TrimSpace(strings.Join(said, "\n"))
}
