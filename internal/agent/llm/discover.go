package llm

import (
	"context"
	"regexp"
	"slices"
	"sync"
	"time"
)

// Server is a running model server.
type Server struct {
	Provider, BaseURL string
	Models            []Installed
}

const probeTimeout = 2 * time.Second

// DefaultServers lists where model servers usually listen on this machine: Ollama (or wherever
// OLLAMA_HOST says), LM Studio, vLLM and llama-server.
func DefaultServers() []string {
	return []string{
		Endpoint{Provider: "ollama"}.URL(),
		"http://127.0.0.1:1234", "http://127.0.0.1:8000", "http://127.0.0.1:8080", "http://127.0.0.1:9931",
	}
}

// Discover asks the given addresses, and no others, which models they serve. It sends no key, takes at most
// two seconds, and returns the servers that answered, in the order given.
func Discover(ctx context.Context, addresses []string) []Server {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	pool := NewPool()
	defer pool.http.CloseIdleConnections()
	found := make([]Server, len(addresses))
	var wg sync.WaitGroup
	for i, address := range addresses {
		// Treat it as an Ollama endpoint, which allows an address with no scheme and has no default key.
		e := Endpoint{Provider: "ollama", BaseURL: address}
		if address != "" && e.Base() != nil && !slices.Contains(addresses[:i], address) {
			wg.Go(func() { found[i] = pool.Client(e).probe(ctx) })
		}
	}
	wg.Wait()
	return slices.DeleteFunc(found, func(s Server) bool { return s.Provider == "" })
}

// notChat guesses from the name, because an OpenAI-compatible model list does not say what a model is for.
var notChat = regexp.MustCompile(`(?i)embed|rerank|whisper|moderation|dall-e|minilm|transcribe|realtime|^(babbage|davinci)|` +
	`(^|[^a-z])(tts|bge|bert|image|audio|sora)([^a-z]|$)`)

func (c *Client) probe(ctx context.Context) Server {
	// Other servers imitate /api/tags, but without digests.
	var tags struct{ Models []ollamaModel }
	err := c.fetch(ctx, "/api/tags", nil, &tags)
	if err == nil && tags.Models != nil && !slices.ContainsFunc(tags.Models, func(m ollamaModel) bool { return m.Digest == "" }) {
		return Server{"ollama", c.endpoint.URL(), c.chatModels(ctx, tags.Models)}
	}
	var list struct{ Data []listedModel }
	if c.fetch(ctx, "/v1/models", nil, &list) != nil || list.Data == nil {
		return Server{}
	}
	return Server{"openai", c.endpoint.URL() + "/v1", offered(list.Data)}
}

func (c *Client) chatModels(ctx context.Context, tags []ollamaModel) []Installed {
	var models []Installed
	for _, m := range tags {
		var shown ollamaModel
		chats := !notChat.MatchString(m.Name + " " + m.Details.Family)
		if c.fetch(ctx, "/api/show", fields{"model": m.Name}, &shown) == nil && shown.Capabilities != nil {
			chats = shown.chats()
		}
		if chats {
			models = append(models, Installed{Name: m.Name, Family: Family(m.Name, m.Details.Family), Size: m.Size})
		}
	}
	return models
}
