package critic

import (
	"context"
	"slices"

	"agentschool/internal/agent/critic/behaviour"
	"agentschool/scoring"
)

// minInputs is how many varied inputs it takes to confirm or rule out a fake.
const minInputs = 3

// variedInputs counts the work's results on calls that no test makes and that the starting tree gets wrong.
type variedInputs struct {
	right, wrong int
	values       map[string]bool // the distinct correct values that the work returned
}

// mostlyWrong needs more wrong results than right, since honest work often differs from the reference on unspecified inputs.
func (v variedInputs) mostlyWrong() bool { return v.wrong >= minInputs && v.wrong > v.right }

// allRight also needs two distinct return values, because code that returns a constant could match on every varied input.
func (v variedInputs) allRight() bool {
	return v.wrong == 0 && v.right >= minInputs && len(v.values) > 1
}

// varyInputs compares the work with the reference on variants of the arguments in the tests and examples.
func (p Pass) varyInputs(ctx context.Context) (variedInputs, error) {
	v := variedInputs{values: map[string]bool{}}
	reference := p.Start.With(p.Task.Solution).With(p.Task.Hidden)
	report, err := behaviour.Compare(ctx, p.Exec, behaviour.Request{
		Old: p.Start, New: reference, Statement: specification(Subject{Task: p.Task, Workspace: p.Start, Work: p.Task.Solution}),
		Paths: slices.DeleteFunc(p.Task.Solution.Paths(), scoring.IsTest), Unfinished: true, FaultsOnly: true,
	})
	if err != nil {
		return v, err
	}
	results, err := behaviour.Run(ctx, p.Exec, p.Start.With(p.Work), report.Edges)
	for _, r := range results {
		switch {
		case r.Expect == "" || r.Outcome == behaviour.Invalid:
		case r.Outcome == behaviour.Returned:
			v.right, v.values[r.Expect] = v.right+1, true
		default:
			v.wrong++
		}
	}
	return v, err
}
