package conductor

import (
	"slices"

	"agentschool/model"
)

// WithoutRecord returns the records that remain valid when records[at] is removed. Every later record depends
// on it and goes too, except that the reviews and the grade of one piece of work are independent of each other.
func WithoutRecord(records []model.Record, at int) []model.Record {
	kept := history{records: slices.Clone(records[:at])}
	judging := []model.Phase{model.ReviewPhase, model.ProvePhase, model.ExplainPhase, model.GradePhase}
	if at >= len(records) || !slices.Contains(judging, records[at].Step.Phase) {
		return kept.records
	}
	for _, r := range records[at+1:] {
		if slices.Contains(judging, r.Step.Phase) && !slices.ContainsFunc(r.Inputs, func(s model.Step) bool { return kept.output(s) == nil }) {
			kept.records = append(kept.records, r)
		}
	}
	return kept.records
}

// BeforeWork returns the records that stay valid if another student takes over: the invariants and the targets.
func BeforeWork(records []model.Record) []model.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r model.Record) bool { return !sharedByRungs(r.Step) || r.Output.Fault != "" })
}

// BeforeChild returns a parent's records from before the child in a slot ended.
func BeforeChild(records []model.Record, slot string) []model.Record {
	if at := slices.IndexFunc(records, func(r model.Record) bool { return r.Step == childStep(slot) }); at >= 0 {
		return records[:at]
	}
	return records
}
