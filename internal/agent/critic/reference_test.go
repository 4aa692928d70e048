package critic

import (
	"strings"
	"testing"

	"agentschool/internal/dev/testenv"
	"agentschool/internal/host/sandbox/sandboxtest"
	"agentschool/model"
	"agentschool/scoring"
)

func TestADifferenceFromTheReferenceNeedsATypicalInputOrPeers(t *testing.T) {
	testenv.Need(t, "python3", "--version")
	box := sandboxtest.New(t)
	half := func(bodies ...string) (answers []model.Files) {
		for _, body := range bodies {
			answers = append(answers, model.TextFiles(map[string]string{"m.py": "def half(n):\n    return " + body + "\n"}))
		}
		return answers
	}
	r := Reference{Exec: box, Grader: scoring.New(box), Start: model.Workspace{Files: half("None")[0]}}
	r.Task = model.Task{Statement: "Halve n, rounding down.", Solution: half("n // 2")[0]}
	r.Task.Hidden = model.TextFiles(map[string]string{"test_m.py": pythonTest("assert half(1) == 0 and half(4) == 2 and half(20) == 10 and half(9) == 4\n")})
	var err error
	if r.Task.Checks, err = r.Grader.Validate(t.Context(), r.Start, r.Task, 0); err != nil {
		t.Fatal(err)
	}
	const rounds, truncates = "round(n / 2)", "int(n / 2)" // wrong on 3 and 7, and below zero
	for name, c := range map[string]struct {
		work  string
		peers []model.Files
		call  string // a model's, or else the prober compares
		basis string // empty if nothing is proven
	}{
		"right":                       {"n >> 1", nil, "", ""},
		"wrong on a typical input":    {rounds, nil, "", "like those of the task's tests"},
		"every peer agrees with it":   {rounds, half("round(n * 0.5)", "round(0.5 * n)"), "", ""},
		"differs on an unusual input": {truncates, nil, "", ""},
		"the peers agree against it":  {truncates, half("n >> 1", "divmod(n, 2)[0]"), "", "2 of 2 other passing answers"},
		"copies and failures":         {truncates, half("n >> 1", "n>>1  # again", "n // 2", "n // 2 if n < 0 else 0"), "", ""},
		"half of the peers, at zero":  {"n // 2 if n else 1", half("n >> 1", "n // 2 if n else 2"), "", "1 of 2 other passing answers"},
		"a model's call":              {rounds, nil, "half(7)", "like those of the task's tests"},
	} {
		review := model.Review{Critic: string(model.Prober), Verdict: model.Pass}
		if c.call != "" {
			review = model.Review{Critic: "a model", Findings: []model.Finding{{Severity: model.Major, Call: c.call, Expect: "99", Evidence: model.Discarded}}}
		}
		r.Work, r.Peers = half(c.work)[0], c.peers
		got, err := r.Compare(t.Context(), review)
		proven := model.Panel{got}.Proven()
		if err != nil || proven != (c.basis != "") || proven && (len(got.Findings) != 1 || !got.Findings[0].ByReference || !strings.Contains(got.Findings[0].Basis, c.basis)) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	edge := model.Finding{Severity: model.Minor, Call: "half(0)", Evidence: model.Proven, ByReference: true}
	r.Work, r.Peers = half("n * n // n // 2")[0], half("n // 2 + 0 // n")
	got, err := r.Compare(t.Context(), model.Review{Critic: string(model.Prober), Verdict: model.Fail, Findings: []model.Finding{edge}})
	if err != nil || got.Verdict != model.Pass || got.Findings[0].Evidence != model.Discarded {
		t.Errorf("an edge case on which a peer crashes too: got %+v, %v", got, err)
	}
}
