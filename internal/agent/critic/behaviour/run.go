package behaviour

import (
	"context"
	"errors"
	"slices"
	"strings"

	"agentschool/internal/agent/critic/behaviour/script"
	"agentschool/model"
	"agentschool/scoring"
)

// runSeconds is the CPU time for all of Run's calls on one file.
const runSeconds = 15

// Run makes each call on one tree, and returns a result for each, in order. An error means that the sandbox failed, that
// the toolchain is missing, or that ctx ended.
func Run(ctx context.Context, exec scoring.Exec, ws model.Workspace, cases []Case) ([]Result, error) {
	return RunWithin(ctx, exec, ws, cases, Seconds{callSeconds, runSeconds})
}

// Seconds limits CPU time: a call that takes more than Each has hung, and calls that Total leaves no time for are Invalid.
type Seconds struct{ Each, Total float64 }

// RunWithin is Run with other limits.
func RunWithin(ctx context.Context, exec scoring.Exec, ws model.Workspace, cases []Case, limit Seconds) ([]Result, error) {
	results := make([]Result, len(cases))
	for first, c := range cases {
		if results[first].Outcome != "" {
			continue
		}
		var indexes []int
		var calls []string
		for i, other := range cases {
			if other.Path == c.Path {
				indexes, calls = append(indexes, i), append(calls, other.Call)
			}
		}
		seen, err := observe(ctx, exec, ws, c.Path, calls, limit)
		if err != nil {
			return nil, err
		}
		for n, i := range indexes {
			results[i] = Result{Case: cases[i], Outcome: Invalid, Detail: seen[n].Error}
			if seen[n].Outcome != Invalid {
				results[i] = resultOf(languageOf(c.Path).Dialect, cases[i], seen[n])
			}
		}
	}
	return results, nil
}

// observe returns an observation for every call.
func observe(ctx context.Context, exec scoring.Exec, ws model.Workspace, file string, calls []string, limit Seconds) (seen []observation, err error) {
	why := "only Go, Python, JavaScript and TypeScript can be called"
	if Supports(file) {
		w := newWorker(exec, ws, order{Paths: []string{file}, Spans: [][][2]int{{}}, Calls: calls})
		w.warm(ctx)
		seen, err = w.call(ctx, calls, limit.Each, limit.Total)
		_ = w.stop() // it has answered
		why = "there was no time left to make it"
	}
	if broken, ok := errors.AsType[unloadable](err); ok {
		why, err = string(broken), nil
	}
	return append(seen, slices.Repeat([]observation{{Outcome: Invalid, Error: why}}, len(calls)-len(seen))...), err
}

func resultOf(d script.Dialect, c Case, o observation) Result {
	r := Result{Case: c, Outcome: o.Outcome, Detail: clip(o.Error, ""), Line: o.Line}
	if _, literal := d.Literal(c.Expect); !literal {
		r.Expect = ""
	}
	if o.Outcome != Returned {
		return r
	}
	r.Detail = clip(strings.Join(o.values(), ", "), "")
	if met, known := o.meets(d, c.Expect); !known {
		r.Expect = ""
	} else if !met {
		r.Outcome = Wrong
	}
	return r
}
