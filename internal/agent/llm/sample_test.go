package llm

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// The events of llama-server here are shortened from a real one's.
var llamaTraits = []answer{
	{body: `{"data":[{"id":"m","owned_by":"llamacpp"}]}`},
	{body: `{"total_slots":2,"default_generation_settings":{"n_ctx":4096},"chat_template_caps":{"supports_tool_calls":false}}`},
	{body: `{"data":[{"id":"m","owned_by":"llamacpp","meta":{"n_params":2533539840}}]}`},
	{body: `{"content":"a"}`},
}

func choice(index int, text string) string {
	return fmt.Sprintf(`{"choices":[{"index":%d,"delta":{"content":%q},"finish_reason":"stop"}]}`, index, text)
}

func sampleAll(t *testing.T, c *Client, req Request, n int) (texts []string, usage string) {
	t.Helper()
	spent, err := c.Sample(t.Context(), req, n, func(r Reply) bool {
		texts = append(texts, r.Text)
		return true
	})
	must(t, err)
	return texts, toJSON(spent)
}

func TestLlamaServerGivesCandidatesTogether(t *testing.T) {
	const used = `{"usage":{"prompt_tokens":66,"completion_tokens":2},"timings":{"prompt_n":66,"prompt_ms":660,"predicted_n":2,"predicted_ms":100}}`
	s := serve(t, slices.Concat(llamaTraits, []answer{sse(choice(1, "b"), used, choice(0, "a;z"), used, "[DONE]"), sse(choice(0, "c"), used, "[DONE]")})...)
	c := s.client(t, Endpoint{Provider: "openai", Model: "m", BaseURL: "/v1"})
	req := hello
	req.Stop, req.Temperature, req.Seed = []string{";"}, new(0.8), new(5)
	texts, usage := sampleAll(t, c, req, 3)
	want(t, "candidates", fmt.Sprint(texts), "[b a c]")
	want(t, "usage", usage, `{"input_tokens":132,"output_tokens":6,"cost_usd":null}`)
	first, second := s.got[4].body, s.got[5].body
	want(t, "requests", fmt.Sprint(first["n"], first["seed"], first["stop"], first["temperature"], second["n"], second["seed"]), "2 5 [;] 0.8 <nil> 7")
	want(t, "traits", c.Traits(t.Context()), Traits{Parameters: 2533539840, Window: 4096, AtOnce: 2, Fills: true, ReadSpeed: 100, WriteSpeed: 20})
	want(t, "routes", s.got[1].route+" "+s.got[3].route, "GET /props POST /infill")
}

func TestCandidatesComeOneByOneWhereNIsIgnoredOrRefused(t *testing.T) {
	for name, first := range map[string]answer{"ignored": says("a"), "refused": {status: 400, body: `{"error":"n must be 1"}`}} {
		s := serve(t, answer{status: 404}, first, says("a"))
		texts, _ := sampleAll(t, s.client(t, Endpoint{Provider: "openai", Model: "m"}), hello, 3)
		want(t, name, fmt.Sprint(texts, s.got[1].body["n"], s.got[2].body["n"]), "[a a a] 3 <nil>")
	}
}

func TestTheCallerStopsTheOtherCandidates(t *testing.T) {
	url := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Fprintf(w, "data: %s\n\n", choice(1, "b"))
			w.(http.Flusher).Flush()
			_, _ = r.Body.Read(make([]byte, 1<<16)) // or the server does not see the client leave
			<-r.Context().Done()
		}
	})
	usage, err := NewPool().Client(Endpoint{Provider: "openai", Model: "m", BaseURL: url}).Sample(t.Context(), hello, 4, func(Reply) bool { return false })
	must(t, err)
	want(t, "tokens seen", *usage.OutputTokens, 1)
}

func TestFillingIn(t *testing.T) {
	req := Request{Fill: &Fill{"return ", "\n"}, MaxTokens: 8}
	s := serve(t, append(slices.Clone(llamaTraits), sse(`{"index":0,"content":"<think>"}`, `{"index":1,"content":"b"}`,
		`{"index":1,"stop":true,"tokens_predicted":1,"tokens_evaluated":17}`, `{"index":0,"stop":true,"tokens_predicted":3,"tokens_evaluated":17}`))...)
	texts, usage := sampleAll(t, s.client(t, Endpoint{Provider: "openai", Model: "m", BaseURL: "/v1"}), req, 2)
	want(t, "llama-server", fmt.Sprint(texts, usage), `[b <think>]{"input_tokens":17,"output_tokens":4,"cost_usd":null}`)
	want(t, "request", toJSON(s.got[4].body), `{"input_prefix":"return ","input_suffix":"\n","model":"m","n_cmpl":2,"n_predict":8,"stream":true}`)

	s = serve(t, answer{body: `{"capabilities":["completion","insert"]}`}, answer{body: `{"response":"a","done":true}`})
	reply, err := s.chat(t, "ollama", req)
	must(t, err)
	want(t, "Ollama", fmt.Sprint(reply.Text, " ", s.got[1].route, " ", s.got[1].body["prompt"]), "a POST /api/generate return ")

	for provider, answers := range map[string][]answer{
		"ollama": {{body: `{"capabilities":["completion"]}`}},
		"openai": append(slices.Clone(llamaTraits[:3]), answer{status: 501}),
	} {
		_, err = serve(t, answers...).chat(t, provider, req)
		want(t, provider+" cannot", errors.Is(err, errors.ErrUnsupported) && strings.Contains(err.Error(), "cannot fill"), true)
	}
}
