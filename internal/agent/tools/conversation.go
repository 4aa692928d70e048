// Package tools lets a chat model investigate a project: it can search, list, read, run commands and tests in the
// sandbox and, if it is the student, edit. Every role uses the same Conversation.
package tools

import (
	"context"
	"errors"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/model"
)

// Conversation is a model with tools. It is an llm.Model itself, so whatever asks a model can ask it instead.
type Conversation struct {
	Model llm.Model
	Box   *Box
	// Steps is how many replies may call tools before the model has to answer. With 0, none are offered.
	Steps int
	// OnCall, which may be nil, gets each call with its result.
	OnCall func(model.ToolCall)
	// Turns collects the replies that called tools.
	Turns []model.Turn
}

const (
	// maxRepeats ends the use of tools by a model that keeps making calls whose results it already has.
	maxRepeats = 2
	// maxCallsInStep limits the work that one reply can cause.
	maxCallsInStep = 24
	lastStep       = "\n\nThat was your last use of the tools. Now reply in the form that was asked for."
	dropped        = "(This result was dropped, to make room.)"
)

// Chat runs the model's calls until it answers, and returns that answer with the usage of the whole conversation.
// Each request only adds to the one before, so that the server's cache serves it. The reply has Calls only if the
// model was still making them when it had to answer.
func (c *Conversation) Chat(ctx context.Context, req llm.Request, onText func(string)) (llm.Reply, error) {
	req.Messages = slices.Clone(req.Messages)
	var spent model.Usage
	native, left, repeats := TraitsOf(ctx, c.Model).CallsTools, c.Steps, 0
	for {
		reply, err := c.Model.Chat(ctx, c.offer(req, native, left), onText)
		spent = spent.Add(reply.Usage)
		reply.Usage = spent
		switch {
		case errors.Is(err, llm.ErrNoTools) && native:
			native = false
			continue
		case errors.Is(err, llm.ErrOverflow) && dropResults(req.Messages):
			c.Box.made = nil
			continue
		case err != nil || reply.Truncated && reply.Calls != nil:
			return reply, err
		}
		turn := model.Turn{Role: "assistant", Text: reply.Text, Calls: reply.Calls, Reasoning: reply.Reasoning}
		if turn.Calls == nil {
			turn.Calls = callsInText(reply.Text)
		}
		if left == 0 { // an edit is an answer, in whatever form it comes
			reply.Calls = turn.Calls
			turn.Calls = slices.DeleteFunc(slices.Clone(turn.Calls), func(call model.ToolCall) bool { return !c.Box.edits(call) })
		}
		if len(turn.Calls) == 0 {
			if left == 0 || req.Schema == nil || strings.Contains(reply.Text, "{") {
				return reply, nil
			}
			left = 0 // ask again, this time with the schema
			continue
		}
		fresh, err := c.run(ctx, turn.Calls)
		if err != nil {
			return reply, err
		}
		if !fresh {
			repeats++
		}
		if left == 0 {
			c.Turns = append(c.Turns, turn)
			return llm.Reply{Calls: turn.Calls, Model: reply.Model, Usage: spent}, nil
		}
		if left--; left == 0 || repeats == maxRepeats {
			left = 0
			turn.Calls[len(turn.Calls)-1].Result += lastStep
		}
		c.Turns, req.Messages = append(c.Turns, turn), append(req.Messages, turn)
	}
}

// offer adds the tools to a request, through the provider's API or else in words.
func (c *Conversation) offer(req llm.Request, native bool, left int) llm.Request {
	switch {
	case c.Steps == 0:
	case native:
		req.Tools, req.NoCalls = c.Box.declarations(), left == 0
		req.System = strings.TrimSpace(req.System + "\n\n" + c.Box.advice())
	default:
		req.System = strings.TrimSpace(req.System + "\n\n" + c.Box.textOffer())
		if left > 0 {
			req.Schema = nil
		}
	}
	return req
}

// run fills in the result of each call, and reports whether any call was new.
func (c *Conversation) run(ctx context.Context, calls []model.ToolCall) (fresh bool, err error) {
	for i := range calls {
		call := &calls[i]
		if i >= maxCallsInStep {
			call.Result, call.Failed = "not run: there were too many calls in one reply", true
			continue
		}
		fresh = c.Box.use(ctx, call) || fresh
		if ctx.Err() != nil {
			return fresh, ctx.Err()
		}
		if c.OnCall != nil {
			c.OnCall(*call)
		}
	}
	return fresh, nil
}

// dropResults removes the older half of the long results, and reports whether there were any.
func dropResults(messages []llm.Message) bool {
	var long []*model.ToolCall
	for i := range messages {
		calls := slices.Clone(messages[i].Calls) // the stored turns keep their results
		messages[i].Calls = calls
		for j := range calls {
			if len(calls[j].Result) > len(dropped)+len(lastStep) {
				long = append(long, &calls[j])
			}
		}
	}
	for _, call := range long[:(len(long)+1)/2] {
		last := strings.HasSuffix(call.Result, lastStep)
		if call.Result = dropped; last {
			call.Result += lastStep
		}
	}
	return len(long) > 0
}

// TraitsOf returns what is known of a model, which is nothing unless a model server serves it.
func TraitsOf(ctx context.Context, m llm.Model) llm.Traits {
	if s, ok := m.(llm.Sampler); ok {
		return s.Traits(ctx)
	}
	return llm.Traits{}
}
