package conductor

import (
	"slices"

	"agentschool/model"
)

// Without returns the records that stand once the one at an index is taken out. Each later step was
// chosen in the light of it, but for a judgement of work that stays, which depends on its inputs alone.
func Without(records []model.Record, at int) []model.Record {
	kept := history{records: slices.Clone(records[:at])}
	judging := []model.Phase{model.ReviewPhase, model.ProvePhase, model.GradePhase}
	for _, r := range records[min(at+1, len(records)):] {
		if slices.Contains(judging, r.Step.Phase) && !slices.ContainsFunc(r.Inputs, func(s model.Step) bool { return kept.output(s) == nil }) {
			kept.records = append(kept.records, r)
		}
	}
	return kept.records
}

// Unworked returns the records that hold whoever does the work: the invariants and the targets.
func Unworked(records []model.Record) []model.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r model.Record) bool { return !shared(r.Step) || r.Output.Fault != "" })
}

// Unbound returns the records that hold whatever the invariants are: the targets and the first route.
func Unbound(records []model.Record) []model.Record {
	bound := []model.Phase{model.ReconcilePhase, model.EscalatePhase, model.ChildPhase, model.EndPhase}
	return slices.DeleteFunc(slices.Clone(records), func(r model.Record) bool {
		return r.Step.Try > 0 || r.Step.Rung > 0 || r.Output.Fault != "" || slices.Contains(bound, r.Step.Phase)
	})
}

// Before returns a parent's records from before the child in a slot ended.
func Before(records []model.Record, slot string) []model.Record {
	if at := slices.IndexFunc(records, func(r model.Record) bool { return r.Step == childStep(slot) }); at >= 0 {
		return records[:at]
	}
	return records
}
