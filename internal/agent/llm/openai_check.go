package llm

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
)

func (openAI) check(ctx context.Context, c *Client) (Info, error) {
	var list struct{ Data []listedModel }
	err := c.retry(ctx, func() error {
		err := c.fetch(ctx, "/models", nil, &list)
		if f, ok := errors.AsType[*apiError](err); ok && f.status/100 == 4 && !f.transient() && f.status != http.StatusUnauthorized {
			return nil // the server may have no model list, or the key may not be allowed to read it
		}
		return err
	})
	if err != nil {
		return Info{}, err
	}
	// The owner "library" identifies Ollama. Its /v1 API silently truncates long prompts, and the student would be blamed.
	if c.endpoint.Window == 0 && slices.ContainsFunc(list.Data, func(m listedModel) bool { return m.Owner == "library" }) {
		return Info{}, setupf("this server is Ollama, whose /v1 silently cuts long prompts; name the model ollama/%s, "+
			"or set its `window` to the one that the server uses", c.endpoint.Model)
	}
	for _, m := range list.Data {
		// llama-server lists its models even for a wrong key, so its list does not show that the key works.
		if m.ID == c.endpoint.Model && m.Owner != "llamacpp" {
			return Info{Model: m.ID}, nil
		}
	}
	// Servers may accept names that they do not list, so only a real request can tell.
	reply, err := c.converse(ctx, Request{Messages: []Message{{Role: "user", Text: "Hi"}}, MaxTokens: 1}, nil, nil)
	return Info{Model: reply.Model}, err
}

// traits assumes the best of an unknown server, which then shows by refusing what it lacks.
func (openAI) traits(ctx context.Context, c *Client) Traits {
	t := Traits{CallsTools: true, AtOnce: maxAtOnce}
	var list struct{ Data []listedModel }
	if c.endpoint.Hosted() || c.fetch(ctx, "/models", nil, &list) != nil ||
		!slices.ContainsFunc(list.Data, func(m listedModel) bool { return m.Owner == "llamacpp" }) {
		return t
	}
	var props struct {
		Slots    int `json:"total_slots"`
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Template struct {
			Calls *bool `json:"supports_tool_calls"`
		} `json:"chat_template_caps"`
	}
	if c.fetch(ctx, "/../props?model="+url.QueryEscape(c.endpoint.Model), nil, &props) == nil {
		t.AtOnce, t.Window = max(props.Slots, 1), props.Settings.Window
		t.CallsTools = props.Template.Calls == nil || *props.Template.Calls
	}
	// A server with several models lists a model's size only once it is loaded, which asking for props does.
	_ = c.fetch(ctx, "/models", nil, &list)
	for _, m := range list.Data {
		if m.ID == c.endpoint.Model || len(list.Data) == 1 {
			t.Parameters = m.Meta.Parameters
		}
	}
	path, body := llamaFill{}.request(c.endpoint, Request{Fill: &Fill{}, MaxTokens: 1})
	body["stream"] = false
	t.Fills = c.fetch(ctx, path, body, &struct{}{}) == nil
	return t
}
