package llmtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
)

// Protocols are the APIs through which a ToolUser can be reached.
var Protocols = []string{"ollama", "chat", "responses", "anthropic"}

// Call is one tool call of a script.
type Call struct {
	Name      string
	Arguments map[string]any
}

// Step is one reply of a script: calls, or else text.
type Step struct {
	Calls []Call
	Text  string
	// Apart marks the answer to a separate question, which offers no tools.
	Apart bool
}

// ToolUser is a model that follows a script through one provider's API for tool calls. Its events follow the
// providers' SDKs, and are not recordings. It fails the test if a request does not just add to the one before,
// lacks the result of a call, or does not return the model's reasoning.
type ToolUser struct {
	// Provider and BaseURL are for a config. The server lists the models "student" and "critic".
	Provider, BaseURL string

	t        testing.TB
	protocol string
	script   []Step

	mu      sync.Mutex
	step    int
	before  []any // the last request's messages
	results []string
}

// NewToolUser starts the model's server, which lasts as long as the test.
func NewToolUser(t testing.TB, protocol string, script ...Step) *ToolUser {
	t.Helper()
	u := &ToolUser{t: t, protocol: protocol, script: script}
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if protocol == "responses" && r.URL.Path == "/v1/chat/completions" {
			http.Error(w, `{"error":{"message":"This model is only supported in v1/responses and not in v1/chat/completions."}}`, http.StatusNotFound)
			return
		}
		send(w, "", object{"data": []object{{"id": "student"}, {"id": "critic"}}, "capabilities": []string{"completion", "tools"}})
	})
	route := map[string]string{"ollama": "/api/chat", "chat": "/v1/chat/completions", "responses": "/v1/responses", "anthropic": "/v1/messages"}
	mux.HandleFunc("POST "+route[protocol], u.chat)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	u.Provider, u.BaseURL = protocol, server.URL+"/v1"
	if protocol == "chat" || protocol == "responses" {
		u.Provider = "openai"
	}
	return u
}

// Results returns the results of the calls so far, in order.
func (u *ToolUser) Results() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.results
}

func (u *ToolUser) chat(w http.ResponseWriter, r *http.Request) {
	u.mu.Lock()
	defer u.mu.Unlock()
	var body struct{ Messages, Input, Tools []any }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil || u.step == len(u.script) || (len(body.Tools) == 0) != u.script[u.step].Apart {
		u.t.Errorf("request %d has %d tools, in a script of %d steps: %v", u.step+1, len(body.Tools), len(u.script), err)
		http.Error(w, "unexpected", http.StatusBadRequest)
		return
	}
	step := u.script[u.step]
	if !step.Apart {
		u.check(append(body.Messages, body.Input...))
	}
	u.step++
	for _, event := range map[string]func(int, Step) []object{
		"ollama": ollamaEvents, "chat": chatEvents, "responses": responsesEvents, "anthropic": anthropicEvents,
	}[u.protocol](u.step, step) {
		send(w, map[bool]string{true: "data: "}[u.protocol != "ollama"], event)
	}
}

func (u *ToolUser) check(messages []any) {
	cachePoints := 0
	walk(messages, func(o object) {
		if o["cache_control"] != nil {
			cachePoints++
			delete(o, "cache_control")
		}
	})
	if u.protocol == "anthropic" && (cachePoints == 0 || cachePoints > 3) {
		u.t.Errorf("request %d has %d cache points in its messages", u.step+1, cachePoints)
	}
	if len(messages) <= len(u.before) || u.step > 0 && !reflect.DeepEqual(messages[:len(u.before)], u.before) {
		u.t.Errorf("request %d does not add to the one before:\n%v\n%v", u.step+1, u.before, messages)
		return
	}
	added := messages[len(u.before):]
	if u.before = messages; u.step == 0 || u.script[u.step-1].Calls == nil {
		return
	}
	if !strings.Contains(fmt.Sprint(added), thought(u.step)) {
		u.t.Errorf("request %d does not return the reasoning: %v", u.step+1, added)
	}
	for i := range u.script[u.step-1].Calls {
		id, found := callID(u.step, i), 0
		walk(added, func(o object) {
			switch {
			case o["role"] == "tool" && o["tool_call_id"] == id, o["type"] == "tool_result" && o["tool_use_id"] == id:
				u.results, found = append(u.results, fmt.Sprint(o["content"])), found+1
			case o["type"] == "function_call_output" && o["call_id"] == id:
				u.results, found = append(u.results, fmt.Sprint(o["output"])), found+1
			case o["id"] == id, o["call_id"] == id:
				found++
			}
		})
		if found != 2 {
			u.t.Errorf("request %d does not hold %s and its result: %v", u.step+1, id, added)
		}
	}
}

func walk(value any, visit func(object)) {
	switch v := value.(type) {
	case object:
		visit(v)
		for _, inner := range v {
			walk(inner, visit)
		}
	case []any:
		for _, inner := range v {
			walk(inner, visit)
		}
	}
}
