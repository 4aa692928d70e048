package conductor

import (
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"agentschool/model"
)

// checkOutput checks an output against its step's permissions. A phase must fill in its
// own field of the output and no other, and work may change only the writable paths.
func checkOutput(e model.Envelope, out model.Output) model.Output {
	empty := model.Output{Usage: out.Usage, Elapsed: out.Elapsed, Fault: out.Fault}
	if out.Fault != "" {
		return empty
	}
	allowed := empty
	switch e.Step.Phase {
	case model.ReconcilePhase:
		allowed.Reconciled = out.Reconciled
	case model.AskPhase:
		allowed.Claim = out.Claim
	case model.RoutePhase, model.EscalatePhase:
		allowed.Route = out.Route
	case model.LocatePhase, model.SearchPhase:
		allowed.Located = out.Located
	case model.BriefPhase:
		allowed.Brief, allowed.Hint = out.Brief, out.Hint
	case model.SurveyPhase:
		allowed.Checks = out.Checks
	case model.ApprovePhase:
		allowed.Approved = out.Approved
	case model.WorkPhase, model.TestPhase:
		allowed.Work = out.Work
	case model.CheckPhase, model.GradePhase:
		allowed.Grade = out.Grade
	case model.ReviewPhase, model.ProvePhase, model.ExplainPhase:
		allowed.Review = out.Review
	}
	if allowed == empty || allowed != out {
		empty.Fault = fmt.Sprintf("the %s phase did not return what its envelope asks for", e.Step.Phase)
		return empty
	}
	if allowed.Work != nil {
		allowed.Work = checkWrites(*allowed.Work, e.Writable)
	}
	return allowed
}

// checkWrites refuses the whole work if it changes a path that is not writable.
// This is a second check: package student should already have dropped such files.
func checkWrites(w model.Work, writable []string) *model.Work {
	beyond := slices.DeleteFunc(w.Files.Paths(), func(path string) bool {
		return slices.ContainsFunc(writable, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) })
	})
	if len(beyond) > 0 {
		w.Files, w.Refusal, w.Disallowed = nil, beyond[0]+" may not be changed in this phase", slices.Concat(w.Disallowed, beyond)
	}
	return &w
}
