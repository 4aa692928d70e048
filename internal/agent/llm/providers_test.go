package llm

import (
	"strings"
	"testing"
)

// The hosted APIs' answers here follow their documentation; they are not recordings.

func TestUnsetSamplingIsNotSent(t *testing.T) {
	for name, dialect := range dialects {
		_, body := dialect.request(Endpoint{Provider: name, Model: "m"}, hello)
		text := toJSON(body)
		want(t, text, strings.Contains(text, "temperature") || strings.Contains(text, "seed"), false)
	}
}

func TestOpenAIItselfGetsTheNewerLimit(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "")
	_, body := openAI{}.request(Endpoint{Provider: "openai", Model: "m"}, hello)
	want(t, "limits", [2]any{body["max_completion_tokens"], body["max_tokens"]}, [2]any{24, nil})
}

func TestAPromptBeyondTheWindowIsNotSent(t *testing.T) {
	s := serve(t, says("hi"))
	_, err := s.chat(t, "ollama", ask(strings.Repeat("word ", 10000), 0))
	wantError(t, err, ErrOverflow, "8192-token window")
	want(t, "requests", len(s.got), 0)
}

func TestStreamShapes(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	for name, c := range map[string]struct {
		answer answer
		text   string
	}{
		"comments and CRLF": {answer{body: ": waiting\r\n\r\nevent: chunk\r\ndata:" + delta("a") + "\r\n\r\ndata: [DONE]\r\n"}, "a"},
		"a long line":       {says(long), long},
		"finish, no DONE":   {sse(delta("a"), `{"error":null,"choices":[{"delta":{"content":null},"finish_reason":"stop"}]}`), "a"},
		"not streamed":      {answer{body: "{\n\"choices\":[{\"message\":{\"content\":\"a\"},\n\"finish_reason\":\"stop\"}]}"}, "a"},
		"parts":             {sse(`{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"text":"hm"}]},{"type":"text","text":"a"}]}}]}`, "[DONE]"), "a"},
		"reasoning":         {sse(`{"choices":[{"delta":{"reasoning":"hm"}}]}`, delta("a</think>"), "[DONE]"), "a</think>"},
		"reasoning_content": {sse(`{"choices":[{"delta":{"reasoning_content":"hm"}}]}`, delta("a</think>"), "[DONE]"), "a</think>"},
		"a split tag":       {sse(delta("<thi"), delta("nk>hm</th"), delta("ink>\n\na"), "[DONE]"), "a"},
	} {
		t.Run(name, func(t *testing.T) {
			reply, err := serve(t, c.answer).chat(t, "openai", hello)
			must(t, err)
			want(t, "text", reply.Text, c.text)
			want(t, "missing usage", reply.Usage.InputTokens, nil)
		})
	}
}

func TestABudgetSpentOnThinkingIsTruncation(t *testing.T) {
	reply, err := serve(t, answer{body: `{"message":{"thinking":"hm"}}` + "\n" + `{"done":true,"done_reason":"length"}`}).chat(t, "ollama", hello)
	must(t, err)
	want(t, "text", reply.Text, "")
	want(t, "truncated", reply.Truncated, true)
}

func TestOpenRouter(t *testing.T) {
	s := serve(t, sse(delta("hi"), `{"model":"qwen/qwen3-coder","choices":[],"usage":{"prompt_tokens":9,"completion_tokens":1,"cost":0.25}}`, "[DONE]"))
	reply, err := s.client(t, Endpoint{Provider: "openrouter", Model: "openrouter/auto"}).Chat(t.Context(), hello, nil)
	must(t, err)
	want(t, "cost", *reply.Usage.CostUSD, 0.25)
	want(t, "family", Family(reply.Model, ""), "qwen")
	want(t, "routing", toJSON(s.got[0].body["provider"]), `{"data_collection":"deny","zdr":true}`)
	want(t, "plugins", toJSON(s.got[0].body["plugins"]), `[{"enabled":false,"id":"context-compression"}]`)
}

var anthropicEvents = []string{
	`{"type":"message_start","message":{"model":"claude-x-1","usage":{"input_tokens":5,"cache_read_input_tokens":20,"output_tokens":1}}}`,
	`{"type":"ping"}`,
	`{"type":"content_block_delta","delta":{"type":"thinking_delta","thinking":"hm"}}`,
	`{"type":"content_block_delta","delta":{"type":"text_delta","text":"hi"}}`,
	`{"type":"message_delta","delta":{"stop_reason":"max_tokens"},"usage":{"output_tokens":7}}`,
	`{"type":"message_stop"}`,
}

func TestAnthropic(t *testing.T) {
	s := serve(t,
		sse(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`),
		sse(anthropicEvents[1:4]...),
		sse(anthropicEvents...))
	req := withSchema(ask("Hi", 0), `{}`)
	req.System = "Be brief."
	reply, err := s.client(t, Endpoint{Provider: "anthropic", Model: "claude-x", Seed: new(1), MaxTokens: 4096}).Chat(t.Context(), req, nil)
	must(t, err)
	want(t, "reply", [3]any{reply.Text, reply.Model, reply.Truncated}, [3]any{"hi", "claude-x-1", true})
	want(t, "usage", toJSON(reply.Usage), `{"input_tokens":25,"output_tokens":7,"cost_usd":null}`)
	got := s.got[2]
	want(t, "route", got.route, "POST /v1/messages")
	want(t, "key", got.header.Get("X-Api-Key"), testKey)
	want(t, "version", got.header.Get("Anthropic-Version"), "2023-06-01")
	want(t, "request", toJSON(got.body), `{"max_tokens":4096,"messages":[{"content":[{"cache_control":{"type":"ephemeral"},"text":"Hi","type":"text"}],"role":"user"}],"model":"claude-x",`+
		`"output_config":{"format":{"schema":{},"type":"json_schema"}},"stream":true,"system":[{"cache_control":{"type":"ephemeral"},"text":"Be brief.","type":"text"}]}`)
}

func TestCheck(t *testing.T) {
	list := answer{body: `{"data":[{"id":"m","max_model_len":4096}]}`}
	for _, c := range []struct {
		provider, model string
		answers         []answer
		info            Info
		part, last      string
	}{
		{"openai", "m", []answer{list}, Info{Model: "m"}, "", "GET /models"},
		{"openai", "m", []answer{{status: 404}, says("a")}, Info{Model: "m"}, "", "POST /chat/completions"},
		{"openai", "m", []answer{{status: 401}}, Info{}, "refused the key", "GET /models"},
		{"openrouter", "m:nitro", []answer{{body: "{}"}, list}, Info{Model: "m"}, "", "GET /models"},
		{"openrouter", "other", []answer{{body: "{}"}, list}, Info{}, "no model other", "GET /models"},
		{"openrouter", "m", []answer{{status: 401}}, Info{}, "refused the key", "GET /key"},
		{"anthropic", "m", []answer{{body: `{"id":"m-1"}`}}, Info{Model: "m-1", Digest: "m-1"}, "", "GET /v1/models/m"},
		{"ollama", "m", []answer{{body: `{"capabilities":["embedding"]}`}}, Info{}, "not a chat model", "POST /api/show"},
		{
			"ollama", "m",
			[]answer{{body: `{"remote_host":"https://ollama.com"}`}, {body: `{"models":[{"name":"m:latest","digest":"d"}]}`}},
			Info{}, "forwards m to https://ollama.com", "GET /api/tags",
		},
	} {
		t.Run(c.provider, func(t *testing.T) {
			s := serve(t, c.answers...)
			info, err := s.client(t, Endpoint{Provider: c.provider, Model: c.model}).Check(t.Context())
			if c.part == "" {
				must(t, err)
			} else {
				wantError(t, err, ErrSetup, c.part)
			}
			want(t, "info", info, c.info)
			want(t, "last request", s.got[len(s.got)-1].route, c.last)
		})
	}
}
