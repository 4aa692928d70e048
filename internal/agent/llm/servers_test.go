package llm

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

const testKey = "sk-test-0123456789"

var hello = ask("Say hello.", 24)

func ask(text string, maxTokens int) Request {
	return Request{Messages: []Message{{Role: "user", Text: text}}, MaxTokens: maxTokens}
}

// answer is one scripted response. A zero status is 200.
type answer struct {
	status int
	body   string
	header http.Header
}

type received struct {
	route  string
	header http.Header
	body   map[string]any
}

// script is a server that gives its answers in order and then repeats the last.
type script struct {
	url   string
	mu    sync.Mutex
	got   []received
	waits []time.Duration
}

func serve(t *testing.T, answers ...answer) *script {
	t.Helper()
	s := &script{}
	s.url = listen(t, func(w http.ResponseWriter, r *http.Request) {
		got := received{route: r.Method + " " + r.URL.Path, header: r.Header}
		_ = json.NewDecoder(r.Body).Decode(&got.body) // a GET has none
		s.mu.Lock()
		a := answers[min(len(s.got), len(answers)-1)]
		s.got = append(s.got, got)
		s.mu.Unlock()
		for name, values := range a.header {
			w.Header()[name] = values
		}
		w.WriteHeader(max(a.status, http.StatusOK))
		_, _ = io.WriteString(w, a.body)
	})
	return s
}

func listen(t *testing.T, h http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// client points e at the script with a key, and notes its waits instead of sleeping.
func (s *script) client(t *testing.T, e Endpoint) *Client {
	t.Helper()
	t.Setenv("TEST_KEY", testKey)
	e.BaseURL, e.APIKeyEnv = s.url+e.BaseURL, "TEST_KEY"
	p := NewPool()
	p.sleep = func(_ context.Context, d time.Duration) error {
		s.waits = append(s.waits, d)
		return nil
	}
	return p.Client(e)
}

func (s *script) chat(t *testing.T, provider string, req Request) (Reply, error) {
	t.Helper()
	return s.client(t, Endpoint{Provider: provider, Model: "m"}).Chat(t.Context(), req, nil)
}

func sse(events ...string) answer {
	return answer{body: "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
}

func delta(text string) string { return `{"choices":[{"delta":{"content":` + toJSON(text) + `}}]}` }

func says(text string) answer { return sse(delta(text), "[DONE]") }

func toJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

// wantError checks that err is one clean line of exactly this kind (nil for a plain fault).
func wantError(t *testing.T, err, kind error, part string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", part)
	}
	for _, k := range []error{ErrSetup, ErrOverflow} {
		if errors.Is(err, k) != errors.Is(kind, k) {
			t.Errorf("%q: errors.Is(%q) = %v", err, k, errors.Is(err, k))
		}
	}
	text := err.Error()
	if !strings.Contains(text, part) || !strings.Contains(text, "; ") || strings.ContainsAny(text, "\n\r\x1b") || strings.Contains(text, testKey) {
		t.Errorf("got %q, want one line with %q, a next step and no key", text, part)
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
