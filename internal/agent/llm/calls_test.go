package llm

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"agentschool/internal/config"
	"agentschool/model"
)

// Whole conversations through each API are tested in package cli. These are the servers' oddities.

func withTools(r Request) Request {
	r.Tools = []Tool{{Name: "read", Parameters: []byte(`{}`)}}
	return r
}

func TestCallsThatShareAnIndexOrLackAnID(t *testing.T) {
	called := func(calls string) string { return `{"choices":[{"delta":{"tool_calls":[` + calls + `]}}]}` }
	s := serve(t, answer{status: 404}, sse(
		called(`{"id":"a","function":{"name":"read","arguments":{"path":"x"}},"extra_content":{"signed":1}}`),
		called(`{"id":"b","function":{"name":"read","arguments":"{\"pa"}},{"index":1,"function":{"name":"test"}}`), "[DONE]"))
	client := s.client(t, Endpoint{Provider: "openai", Model: "m"})
	req := withTools(hello)
	reply, err := client.Chat(t.Context(), req, nil)
	must(t, err)
	want(t, "calls", fmt.Sprint(reply.Calls[0].Arguments, reply.Calls[1].Arguments, reply.Calls[2].Arguments, len(reply.Calls[2].ID)), `{"path":"x"}{"pa{}9`)

	req.Messages = append(req.Messages, Message{Role: "assistant", Calls: reply.Calls[:2], Reasoning: reply.Reasoning})
	_, err = client.Chat(t.Context(), req, nil)
	must(t, err)
	sent := toJSON(s.got[2].body["messages"])
	want(t, sent, strings.Contains(sent, `"extra_content":{"signed":1}`) && strings.Contains(sent, `{"arguments":"{}","name":"read"},"id":"b"`), true)
}

func TestAServerThatRefusesToolsIsNotOfferedThemAgain(t *testing.T) {
	for _, refusal := range []answer{
		{status: 500, body: `{"error":{"message":"tools param requires --jinja flag"}}`},
		{status: 400, body: `{"object":"error","message":"\"auto\" tool choice requires --enable-auto-tool-choice"}`},
		{status: 404, body: `{"error":{"message":"No endpoints found that support tool use."}}`},
	} {
		s := serve(t, answer{status: 404}, refusal)
		client := s.client(t, Endpoint{Provider: "openai", Model: "m"})
		for range 2 {
			_, err := client.Chat(t.Context(), withTools(hello), nil)
			want(t, refusal.body, errors.Is(err, ErrNoTools), true)
		}
		want(t, "requests", len(s.got), 2)
	}
}

func TestWithoutToolsCallsBecomeTextAndRolesAlternate(t *testing.T) {
	r := Request{Messages: []Message{
		{Role: "user", Text: "Fix it."},
		{Role: "assistant", Calls: []model.ToolCall{{ID: "a", Name: "read", Arguments: `{"path":"x"}`, Subject: "x", Result: "code"}}},
		{Role: "user", Text: "Again."},
	}}
	want(t, "turns", toJSON(r.turns()[1:]), toJSON([]Message{
		{Role: "assistant", Text: "\n" + `{"name": "read", "arguments": {"path":"x"}}`}, {Role: "user", Text: "Result of read x:\ncode\n\nAgain."},
	}))
}

func TestOpenAIItselfIsAskedThroughResponses(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "")
	client := NewPool().Client(Endpoint{Provider: "openai", Model: "m", Seed: new(1)})
	path, body := client.protocol(hello).request(client.endpoint, client.withCap(hello))
	want(t, "request", path+toJSON(body), `/responses{"include":["reasoning.encrypted_content"],"input":[{"content":"Say hello.","role":"user"}],`+
		`"max_output_tokens":25024,"model":"m","store":false,"stream":true}`)
}

func TestResponsesThatEndEarly(t *testing.T) {
	redirect := answer{status: 404, body: `{"error":"This model is only supported in v1/responses"}`}
	s := serve(t, redirect,
		sse(`{"type":"response.failed","response":{"error":{"code":"server_error","message":"oops"}}}`),
		sse(`{"type":"response.incomplete","response":{"status":"incomplete","output":[{"type":"reasoning"}],"incomplete_details":{"reason":"max_output_tokens"}}}`),
		answer{body: `{"object":"response","status":"completed","error":null,"output":[{"type":"message","content":[{"text":"hi"}]}]}`})
	reply, err := s.chat(t, "openai", hello)
	must(t, err)
	want(t, "reply", fmt.Sprint(reply.Text, " ", s.got[3].route, " ", s.got[3].body["max_output_tokens"]), "hi POST /responses 25024")
}

func TestAnthropicsCacheIsPricedAsItCharges(t *testing.T) {
	s := serve(t, sse(`{"type":"message_start","message":{"usage":{"input_tokens":0,"cache_read_input_tokens":10000000,"cache_creation_input_tokens":4000000,"output_tokens":0}}}`,
		`{"type":"message_stop"}`))
	reply, err := s.client(t, Endpoint{Provider: "anthropic", Model: "m", Price: &config.Price{Input: 1}}).Chat(t.Context(), hello, nil)
	must(t, err)
	want(t, "cost", *reply.Usage.CostUSD, 6)
}
