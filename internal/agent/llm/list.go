package llm

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"agentschool/internal/config"
)

// Installed is a chat model that a server or provider offers. What it does not tell is zero.
type Installed struct {
	Name, Family string
	Size         int64 // in bytes
	Window       int   // in tokens
	Price        *config.Price
	Released     time.Time
	// Retiring is set if the provider has announced the model's end.
	Retiring bool
}

// listedModel is an entry of /models, with the fields of every server that we know.
type listedModel struct {
	ID    string
	Owner string   `json:"owned_by"`
	Meta  struct { // llama-server
		Size       int64
		Parameters int64 `json:"n_params"`
		Window     int   `json:"n_ctx"`
	}
	Created  float64
	Shutdown string `json:"shutdown_date"` // OpenAI
	// Anthropic
	CreatedAt string `json:"created_at"`
	Lifecycle string
	MaxInput  int `json:"max_input_tokens"`
	// OpenRouter
	Context int    `json:"context_length"`
	Expires string `json:"expiration_date"`
	Pricing struct{ Prompt, Completion any }
	// vLLM
	MaxLength int `json:"max_model_len"`
}

const listTimeout = 10 * time.Second

// List asks an endpoint, with its key, which chat models it offers today.
func List(ctx context.Context, e Endpoint) ([]Installed, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	e.Model = "models" // a name for error messages
	if err := validate(e); err != nil {
		return nil, err
	}
	pool, route := NewPool(), "/models"
	defer pool.http.CloseIdleConnections()
	if e.Provider == "anthropic" {
		route = "/v1/models?limit=1000"
	}
	c := pool.Client(e)
	var list struct{ Data []listedModel }
	err := c.fetch(ctx, route, nil, &list)
	if f, ok := errors.AsType[*apiError](err); ok {
		err = c.explain(f, 1)
	}
	return offered(list.Data), err
}

// offered keeps the chat models that have not been shut down.
func offered(list []listedModel) (models []Installed) {
	today := time.Now().UTC().Format(time.DateOnly)
	for _, m := range list {
		end := cmp.Or(m.Shutdown, m.Expires)
		if strings.TrimSpace(m.ID) == "" || notChat.MatchString(m.ID) || m.Lifecycle == "retired" || end != "" && end <= today {
			continue
		}
		if m.Owner == "llamacpp" { // these are the time of the request, and the longest window that the model could have
			m.Created, m.Context = 0, 0
		}
		released, err := time.Parse(time.RFC3339, m.CreatedAt)
		if err != nil && m.Created > 0 {
			released = time.Unix(int64(m.Created), 0).UTC()
		}
		models = append(models, Installed{
			Name: m.ID, Family: Family(m.ID, ""), Size: m.Meta.Size, Window: cmp.Or(m.Meta.Window, m.MaxLength, m.MaxInput, m.Context),
			Price: m.price(), Released: released, Retiring: end != "" || m.Lifecycle == "deprecated",
		})
	}
	return models
}

// price reads OpenRouter's dollars for a token, which are negative for a model that routes to others.
func (m listedModel) price() *config.Price {
	perMillion := func(value any) float64 {
		text, _ := value.(string)
		if dollars, err := strconv.ParseFloat(text+"e6", 64); err == nil {
			return dollars
		}
		return -1
	}
	p := config.Price{Input: perMillion(m.Pricing.Prompt), Output: perMillion(m.Pricing.Completion)}
	if p.Input < 0 || p.Output < 0 {
		return nil
	}
	return &p
}
