package agenttest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Server is a scripted model behind the APIs of Anthropic, OpenAI (responses and chat) and Gemini.
// Every reply reports InputTokens, of which CachedTokens were cached, and OutputTokens.
type Server struct {
	URL string

	mu       sync.Mutex
	steps    []Step
	replies  int
	requests []Request
}

// The usage of one reply.
const (
	InputTokens  = 1000
	CachedTokens = 400
	OutputTokens = 50
)

// Request is one request of an agent's conversation. Side requests, such as for a title, offer no tools and are not kept.
type Request struct {
	Path, Model string
	Header      http.Header
	// Text is every string in the request's messages, tool results included, one on each line.
	Text string
}

// NewServer starts a server that ends with the test.
func NewServer(t testing.TB) *Server {
	s := &Server{steps: []Step{Say("ok")}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Script forgets earlier requests, and answers the next ones with steps, in order. The last step repeats.
func (s *Server) Script(steps ...Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps, s.requests = steps, nil
}

// Requests returns the requests since Script was called.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Saw reports whether the model was sent text, in a prompt or a tool's result.
func (s *Server) Saw(text string) bool {
	return slices.ContainsFunc(s.Requests(), func(r Request) bool { return strings.Contains(r.Text, text) })
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var body object
	if json.NewDecoder(r.Body).Decode(&body) != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if strings.Contains(strings.ToLower(r.URL.Path), "count") {
		_, _ = io.WriteString(w, `{"input_tokens": 10, "totalTokens": 10}`)
		return
	}
	name, _ := body["model"].(string)
	_, inPath, _ := strings.Cut(r.URL.Path, "/models/")
	inPath, _, _ = strings.Cut(inPath, ":")
	request := Request{r.URL.Path, cmp.Or(name, inPath), r.Header, strings.Join(texts([]any{body["messages"], body["input"], body["contents"]}, ""), "\n")}
	offered := texts(body["tools"], "name")
	if items, ok := body["input"].([]any); ok { // Codex may list its tools in the input
		for _, item := range items {
			if item, ok := item.(object); ok {
				offered = append(offered, texts(item["tools"], "name")...)
			}
		}
	}
	step, id := s.next(request, len(offered) > 0)
	if step.status != 0 {
		for pair := range slices.Chunk(step.headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(step.status)
		_, _ = io.WriteString(w, step.body)
		return
	}
	answer := reply{id: id, model: request.Model, text: step.text}
	if step.call != nil {
		answer.toolCall = step.call(offered)
	}
	answer.write(w, r.URL.Path)
}

func (s *Server) next(r Request, conversation bool) (step Step, id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies++
	step = s.steps[min(len(s.requests), len(s.steps)-1)]
	if conversation {
		s.requests = append(s.requests, r)
	} else if step.status == 0 {
		step = Say("{}")
	}
	return step, s.replies
}

// texts returns the strings in decoded JSON: those under the given key, or all of them if it is empty.
func texts(value any, key string) (found []string) {
	switch value := value.(type) {
	case string:
		if key == "" {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			found = append(found, texts(item, key)...)
		}
	case object:
		for name, item := range value {
			if text, ok := item.(string); ok && name == key {
				found = append(found, text)
			} else {
				found = append(found, texts(item, key)...)
			}
		}
	}
	return found
}
