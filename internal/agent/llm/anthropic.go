package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
)

type anthropic struct{}

// cachePoint has Anthropic keep the prompt up to here, so that a later request which only adds to it costs less.
var cachePoint = fields{"type": "ephemeral"}

func (anthropic) request(e Endpoint, r Request) (string, fields) {
	body := sampling(e, r)
	body.drop("seed", "stop")
	// The API refuses a stop sequence of only whitespace. The reply is cut at one all the same.
	if stop := slices.DeleteFunc(slices.Clone(r.Stop), func(s string) bool { return strings.TrimSpace(s) == "" }); len(stop) > 0 {
		body["stop_sequences"] = stop
	}
	body["model"], body["messages"] = e.Model, anthropicMessages(r)
	body["stream"], body["max_tokens"] = true, r.MaxTokens
	if r.System != "" {
		body["system"] = []fields{{"type": "text", "text": r.System, "cache_control": cachePoint}}
	}
	if r.Tools != nil {
		var tools []fields
		for _, t := range r.Tools {
			tools = append(tools, fields{"name": t.Name, "description": t.Description, "input_schema": t.Parameters})
		}
		if body["tools"] = tools; r.NoCalls {
			body["tool_choice"] = fields{"type": "none"}
		}
	}
	if r.Schema != nil {
		body["output_config"] = fields{"format": fields{"type": "json_schema", "schema": schemaFor(e, r.Schema)}}
	}
	return "/v1/messages", body
}

func anthropicMessages(r Request) (out []fields) {
	var ends []fields // the last block of each user message
	for _, m := range r.turns() {
		blocks := readCarried(m).Blocks
		if strings.TrimSpace(m.Text) != "" {
			blocks = append(blocks, fields{"type": "text", "text": m.Text})
		}
		var results []fields
		for _, call := range m.Calls {
			blocks = append(blocks, fields{"type": "tool_use", "id": call.ID, "name": call.Name, "input": arguments(call)})
			results = append(results, fields{"type": "tool_result", "tool_use_id": call.ID, "content": call.Result, "is_error": call.Failed})
		}
		out = append(out, fields{"role": m.Role, "content": blocks})
		if results != nil {
			out, ends = append(out, fields{"role": "user", "content": results}), append(ends, results[len(results)-1])
		} else if m.Role == "user" && blocks != nil {
			ends = append(ends, blocks[len(blocks)-1])
		}
	}
	// The last point stores this prompt. The one before finds the previous prompt, however many blocks lie between.
	for _, block := range ends[max(len(ends)-2, 0):] {
		block["cache_control"] = cachePoint
	}
	return out
}

type anthropicUsage struct {
	Input      *int `json:"input_tokens"`
	CacheWrite int  `json:"cache_creation_input_tokens"`
	CacheRead  int  `json:"cache_read_input_tokens"`
	Output     *int `json:"output_tokens"`
}

func (anthropic) decode(event []byte, s *stream) error {
	var e struct {
		Type    string
		Index   int
		Message struct {
			Model string
			Usage anthropicUsage
		}
		Block struct {
			Type, ID, Name, Data, Text string
			Input                      json.RawMessage
		} `json:"content_block"`
		Delta struct {
			Text, Thinking, Signature string
			JSON                      string `json:"partial_json"`
			Reason                    string `json:"stop_reason"`
		}
		Usage anthropicUsage
	}
	if err := json.Unmarshal(event, &e); err != nil {
		return garbled(err)
	}
	s.model = cmp.Or(e.Message.Model, s.model)
	d := s.draft(0)
	s.add(d, e.Block.Text+e.Delta.Text, e.Delta.Thinking+e.Delta.Signature+e.Block.Data)
	switch b := e.Block; {
	case b.Type == "tool_use":
		s.addCall(d, e.Index, b.ID, b.Name, strings.TrimPrefix(string(b.Input), "{}"))
	case b.Type == "thinking":
		d.reasoned, d.blocks = true, append(d.blocks, fields{"type": b.Type, "thinking": "", "signature": ""})
	case b.Type == "redacted_thinking":
		d.blocks = append(d.blocks, fields{"type": b.Type, "data": b.Data})
	case e.Delta.JSON != "":
		s.addCall(d, e.Index, "", "", e.Delta.JSON)
	case d.blocks != nil:
		d.blocks[len(d.blocks)-1].extend("thinking", e.Delta.Thinking)
		d.blocks[len(d.blocks)-1].extend("signature", e.Delta.Signature)
	}
	u := cmp.Or(e.Usage, e.Message.Usage) // running totals, not increments
	if u.Input != nil {
		s.usage.InputTokens, s.cacheRead, s.cacheWrite = new(*u.Input+u.CacheWrite+u.CacheRead), u.CacheRead, u.CacheWrite
	}
	s.usage.OutputTokens = cmp.Or(u.Output, s.usage.OutputTokens)
	switch e.Delta.Reason {
	case "max_tokens", "model_context_window_exceeded":
		d.truncated = true
	case "refusal":
		return filtered()
	}
	if e.Type == "message_stop" {
		s.close()
	}
	return nil
}

func (anthropic) traits(context.Context, *Client) Traits { return Traits{CallsTools: true, AtOnce: 1} }

func (anthropic) check(ctx context.Context, c *Client) (Info, error) {
	var m struct{ ID string }
	err := c.call(ctx, "/v1/models/"+c.endpoint.Model, nil, &m)
	// An alias resolves to a dated snapshot, which is the version.
	return Info{Model: m.ID, Digest: m.ID}, err
}
