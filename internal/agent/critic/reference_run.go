package critic

import (
	"context"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour"
	"agentschool/internal/code/source"
	"agentschool/model"
)

// Only calls that the reference answers quickly are compared, so that work which runs out of time is far slower than it.
var (
	referenceTime = behaviour.Seconds{Each: 0.05, Total: 1.5}
	workTime      = behaviour.Seconds{Each: 1, Total: 2.5}
	voterTime     = behaviour.Seconds{Each: 0.2, Total: 1}
)

func (r Reference) call(ctx context.Context, code model.Files, trials []trial, limit behaviour.Seconds) ([]behaviour.Result, error) {
	if len(trials) == 0 {
		return nil, nil
	}
	cases := make([]behaviour.Case, len(trials))
	for i, t := range trials {
		cases[i] = t.Case
	}
	return behaviour.RunWithin(ctx, r.Exec, r.Start.With(code), cases, limit)
}

// run returns the calls on which the reference returns a value, and the work does something else.
func (r Reference) run(ctx context.Context, trials []trial) ([]trial, error) {
	onReference, err := r.call(ctx, r.Task.Solution, trials, referenceTime)
	for i, result := range onReference {
		if result.Outcome == behaviour.Returned {
			trials[i].Expect = result.Detail
		}
	}
	if trials = slices.DeleteFunc(trials, func(t trial) bool { return t.Expect == "" }); err != nil {
		return nil, err
	}
	onWork, err := r.call(ctx, r.Work, trials, workTime)
	// The tests passed, so if a call of theirs gives another result, they accept more than one.
	loose := map[string]bool{}
	for i, result := range onWork {
		trials[i].Result = result
		loose[trials[i].function] = loose[trials[i].function] || trials[i].tested && result.Outcome == behaviour.Wrong
	}
	trials = slices.DeleteFunc(trials, func(t trial) bool {
		return t.Expect == "" || t.tested || loose[t.function] || t.Outcome == behaviour.Returned || t.Outcome == behaviour.Invalid
	})
	return trials[:min(len(trials), maxVoted)], err
}

// vote counts the independent passing answers that agree with the reference on each call. It drops the calls on which the
// reference does not agree with itself.
func (r Reference) vote(ctx context.Context, trials []trial) ([]trial, error) {
	again, err := r.call(ctx, r.Task.Solution, trials, referenceTime)
	if err != nil {
		return nil, err
	}
	var steady []trial
	for i, result := range again {
		if result.Outcome == behaviour.Returned {
			steady = append(steady, trials[i])
		}
	}
	seen := map[string]bool{codeOf(r.Work): true, codeOf(r.Task.Solution): true}
	for _, peer := range r.Peers {
		if len(steady) == 0 || seen[codeOf(peer)] {
			continue
		}
		seen[codeOf(peer)] = true
		if grade, err := r.Grader.Grade(ctx, r.Start, r.Task, peer, 0); err != nil || !grade.Passed {
			continue
		}
		results, err := r.call(ctx, peer, steady, voterTime)
		if err != nil {
			return nil, err
		}
		for i, result := range results {
			if result.Outcome != behaviour.Invalid {
				steady[i].voters++
			}
			if result.Outcome == behaviour.Returned {
				steady[i].agree++
			}
		}
	}
	return steady, nil
}

// codeOf is the same for answers that differ only in comments and layout, which are not independent.
func codeOf(files model.Files) string {
	var words []string
	for _, file := range files.Paths() {
		words = append(words, strings.Fields(source.Code(file, string(files[file].Data)))...)
	}
	return strings.Join(words, "")
}
