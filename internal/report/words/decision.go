package words

import (
	"fmt"
	"slices"

	"agentschool/model"
)

// Doubts lists the findings that a person should read: all but notes on the tests, and those that were checked and discarded.
func Doubts(panel model.Panel) (doubts []model.Finding) {
	for _, r := range panel {
		doubts = append(doubts, slices.DeleteFunc(slices.Clone(r.Findings), func(f model.Finding) bool {
			return f.Severity == model.Note || f.Evidence == model.Discarded
		})...)
	}
	return doubts
}

// Uncounted stands for the number of doubts where an attempt's records have not been read. Its rating then tells whether it has any.
const Uncounted = -1

// Decision says in one sentence what an attempt came to and, for a patch to the user's project, whether to apply it.
// Its label is the same in two or three words. doubts counts the findings that are open.
func Decision(a model.Attempt, doubts int) Line {
	tone, fact := finding(a, doubts)
	label := map[Tone]string{Good: "Ready to apply", Warn: "Read it first", Bad: "Do not apply"}[tone]
	if a.Purpose != model.Live || a.Kind.Written() {
		label = map[model.Outcome]string{model.Solved: "Solved", model.Ungraded: "Not graded"}[a.Outcome]
		if label == "" {
			label = "Not solved"
		}
	}
	return Line{Tone: tone, Label: label, Text: fmt.Sprintf("%s: %s.", label, fact)}
}

// Caveat says why work that passed is not simply good. It is empty for other work.
func Caveat(a model.Attempt) string {
	if tone, fact := finding(a, Uncounted); a.Outcome == model.Solved && tone != Good {
		return fact
	}
	return ""
}

// Gate words the gate's decision.
func Gate(decision model.GateDecision) string {
	return map[model.GateDecision]string{model.Reject: "do not apply", model.Suggest: "for you to decide", model.Auto: "may be applied unasked"}[decision]
}

// Reviewed is Decision for a change that the user has already, such as their own or a coding agent's.
func Reviewed(a model.Attempt, doubts int) Line {
	tone, fact := finding(a, doubts)
	if a.Outcome == model.Ungraded && a.Gate != model.Reject && !a.Has(model.SuspectedFake) && doubts <= 0 && len(a.Flags) == 0 {
		fact = "nothing was seen to break, but no test shows what the change does"
	}
	label := map[Tone]string{Good: "Nothing failed", Warn: "Worth a look", Bad: "Needs fixing"}[tone]
	return Line{Tone: tone, Label: label, Text: fmt.Sprintf("%s: %s.", label, fact)}
}

func finding(a model.Attempt, doubts int) (Tone, string) {
	passed, failed := "the tests pass", "the tests fail"
	if a.Kind.Written() {
		passed, failed = "the answer holds up", "the answer does not hold up"
	}
	switch {
	case a.Has(model.Faked):
		return Bad, "the tests pass only because the work fakes it"
	case a.Has(model.SuspectedFake):
		return Warn, "the tests pass, but the work may be faking it"
	case a.Has(model.Regraded):
		return Warn, "it was graded again, by your test"
	case a.Outcome == model.Declined:
		return Bad, "the student gave up"
	case a.Outcome == model.Unusable:
		return Bad, "no change could be read from the reply"
	case a.Outcome == model.Unsolved:
		return Bad, failed
	case a.Outcome == model.Ungraded && a.Gate == model.Reject && a.Has(model.ModelWritten):
		return Bad, "it fails a test that a model wrote, which may itself be wrong"
	case a.Outcome == model.Ungraded && a.Gate == model.Reject:
		return Bad, "a check that was run shows a problem"
	case a.Outcome == model.Ungraded:
		return Warn, "no test shows that the task is done"
	case a.Gate == model.Reject && a.Verdict == model.Fail:
		return Bad, passed + ", but a critic proved a bug"
	case a.Gate == model.Reject:
		return Bad, passed + ", but it breaks one of your constraints"
	case doubts == Uncounted && a.Rating != nil && a.Score != nil && *a.Rating < *a.Score:
		return Warn, passed + ", but a critic has doubts"
	case doubts == 1:
		return Warn, passed + ", but one doubt is open"
	case doubts > 1:
		return Warn, fmt.Sprintf("%s, but %d doubts are open", passed, doubts)
	case len(a.Flags) > 0:
		return Warn, passed + ", but the change has something suspicious in it"
	case a.Verdict == model.Fail:
		return Warn, passed + ", but a critic objects"
	case a.Has(model.ModelWritten):
		return Warn, "it passes a test that a model wrote, which nobody has approved"
	case a.Student == string(model.Baseline) && a.Purpose == model.Live:
		return Warn, passed + ", but a blind search found this edit, and it may only fit the tests"
	case a.Verdict == model.Pass:
		return Good, passed + ", and no critic objects"
	}
	return Good, passed
}
