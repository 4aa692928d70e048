package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"agentschool/model"
)

// ollama uses Ollama's native API, because its /v1 API cannot set the context window.
type ollama struct{}

// Ollama ends the stream without a final event when a model repeats one token this many times. That is a
// failure of the model, not of the connection.
const ollamaRepeats = 30

func (ollama) request(e Endpoint, r Request) (string, fields) {
	if r.Schema != nil && r.NoCalls {
		r.Tools = nil
	}
	body := ollamaBody(e, r)
	body["messages"] = ollamaMessages(r)
	switch {
	case r.Tools != nil: // the grammar for a schema would leave no way to call a tool
		body["tools"] = functions(r.Tools)
	case r.Schema != nil:
		body["format"] = r.Schema
	}
	return "/api/chat", body
}

func ollamaBody(e Endpoint, r Request) fields {
	options := sampling(e, r)
	options["num_ctx"], options["num_predict"] = e.ContextWindow(), r.MaxTokens
	return fields{
		"model": e.Model, "options": options, "stream": true,
		"truncate": false, "shift": false, // or Ollama silently drops what does not fit
	}
}

func ollamaMessages(r Request) []fields {
	out := systemMessage(r)
	for _, m := range r.turns() {
		message := fields{"role": m.Role, "content": m.Text}
		if out = append(out, message); m.Calls == nil {
			continue
		}
		var calls []fields
		for _, call := range m.Calls {
			calls = append(calls, fields{"id": call.ID, "function": fields{"name": call.Name, "arguments": arguments(call)}})
			out = append(out, fields{"role": "tool", "tool_name": call.Name, "tool_call_id": call.ID, "content": call.Result})
		}
		message["tool_calls"] = calls
		if thinking := readCarried(m).Text; thinking != "" {
			message["thinking"] = thinking
		}
	}
	return out
}

func (ollama) decode(event []byte, s *stream) error {
	var e struct {
		Model    string
		Response string // in place of Message, when filling in
		Message  struct {
			Content, Thinking string
			Calls             []struct {
				ID       string
				Function struct {
					Name      string
					Arguments json.RawMessage
				}
			} `json:"tool_calls"`
		}
		Done    bool
		Reason  string        `json:"done_reason"`
		Input   *int          `json:"prompt_eval_count"`
		Output  *int          `json:"eval_count"`
		Reading time.Duration `json:"prompt_eval_duration"`
		Writing time.Duration `json:"eval_duration"`
	}
	if err := json.Unmarshal(event, &e); err != nil {
		return garbled(err)
	}
	s.model = cmp.Or(e.Model, s.model)
	d, text := s.draft(0), e.Message.Content+e.Response
	s.add(d, text, e.Message.Thinking)
	d.thinking.WriteString(e.Message.Thinking)
	for _, c := range e.Message.Calls { // each comes whole
		s.addCall(d, len(d.calls), c.ID, c.Function.Name, argumentText(c.Function.Arguments))
	}
	if piece := strings.TrimSpace(text + e.Message.Thinking); piece != s.lastPiece {
		s.lastPiece, s.repeats = piece, 0
	}
	s.repeats++
	if e.Done {
		s.usage = model.Usage{InputTokens: e.Input, OutputTokens: e.Output}
		if e.Input != nil && e.Output != nil {
			s.reading, s.writing = pace{*e.Input, e.Reading}, pace{*e.Output, e.Writing}
		}
		s.finish(d, e.Reason == "length")
		s.close()
	}
	return nil
}

// ollamaModel is an entry of /api/tags or the answer of /api/show.
type ollamaModel struct {
	Name, Digest string
	Size         int64
	RemoteHost   string `json:"remote_host"`
	Details      struct{ Family string }
	Capabilities []string
	Info         struct {
		Parameters int64 `json:"general.parameter_count"`
	} `json:"model_info"`
}

// chats reports whether the model can chat. It assumes so if Ollama is too old to list capabilities.
func (m ollamaModel) chats() bool {
	return len(m.Capabilities) == 0 || slices.Contains(m.Capabilities, "completion")
}

func (ollama) check(ctx context.Context, c *Client) (Info, error) {
	name := c.endpoint.Model
	var shown ollamaModel
	if err := c.call(ctx, "/api/show", fields{"model": name}, &shown); err != nil {
		return Info{}, err
	}
	if !shown.chats() {
		return Info{}, setupf("%s is not a chat model; pick another from `ollama list`", name)
	}
	var tags struct{ Models []ollamaModel }
	if err := c.call(ctx, "/api/tags", nil, &tags); err != nil {
		return Info{}, err
	}
	if shown.RemoteHost != "" && !c.endpoint.Remote() {
		return Info{}, setupf("Ollama forwards %s to %s, though its name looks local; to send your code there, use the model's name that ends in -cloud", name, shown.RemoteHost)
	}
	info := Info{Model: name, Architecture: shown.Details.Family}
	for _, m := range tags.Models {
		if strings.EqualFold(m.Name, name) || strings.EqualFold(m.Name, name+":latest") {
			info.Model, info.Digest = m.Name, m.Digest
		}
	}
	return info, nil
}

func (ollama) traits(ctx context.Context, c *Client) Traits {
	var m ollamaModel
	_ = c.fetch(ctx, "/api/show", fields{"model": c.endpoint.Model}, &m) // a chat will report the error
	return Traits{
		Parameters: m.Info.Parameters, AtOnce: 1, Fills: slices.Contains(m.Capabilities, "insert"),
		CallsTools: slices.Contains(m.Capabilities, "tools"), Reasons: slices.Contains(m.Capabilities, "thinking"),
	}
}
