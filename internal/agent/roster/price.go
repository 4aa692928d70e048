package roster

import (
	"fmt"

	"agentschool/model"
)

// paid assumes that an agent, a hosted service or a remote server costs money, unless its price is set to zero.
func (h Handle) paid() bool {
	if h.Price != nil {
		return h.Price.Input+h.Price.Output > 0
	}
	return h.Agent != nil || h.Endpoint.Remote() || h.Endpoint.Provider == "anthropic" || h.Endpoint.Provider == "openrouter"
}

// priced reports whether the cost of a call can be known. A custom agent command may print its cost.
func (h Handle) priced() bool {
	if h.Agent != nil {
		return h.Preset == "" || h.Preset == "claude" || h.Preset == "opencode" || h.Price != nil && h.Preset != "aider"
	}
	return h.Price != nil || h.Endpoint.Provider == "openrouter"
}

// Priced reports whether the cost of a worker's calls can be known.
func (r *Roster) Priced(w model.Worker) bool {
	h, err := r.Handle(w.Name)
	return err == nil && h.priced()
}

// CheckPrices rejects a money budget if some worker's spending could not be counted. A local server with no
// price may be a proxy for a hosted service, so it counts as free only if another worker has a price.
func (r *Roster) CheckPrices(workers []model.Worker) error {
	var anyPriced bool
	var maybeProxy string
	for _, w := range workers {
		if !w.Prompted() {
			continue
		}
		switch h, err := r.Handle(w.Name); {
		case err != nil:
			return err
		case h.priced():
			anyPriced = true
		case h.Preset == "aider":
			return fmt.Errorf("%s reports no cost, so a budget in money cannot be kept; give a budget in time", w.Name)
		case h.paid():
			return unpriced(w.Name)
		case h.Endpoint.Provider != "ollama":
			maybeProxy = w.Name
		}
	}
	if maybeProxy != "" && !anyPriced {
		return unpriced(maybeProxy)
	}
	return nil
}

func unpriced(name string) error {
	return fmt.Errorf("%s has no price, so a budget in money cannot be kept; run `school setup` to fetch a provider's prices, set its `price: {input: DOLLARS, output: DOLLARS}` "+
		"for a million tokens under `students` in config.yaml (0 if it is free), or give a budget in tokens", name)
}
