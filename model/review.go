package model

// Verdict is a critic's word on a piece of work.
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
	Minor    Severity = "minor"
	Major    Severity = "major"
	Critical Severity = "critical"
)

// Evidence is what code could establish about a finding.
type Evidence string

// The kinds of evidence, strongest first.
const (
	Reproduced Evidence = "reproduced" // seen to fail on the work
	Quoted     Evidence = "quoted"     // not run, but its quote is in the work
	Discarded  Evidence = "discarded"  // weighs nothing
)

// Finding is one gap that a critic reports.
type Finding struct {
	Severity   Severity `json:"severity"`
	Quote      string   `json:"quote,omitempty"`
	Gap        string   `json:"gap"`
	Suggestion string   `json:"suggestion,omitempty"`
	// Proof is a test file's text.
	Proof string `json:"proof,omitempty"`
	// Call is the input that shows the gap, as an expression in the work's
	// language, and Expect the value that it should give, if one is known.
	Call     string   `json:"call,omitempty"`
	Expect   string   `json:"expect,omitempty"`
	Evidence Evidence `json:"evidence,omitempty"`
}

// Review is one critic's verdict and findings.
type Review struct {
	Critic      string    `json:"critic"`
	Family      string    `json:"family,omitempty"` // empty when unknown
	Verdict     Verdict   `json:"verdict"`
	Confidence  float64   `json:"confidence"`
	Fabrication bool      `json:"fabrication,omitempty"`
	Injection   bool      `json:"injection,omitempty"`
	Unsupported []string  `json:"unsupported,omitempty"`
	Findings    []Finding `json:"findings,omitempty"`
	// Note says why the critic abstained, or what it ran.
	Note  string `json:"note,omitempty"`
	Reply string `json:"reply,omitempty"` // a model critic's own text
}

// Passes is code's decision on a review: anything but a clean, confident pass is not one.
func (r Review) Passes(minConfidence float64) bool {
	return r.Verdict == Pass && !r.Fabrication && !r.Injection &&
		len(r.Unsupported) == 0 && r.Confidence >= minConfidence
}
