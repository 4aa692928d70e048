// Package llmtest is a scripted model server for tests. It listens on loopback and serves Ollama's API and OpenAI's.
package llmtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agentschool/internal/agent/llm"
)

// Server answers chats by calling a function. Use URL as OLLAMA_HOST, or URL+"/v1" as OPENAI_BASE_URL.
type Server struct {
	URL string

	reply   func(prompt string) string
	mu      sync.Mutex
	models  []string
	strict  bool
	prompts []string
}

type object = map[string]any

// New starts a server that lasts as long as the test. reply gets the system prompt and the messages, joined
// by blank lines, and may be called concurrently. If models are given, the server has only those and any
// pulled later. Otherwise it accepts any model name.
func New(t testing.TB, reply func(prompt string) string, models ...string) *Server {
	t.Helper()
	s, stop := Start(reply, models...)
	t.Cleanup(stop)
	return s
}

// Start is New for a benchmark, which must call stop.
func Start(reply func(prompt string) string, models ...string) (_ *Server, stop func()) {
	s := &Server{reply: reply, models: slices.Clone(models), strict: len(models) > 0}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/chat", s.forModel(s.ollamaChat))
	mux.HandleFunc("POST /v1/chat/completions", s.forModel(s.openAIChat))
	mux.HandleFunc("POST /api/show", s.forModel(func(w http.ResponseWriter, _ request) {
		send(w, "", object{"capabilities": []string{"completion"}})
	}))
	mux.HandleFunc("POST /api/pull", s.pull)
	mux.HandleFunc("GET /api/tags", s.list)
	mux.HandleFunc("GET /v1/models", s.list)
	server := httptest.NewServer(mux)
	s.URL = server.URL
	return s, server.Close
}

// Ollama is an endpoint for the model on this server, through Ollama's API.
func (s *Server) Ollama(model string) llm.Endpoint {
	return llm.Endpoint{Provider: "ollama", Model: model, BaseURL: s.URL}
}

// OpenAI is an endpoint for the model on this server, through OpenAI's API.
func (s *Server) OpenAI(model string) llm.Endpoint {
	return llm.Endpoint{Provider: "openai", Model: model, BaseURL: s.URL + "/v1"}
}

// Prompts returns the prompts received so far, oldest first.
func (s *Server) Prompts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.prompts)
}

type request struct {
	Model    string
	Messages []struct{ Content string }
}

func (s *Server) forModel(handle func(http.ResponseWriter, request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var req request
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if s.strict && !slices.Contains(s.installed(), req.Model) {
			w.WriteHeader(http.StatusNotFound)
			send(w, "", object{"error": fmt.Sprintf("model '%s' not found", req.Model)})
			return
		}
		handle(w, req)
	}
}

// answer counts a word as a token.
func (s *Server) answer(req request) (text string, input, output int) {
	var parts []string
	for _, m := range req.Messages {
		parts = append(parts, m.Content)
	}
	prompt := strings.Join(parts, "\n\n")
	s.mu.Lock()
	s.prompts = append(s.prompts, prompt)
	s.mu.Unlock()
	text = s.reply(prompt)
	return text, len(strings.Fields(prompt)), len(strings.Fields(text))
}

func (s *Server) ollamaChat(w http.ResponseWriter, req request) {
	text, input, output := s.answer(req)
	for line := range strings.Lines(text) {
		send(w, "", object{"model": req.Model, "message": object{"content": line}})
	}
	send(w, "", object{"done": true, "done_reason": "stop", "prompt_eval_count": input, "eval_count": output})
}

func (s *Server) openAIChat(w http.ResponseWriter, req request) {
	text, input, output := s.answer(req)
	for line := range strings.Lines(text) {
		send(w, "data: ", object{"model": req.Model, "choices": []object{{"delta": object{"content": line}}}})
	}
	send(w, "data: ", object{
		"choices": []object{{"finish_reason": "stop"}},
		"usage":   object{"prompt_tokens": input, "completion_tokens": output},
	})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (s *Server) pull(w http.ResponseWriter, r *http.Request) {
	var req request
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.models = append(s.models, req.Model)
	s.mu.Unlock()
	send(w, "", object{"status": "pulling", "completed": 1, "total": 2})
	send(w, "", object{"status": "success"})
}

// list serves the model lists of both APIs in one response.
func (s *Server) list(w http.ResponseWriter, _ *http.Request) {
	models := []object{}
	for _, name := range s.installed() {
		models = append(models, object{"id": name, "name": name, "digest": fmt.Sprintf("%x", name)})
	}
	send(w, "", object{"models": models, "data": models})
}

func (s *Server) installed() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.models)
}

func send(w http.ResponseWriter, prefix string, event object) {
	data, _ := json.Marshal(event) // strings, numbers and maps always encode
	fmt.Fprintf(w, "%s%s\n\n", prefix, data)
	w.(http.Flusher).Flush()
}

// Trickle starts an OpenAI-compatible server whose replies never end: each streams one numbered word per
// interval. It calls began when a reply starts. The caller closes the server.
func Trickle(model string, interval time.Duration, began func()) *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		send(w, "", object{"data": []object{{"id": model}}})
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		began()
		for n := 0; r.Context().Err() == nil; n++ {
			send(w, "data: ", object{"model": model, "choices": []object{{"delta": object{"content": fmt.Sprintf("word%d ", n)}}}})
			time.Sleep(interval)
		}
	})
	return httptest.NewServer(mux)
}
