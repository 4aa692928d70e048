package llm

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestAReplyHasACap(t *testing.T) {
	cutOff := func(event string) answer { return sse(event, `{"choices":[{"finish_reason":"length"}]}`, "[DONE]") }
	for _, c := range []struct {
		name          string
		window, asked int
		first         answer
		caps, text    string
	}{
		{"a loop, in an unknown window", 0, 0, cutOff(delta("loop")), "[4096]", "loop"},
		{"a quarter of the window", 32768, 0, says("a"), "[8192]", "a"},
		{"a small window", 2048, 0, says("a"), "[1024]", "a"},
		{"reasoning in tags", 0, 0, cutOff(delta("<think>so")), "[4096 29096]", "second"},
		{"reasoning apart", 0, 0, cutOff(`{"choices":[{"delta":{"reasoning":"so"}}]}`), "[4096 29096]", "second"},
		{"hidden reasoning", 0, 0, cutOff(delta("")), "[4096 29096]", "second"},
		{"reasoning refused at the cap", 0, 0, answer{status: 400, body: `{"error":"Could not finish the message because max_tokens was reached"}`}, "[4096 29096]", "second"},
		{"reasoning in a small window", 8192, 0, cutOff(delta("<think>so")), "[2048 8192]", "second"},
		{"reasoning on top of the caller's cap", 0, 50, cutOff(delta("<think>so")), "[50 25050]", "second"},
		{"more than the window has left", 0, 0, answer{status: 400, body: `{"error":"This model's maximum context length is 4096 tokens. You requested 4116 (20 in the messages, 4096 in the completion)."}`}, "[4096 2048]", "second"},
	} {
		s := serve(t, c.first, says("second"))
		reply, err := s.client(t, Endpoint{Provider: "openai", Model: "m", Window: c.window}).Chat(t.Context(), ask("Hi", c.asked), nil)
		must(t, err)
		var caps []any
		for _, got := range s.got {
			caps = append(caps, got.body["max_tokens"])
		}
		want(t, c.name+": caps", fmt.Sprint(caps), c.caps)
		want(t, c.name+": text", reply.Text, c.text)
	}
}

func TestTheUsersCapIsNeverRaised(t *testing.T) {
	s := serve(t, sse(delta("<think>so"), `{"choices":[{"finish_reason":"length"}]}`, "[DONE]"))
	reply, err := s.client(t, Endpoint{Provider: "openai", Model: "m", MaxTokens: 300}).Chat(t.Context(), hello, nil)
	must(t, err)
	want(t, "requests and cap", fmt.Sprint(len(s.got), s.got[0].body["max_tokens"], reply.Truncated), "1 300 true")
}

func TestAModelThatHasReasonedGetsRoomAtOnce(t *testing.T) {
	s := serve(t, says("<think>so</think>a"))
	client := s.client(t, Endpoint{Provider: "openai", Model: "m"})
	for range 2 {
		_, err := client.Chat(t.Context(), hello, nil)
		must(t, err)
	}
	want(t, "caps", fmt.Sprint(s.got[0].body["max_tokens"], s.got[1].body["max_tokens"]), "24 25024")
}

func TestAServerThatIgnoresTheCapIsCutOff(t *testing.T) {
	url := listen(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprintf(w, "data: %s\n\n", delta(strings.Repeat("again ", 1000)))
		}
	})
	reply, err := NewPool().Client(Endpoint{Provider: "openai", Model: "m", BaseURL: url}).Chat(t.Context(), hello, nil)
	must(t, err)
	want(t, "size", len(reply.Text), maxReplyBytes(hello))
	want(t, "truncated", reply.Truncated, true)
}

func TestAnthropicGetsNoLimitsInASchema(t *testing.T) {
	const schema = `{"maxItems": 2, "minimum": 0, "properties": {"z": {"type": "string", "maxLength": 9}, "maximum": {"minItems": 3}}}`
	want(t, "Anthropic", string(schemaFor(Endpoint{Provider: "anthropic"}, []byte(schema))), `{"properties":{"z":{"type":"string"},"maximum":{}}}`)
	want(t, "Ollama", string(schemaFor(Endpoint{Provider: "ollama"}, []byte(schema))), schema)
}
