package agenttest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// reply is a tool call if it has a name, and otherwise text.
type reply struct {
	toolCall
	id          int
	model, text string
}

func (r reply) write(w http.ResponseWriter, path string) {
	var events []object
	var end string
	switch {
	case strings.HasSuffix(path, "/messages"):
		events = r.anthropic()
	case strings.HasSuffix(path, "/responses"):
		events = r.responses()
	case strings.HasSuffix(path, "/chat/completions"):
		events, end = r.chat(), "data: [DONE]\n\n"
	case strings.Contains(path, ":stream"):
		events = []object{r.gemini()}
	default:
		fmt.Fprint(w, encode(r.gemini()))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	fmt.Fprint(w, end)
}

func encode(value any) string {
	data, _ := json.Marshal(value) // only maps, slices, strings and numbers are passed
	return string(data)
}

func (r reply) named(prefix string) string { return fmt.Sprint(prefix, "_", r.id) }

func (r reply) anthropic() []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.name != "" {
		block = object{"type": "tool_use", "id": r.named("toolu"), "name": r.name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.args)}, "tool_use"
	}
	usage := object{"input_tokens": InputTokens - CachedTokens, "cache_read_input_tokens": CachedTokens, "cache_creation_input_tokens": 0, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": r.named("msg"), "type": "message", "role": "assistant", "model": r.model, "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}},
		{"type": "message_stop"},
	}
}

func (r reply) responses() []object {
	item := object{"type": "message", "role": "assistant", "id": r.named("msg"), "content": []object{{"type": "output_text", "text": r.text}}}
	if input, free := r.args.(string); free {
		item = object{"type": "custom_tool_call", "call_id": r.named("call"), "name": r.name, "input": input}
	} else if r.name != "" {
		item = object{"type": "function_call", "call_id": r.named("call"), "name": r.name, "arguments": encode(r.args)}
	}
	if r.namespace != "" {
		item["namespace"] = r.namespace
	}
	usage := object{
		"input_tokens": InputTokens, "input_tokens_details": object{"cached_tokens": CachedTokens},
		"output_tokens": OutputTokens, "output_tokens_details": object{"reasoning_tokens": 0}, "total_tokens": InputTokens + OutputTokens,
	}
	return []object{
		{"type": "response.created", "response": object{"id": r.named("resp")}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": object{"id": r.named("resp"), "usage": usage}},
	}
}

func (r reply) chat() []object {
	delta, stop := object{"content": r.text}, "stop"
	if r.name != "" {
		call := object{"index": 0, "id": r.named("call"), "type": "function", "function": object{"name": r.name, "arguments": encode(r.args)}}
		delta, stop = object{"tool_calls": []object{call}}, "tool_calls"
	}
	usage := object{"prompt_tokens": InputTokens, "prompt_tokens_details": object{"cached_tokens": CachedTokens}, "completion_tokens": OutputTokens}
	return []object{
		{"choices": []object{{"index": 0, "delta": delta}}},
		{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": stop}}, "usage": usage},
	}
}

func (r reply) gemini() object {
	part := object{"text": r.text}
	if r.name != "" {
		part = object{"functionCall": object{"name": r.name, "args": r.args}}
	}
	return object{
		"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": InputTokens, "cachedContentTokenCount": CachedTokens, "candidatesTokenCount": OutputTokens, "totalTokenCount": InputTokens + OutputTokens,
		},
	}
}
