package critic

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour"
	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/internal/agent/critic/typical"
	"agentschool/internal/code/source"
	"agentschool/internal/text/lazy"
	"agentschool/model"
	"agentschool/scoring"
)

// Limits on a comparison with the reference.
const (
	maxCompared  = 300 // calls in all
	maxFunctions = 4
	maxVoted     = 40 // differing calls that the peers are asked
	quorum       = 2
)

// Reference is passing work on a course's task, with the other students' answers to that task.
type Reference struct {
	Exec   scoring.Exec
	Grader *scoring.Grader
	Task   model.Task // with its hidden tests and reference
	Start  model.Workspace
	Work   model.Files
	Peers  []model.Files
}

// trial is one call on the reference and on the work.
type trial struct {
	behaviour.Result // on the work; Expect is the reference's result
	function         string
	within, zero     bool // as in typical.Call
	tested           bool // a test makes this very call
	finding          *model.Finding
	agree, voters    int
}

// Compare proves the work wrong on calls where it differs from the reference. They are a model's own calls, whatever it
// expected of them, or for the prober new calls like those of the tests. A difference alone is no proof, because the
// statement may not cover the input, and the reference may be wrong: see trial.proves. The prober's edge cases are put to
// the same vote.
func (r Reference) Compare(ctx context.Context, review model.Review) (model.Review, error) {
	review.Findings = slices.Clone(review.Findings)
	trials, err := r.run(ctx, r.choose(&review))
	if err == nil {
		trials, err = r.vote(ctx, trials)
	}
	if err != nil {
		review.Note = strings.TrimPrefix(review.Note+"; the comparison with the reference could not be made: "+err.Error(), "; ")
		return review, ctx.Err()
	}
	var found []model.Finding
	proved := map[string]bool{}
	for _, t := range trials {
		switch basis := t.proves(); {
		case t.finding != nil && t.finding.Executed():
			if basis == "" && t.agree < t.voters {
				t.finding.Evidence, t.finding.ByReference = model.Discarded, false
				t.finding.Basis = "other passing answers differ from the reference on this input too, so the task may not cover it"
			}
		case basis == "" || proved[t.function]:
		case t.finding != nil:
			proved[t.function], *t.finding = true, t.asFinding(basis)
		default:
			proved[t.function], found = true, append(found, t.asFinding(basis))
		}
	}
	// The prober reports a function once, so that one fault does not lower the rating twice.
	for _, f := range found {
		if !slices.ContainsFunc(review.Findings, func(known model.Finding) bool { return known.Executed() && callee(known.Call) == callee(f.Call) }) {
			review.Findings = append(review.Findings, f)
		}
	}
	if fails := slices.ContainsFunc(review.Findings, model.Finding.Executed); review.Critic == string(model.Prober) && (fails || review.Verdict == model.Fail) {
		review.Verdict, review.Confidence = map[bool]model.Verdict{true: model.Fail, false: model.Pass}[fails], 1
	}
	return review, nil
}

// proves returns why a difference from the reference is a fault of the work, or "" if that is in doubt.
func (t trial) proves() string {
	others := fmt.Sprintf("%d of %d other passing answers agree with the reference", t.agree, t.voters)
	switch {
	case t.within && t.voters == 0:
		return "the input is like those of the task's tests"
	case t.within && (t.agree > 0 || t.voters < quorum):
		return "the input is like those of the task's tests, and " + others
	case t.voters < quorum || t.Outcome == behaviour.Refused:
	// Zero is the most common input that tests leave out, but a reference with no result for it does not cover it.
	case t.agree == t.voters, t.zero && 2*t.agree >= t.voters && t.Expect != "None":
		return others
	}
	return ""
}

func (t trial) asFinding(basis string) model.Finding {
	did := map[behaviour.Outcome]string{behaviour.Wrong: "gives " + t.Detail, behaviour.Hung: "does not finish"}[t.Outcome]
	if did == "" {
		did = "fails with " + t.Detail
	}
	f := model.Finding{Severity: model.Minor, Path: t.Path, Line: t.Line}
	if t.finding != nil {
		f = *t.finding
	} else if t.within {
		f.Severity = model.Major
	}
	f.Call, f.Expect, f.Gap = t.Call, t.Expect, fmt.Sprintf("%s %.200s, where the reference gives %.200s", t.Call, did, t.Expect)
	f.Evidence, f.ByReference, f.Basis = model.Proven, true, "it differs from the reference; "+basis
	return f
}

func callee(call string) string {
	if name := calledName.FindStringSubmatch(call); name != nil {
		return name[1]
	}
	return ""
}

// choose returns the calls to compare, of the functions that the reference changes.
func (r Reference) choose(review *model.Review) (trials []trial) {
	tree := r.Start.With(callingByName(r.Task.Hidden))
	said := specification(Subject{Task: r.Task, Workspace: r.Start, Work: r.Task.Solution})
	byProber := review.Critic == string(model.Prober)
	bounds := behaviour.StatedBounds(said)
	var functions []behaviour.Case
	for _, file := range r.Task.Solution.Paths() {
		for _, name := range changedFunctions(r.Start, model.Files{file: r.Task.Solution[file]}) {
			functions = append(functions, behaviour.Case{Path: file, Call: name})
		}
	}
	functions = functions[:min(len(functions), maxFunctions)]
	for _, function := range functions {
		name, dialect := function.Call, script.Dialect(scoring.Language([]string{function.Path}))
		if !slices.Contains([]script.Dialect{script.Go, script.Python, script.JavaScript}, dialect) {
			continue
		}
		tests := testsCalling(tree, name)
		known, before := typical.Read(dialect, name, said+"\n"+tests, bounds.NoEmpty), len(trials)
		add := func(call string, t trial) {
			t.Path, t.Call, t.function = function.Path, call, name
			trials = append(trials, t)
		}
		for i, f := range review.Findings {
			edge := f.Executed() && f.Severity == model.Minor
			if callee(f.Call) == name && (byProber && edge || !byProber && !f.Executed()) {
				add(f.Call, trial{within: known.Within(f.Call), finding: &review.Findings[i]})
			}
		}
		if byProber {
			for _, call := range known.Calls(maxCompared / len(functions)) {
				if call.Within || !bounds.NoZero && !bounds.NoNegative && !bounds.NoEmpty {
					add(call.Text, trial{within: call.Within, zero: call.Zero})
				}
			}
		}
		if len(trials) > before {
			for _, call := range typical.Read(dialect, name, tests, false).Given() {
				add(call, trial{tested: true})
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return rank(a) - rank(b) })
	return trials
}

// rank puts first the calls that matter most, since the later ones are cut if the code hangs on many.
func rank(t trial) int {
	return slices.Index([]bool{t.finding != nil, t.tested, t.within, t.zero, true}, true)
}

func testsCalling(tree model.Workspace, function string) string {
	var all strings.Builder
	for _, file := range tree.Paths() {
		if scoring.IsTest(file) && source.Is(file) {
			if text := textOf(tree, file); strings.Contains(text, function+"(") {
				all.WriteString(text)
			}
		}
	}
	return all.String()
}

var checkCall = lazy.Regexp(`(?m)^\s*check\((\w+)\)\s*$`)

// callingByName rewrites HumanEval-style tests to call the function by its real name instead of "candidate".
func callingByName(tests model.Files) model.Files {
	renamed := tests.With(nil)
	for path, file := range tests {
		if m := checkCall().FindSubmatch(file.Data); m != nil {
			file.Data = []byte(strings.ReplaceAll(string(file.Data), "candidate(", string(m[1])+"("))
			renamed[path] = file
		}
	}
	return renamed
}
