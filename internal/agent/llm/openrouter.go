package llm

import (
	"context"
	"strings"
)

// openRouter is Chat Completions, routed only to providers that keep no data.
type openRouter struct{ openAI }

func (o openRouter) request(e Endpoint, r Request) (string, fields) {
	path, body := o.openAI.request(e, r)
	body["provider"] = fields{"zdr": true, "data_collection": "deny"}
	// By default, OpenRouter may cut the middle out of a prompt that does not fit.
	body["plugins"] = []fields{{"id": "context-compression", "enabled": false}}
	if messages, _ := body["messages"].([]fields); isClaude(e) && len(messages) > 0 {
		last := messages[len(messages)-1]
		last["content"] = []fields{{"type": "text", "text": last["content"], "cache_control": cachePoint}}
	}
	return path, body
}

func (openRouter) traits(context.Context, *Client) Traits { return Traits{CallsTools: true, AtOnce: 1} }

func (openRouter) check(ctx context.Context, c *Client) (Info, error) {
	// The list of models is public, so it proves nothing about the key.
	if err := c.call(ctx, "/key", nil, &struct{}{}); err != nil {
		return Info{}, err
	}
	var list struct{ Data []listedModel }
	if err := c.call(ctx, "/models", nil, &list); err != nil {
		return Info{}, err
	}
	plain, _, _ := strings.Cut(c.endpoint.Model, ":") // routing suffixes such as :nitro are not listed
	for _, m := range list.Data {
		if m.ID == c.endpoint.Model || m.ID == plain {
			return Info{Model: m.ID}, nil
		}
	}
	return Info{}, noSuchModel(c.endpoint)
}
