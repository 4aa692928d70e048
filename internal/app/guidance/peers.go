package guidance

import (
	"context"
	"slices"

	"agentschool/internal/loop/conductor"
	"agentschool/model"
)

// addPeers has the prober compare a course's work with the reference, and gives it the latest passing answer of each
// other student.
func (svc *BriefingService) addPeers(ctx context.Context, plan *model.Plan) error {
	task := plan.Task
	if plan.AgainstReference = len(task.Solution) > 0 && len(plan.Critics) > 0 && !task.Kind.Written(); !plan.AgainstReference {
		plan.Peers = nil
		return nil
	}
	const searched = 200
	solved, err := svc.Store.Attempts(ctx, model.AttemptFilter{Course: task.Course, Task: task.ID, Outcome: model.Solved, Limit: searched})
	if err != nil {
		return err
	}
	plan.Peers = slices.Clone(plan.Peers)
	for _, a := range solved {
		known := slices.ContainsFunc(plan.Peers, func(p model.Peer) bool { return p.Student == a.Student })
		// Work that had help may have learnt from the reference.
		if known || a.Student == plan.Student.Name || a.Plan == 0 || a.Has(model.Hinted) || len(plan.Peers) >= model.MaxPeers {
			continue
		}
		records, err := svc.Store.Records(ctx, a.Plan)
		if err != nil {
			return err
		}
		if step, ok := conductor.FinalWork(records); ok {
			work := records[slices.IndexFunc(records, func(r model.Record) bool { return r.Step == step })].Output.Work
			plan.Peers = append(plan.Peers, model.Peer{Student: a.Student, Answer: model.Answer{Patch: &work.Diff}})
		}
	}
	return nil
}
