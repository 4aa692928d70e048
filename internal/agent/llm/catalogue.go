package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"

	"agentschool/internal/config"
)

// Catalogue has the windows and prices that providers' own lists lack. It is the public Catwalk catalogue
// (github.com/charmbracelet/catwalk). We download it, because a copy in the program would soon list retired models.
type Catalogue []catalogueProvider

type catalogueProvider struct {
	ID     string `json:"id"`
	Small  string `json:"default_small_model_id"`
	Large  string `json:"default_large_model_id"`
	Models []struct {
		ID     string  `json:"id"`
		Window int     `json:"context_window"`
		Input  float64 `json:"cost_per_1m_in"`
		Output float64 `json:"cost_per_1m_out"`
	} `json:"models"`
}

const (
	catalogueURL  = "https://catwalk.charm.land"
	catalogueFile = "catalogue.json"
)

// FetchCatalogue downloads the catalogue into the cache folder, sending no key. If that fails, it returns the last copy.
func FetchCatalogue(ctx context.Context, cache string) Catalogue {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	pool := NewPool()
	defer pool.http.CloseIdleConnections()
	// An Ollama endpoint has no default key.
	e := Endpoint{Provider: "ollama", BaseURL: cmp.Or(os.Getenv("CATWALK_URL"), catalogueURL)}
	var c Catalogue
	if e.Base() == nil || pool.Client(e).fetch(ctx, "/v2/providers", nil, &c) != nil || len(c) == 0 {
		return CachedCatalogue(cache)
	}
	c = slices.DeleteFunc(c, func(p catalogueProvider) bool { return dialects[p.ID] == nil })
	if data, err := json.Marshal(c); err == nil && os.MkdirAll(cache, 0o700) == nil {
		_ = renameio.WriteFile(filepath.Join(cache, catalogueFile), data, 0o600) // without it, prices are unknown
	}
	return c
}

// CachedCatalogue returns what FetchCatalogue last downloaded, which may be nothing.
func CachedCatalogue(cache string) (c Catalogue) {
	if data, err := os.ReadFile(filepath.Join(cache, catalogueFile)); err != nil || json.Unmarshal(data, &c) != nil {
		return nil
	}
	return c
}

// snapshotDate is what an alias leaves out of a model's name.
var snapshotDate = regexp.MustCompile(`-\d{8}$`)

// Find returns a model's window and price, or zeros.
func (c Catalogue) Find(provider, name string) (window int, price *config.Price) {
	for _, m := range c.provider(provider).Models {
		if m.ID != name && snapshotDate.ReplaceAllString(m.ID, "") != name {
			continue
		}
		if m.Input > 0 && m.Output > 0 { // the catalogue has zeros for an unknown price
			price = &config.Price{Input: m.Input, Output: m.Output}
		}
		return max(m.Window, 0), price
	}
	return 0, nil
}

// Recommended returns a provider's usual small model and its usual large one.
func (c Catalogue) Recommended(provider string) []string {
	p := c.provider(provider)
	return []string{p.Small, p.Large}
}

func (c Catalogue) provider(id string) catalogueProvider {
	if i := slices.IndexFunc(c, func(p catalogueProvider) bool { return p.ID == id }); i >= 0 {
		return c[i]
	}
	return catalogueProvider{}
}
