package model

import "slices"

// Verdict is a critic's overall opinion of a piece of work.
type Verdict string

// The verdicts.
const (
	Pass      Verdict = "pass"
	Fail      Verdict = "fail"
	Abstain   Verdict = "abstain" // the critic failed, or could not judge
	NoVerdict Verdict = "none"    // no review was asked for
)

// Severity is how much a finding matters, in the critic's view.
type Severity string

// The severities.
const (
	Note     Severity = "note" // a remark about the tests, not the work; never lowers the rating
	Minor    Severity = "minor"
	Major    Severity = "major"
	Critical Severity = "critical"
)

// Evidence is how far a finding could be confirmed.
type Evidence string

// The kinds of evidence, strongest first.
const (
	Proven     Evidence = "proven"     // fails on the work, and passes on the reference or the starting tree
	Reproduced Evidence = "reproduced" // fails on the work; there is no other version to compare with
	Quoted     Evidence = "quoted"     // not run, but the quoted text is in the work
	Discarded  Evidence = "discarded"  // ignored
)

// Finding is one problem that a critic reports.
type Finding struct {
	Severity   Severity `json:"severity"`
	Quote      string   `json:"quote,omitempty"`
	Gap        string   `json:"gap"`
	Suggestion string   `json:"suggestion,omitempty"`
	// Proof is the text of a test file that demonstrates the problem.
	Proof string `json:"proof,omitempty"`
	// Call is an expression, in the work's language, that shows the problem. Expect is its correct value, if known.
	Call   string `json:"call,omitempty"`
	Expect string `json:"expect,omitempty"`
	// Path and Line say where in the work the finding is, if that is known.
	Path     string   `json:"path,omitempty"`
	Line     int      `json:"line,omitempty"`
	Evidence Evidence `json:"evidence,omitempty"`
	// Basis says what was run or looked up to determine Evidence. It reveals nothing of the reference solution.
	Basis string `json:"basis,omitempty"`
	// ByReference is set if the reference solution proved the finding, so showing the finding counts as a hint.
	ByReference bool `json:"by_reference,omitempty"`
}

// Runnable reports whether the finding comes with something to run.
func (f Finding) Runnable() bool { return f.Severity != Note && (f.Call != "" || f.Proof != "") }

// Executed reports whether running the finding confirmed that the work fails.
func (f Finding) Executed() bool {
	return f.Severity != Note && (f.Evidence == Proven || f.Evidence == Reproduced)
}

// AuditResult is how a critic did in its audit.
type AuditResult string

// The audit results. The value is empty for a critic that was never audited.
const (
	AuditPassed AuditResult = "passed"
	AuditFailed AuditResult = "failed" // no better than chance
)

// Review is one critic's verdict and findings.
type Review struct {
	Critic      string      `json:"critic"`
	Family      string      `json:"family,omitempty"` // empty when unknown
	Model       string      `json:"model,omitempty"`
	Lens        string      `json:"lens,omitempty"`
	Role        string      `json:"role,omitempty"` // the version of the teacher's role
	Audit       AuditResult `json:"audit,omitempty"`
	Verdict     Verdict     `json:"verdict"`
	Confidence  float64     `json:"confidence"`
	Fabrication bool        `json:"fabrication,omitempty"`
	Injection   bool        `json:"injection,omitempty"`
	Unsupported []string    `json:"unsupported,omitempty"`
	Findings    []Finding   `json:"findings,omitempty"`
	// Differences are the calls that the prober saw behave differently before and after the work.
	Differences []CallDifference `json:"differences,omitempty"`
	// Unexplained lists the calls whose differences the statement does not explain, in a model critic's opinion.
	Unexplained []string `json:"unexplained,omitempty"`
	// Unchecked says what was left out when time ran out.
	Unchecked []string `json:"unchecked,omitempty"`
	// Note says why the critic abstained, or what it ran.
	Note  string `json:"note,omitempty"`
	Reply string `json:"reply,omitempty"` // a model critic's raw reply
	// Calls are the tools that a model critic used.
	Calls []ToolCall `json:"calls,omitempty"`
}

// Passes reports whether the review is a confident pass, with no warnings and no confirmed finding.
func (r Review) Passes(minConfidence float64) bool {
	return r.Verdict == Pass && !r.Fabrication && !r.Injection &&
		len(r.Unsupported)+len(r.Unexplained)+len(r.Unchecked) == 0 && r.Confidence >= minConfidence && !slices.ContainsFunc(r.Findings, Finding.Executed)
}

// strongest returns the best evidence among the review's findings, or "" if there are only notes.
func (r Review) strongest() Evidence {
	for _, e := range []Evidence{Proven, Reproduced, Quoted, Discarded} {
		if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity != Note && f.Evidence == e }) {
			return e
		}
	}
	return ""
}

// Panel is every review of one piece of work.
type Panel []Review

// Models returns the reviews by model critics, which excludes the prober's.
func (p Panel) Models() Panel {
	return slices.DeleteFunc(slices.Clone(p), func(r Review) bool { return r.Critic == string(Prober) })
}

// deciding returns the reviews that count. It ignores an abstaining prober if there are model critics too.
func (p Panel) deciding() Panel {
	if len(p.Models()) == 0 {
		return p
	}
	return slices.DeleteFunc(slices.Clone(p), func(r Review) bool {
		return r.Critic == string(Prober) && r.Verdict == Abstain && len(r.Unchecked) == 0
	})
}

// Verdict returns the worst verdict that any critic gave. One proven finding outweighs any number of passes,
// and a review that time cut short counts as an abstention.
func (p Panel) Verdict() Verdict {
	if p.Proven() {
		return Fail
	}
	deciding := p.deciding()
	for _, v := range []Verdict{Fail, Abstain, Pass} {
		if slices.ContainsFunc(deciding, func(r Review) bool { return r.Verdict == v || v == Abstain && len(r.Unchecked) > 0 }) {
			return v
		}
	}
	return NoVerdict
}

// Passes reports whether every model critic passed the work and the prober found nothing.
func (p Panel) Passes(minConfidence float64) bool {
	return len(p) > 0 && !slices.ContainsFunc(p.deciding(), func(r Review) bool { return !r.Passes(minConfidence) })
}

// Proven reports whether any critic has a proven finding.
func (p Panel) Proven() bool {
	return slices.ContainsFunc(p, func(r Review) bool { return r.strongest() == Proven })
}

// Weights set the fraction of the rating that a finding removes: its severity weight times its evidence
// weight. Each weight is from 0 to 1.
type Weights struct {
	Minor    float64 `json:"minor" yaml:"minor"`
	Major    float64 `json:"major" yaml:"major"`
	Critical float64 `json:"critical" yaml:"critical"`

	Proven     float64 `json:"proven" yaml:"proven"`
	Reproduced float64 `json:"reproduced" yaml:"reproduced"`
	Quoted     float64 `json:"quoted" yaml:"quoted"`
}

// DefaultWeights returns the weights used when the config sets none.
func DefaultWeights() Weights {
	return Weights{Minor: 0.1, Major: 0.4, Critical: 0.8, Proven: 1, Reproduced: 0.5, Quoted: 0.1}
}

// Rating returns the score, lowered by each finding in turn. It ignores notes, discarded findings, and
// unconfirmed findings from a critic that failed its audit.
func (w Weights) Rating(score int, panel Panel) int {
	severity := map[Severity]float64{Minor: w.Minor, Major: w.Major, Critical: w.Critical}
	evidence := map[Evidence]float64{Proven: w.Proven, Reproduced: w.Reproduced, Quoted: w.Quoted}
	rating := float64(score)
	for _, r := range panel {
		for _, f := range r.Findings {
			if share := severity[f.Severity] * evidence[f.Evidence]; share > 0 && (f.Executed() || r.Audit != AuditFailed) {
				rating *= 1 - min(share, 1)
			}
		}
	}
	return int(rating + 1e-9) // rounded down, so that any loss shows
}

// Judge summarises one review.
func (p Policy) Judge(r Review) Judgement {
	return Judgement{
		Critic: r.Critic, Lens: r.Lens, Role: r.Role, Verdict: r.Verdict, Passed: r.Passes(p.MinConfidence),
		Evidence: r.strongest(), Lowered: p.Weights.Rating(100, Panel{r}) < 100,
	}
}
