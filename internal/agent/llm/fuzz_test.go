package llm

import (
	"slices"
	"strings"
	"testing"

	"agentschool/model"
)

// FuzzEvents checks that no server can make a reply larger than its limit, or a tool call without an id.
func FuzzEvents(f *testing.F) {
	f.Add(`{"choices":[{"index":0,"delta":{"content":"<think>a</think>b","tool_calls":[{"index":0,"id":"c","function":{"name":"read","arguments":"{"}}]}}]}
{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":3,"completion_tokens":2}}`)
	f.Add(`{"type":"message_start","message":{"usage":{"input_tokens":3,"cache_read_input_tokens":1}}}
{"type":"content_block_start","index":0,"content_block":{"type":"thinking"}}
{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"s"}}
{"type":"message_delta","delta":{"stop_reason":"max_tokens"},"usage":{"output_tokens":2}}`)
	f.Add(`{"type":"response.output_text.delta","delta":"<|channel|>analysis<|message|>a"}
{"type":"response.output_item.done","item":{"type":"function_call","call_id":"c","name":"run","arguments":"{}"}}
{"type":"response.completed","response":{"usage":{"input_tokens":3,"output_tokens":2}}}`)
	f.Add(`{"message":{"content":"a","tool_calls":[{"function":{"name":"list","arguments":{}}}]},"done":true,"eval_count":1}
{"content":"a","index":1,"stop":true,"tokens_predicted":1}`)
	f.Fuzz(func(t *testing.T, events string) {
		for _, api := range []protocol{anthropic{}, llamaFill{}, ollama{}, openAI{}, responses{}} {
			s := &stream{req: Request{MaxTokens: 8, choices: 2}}
			for event := range strings.Lines(events) {
				if api.decode([]byte(event), s) != nil || s.closed || s.cutIfOversized() {
					break
				}
			}
			reply := s.reply(s.draft(0))
			if len(reply.Text) > maxReplyBytes(s.req) || slices.ContainsFunc(reply.Calls, func(c model.ToolCall) bool { return c.ID == "" }) {
				t.Errorf("%T gave %+v", api, reply)
			}
		}
	})
}
