package llm

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"testing"
)

func TestDiscoverListsChatModelsInTheOrderAsked(t *testing.T) {
	native := serve(t,
		answer{body: `{"models":[{"name":"mine","digest":"a","size":7,"details":{"family":"qwen2"}},{"name":"vectors","digest":"b"}]}`},
		answer{body: `{"capabilities":["completion"]}`},
		answer{body: `{"capabilities":["embedding"]}`})
	empty := serve(t, answer{body: `{"models":[]}`})
	studio := serve(t, answer{body: `{"error":"Unexpected endpoint"}`}, answer{body: `{"data":[{"id":"text-embedding-x"},{"id":"gemma-3"}]}`})
	llama := replay(t, "llama-discover")
	website := serve(t, answer{body: "<html>"})
	dead := httptest.NewServer(nil)
	dead.Close()
	t.Setenv("OPENAI_BASE_URL", studio.url+"/v1")
	t.Setenv("OPENAI_API_KEY", testKey)

	got := Discover(t.Context(), []string{dead.URL, native.url, website.url, empty.url, studio.url + "/v1", llama.url, native.url})
	want(t, "servers", toJSON(got), toJSON([]Server{
		{"ollama", native.url, []Installed{{Name: "mine", Family: "qwen", Size: 7}}},
		{"ollama", empty.url, nil},
		{"openai", studio.url + "/v1", []Installed{{Name: "gemma-3", Family: "google"}}},
		{"openai", llama.url + "/v1", []Installed{{Name: "smollm2-135m.gguf", Family: "smollm", Size: 143025408, Window: 256}}},
	}))
	want(t, "key", studio.got[1].header.Get("Authorization"), "")
}

func TestPull(t *testing.T) {
	const start = `{"status":"pulling manifest"}` + "\n" + `{"status":"pulling a1","total":8,"completed":2}` + "\n"
	var stages []string
	must(t, Pull(t.Context(), serve(t, answer{body: start + `{"status":"success"}`}).url, "m", func(status string, done, total int64) {
		stages = append(stages, fmt.Sprintf("%s %d/%d", status, done, total))
	}))
	if !slices.Equal(stages, []string{"pulling manifest 0/0", "pulling a1 2/8", "success 0/0"}) {
		t.Errorf("stages = %q", stages)
	}
	wantError(t, Pull(t.Context(), serve(t, answer{body: start}).url, "m", nil), nil, "`ollama pull m` to resume")
	missing := serve(t, answer{body: `{"error":"pull model manifest: file does not exist"}`})
	wantError(t, Pull(t.Context(), missing.url, "m", nil), ErrSetup, "no model m")
}
