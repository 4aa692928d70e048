package roster

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/internal/host/secret"
	"agentschool/model"
)

// redacting hides every worker's API keys in a model's prompts and replies.
type redacting struct {
	model llm.Model
	keys  secret.Keys
}

func (d redacting) Chat(ctx context.Context, req llm.Request, onText func(string)) (llm.Reply, error) {
	req, restore := d.hide(req)
	if show := onText; show != nil {
		onText = func(text string) { show(d.keys.Hide(text)) }
	}
	reply, err := d.model.Chat(ctx, req, onText)
	return restore(reply), err
}

// hide returns a copy of the request without secrets, and a function that prepares its replies for use.
func (d redacting) hide(req llm.Request) (llm.Request, func(llm.Reply) llm.Reply) {
	texts := []*string{&req.System}
	if req.Fill != nil {
		req.Fill = new(*req.Fill)
		texts = append(texts, &req.Fill.Prefix, &req.Fill.Suffix)
	}
	req.Messages = slices.Clone(req.Messages)
	for i := range req.Messages {
		m := &req.Messages[i]
		texts, m.Calls = append(texts, &m.Text), slices.Clone(m.Calls)
		for j := range m.Calls {
			texts = append(texts, &m.Calls[j].Arguments, &m.Calls[j].Subject, &m.Calls[j].Result)
		}
	}
	// Snapshots mask only uncommitted secrets, so mask committed access tokens here and restore them in the reply.
	// Access tokens are too random to guess, so their placeholders need no salt.
	var all strings.Builder
	for _, text := range texts {
		d.keys.HideIn(text)
		all.WriteString(*text + "\n")
	}
	masker, tokens := secret.Masker{}, secret.Tokens(all.String())
	for _, text := range texts {
		*text = masker.Mask(*text, tokens)
	}
	return req, func(reply llm.Reply) llm.Reply {
		reply.Text = masker.Unmask(reply.Text, tokens)
		for i, call := range reply.Calls {
			reply.Calls[i].Arguments = masker.Unmask(call.Arguments, tokens)
		}
		d.keys.HideIn(&reply)
		return reply
	}
}

type redactingSampler struct {
	redacting
	client *llm.Client
}

func (d redactingSampler) Traits(ctx context.Context) llm.Traits { return d.client.Traits(ctx) }

func (d redactingSampler) Sample(ctx context.Context, req llm.Request, n int, each func(llm.Reply) bool) (model.Usage, error) {
	req, restore := d.hide(req)
	return d.client.Sample(ctx, req, n, func(reply llm.Reply) bool { return each(restore(reply)) })
}
