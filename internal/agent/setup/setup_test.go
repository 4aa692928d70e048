package setup

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"agentschool/internal/agent/llm"
)

func TestProposals(t *testing.T) {
	t.Setenv("OLLAMA_HOST", "")
	ollama := func(names ...string) []llm.Server {
		s := llm.Server{Provider: "ollama", BaseURL: "http://127.0.0.1:11434"}
		for _, name := range names {
			s.Models = append(s.Models, llm.Installed{Name: name, Family: llm.Family(name, ""), Size: 2e9})
		}
		return []llm.Server{s}
	}
	for _, c := range []struct {
		name    string
		servers []llm.Server
		want    string // student, critic and downloads
	}{
		{"nothing", nil, "baseline prober "},
		{"an empty Ollama", ollama(), "ollama/qwen2.5-coder:3b ollama/gemma3:4b qwen2.5-coder:3b,gemma3:4b"},
		{"one family", ollama("qwen3:4b", "qwen2.5-coder:7b"), "ollama/qwen2.5-coder:7b ollama/gemma3:4b gemma3:4b"},
		{"two families", ollama("llama3.2:3b", "qwen2.5-coder:7b"), "ollama/qwen2.5-coder:7b ollama/llama3.2:3b "},
	} {
		s := propose(c.servers, nil, nil)
		first := s.Offers[0]
		if got := first.Student + " " + first.Critics[0] + " " + strings.Join(first.Pull, ","); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		if strings.Contains(s.Advice, "install Ollama") != (c.servers == nil) || strings.Contains(first.Title, "leaves this machine") {
			t.Errorf("%s: got advice %q and title %q", c.name, s.Advice, first.Title)
		}
	}
}

// The lists follow the providers' SDKs, and are not recordings.
var answers = map[string]string{
	"/openai/models": `{"data": [
		{"id": "gpt-7-gone", "created": 9, "shutdown_date": "2020-01-01"}, {"id": "gpt-7-going", "created": 8, "shutdown_date": "2999-01-01"},
		{"id": "gpt-image-3", "created": 7}, {"id": "gpt-7-pro", "created": 6, "shutdown_date": null}, {"id": "gpt-7-mini", "created": 5}]}`,
	"/anthropic/v1/models": `{"data": [
		{"id": "claude-new", "created_at": "2026-02-01T00:00:00Z", "max_input_tokens": 9000},
		{"id": "claude-usual", "created_at": "2026-01-01T00:00:00Z"}, {"id": "claude-old", "lifecycle": "retired"}]}`,
	"/openrouter/models": `{"data": [{"id": "qwen/q", "context_length": 4000, "pricing": {"prompt": "0.0000003", "completion": "0.0000012"}}]}`,
	"/v2/providers": `[
		{"id": "anthropic", "default_small_model_id": "claude-old", "default_large_model_id": "claude-usual",
		 "models": [{"id": "claude-usual-20260101", "context_window": 200, "cost_per_1m_in": 3, "cost_per_1m_out": 15}]},
		{"id": "openai", "models": [{"id": "gpt-7-mini", "cost_per_1m_in": 0.25, "cost_per_1m_out": 2}]}]`,
}

func TestOnlyWhatAProviderListsTodayIsOffered(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if keyed := r.Header.Get("Authorization")+r.Header.Get("X-Api-Key") != ""; keyed == (r.URL.Path == "/v2/providers") || answers[r.URL.Path] == "" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, answers[r.URL.Path])
	}))
	t.Setenv("CATWALK_URL", server.URL)
	t.Setenv("A_KEY", "secret")
	cache := t.TempDir()
	var endpoints []llm.Endpoint
	for _, name := range []string{"anthropic", "openai", "openrouter", "refusing"} {
		// The name of a cloud model makes a loopback server count as remote.
		endpoints = append(endpoints, llm.Endpoint{Provider: strings.Replace(name, "refusing", "openai", 1), Model: ":cloud", BaseURL: server.URL + "/" + name, APIKeyEnv: "A_KEY"})
	}
	listings, _ := list(t.Context(), endpoints, cache)
	llm.FetchCatalogue(t.Context(), cache)
	server.Close()
	s := propose(nil, listings, llm.FetchCatalogue(t.Context(), cache))

	var got []string
	for _, m := range s.Models {
		got = append(got, m.Name+": "+m.Note)
	}
	const want = `anthropic/claude-usual: window of 200 tokens, $3 in and $15 out for a million tokens
anthropic/claude-new: window of 9000 tokens
openai/gpt-7-mini: $0.25 in and $2 out for a million tokens
openai/gpt-7-pro: 
openai/gpt-7-going: to be retired
openrouter/qwen/q: window of 4000 tokens, $0.3 in and $1.2 out for a million tokens`
	if strings.Join(got, "\n") != want || !strings.Contains(s.Found[3], "refused the key in A_KEY") {
		t.Errorf("found %q, and listed\n%s", s.Found, strings.Join(got, "\n"))
	}
	if title := s.Offers[0].Title; title != "anthropic/claude-usual works and openai/gpt-7-mini reviews; your code leaves this machine" {
		t.Errorf("offered %q", title)
	}
	for pick, want := range map[string]string{
		"openai/gpt-7-pro":                   "openai/gpt-7-pro works and prober reviews",
		"openai/gpt-7-pro openrouter/qwen/q": "and openrouter/qwen/q reviews",
		"openai/gpt-7-pro openai/gpt-7-mini": "of the student's family",
		"openai/gpt-7-gone":                  "no server or provider lists",
	} {
		names := strings.Fields(pick)
		if o, err := s.Pick(names[0], names[1:]...); !strings.Contains(fmt.Sprint(o.Title, err), want) {
			t.Errorf("picking %s gave %q, %v", pick, o.Title, err)
		}
	}
}
