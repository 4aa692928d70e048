package llmtest

import (
	"encoding/json"
	"fmt"
)

func callID(step, i int) string { return fmt.Sprintf("call_%d_%d", step, i) }

func thought(step int) string { return fmt.Sprint("thought-", step) }

// halves splits a call's arguments, as a stream does.
func (c Call) halves() (first, second string) {
	data, _ := json.Marshal(c.Arguments) // strings, numbers and maps always encode
	if c.Arguments == nil {
		data = []byte("{}")
	}
	return string(data[:len(data)/2]), string(data[len(data)/2:])
}

func ollamaEvents(n int, s Step) []object {
	events := []object{{"message": object{"thinking": thought(n)}}, {"message": object{"content": s.Text}}}
	for i, c := range s.Calls {
		first, second := c.halves()
		function := object{"index": i, "name": c.Name, "arguments": json.RawMessage(first + second)}
		events = append(events, object{"message": object{"tool_calls": []object{{"id": callID(n, i), "function": function}}}})
	}
	return append(events, object{"done": true, "done_reason": "stop", "prompt_eval_count": 10, "eval_count": 1})
}

func chatEvents(n int, s Step) []object {
	delta := func(d object) object { return object{"choices": []object{{"index": 0, "delta": d}}} }
	events := []object{delta(object{"reasoning_content": thought(n)}), delta(object{"content": s.Text})}
	for i, c := range s.Calls {
		first, second := c.halves()
		events = append(events,
			delta(object{"tool_calls": []object{{"index": i, "id": callID(n, i), "type": "function", "function": object{"name": c.Name, "arguments": first}}}}),
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": second}}}}))
	}
	return append(events, object{"choices": []object{{"index": 0, "finish_reason": "stop"}}},
		object{"choices": []object{}, "usage": object{"prompt_tokens": 10, "completion_tokens": 1}})
}

func responsesEvents(n int, s Step) (events []object) {
	items := []object{{"type": "reasoning", "id": "rs", "summary": []object{}, "encrypted_content": thought(n)}}
	if s.Text != "" {
		events = append(events, object{"type": "response.output_text.delta", "delta": s.Text})
		items = append(items, object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": s.Text}}})
	}
	for i, c := range s.Calls {
		first, second := c.halves()
		events = append(events, object{"type": "response.function_call_arguments.delta", "delta": first + second})
		items = append(items, object{"type": "function_call", "id": "fc", "call_id": callID(n, i), "name": c.Name, "arguments": first + second})
	}
	for _, item := range items {
		events = append(events, object{"type": "response.output_item.done", "item": item})
	}
	return append(events, object{"type": "response.completed", "response": object{
		"status": "completed", "error": nil, "output": items, "usage": object{"input_tokens": 10, "output_tokens": 1},
	}})
}

func anthropicEvents(n int, s Step) []object {
	events := []object{{"type": "message_start", "message": object{"usage": object{"input_tokens": 10}}}}
	index := 0
	block := func(start object, deltas ...object) {
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": start})
		for _, d := range deltas {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": d})
		}
		events, index = append(events, object{"type": "content_block_stop", "index": index}), index+1
	}
	block(object{"type": "thinking", "thinking": ""}, object{"type": "signature_delta", "signature": thought(n)})
	block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": s.Text})
	for i, c := range s.Calls {
		first, second := c.halves()
		block(object{"type": "tool_use", "id": callID(n, i), "name": c.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": first}, object{"type": "input_json_delta", "partial_json": second})
	}
	return append(events, object{"type": "message_delta", "delta": object{"stop_reason": "end_turn"}, "usage": object{"output_tokens": 1}},
		object{"type": "message_stop"})
}
