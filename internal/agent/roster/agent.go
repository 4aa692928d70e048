package roster

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"agentschool/internal/agent/llm"
	"agentschool/internal/agent/student"
	"agentschool/internal/config"
	"agentschool/internal/host/sandbox"
	"agentschool/model"
)

// agent returns the single shared Agent with that name, so that a usage limit pauses it in every role.
func (r *Roster) agent(name string, s config.Student) *student.Agent {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.agents[name] != nil {
		return r.agents[name]
	}
	// This sandbox needs no Close, because an agent uses neither the shared build caches nor the preloaded Python.
	box := sandbox.New(r.places.Cache)
	box.Force(cmp.Or(os.Getenv("SCHOOL_SANDBOX"), r.config.Sandbox))
	preset := config.Presets[s.Preset]
	r.agents[name] = &student.Agent{Name: name, Sandbox: box, Preset: s.Preset, Price: s.Price, Spec: sandbox.Agent{
		LoginFields: preset.LoginFields, Folders: preset.Folders,
		Movable:       slices.Concat(preset.Read, preset.Login, slices.Collect(maps.Keys(preset.LoginFields))),
		PromptOnStdin: preset.PromptOnStdin && !strings.Contains(strings.Join(s.Command, " "), "{prompt"),
		Argv:          s.Command, Env: s.Env, Read: s.Read, Login: s.Login, Timeout: s.Timeout, Unconfined: s.Unconfined,
		Private: []string{r.places.Config, r.places.Data, os.Getenv("SCHOOL_BLOBS")},
	}}
	return r.agents[name]
}

func agentWorker(name string, h Handle) model.Worker {
	s := h.Student
	family := cmp.Or(statedFamily(s), llm.Family(modelOption(s.Command), ""))
	return model.Worker{
		Name: name, Kind: model.Command, Family: family, Paid: h.paid(),
		Setup: model.Hash([]any{s.Command, s.Env, s.Timeout, s.Unconfined, family}),
	}
}

// modelOption returns the value of --model in an agent's command line, or "".
func modelOption(command []string) string {
	for i, arg := range slices.Backward(command) {
		if name, ok := strings.CutPrefix(arg, "--model="); ok {
			return name
		}
		if arg == "--model" && i+1 < len(command) {
			return command[i+1]
		}
	}
	return ""
}

// IsolationWarning says how a command agent's sandbox falls short on this machine. It is empty if the sandbox
// is adequate, or if the worker is not an agent.
func (r *Roster) IsolationWarning(ctx context.Context, w model.Worker) string {
	if agent := r.Agent(w); agent != nil && r.Elsewhere == nil {
		if level, _ := agent.Sandbox.AgentLevel(ctx, agent.Spec); level == "none" { // Reach reports any error
			return w.Name + " runs unconfined: " + sandbox.UnconfinedAgent
		}
	}
	return ""
}

// Agent returns the agent behind a worker, or nil if it is not a command in this config.
func (r *Roster) Agent(w model.Worker) *student.Agent {
	if w.Kind != model.Command {
		return nil
	}
	s, err := r.config.Lookup(w.Name)
	if err != nil || !s.IsAgent() {
		return nil
	}
	return r.agent(w.Name, s)
}
