package setup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"agentschool/internal/agent/llm"
	"agentschool/internal/config"
)

// listing is what a provider offers to the user's key.
type listing struct {
	llm.Endpoint
	models []llm.Installed
	err    error
}

// providers returns the providers whose key is set, and the server in OPENAI_BASE_URL unless it has been found already.
func providers(found []llm.Server) (endpoints []llm.Endpoint) {
	for _, name := range []string{"openrouter", "anthropic", "openai"} {
		e := llm.Endpoint{Provider: name}
		if (e.Key() != "" || !e.Hosted()) && !slices.ContainsFunc(found, func(s llm.Server) bool { return s.BaseURL == e.URL() || s.BaseURL+"/v1" == e.URL() }) {
			endpoints = append(endpoints, e)
		}
	}
	return endpoints
}

// list asks each provider for its models. It downloads the catalogue only for a user of a provider's own service.
func list(ctx context.Context, endpoints []llm.Endpoint, cache string) (listings []listing, catalogue llm.Catalogue) {
	listings = make([]listing, len(endpoints))
	var wg sync.WaitGroup
	for i, e := range endpoints {
		wg.Go(func() {
			models, err := llm.List(ctx, e)
			listings[i] = listing{e, models, err}
		})
	}
	wg.Wait()
	if slices.ContainsFunc(listings, func(l listing) bool { return l.Hosted() && l.err == nil }) {
		catalogue = llm.FetchCatalogue(ctx, cache)
	}
	return listings, catalogue
}

func (l listing) describe() string {
	switch {
	case l.err != nil && l.Key() != "":
		return fmt.Sprintf("%s is set, but no models could be listed: %v", l.KeyEnv(), l.err)
	case l.err != nil:
		return fmt.Sprintf("%s is set, but no models could be listed: %v", l.AddressSetting(), l.err)
	case l.Key() != "":
		return fmt.Sprintf("%s is set, and %s lists %d chat models", l.KeyEnv(), l.URL(), len(l.models))
	}
	return describe(llm.Server{Provider: l.Provider, BaseURL: l.URL(), Models: l.models})
}

// affordable is the most dollars for a million output tokens that setup proposes without the catalogue's advice.
const affordable = 10

// options returns a provider's models, the best to propose first: those that the catalogue recommends, then
// affordable ones, and then the newest.
func (l listing) options(catalogue llm.Catalogue) (options []option) {
	recommended := catalogue.Recommended(l.Provider)
	for _, m := range l.models {
		window, price := catalogue.Find(l.Provider, m.Name)
		m.Window, m.Price = cmp.Or(m.Window, window), cmp.Or(m.Price, price)
		options = append(options, option{Student: config.Student{Model: l.Provider + "/" + m.Name}, listed: m, hosted: l.Remote()})
	}
	rank := func(m llm.Installed) int {
		switch i := slices.Index(recommended, m.Name); {
		case m.Retiring:
			return len(recommended) + 2
		case i >= 0:
			return i
		case m.Price != nil && m.Price.Output > 0 && m.Price.Output <= affordable: // free models keep prompts
			return len(recommended)
		}
		return len(recommended) + 1
	}
	slices.SortStableFunc(options, func(a, b option) int {
		return cmp.Or(rank(a.listed)-rank(b.listed), b.listed.Released.Compare(a.listed.Released))
	})
	return options
}
