package upkeep

import (
	"cmp"
	"context"
	"fmt"

	"agentschool/internal/app/core"
	"agentschool/model"
)

// AgentTrial is an edit that a coding agent can be asked to make. Ask the user first if it is Paid.
type AgentTrial struct {
	Agent string `json:"agent"`
	Paid  bool   `json:"paid"`
}

// Question asks whether to spend money on the trial.
func (t AgentTrial) Question() string {
	return fmt.Sprintf("Have %s edit one line of a sample file? It uses a little of your plan or credit.", t.Agent)
}

func diagnoseAgent(ctx context.Context, s *core.Settings, name string, w model.Worker) Diagnosis {
	d := Diagnosis{Name: name, Status: OK, Detail: fmt.Sprintf(
		"family %s; a command that receives your code and can reach the network, so its attempts are open-book", cmp.Or(w.Family, "unknown"))}
	if _, err := s.Roster.Reach(ctx, w); err != nil {
		d.Status, d.Fix = Fail, err.Error()
		return d
	}
	if d.Fix = s.Roster.IsolationWarning(ctx, w); d.Fix != "" {
		d.Status = Warn
	}
	if s.Cluster == nil && name == "student "+w.Name { // a critic edits nothing, and a cluster's agents are on its workers
		d.Untried = &AgentTrial{w.Name, w.Paid}
	}
	return d
}

// TryAgent has the agent of an Untried diagnosis edit a sample file in the sandbox, and returns the diagnosis with the result.
func (svc *SetupService) TryAgent(ctx context.Context, d Diagnosis) Diagnosis {
	agent := svc.Settings().Roster.Agent(model.Worker{Name: d.Untried.Agent, Kind: model.Command})
	if d.Untried = nil; agent == nil {
		d.Status, d.Fix = Fail, "it is no longer in config.yaml; run doctor again"
		return d
	}
	usage, err := agent.TryEdit(ctx)
	if err != nil {
		d.Status, d.Fix = Fail, err.Error()
		return d
	}
	d.Detail += "; it edited a file"
	if usage.CostUSD != nil {
		d.Detail += fmt.Sprintf(" for $%.4f", *usage.CostUSD)
	}
	return d
}
