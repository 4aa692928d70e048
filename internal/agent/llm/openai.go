package llm

import (
	"cmp"
	"encoding/json"

	"agentschool/model"
)

// openAI implements Chat Completions, for OpenAI or any compatible server.
type openAI struct{}

func (openAI) request(e Endpoint, r Request) (string, fields) {
	if r.Schema != nil && r.NoCalls {
		r.Tools = nil
	}
	body := sampling(e, r)
	body["model"], body["messages"] = e.Model, openAIMessages(r)
	body["stream"], body["stream_options"] = true, fields{"include_usage": true}
	// Compatible servers get max_tokens, because many ignore max_completion_tokens and would leave the reply unlimited.
	limit := "max_tokens"
	if e.Provider == "openai" && e.Hosted() {
		limit = "max_completion_tokens"
	}
	body[limit] = r.MaxTokens
	if r.choices > 1 {
		body["n"] = r.choices
	}
	switch {
	case r.Tools != nil: // a local server's grammar for the schema would leave no way to call a tool
		if body["tools"] = functions(r.Tools); r.NoCalls {
			body["tool_choice"] = "none"
		}
	case r.Schema != nil:
		body["response_format"] = fields{"type": "json_schema", "json_schema": fields{"name": "reply", "schema": schemaFor(e, r.Schema)}}
	}
	return "/chat/completions", body
}

// functions lists tools in the form that Chat Completions and Ollama share.
func functions(tools []Tool) (out []fields) {
	for _, t := range tools {
		out = append(out, fields{"type": "function", "function": t})
	}
	return out
}

func openAIMessages(r Request) []fields {
	out := systemMessage(r)
	for _, m := range r.turns() {
		message, kept := fields{"role": m.Role, "content": m.Text}, readCarried(m)
		if out = append(out, message); m.Calls == nil {
			continue
		}
		var calls []fields
		for _, call := range m.Calls {
			f := fields{"id": call.ID, "type": "function", "function": fields{"name": call.Name, "arguments": string(arguments(call))}}
			if extra, ok := kept.Signatures[call.ID]; ok {
				f["extra_content"] = extra
			}
			calls = append(calls, f)
			out = append(out, fields{"role": "tool", "tool_call_id": call.ID, "content": call.Result})
		}
		message["tool_calls"] = calls
		if kept.Text != "" {
			message["reasoning_content"] = kept.Text
		}
		if kept.Blocks != nil {
			message["reasoning_details"] = kept.Blocks
		}
	}
	return out
}

type openAIMessage struct {
	Content          openAIContent
	Refusal          string
	Reasoning        string
	ReasoningContent string   `json:"reasoning_content"`
	ReasoningDetails []fields `json:"reasoning_details"` // OpenRouter
	Calls            []struct {
		Index    int
		ID       string
		Function struct {
			Name      string
			Arguments json.RawMessage
		}
		Extra json.RawMessage `json:"extra_content"` // Gemini's signature of its reasoning
	} `json:"tool_calls"`
}

func (m openAIMessage) addTo(s *stream, d *draft) {
	s.add(d, m.Content.text+m.Refusal, cmp.Or(m.Reasoning, m.ReasoningContent, m.Content.thinking))
	d.thinking.WriteString(m.ReasoningContent)
	for _, detail := range m.ReasoningDetails {
		d.addDetail(detail)
	}
	for _, c := range m.Calls {
		call := s.addCall(d, c.Index, c.ID, c.Function.Name, argumentText(c.Function.Arguments))
		if c.Extra != nil {
			call.signature = c.Extra
		}
	}
}

// addDetail joins the pieces in which OpenRouter streams one block of reasoning, as it wants them back whole.
func (d *draft) addDetail(piece fields) {
	d.reasoned = true
	n := len(d.blocks)
	if kind, _ := piece["type"].(string); n == 0 || kind == "reasoning.encrypted" || d.blocks[n-1]["type"] != kind {
		d.blocks = append(d.blocks, piece)
		return
	}
	for _, name := range []string{"text", "summary", "signature"} {
		text, _ := piece[name].(string)
		d.blocks[n-1].extend(name, text)
	}
}

// openAIContent is a string, or Mistral's list of text and thinking parts.
type openAIContent struct{ text, thinking string }

func (c *openAIContent) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text     string
		Thinking json.RawMessage
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.text)
	}
	for _, p := range parts {
		c.text += p.Text
		c.thinking += string(p.Thinking)
	}
	return nil
}

func (openAI) decode(event []byte, s *stream) error {
	if string(event) == "[DONE]" {
		s.close()
		return nil
	}
	var e struct {
		Model   string
		Choices []struct {
			Index          int
			Delta, Message openAIMessage
			Reason         string `json:"finish_reason"`
			Error          json.RawMessage
		}
		Usage *struct {
			Input  *int `json:"prompt_tokens"`
			Output *int `json:"completion_tokens"`
			Cost   any
			Read   tokenDetails `json:"prompt_tokens_details"`
			Wrote  tokenDetails `json:"completion_tokens_details"`
		}
		Timings *llamaTimings
	}
	if err := json.Unmarshal(event, &e); err != nil {
		return garbled(err)
	}
	s.model = cmp.Or(e.Model, s.model)
	e.Timings.addTo(s)
	if u := e.Usage; u != nil {
		usage := model.Usage{InputTokens: u.Input, OutputTokens: u.Output}
		if e.Timings != nil && s.req.choices > 1 { // llama-server counts each choice by itself
			usage = usage.Add(model.Usage{OutputTokens: s.usage.OutputTokens})
		}
		if cost, ok := u.Cost.(float64); ok {
			usage.CostUSD = &cost
		}
		s.usage, s.cacheRead, s.reasoned = usage, u.Read.Cached, u.Wrote.Reasoning > 0
	}
	for _, choice := range e.Choices {
		d := s.draft(choice.Index)
		choice.Delta.addTo(s, d)
		if choice.Delta.Content == (openAIContent{}) && choice.Delta.Calls == nil {
			choice.Message.addTo(s, d)
		}
		switch choice.Reason {
		case "":
		case "error":
			return parseAPIError(0, choice.Error)
		case "content_filter":
			return filtered()
		default:
			s.finish(d, choice.Reason == "length")
		}
	}
	return nil
}

type tokenDetails struct {
	Cached    int `json:"cached_tokens"`
	Reasoning int `json:"reasoning_tokens"`
}

// filtered is the error for a reply that the provider's content filter withheld. That is not a failure of the model.
func filtered() error {
	return failf(nil, "the provider's content filter stopped the reply; reword the task or use another model")
}
