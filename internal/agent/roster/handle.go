package roster

import (
	"cmp"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/student"
	"agentschool/internal/config"
)

// Handle is a model or a command agent, ready to be called.
type Handle struct {
	config.Student
	// Client is also an llm.Sampler, unless it is a command agent.
	Client llm.Model
	// For a command agent, Agent is set and Client wraps it. For a chat model, Endpoint is set.
	Agent    *student.Agent
	Endpoint llm.Endpoint
}

// Handle looks up a model or agent by name.
func (r *Roster) Handle(name string) (h Handle, err error) {
	if h.Student, err = r.config.Lookup(name); err != nil {
		return h, err
	}
	if h.IsAgent() {
		h.Agent = r.agent(name, h.Student)
		h.Client = redacting{h.Agent, r.keys}
		return h, nil
	}
	if h.Endpoint, err = h.Student.Endpoint(); err != nil {
		return h, err
	}
	if h.Endpoint.Hosted() {
		window, price := r.catalogue().Find(h.Endpoint.Provider, h.Endpoint.Model)
		h.Price = cmp.Or(h.Price, price)
		h.Endpoint.Window, h.Endpoint.Price = cmp.Or(h.Window, window), h.Price
	}
	client := r.pool.Client(h.Endpoint)
	h.Client = redactingSampler{redacting{client, r.keys}, client}
	return h, nil
}
