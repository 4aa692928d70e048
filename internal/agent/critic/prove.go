package critic

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour"
	"agentschool/model"
	"agentschool/scoring"
)

// Limits on how much one review can make us run.
const (
	maxProvedCalls = 16
	maxProvedTests = 3
)

// runStatus is the result of running a finding's call or test on one tree.
type runStatus int

const (
	untried    runStatus = iota // a failure of ours, which says nothing about the finding
	unrunnable                  // it does not build or cannot be run there
	failed
	differs  // it gave a value, but not the expected one
	refused  // the code rejected the input on purpose
	withheld // it did so, where a value was expected
	passed
)

// observation is a runStatus with a description. A description is shown only if the run was on the student's work.
type observation struct {
	status      runStatus
	description string
}

// prover runs findings on the work and on the tree that it is compared with.
type prover struct {
	exec   scoring.Exec
	grader *scoring.Grader
	task   model.Task
	start  model.Workspace
	work   model.Files
	// byProber is set if the findings come from the prober rather than a model.
	byProber bool
}

// Prove runs the review's findings and sets their evidence. task includes its reference solution, and ws is its
// starting tree. A finding that cannot be run keeps its evidence, so the only possible error is that ctx ended.
func Prove(ctx context.Context, exec scoring.Exec, grader *scoring.Grader, task model.Task,
	ws model.Workspace, work model.Files, r model.Review) (model.Review, error) {
	p := prover{exec, grader, task, ws, work, r.Critic == string(model.Prober)}
	r.Findings = slices.Clone(r.Findings)
	var called, tested []*model.Finding
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Runnable() && f.Call != "" && len(called) < maxProvedCalls {
			called = append(called, f)
		}
	}
	p.proveCalls(ctx, called)
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Runnable() && f.Proof != "" && !f.Executed() && len(tested) < maxProvedTests {
			tested = append(tested, f)
		}
	}
	for _, f := range tested {
		p.proveTest(ctx, f)
	}
	r.Findings = withoutRepeats(r.Findings)
	if p.byProber && r.Verdict == model.Fail && !slices.ContainsFunc(r.Findings, model.Finding.Executed) {
		r.Verdict = model.Pass
	}
	return r, ctx.Err()
}

// withoutRepeats keeps the finding with the best evidence for each fault. A fault then lowers the rating
// once, however many inputs a critic gives for it.
func withoutRepeats(findings []model.Finding) []model.Finding {
	var kept []model.Finding
	for _, f := range findings {
		switch i := slices.IndexFunc(kept, func(k model.Finding) bool { return sameFault(k, f) }); {
		case i < 0:
			kept = append(kept, f)
		case f.Evidence == model.Proven && kept[i].Evidence != model.Proven:
			kept[i] = f
		}
	}
	return kept
}

// sameFault reports whether two confirmed findings have the same test or blame the same line. A finding with
// no quote points only at its function, which is a close enough match only for minor findings (edge cases).
func sameFault(a, b model.Finding) bool {
	sameTest := a.Call == b.Call && a.Proof == b.Proof
	samePlace := a.Line > 0 && a.Path == b.Path && a.Line == b.Line && a.Severity == b.Severity &&
		(a.Quote != "" && b.Quote != "" || a.Severity == model.Minor)
	return a.Executed() && b.Executed() && (sameTest || samePlace)
}

func (p prover) hasReference() bool { return len(p.task.Solution) > 0 }

// fails reports whether a run went against the finding's expectation.
func (s runStatus) fails() bool { return s == failed || s == differs || s == withheld }

// settle sets a finding's evidence. other is the result on the reference solution, or on the starting tree if
// there is no reference.
func (p prover) settle(f *model.Finding, onWork observation, other runStatus) {
	evidence, rest := model.Discarded, ""
	stated := p.isStated(*f)
	switch {
	case onWork.status == untried:
		evidence = cmp.Or(f.Evidence, model.Discarded)
	case !onWork.status.fails():
	case p.hasReference() && other == passed:
		evidence, rest = model.Proven, "; the reference passes"
	case p.hasReference() && other == unrunnable:
		rest = "; it cannot be run on the reference"
	case p.hasReference() && other != untried:
		rest = "; the reference does not pass either"
	case other == passed && p.asksOtherwise(*f):
		rest = "; that was the old result, and the statement or a test asks for another"
	case other == passed, other == differs && onWork.status == failed:
		evidence, rest = model.Proven, "; it works on the starting tree, so this is a regression"
	case onWork.status != failed && !p.byProber && !stated:
		evidence, rest = cmp.Or(f.Evidence, model.Discarded), "; only the critic says that this result is wrong"
	case other == untried:
		evidence, rest = model.Reproduced, "; the run to compare it with could not be made"
	// A student must correct what its task asks for. A change under review has no such task.
	case other != unrunnable && (!stated || p.task.Checks.OwnTests):
		evidence, f.Severity, rest = model.Reproduced, model.Note, "; it fails on the starting tree too, so the work is not at fault"
	default:
		evidence, rest = model.Reproduced, "; there is no reference, and the starting tree shows no regression"
	}
	f.Evidence, f.Basis = evidence, onWork.description+rest
	f.ByReference = evidence == model.Proven && p.hasReference()
	if f.Executed() && squeeze(f.Gap) == "" {
		f.Gap = onWork.description
	}
	if f.Line == 0 && identifier.MatchString(f.Quote) {
		if file, line := locateQuote(p.work, f.Quote); line > 0 && cmp.Or(f.Path, file) == file {
			f.Path, f.Line = file, line
		}
	}
}

// isStated reports whether the task gives the finding's call and expected value as an example.
func (p prover) isStated(f model.Finding) bool {
	if f.Expect == "" {
		return false
	}
	if p.byProber {
		return f.Severity == model.Major
	}
	said := specification(Subject{Task: p.task, Workspace: p.start, Work: p.work})
	return slices.ContainsFunc(behaviour.Examples(said), func(c behaviour.Case) bool { return bare(c.Call) == bare(f.Call) && bare(c.Expect) == bare(f.Expect) })
}

// bare drops the spacing and quoting in which two writings of one call may differ.
var bare = strings.NewReplacer(" ", "", "'", `"`).Replace
