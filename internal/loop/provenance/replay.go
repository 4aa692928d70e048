package provenance

import (
	"cmp"
	"slices"
	"strings"

	"agentschool/model"
)

// replay checks that each record's step was due when it was made. It stops at the first
// record that was not, since all later ones would be reported for the same cause.
func (r *Report) replay(plan model.Plan, records []model.Record, next Next) {
	// Parallel steps are stored as they finish, and a fault in one can change what is due. So remember steps that were due earlier.
	records = withoutReads(records)
	opened := map[model.Step]model.Envelope{}
	for i, record := range records {
		due, ok := dueAfter(plan, records[:i], next)
		if !ok {
			r.find(Altered, record.Step.String(), "the records before this one are none that a plan could have made")
			return
		}
		for _, e := range due {
			opened[e.Step] = e
		}
		e, ok := opened[record.Step]
		if !ok {
			r.outOfTurn(record, due, records[i:])
			return
		}
		r.author(record, e)
	}
}

// withoutReads prepares the records of a release that had no tools. There, a student that asked to read more got
// another brief and work step in the same try, with the part read-N. Only the last work of such a try counts.
func withoutReads(records []model.Record) (kept []model.Record) {
	for _, r := range records {
		if strings.HasPrefix(r.Step.Part, "read-") && r.Step.Phase == model.BriefPhase {
			continue
		}
		if strings.HasPrefix(r.Step.Part, "read-") && r.Step.Phase == model.WorkPhase {
			r.Step.Part = ""
			kept = slices.DeleteFunc(kept, func(earlier model.Record) bool { return earlier.Step == r.Step })
		}
		kept = append(kept, r)
	}
	return kept
}

// dueAfter calls next, and recovers if it panics: next assumes valid outputs, which damaged records may lack.
func dueAfter(plan model.Plan, records []model.Record, next Next) (due []model.Envelope, ok bool) {
	defer func() { ok = recover() == nil }()
	return next(plan, records), true
}

func (r *Report) outOfTurn(record model.Record, due []model.Envelope, later []model.Record) {
	if len(due) == 0 {
		r.find(Altered, record.Step.String(), "it was added after the plan had ended")
	}
	for _, e := range due {
		when := "never ran"
		if slices.ContainsFunc(later, func(l model.Record) bool { return l.Step == e.Step }) {
			when = "is recorded after it"
		}
		r.find(Skipped, e.Step.String(), "it was due before %s, and %s", record.Step, when)
	}
}

func (r *Report) author(record model.Record, e model.Envelope) {
	const code = "school itself"
	where, review := record.Step.String(), record.Output.Review
	switch {
	case record.Author != e.Worker.Name:
		r.find(WrongAuthor, where, "%s made it, and the envelope was for %s", cmp.Or(record.Author, code), cmp.Or(e.Worker.Name, code))
	case record.Step.Phase == model.ReviewPhase && review != nil && review.Critic != record.Author:
		r.find(WrongAuthor, where, "it holds a review by %s, and the envelope was for %s", review.Critic, record.Author)
	case record.Role != e.Role.Version:
		r.find(WrongAuthor, where, "it was made under the role version %.8q, and the envelope gave %.8q", record.Role, e.Role.Version)
	}
}
