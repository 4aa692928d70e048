package critic

import (
	"context"
	"fmt"
	"strings"

	"agentschool/internal/agent/critic/behaviour"
	"agentschool/model"
	"agentschool/scoring"
)

// AsTest returns a new test file for a confirmed finding. It fails on the work until the fault is corrected.
func AsTest(ctx context.Context, exec scoring.Exec, start model.Workspace, work model.Files, f model.Finding) (file, text string, err error) {
	p := prover{exec: exec, start: start, work: work}
	if subject := p.subjectOf(&f); f.Proof != "" && subject != "" {
		proof, tree := p.withProof(subject, f.Proof)
		return strings.Replace(proof, "school_proof", fmt.Sprintf("regression_%.4s", model.Hash(f.Proof)), 1), string(tree.Files[proof].Data), nil
	}
	c := behaviour.Case{Path: entryPoint(start.With(work), work.Paths(), &f), Call: f.Call, Expect: f.Expect}
	if f.Expect != "" {
		return behaviour.AsTest(ctx, exec, start.With(work), c)
	}
	if f.Evidence != model.Proven {
		return "", "", fmt.Errorf("no version of the code shows what %s should give; correct the crash, review again, and keep the difference", f.Call)
	}
	return behaviour.AsTest(ctx, exec, start, c)
}
