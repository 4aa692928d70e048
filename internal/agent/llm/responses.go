package llm

import (
	"cmp"
	"encoding/json"

	"agentschool/model"
)

// responses implements OpenAI's Responses API. It has OpenAI store nothing, so each request holds the whole
// conversation, with the reasoning in encrypted form.
type responses struct{}

// minResponseTokens is the lowest cap that the API takes.
const minResponseTokens = 16

func (responses) request(e Endpoint, r Request) (string, fields) {
	body := sampling(e, r)
	body.drop("seed", "stop")
	body["model"], body["input"], body["max_output_tokens"] = e.Model, responseInput(r), max(r.MaxTokens, minResponseTokens)
	body["stream"], body["store"], body["include"] = true, false, []string{"reasoning.encrypted_content"}
	if r.System != "" {
		body["instructions"] = r.System
	}
	// Strict mode would refuse optional properties.
	if r.Tools != nil {
		var tools []fields
		for _, t := range r.Tools {
			tools = append(tools, fields{"type": "function", "name": t.Name, "description": t.Description, "parameters": t.Parameters, "strict": false})
		}
		if body["tools"] = tools; r.NoCalls {
			body["tool_choice"] = "none"
		}
	}
	if r.Schema != nil {
		body["text"] = fields{"format": fields{"type": "json_schema", "name": "reply", "schema": r.Schema, "strict": false}}
	}
	return "/responses", body
}

func responseInput(r Request) (items []fields) {
	for _, m := range r.turns() {
		// OpenAI refuses reasoning that is not followed by the very items that followed it in the reply.
		if output := readCarried(m).Blocks; output != nil {
			items = append(items, output...)
		} else {
			items = append(items, plainItems(m)...)
		}
		for _, call := range m.Calls {
			items = append(items, fields{"type": "function_call_output", "call_id": call.ID, "output": call.Result})
		}
	}
	return items
}

func plainItems(m Message) (items []fields) {
	if m.Text != "" {
		items = append(items, fields{"role": m.Role, "content": m.Text})
	}
	for _, call := range m.Calls {
		items = append(items, fields{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": string(arguments(call))})
	}
	return items
}

type responseItem struct {
	Type, Name, Arguments string
	CallID                string `json:"call_id"`
	Content               []struct{ Text, Refusal string }
}

type response struct {
	Model, Status string
	Output        []json.RawMessage
	Error         json.RawMessage
	Incomplete    struct{ Reason string } `json:"incomplete_details"`
	Usage         struct {
		Input  *int         `json:"input_tokens"`
		Output *int         `json:"output_tokens"`
		Wrote  tokenDetails `json:"output_tokens_details"`
	}
}

func (responses) decode(event []byte, s *stream) error {
	var e struct {
		Type, Object, Delta string
		Item                json.RawMessage
		Response            response
	}
	if err := json.Unmarshal(event, &e); err != nil {
		return garbled(err)
	}
	if e.Object == "response" && json.Unmarshal(event, &e.Response) == nil { // the server does not stream
		e.Type = "response." + e.Response.Status
	}
	switch d := s.draft(0); e.Type {
	case "response.output_text.delta", "response.refusal.delta":
		s.add(d, e.Delta, "")
	case "response.reasoning_text.delta", "response.reasoning_summary_text.delta":
		s.add(d, "", e.Delta)
	case "response.function_call_arguments.delta":
		s.pieces, s.size = s.pieces+1, s.size+len(e.Delta)
	case "response.output_item.done":
		addItem(s, d, e.Item)
	case "error":
		return parseAPIError(0, event)
	case "response.failed":
		return parseAPIError(0, e.Response.Error)
	case "response.completed", "response.incomplete":
		return e.Response.end(s, d)
	}
	return nil
}

func addItem(s *stream, d *draft, raw json.RawMessage) {
	var item responseItem
	var whole fields
	if json.Unmarshal(raw, &item) != nil || json.Unmarshal(raw, &whole) != nil {
		return
	}
	d.blocks = append(d.blocks, whole)
	switch item.Type {
	case "function_call":
		s.addCall(d, len(d.calls), item.CallID, item.Name, item.Arguments)
	case "reasoning":
		d.reasoned = true
	case "message":
		if d.text.Len() == 0 { // it was not streamed
			for _, part := range item.Content {
				s.add(d, part.Text+part.Refusal, "")
			}
		}
	}
}

func (r response) end(s *stream, d *draft) error {
	s.model, s.reasoned = cmp.Or(r.Model, s.model), r.Usage.Wrote.Reasoning > 0
	s.usage = model.Usage{InputTokens: r.Usage.Input, OutputTokens: r.Usage.Output}
	if r.Incomplete.Reason == "content_filter" {
		return filtered()
	}
	if d.blocks == nil { // they were not streamed
		for _, item := range r.Output {
			addItem(s, d, item)
		}
	}
	s.finish(d, r.Status == "incomplete")
	s.close()
	return nil
}
