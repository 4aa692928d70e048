package llm

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestPassingFaultsAreRetried(t *testing.T) {
	for name, first := range map[string]answer{
		"408":             {status: 408},
		"429":             {status: 429, body: `{"error":{"message":"slow down","code":"rate_limit_exceeded"}}`},
		"502":             {status: 502, body: "<html>Bad Gateway</html>"},
		"529":             {status: 529, body: `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`},
		"under 200":       {body: "{\n  \"error\": \"out of memory\"\n}"},
		"mid-stream":      sse(delta("half"), `{"error":{"code":502,"message":"upstream"}}`),
		"error as finish": sse(delta("half"), `{"choices":[{"finish_reason":"error"}]}`, "[DONE]"),
		"no ending":       sse(delta("half")),
		"cut in an event": {body: `data: {"choices":[{"del`},
		"empty":           {},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, first, says("whole"))
			reply, err := s.chat(t, "openai", hello)
			must(t, err)
			want(t, "text", reply.Text, "whole")
			want(t, "waits", len(s.waits), 1)
		})
	}
}

func TestLastingFaultsAreNotRetried(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		kind   error
		part   string
	}{
		{429, `{"error":{"message":"Quota","type":"insufficient_quota","code":"insufficient_quota"}}`, ErrSetup, "add credit"},
		{429, `{"type":"error","error":{"type":"rate_limit_error","message":"Capped","details":{"error_code":"enforced_spend_limit_reached"}}}`, ErrSetup, "add credit"},
		{400, `{"error":{"message":"Your credit balance is too low"}}`, ErrSetup, "add credit"},
		{200, `{"error":{"code":402,"message":"Insufficient credits"}}`, ErrSetup, "add credit"},
		{401, `{"error":{"message":"Incorrect key ` + testKey + `"}}`, ErrSetup, "TEST_KEY"},
		{403, `{"detail":"` + testKey + ` is barred"}`, ErrSetup, "[hidden] is barred"},
		{404, `{"error":{"message":"No endpoints found matching your data policy","code":404}}`, ErrSetup, "zero data retention"},
		{404, `{"type":"error","error":{"type":"not_found_error","message":"model: m"}}`, ErrSetup, "has no model m"},
		{404, "404 page not found", ErrSetup, "ends in /v1"},
		{200, `{"error":"Unexpected endpoint or method. (POST /chat/completions)"}`, ErrSetup, "ends in /v1"},
		{200, "<!doctype html>\n<p>Welcome", ErrSetup, "base_url"},
		{500, `{"error":"model requires more system memory (9 GiB) than is available"}`, ErrSetup, "smaller model"},
		{500, `{"error":{"code":500,"message":"too big","type":"exceed_context_size_error"}}`, ErrOverflow, "fewer files"},
		{200, `error: {"code":400,"message":"too big","type":"exceed_context_size_error"}`, ErrOverflow, "fewer files"},
		{400, `{"error":{"message":"prompt is too long: 300000 tokens > 200000 maximum"}}`, ErrOverflow, "fewer files"},
		{413, "", ErrOverflow, "fewer files"},
		{403, `{"error":{"code":403,"message":"Your input was flagged"}}`, nil, "flagged"},
		{400, `{"object":"error","message":"odd\n\u001b[2Jrequest","code":400}`, nil, "odd [2Jrequest"},
		{200, `data: {"choices":[{"finish_reason":"content_filter"}]}`, nil, "content filter"},
	} {
		t.Run(c.part, func(t *testing.T) {
			s := serve(t, answer{status: c.status, body: c.body})
			_, err := s.chat(t, "openai", hello)
			wantError(t, err, c.kind, c.part)
			want(t, "requests", len(s.got), 1)
		})
	}
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	s := serve(t, answer{status: 500, body: strings.Repeat("boom ", 1000)})
	_, err := s.chat(t, "ollama", hello)
	wantError(t, err, nil, "failed 5 times")
	want(t, "short", len(err.Error()) < 400, true)
	want(t, "waits", len(s.waits), 4)
	for i := 1; i < len(s.waits); i++ {
		want(t, "longer than the last wait", s.waits[i] > s.waits[i-1], true)
	}
}

func TestALoadingModelGetsMoreTime(t *testing.T) {
	s := serve(t, answer{status: 503, body: `{"error":{"message":"Loading model"}}`})
	_, err := s.chat(t, "openai", hello)
	wantError(t, err, nil, "failed 15 times")
}

func TestRetryAfter(t *testing.T) {
	busy := func(value string) answer { return answer{status: 429, header: http.Header{"Retry-After": {value}}} }
	s := serve(t, busy("40"), says("hi"))
	_, err := s.chat(t, "openai", hello)
	must(t, err)
	want(t, "wait", s.waits[0], 40*time.Second)

	for _, long := range []string{"3600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		s = serve(t, busy(long))
		_, err = s.chat(t, "openai", hello)
		wantError(t, err, nil, "try again in")
		want(t, "requests", len(s.got), 1)
	}
}

func TestARefusedFieldIsChangedOnce(t *testing.T) {
	for _, c := range []struct{ message, gone, added string }{
		{"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", "max_tokens", "max_completion_tokens"},
		{"'temperature' does not support 0 with this model.", "temperature", ""},
		{"Extra inputs are not permitted: seed", "seed", ""},
		{"Unknown field stream_options", "stream_options", ""},
		{"'response_format.type' must be 'text'", "response_format", ""},
	} {
		t.Run(c.message, func(t *testing.T) {
			refusal := answer{status: 400, body: toJSON(fields{"error": fields{"message": c.message}})}
			e := Endpoint{Provider: "openai", Model: "m", Temperature: new(0.0), Seed: new(7)}
			s := serve(t, refusal, says("hi"), refusal)
			_, err := s.client(t, e).Chat(t.Context(), withSchema(hello, `{}`), nil)
			must(t, err)
			expected := s.got[0].body
			if c.added != "" {
				expected[c.added] = expected[c.gone]
			}
			want(t, "sent at first", expected[c.gone] != nil, true)
			delete(expected, c.gone)
			want(t, "second request", toJSON(s.got[1].body), toJSON(expected))

			_, err = s.client(t, e).Chat(t.Context(), withSchema(hello, `{}`), nil)
			want(t, "fails when refused again", err != nil, true)
			want(t, "requests", len(s.got), 4)
		})
	}
}

func TestASchemaIsCappedAndDroppedWhenItLoopsOnWhitespace(t *testing.T) {
	used := `{"usage":{"completion_tokens":5}}`
	s := serve(t, sse(delta("{"+strings.Repeat("\n ", 50)), used, "[DONE]"), sse(delta("{}"), used, "[DONE]"))
	reply, err := s.chat(t, "openai", withSchema(ask("Hi", 0), `{}`))
	must(t, err)
	want(t, "text", reply.Text, "{}")
	want(t, "tokens of both", *reply.Usage.OutputTokens, 10)
	want[any](t, "cap", s.got[0].body["max_tokens"], float64(unknownWindowTokens))
	want(t, "schema", s.got[1].body["response_format"], nil)
}
