package student

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/tools"
	"agentschool/model"
)

// Model answers a prompt.
type Model = llm.Model

// Chat is a student that reads a prompt, may use tools, and replies with code, claims or a plan.
type Chat struct {
	Model Model
	Role  string
	Tools tools.Kit
}

// Try makes one try, as a conversation with up to e.Limits.Steps uses of the tools. It continues e.History if that
// fits. It returns an error only if the provider fails; an unusable reply sets Work.Refusal.
func (c Chat) Try(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error) {
	traits := tools.TraitsOf(ctx, c.Model)
	if tools.Small(traits) && leftOut(e.Brief) == "" && !slices.ContainsFunc(e.Brief.Excerpts, model.Excerpt.Partial) {
		e.Limits.Steps = 0
	}
	if crowded(e.History, traits.Window) {
		e.History = nil
	}
	var spent model.Usage
	for {
		w, usage, err := c.converse(ctx, e, start, onText)
		switch spent = spent.Add(usage); {
		case errors.Is(err, llm.ErrOverflow) && e.History != nil:
			e.History = nil
		case errors.Is(err, llm.ErrOverflow) && len(e.Brief.Excerpts) > 1:
			e.Brief = shrink(e.Brief)
		default:
			return w, spent, err
		}
	}
}

// crowded reports whether a conversation leaves too little of the window for another try.
func crowded(history []model.Turn, window int) bool {
	size := 0
	for _, t := range history {
		size += len(t.Text)
		for _, call := range t.Calls {
			size += len(call.Arguments) + len(call.Result)
		}
	}
	return window > 0 && size > 2*window // code has about three bytes to a token
}

func (c Chat) converse(ctx context.Context, e model.Envelope, start model.Workspace, onText func(string)) (model.Work, model.Usage, error) {
	compose, w := workPrompt, model.Work{Thread: model.NewThread}
	if e.History != nil {
		compose, w.Thread = laterPrompt, model.ContinuedThread
	}
	var err error
	if w.Prompt, err = compose(e); err != nil {
		return model.Work{}, model.Usage{}, err
	}
	messages := append(slices.Clone(e.History), llm.Message{Role: "user", Text: w.Prompt})
	talk := c.Tools.Open(ctx, c.Model, e.Task, start, e.Work.Files, e.Limits)
	guard := &writer{e: e, start: start, talk: talk, messages: messages}
	if !e.Task.Kind.Written() {
		talk.Box.Writer = guard
	}
	reply, err := talk.Chat(ctx, llm.Request{System: c.Role, Messages: messages, Temperature: e.Worker.Temperature}, onText)
	if err != nil && (!talk.Box.Edited || !errors.Is(err, llm.ErrOverflow)) { // edits outlast a full window
		return model.Work{}, reply.Usage, err
	}
	w.Turns, w.Reply, w.Summary, w.Truncated, w.Disallowed = talk.Turns, reply.Text, prose(reply.Text), reply.Truncated, guard.refused
	if e.History != nil || w.Turns != nil {
		e.Brief = guard.seen().brief(e.Brief, start.With(e.Work.Files), e.Work.Files)
	}
	switch declined, ok := decline(w, w.Reply); {
	case ok:
		w = declined
	case talk.Box.Edited: // any code in the reply only describes the edits
		w.Summary = cmp.Or(w.Summary, strings.TrimSpace(w.Reply))
		w, _ = enforcePermissions(w, e, start, nil)
		w = build(w, start, nil, talk.Box.Work, nil)
	case reply.Calls != nil && !w.Truncated:
		w.Refusal = onlyCalled(w)
	default:
		w = parseReply(w, e, start)
	}
	return noteDispute(w, e, reply.Text), reply.Usage, nil
}

// onlyCalled says why a try that ended in tool calls gave no work.
func onlyCalled(w model.Work) string {
	if calls := model.ToolCalls(w.Turns); len(calls) > 0 && calls[len(calls)-1].Failed {
		why, _, _ := strings.Cut(calls[len(calls)-1].Result, "\n")
		return "its last tool call failed: " + why
	}
	return "it only asks to see more; do the task with what has been shown"
}

// parseReply turns the text of a reply into work: an edit or an answer.
func parseReply(w model.Work, e model.Envelope, start model.Workspace) model.Work {
	var edited model.Files
	var err error
	switch {
	case e.Task.Kind.Written():
		return answerWithoutEdits(w, e, start)
	case w.Truncated:
		w, edited, err = readCutOff(w, start.With(e.Work.Files), e.Brief)
	default:
		edited, err = readEdit(w.Reply, start.With(e.Work.Files), withNamedTests(e, start, w.Reply))
	}
	if w, edited = enforcePermissions(w, e, start, edited); err == nil && len(edited) == 0 && len(w.Disallowed) > 0 {
		err = errDisallowed(w)
	}
	return build(w, start, e.Work.Files, edited, err)
}

func shrink(b model.Brief) model.Brief {
	keep := len(b.Excerpts) / 2
	b.Excerpts, b.Omitted = b.Excerpts[:keep], append(shownPaths(b)[keep:], b.Omitted...)
	return b
}

// prose returns the text outside a reply's code blocks. A reply with no block is assumed to be all code.
func prose(reply string) string {
	parts := strings.Split(reply, "```")
	var said []string
	for i := 0; len(parts) > 1 && i < len(parts); i += 2 {
		said = append(said, strings.TrimSpace(parts[i]))
	}
	return strings.TrimSpace(strings.Join(said, "\n"))
}
